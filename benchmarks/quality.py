"""Ranking quality of Shortlist and its peers: python -m benchmarks.quality DATA"""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import peers
from benchmarks.sets import TUNED_ON, labelled_sets
from recommender import Paper, evaluation
from recommender.library import Waiting
from recommender.library.unstored import Unstored
from recommender.ranking.config import BEST
from recommender.ranking.corpus import Corpus
from recommender.ranking.pipeline import rank
from recommender.ranking.semantic import Embeddings

# Each peer, with the kinds of set that it has the input for.
PEERS = {
    "rank-bm25": (peers.rank_bm25, ["interest", "subjects"]),
    "bm25s": (peers.bm25s_with_stems, ["interest", "subjects", "likes", "pairs"]),
    "arxiv-sanity": (peers.arxiv_sanity, ["likes", "pairs", "thumbs"]),
    "ASReview": (peers.asreview, ["thumbs"]),
}


def embedded(papers: Sequence[Paper]) -> tuple[Corpus, Embeddings]:
    source = Unstored(papers)
    source.embedder.prepare(source.corpus, Waiting(for_all=True))
    embeddings = source.embedder.complete(source.corpus.papers)
    return source.corpus, embeddings or sys.exit(source.embedder.fault)


def measure(labelled: evaluation.LabelledSet) -> dict[str, evaluation.Figure]:
    figures = {}
    corpus, complete = embedded(labelled.papers)
    for name, embeddings in (("Shortlist", complete), ("keywords only", None)):
        ranked = partial(rank, corpus, config=BEST, embeddings=embeddings)
        scorer = evaluation.shortlist_scorer(labelled.papers, ranked)
        figures[name] = evaluation.evaluate(labelled, scorer)
        if labelled.kind == "subjects":
            figures[f"{name}, after 30 thumbs"] = evaluation.covered_after_thumbs(labelled, scorer)
        if labelled.kind == "thumbs":
            figures[f"{name}, no text"] = evaluation.evaluate(
                evaluation.without_interests(labelled), scorer
            )
    for name, (build, kinds) in PEERS.items():
        if labelled.kind in kinds:
            figures[name] = evaluation.evaluate(labelled, build(labelled.papers))
    return figures


def main(data: Path) -> None:
    thumbs = {}
    for labelled in labelled_sets(data):
        figures = measure(labelled)
        cells = (f"{n} {f.value:.4f} ±{f.standard_error:.3f}" for n, f in figures.items())
        print(labelled.name, *cells, sep=" | ", flush=True)
        if labelled.kind == "thumbs":
            thumbs[labelled.name] = figures
    others = [name for name in thumbs if name not in TUNED_ON]
    for label, sets in (("tuned on", TUNED_ON), ("the others", others), ("mean", list(thumbs))):
        means = (f"{n} {np.mean([thumbs[s][n].value for s in sets]):.4f}" for n in thumbs[sets[0]])
        print(f"thumbs, {label}", *means, sep=" | ")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
