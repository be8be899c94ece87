"""Topics and their map. They take a minute of pure computing, so a process of its own does it."""

import multiprocessing
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.process import BaseProcess
from pathlib import Path

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.errors import ShortlistError
from recommender.processes import end_with_parent
from recommender.ranking.corpus import Corpus
from recommender.storage.cache import ArrayCache
from recommender.topics import VERSION, sample

# Gives a corpus and its embeddings in the other process, so it must be picklable.
Opener = Callable[[], tuple[Corpus, Floats | None]]


@dataclass(frozen=True, eq=False)
class Topics:
    labels: list[str]
    of_paper: Ints
    mapped: Ints  # the rows that the map shows, besides the reader's own
    places: Floats | None  # every paper's on the map, once it is laid out
    name: str


def topics_name(fingerprint: str, model_version: str) -> str:
    return f"{fingerprint}-{VERSION}-{model_version}"


class TopicFinder:
    """Shared between threads. The process hands its results over through the cache."""

    def __init__(self, cache_folder: Path) -> None:
        self._cache = ArrayCache(cache_folder / "topics", keep=30)
        self._known: dict[str, Topics] = {}
        self._lock = threading.Lock()
        self._running: tuple[str, BaseProcess] | None = None
        self._ended: set[str] = set()

    def get(self, name: str) -> Topics | None:
        """As far as they are worked out, in this run or an earlier one."""
        known = self._known.get(name)
        if (not known or known.places is None) and (stored := self._cache.load(name)):
            labels, topics, places = (
                stored["labels"].tolist(),
                stored["topics"],
                stored.get("places"),
            )
            if not known or places is not None:
                self._known[name] = Topics(labels, topics, sample(len(topics)), places, name)
        return self._known.get(name)

    def start(self, name: str, opener: Opener, *, awaited: bool) -> None:
        """One runs at a time. An `awaited` one takes the place of any other."""
        with self._lock:
            if self._running and not self._running[1].is_alive():
                self._ended.add(self._running[0])
                self._running = None
            if (topics := self.get(name)) and topics.places is not None:
                return
            if name in self._ended and awaited:
                raise ShortlistError("The topics of this collection could not be worked out.")
            if name in self._ended or (self._running and (self._running[0] == name or not awaited)):
                return
            if self._running:
                self._running[1].terminate()
            process = multiprocessing.get_context("spawn").Process(
                target=_in_background, args=(self._cache, name, opener), daemon=True
            )
            process.start()
            self._running = name, process


def _in_background(cache: ArrayCache, name: str, opener: Opener) -> None:
    end_with_parent()
    if hasattr(os, "nice"):
        os.nice(15)
    corpus, embeddings = opener()
    if name.startswith(corpus.papers.fingerprint):  # or else the papers have changed meanwhile
        with suppress(ShortlistError):  # they may also be removed while it runs
            work_out(cache, name, corpus, embeddings)


def work_out(cache: ArrayCache, name: str, corpus: Corpus, embeddings: Floats | None) -> None:
    """The topics are stored first, so that they can be read before the slower map is ready."""
    # Here, so that no page or command waits for scikit-learn to load.
    from threadpoolctl import threadpool_limits

    from recommender.topics import clusters

    with threadpool_limits(1):
        points = clusters.positions(corpus, embeddings)
        topics = clusters.cluster(points)
        found = {"labels": np.array(clusters.label_topics(corpus, topics)), "topics": topics}
        cache.save(name, found)
        cache.save(name, found | {"places": clusters.lay_out(points)})
