"""Ranking quality of Shortlist and its peers: python -m benchmarks.quality DATA"""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import peers
from benchmarks.sets import TUNED_ON, halves, labelled_sets
from recommender import Paper, evaluation
from recommender.index.open_collection import first_to_embed
from recommender.library import Waiting
from recommender.library.unstored import Unstored
from recommender.ranking.config import BEST, BM25, TFIDF
from recommender.ranking.corpus import Corpus
from recommender.ranking.features import Embeddings
from recommender.ranking.ranker import Ranker
from recommender.ranking.result import Request, Result

# Each peer, with the kinds of set that it has the input for.
PEERS = {
    "rank-bm25": (peers.rank_bm25, ["interest", "subjects"]),
    "TF-IDF": (peers.plain_tfidf, ["interest", "subjects", "thumbs"]),
    "bm25s": (peers.bm25s_with_stems, ["interest", "subjects", "likes", "pairs"]),
    "arxiv-sanity": (peers.arxiv_sanity, ["likes", "pairs", "thumbs"]),
    "ASReview": (peers.asreview, ["thumbs"]),
}


def embedded(papers: Sequence[Paper]) -> tuple[Corpus, Embeddings]:
    opened = Unstored(papers).opened
    opened.prepare_meaning(Waiting(for_all=True))
    return opened.sample, opened.embedder.complete(opened.papers) or sys.exit(opened.embedder.fault)


def partly_embedded(ranker: Ranker, complete: Embeddings, request: Request) -> Result:
    """Rank as the first list with meaning is ranked, before the other papers are embedded."""
    corpus, rows = ranker.corpus, first_to_embed(ranker.rank(request))
    ordinary = corpus.papers.sample(BEST.embedded_background)
    some = Embeddings.of_some(complete.encoder, complete.at(rows), rows, ordinary, len(corpus))
    return ranker.rank(request, BEST, some)


def scorers(labelled: evaluation.LabelledSet) -> dict[str, evaluation.Scorer]:
    corpus, complete = embedded(labelled.papers)
    ranker = Ranker(corpus)
    ours = {
        "Shortlist": partial(ranker.rank, config=BEST, embeddings=complete),
        "partly embedded": partial(partly_embedded, ranker, complete),
        "keywords only": partial(ranker.rank, config=BEST),
    }
    if labelled.name.endswith("-profiles"):
        ours["BM25 method"] = partial(ranker.rank, config=BM25)
        ours["TF-IDF method"] = partial(ranker.rank, config=TFIDF)
    found = {name: evaluation.shortlist_scorer(labelled.papers, own) for name, own in ours.items()}
    others = {name: build for name, (build, kinds) in PEERS.items() if labelled.kind in kinds}
    return found | {name: build(labelled.papers) for name, build in others.items()}


def measure(labelled: evaluation.LabelledSet) -> dict[str, evaluation.Figure]:
    figures = {}
    for name, scorer in scorers(labelled).items():
        figures[name] = evaluation.evaluate(labelled, scorer)
        if labelled.has_coverage:
            figures[f"{name}, coverage"] = evaluation.coverage(labelled, scorer)
        if name == "Shortlist" and labelled.kind == "subjects":
            figures["after 30 thumbs"] = evaluation.covered_after_thumbs(labelled, scorer)
        if name == "Shortlist" and labelled.kind == "thumbs":
            figures["no text"] = evaluation.evaluate(evaluation.without_interests(labelled), scorer)
    return figures


def report(name: str, labelled: evaluation.LabelledSet) -> dict[str, evaluation.Figure]:
    figures = measure(labelled)
    cells = (f"{n} {f.value:.4f} ±{f.standard_error:.3f}" for n, f in figures.items())
    print(name, *cells, sep=" | ", flush=True)
    return figures


def main(data: Path) -> None:
    reviews = {}
    for labelled in labelled_sets(data):
        figures = report(labelled.name, labelled)
        if labelled.name.endswith("-profiles"):
            report(f"{labelled.name}, not tuned on", halves(labelled)[1])
        elif labelled.kind == "thumbs":
            reviews[labelled.name] = figures
    others = [name for name in reviews if name not in TUNED_ON]
    for label, sets in (("tuned on", TUNED_ON), ("the others", others), ("mean", list(reviews))):
        means = (
            f"{n} {np.mean([reviews[s][n].value for s in sets]):.4f}" for n in reviews[sets[0]]
        )
        print(f"reviews, {label}", *means, sep=" | ")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
