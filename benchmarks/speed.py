"""Ranking's own speed, beside the peers in one run: python -m benchmarks.speed DATA"""

import gc
import random
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import peers
from benchmarks.measuring import INTEREST, seconds
from benchmarks.quality import embedded
from benchmarks.sets import STATEMENTS
from recommender import Paper, Ranking, read_papers
from recommender.arrays import best
from recommender.evaluation import Scorer
from recommender.ranking.config import BEST, BM25
from recommender.ranking.corpus import Corpus
from recommender.ranking.features import Embeddings
from recommender.ranking.interests import score_text
from recommender.ranking.query.parser import parse
from recommender.ranking.ranker import Ranker
from recommender.ranking.result import Request

Rated = tuple[list[int], list[int]]

CORPORA = ["icml2026.jsonl", "large.jsonl.gz"]
THUMBS = 21  # timed one after another; the median counts


def medians(actions: dict[str, Callable[[Any], object]], inputs: Iterable[Any]) -> dict[str, float]:
    """The actions take turns on each input, so that a busy moment slows them all alike."""
    gc.collect()
    times: dict[str, list[float]] = {name: [] for name in actions}
    chance = random.Random(0)
    for value in inputs:
        for name in chance.sample(list(actions), len(actions)):
            times[name].append(seconds(partial(actions[name], value)))
    return {name: float(np.median(values)) for name, values in times.items()}


def one_at_a_time(rows: list[int], likes: int) -> list[Rated]:
    """Start with so many likes and 20 dislikes among the rows, and add one thumb after another."""
    random.Random(0).shuffle(rows)
    return [(rows[: likes + n // 2], rows[-20 - (n + 1) // 2 :]) for n in range(1, THUMBS + 1)]


def on_the_subject(ranker: Ranker, likes: int) -> list[Rated]:
    return one_at_a_time(ranker.rank(Request(INTEREST)).top(likes + 300).tolist(), likes)


def our_thumb(ranker: Ranker, embeddings: Embeddings | None, text: str, rated: Rated) -> None:
    request = Request(text, *map(ranker.corpus.papers.at, rated))
    Ranking(ranker.rank(request, BEST, embeddings), 20)


def their_thumb(score: Scorer, rated: Rated) -> None:
    best(score("", *rated), 20)


def time_queries(ranker: Ranker, papers: Sequence[Paper]) -> dict[str, float]:
    okapi = peers.okapi(papers)
    actions = {
        "query": lambda text: Ranking(ranker.rank(Request(text), BM25), 20),
        "query, rank-bm25": lambda text: okapi.get_scores(peers.words(text)),
    }
    return medians(actions, [paper.title for paper in random.Random(0).sample(papers, 21)])


def time_reading(corpus: Corpus, embeddings: Embeddings) -> dict[str, float]:
    """Pages of some 350 words. A ranking is only the scoring of what was read, with no list."""
    texts = [statement["interest"] for statement in STATEMENTS["sets"]["subjects-varied"]]
    pages = ["\n\n".join(texts[first : first + 5]) for first in range(len(texts) - 4)]
    queries = {page: parse(page, corpus) for page in pages}
    actions = {
        "reading a page": lambda page: parse(page, corpus),
        "ranking it": lambda page: score_text(corpus, embeddings, queries[page], BEST),
        "ranking it, keywords": lambda page: score_text(corpus, None, queries[page], BEST),
    }
    return medians(actions, pages)


def side_by_side(papers: Sequence[Paper], borrowed: Embeddings) -> dict[str, float]:
    times = medians(
        {"build": Corpus.of, "build, arxiv-sanity": peers.arxiv_sanity},
        [papers] * (3 if len(papers) < 10_000 else 1),
    )
    ranker = Ranker(corpus := Corpus.of(papers))
    times |= time_queries(ranker, papers)
    # The large corpus has ICML's vectors, repeated: their values cost no time.
    vectors = np.resize(borrowed.vectors[:-1], (len(papers), len(borrowed.centre)))
    embeddings = Embeddings.of_all(borrowed.encoder, vectors)
    times |= time_reading(corpus, embeddings)
    with_meaning = partial(our_thumb, ranker, embeddings, INTEREST)
    asreview = partial(their_thumb, peers.asreview(papers))
    actions = {
        "thumb": with_meaning,
        "thumb, keywords": partial(our_thumb, ranker, None, INTEREST),
        "thumb, arxiv-sanity": partial(their_thumb, peers.arxiv_sanity(papers)),
        "thumb, ASReview": asreview,
    }
    times |= medians(actions, on_the_subject(ranker, 30))
    actions = {
        "many fields": partial(our_thumb, ranker, embeddings, ""),
        "many fields, ASReview": asreview,
    }
    times |= medians(actions, one_at_a_time(list(range(len(papers))), 30))
    return times | medians({"thumb, 2,000 likes": with_meaning}, on_the_subject(ranker, 2000))


def main(data: Path) -> None:
    corpora = [read_papers(data / "corpora" / name).papers for name in CORPORA]
    _, embeddings = embedded(corpora[0])
    for papers in corpora:
        times = side_by_side(papers, embeddings)
        print(f"{len(papers):,} papers")
        for ours, theirs in [
            ("query", "query, rank-bm25"),
            ("reading a page", "ranking it"),
            ("reading a page", "ranking it, keywords"),
            ("thumb", "thumb, ASReview"),
            ("thumb", "thumb, arxiv-sanity"),
            ("thumb, keywords", "thumb, ASReview"),
            ("many fields", "many fields, ASReview"),
            ("thumb", "thumb, 2,000 likes"),
            ("build", "build, arxiv-sanity"),
        ]:
            print(
                f"  {ours} {1000 * times[ours]:.2f} ms | {theirs} {1000 * times[theirs]:.1f} ms"
                f" | {times[theirs] / times[ours]:.1f}×",
                flush=True,
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
