"""Speed and memory, beside the peers in one run: python -m benchmarks.speed DATA"""

import gc
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from recommender.ranking.arrays import best
from recommender.ranking.index import Index
from recommender.ranking.meaning import Meaning
from recommender.ranking.outcome import Outcome
from recommender.ranking.ranker import Ranker

from benchmarks import peers
from recommender import Paper, Ranking, read_papers
from recommender.evaluation import Scorer
from recommender.library import Library, adding
from recommender.library.unstored import ranker_for
from recommender.topics import clusters
from recommender.topics.labels import label_topics

Rated = tuple[list[int], list[int]]

CORPORA = ["icml2026.jsonl", "large.jsonl.gz"]
INTEREST = "efficient LLM inference, KV cache, speculative decoding"
THUMBS = 21  # timed one after another; the median counts


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def medians(actions: dict[str, Callable[[Any], object]], inputs: Iterable[Any]) -> dict[str, float]:
    """The actions take turns on each input, so that a busy moment slows them all alike."""
    gc.collect()
    times: dict[str, list[float]] = {name: [] for name in actions}
    chance = random.Random(0)
    for value in inputs:
        for name in chance.sample(list(actions), len(actions)):
            times[name].append(seconds(partial(actions[name], value)))
    return {name: float(np.median(values)) for name, values in times.items()}


def peak_megabytes(process: int | str = "self") -> float:
    # Not getrusage, whose peak a new process inherits from its parent.
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def in_own_process(function: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def thumb_sequence(ranker: Ranker, likes: int) -> list[Rated]:
    """So many likes and 20 dislikes from the top of the list, then one more thumb at a time."""
    top = Outcome(ranker, INTEREST).top(likes + 300).tolist()
    random.Random(0).shuffle(top)
    return [(top[: likes + n // 2], top[-20 - (n + 1) // 2 :]) for n in range(1, THUMBS + 1)]


def our_thumb(ranker: Ranker, rated: Rated) -> None:
    liked, disliked = ([ranker.papers[row] for row in rows] for rows in rated)
    Ranking(Outcome(ranker, INTEREST, liked, disliked), 20)


def their_thumb(score: Scorer, rated: Rated) -> None:
    best(score("", *rated), 20)


def with_meaning(ranker: Ranker, source: Meaning) -> Ranker:
    """The large corpus borrows ICML's vectors, repeated: their values cost no time."""
    vectors = np.resize(source.vectors, (len(ranker.papers), source.vectors.shape[1]))
    meaning = Meaning.build(ranker.index, vectors, source.embed, source.knows)
    return Ranker(ranker.papers, ranker.index, meaning)


def icml_meaning(data: Path) -> Meaning:
    ranker, notice = ranker_for(
        read_papers(data / "corpora" / CORPORA[0]).papers, [], True, lambda *_: None
    )
    return ranker.meaning or sys.exit(notice)


def time_queries(ranker: Ranker) -> dict[str, float]:
    okapi = peers.okapi(ranker.papers)
    actions = {
        "query": lambda text: Ranking(Outcome(ranker, text, method="bm25"), 20),
        "query, rank-bm25": lambda text: okapi.get_scores(peers.words(text)),
    }
    return medians(actions, [paper.title for paper in random.Random(0).sample(ranker.papers, 21)])


def side_by_side(papers: Sequence[Paper], meaning: Meaning) -> dict[str, float]:
    times = medians(
        {"build": Index.build, "build, arxiv-sanity": peers.arxiv_sanity},
        [papers] * (3 if len(papers) < 10_000 else 1),
    )
    keywords = Ranker(papers, Index.build(papers), None)
    times |= time_queries(keywords)
    ours = {
        "thumb": partial(our_thumb, with_meaning(keywords, meaning)),
        "thumb, keywords": partial(our_thumb, keywords),
    }
    theirs = {
        "thumb, arxiv-sanity": partial(their_thumb, peers.arxiv_sanity(papers)),
        "thumb, ASReview": partial(their_thumb, peers.asreview(papers)),
    }
    times |= medians(ours | theirs, thumb_sequence(keywords, 30))
    return times | medians(
        {f"{name}, 2,000 likes": f for name, f in ours.items()}, thumb_sequence(keywords, 2000)
    )


def map_topics(ranker: Ranker) -> None:
    points = clusters.positions(ranker.index, ranker.meaning and ranker.meaning.vectors)
    label_topics(ranker.papers, ranker.index, clusters.cluster(points))
    clusters.lay_out(points)


def through_the_library(path: Path, folder: Path, data: Path) -> dict[str, float]:
    """Import, open, reopen, rank with 2,000 likes and map, in a process that does nothing else."""

    def open_collection(_: object = None) -> Ranker:
        library = Library(folder)
        return library.shelf(library.collection().id).by_keywords

    def add() -> None:
        library = Library(folder)
        library.add([adding.from_file("papers", read_papers(path))], library.profile().id)

    times = {"import": seconds(add)}
    times["first opening"] = seconds(open_collection)
    times |= medians({"reopening": open_collection}, range(3))
    ranker = with_meaning(open_collection(), icml_meaning(data))
    our_thumb(ranker, thumb_sequence(ranker, 2000)[0])
    times["topics and map"] = seconds(partial(map_topics, ranker))
    return times | {"peak MB": peak_megabytes()}


def main(data: Path) -> None:
    meaning, results = icml_meaning(data), []
    for name in CORPORA:
        path = data / "corpora" / name
        with tempfile.TemporaryDirectory() as folder:
            t = in_own_process(through_the_library, path, Path(folder), data)
        t |= side_by_side(read_papers(path).papers, meaning)
        results.append(t)
        print(f"\n{name}, on {os.cpu_count()} cores: peak {t.pop('peak MB'):.0f} MB")
        for ours, theirs in [
            ("query", "query, rank-bm25"),
            ("thumb", "thumb, ASReview"),
            ("thumb", "thumb, arxiv-sanity"),
            ("thumb, keywords", "thumb, ASReview"),
            ("thumb", "thumb, 2,000 likes"),
            ("thumb, keywords", "thumb, keywords, 2,000 likes"),
            ("build", "build, arxiv-sanity"),
            ("reopening", "first opening"),
            ("reopening", "build"),
        ]:
            print(
                f"  {ours} {1000 * t[ours]:.2f} ms | {theirs} {1000 * t[theirs]:.1f} ms"
                f" | {t[theirs] / t[ours]:.1f}×",
                flush=True,
            )
    print("\nTen times the papers")
    for name in ("import", "build", "reopening", "query", "thumb", "topics and map"):
        small, large = (result[name] for result in results)
        print(f"  {name} {1000 * small:.2f} ms | {1000 * large:.1f} ms | {large / small:.1f}×")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
