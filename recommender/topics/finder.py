"""Topics and their map. They take a minute of pure computing, so a process of its own does it."""

import os
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from recommender.arrays import Arrays, Floats, Ints
from recommender.background import Background, Progress, Task
from recommender.errors import ShortlistError
from recommender.processes import Helper
from recommender.ranking.corpus import Corpus
from recommender.storage.cache import ArrayCache
from recommender.topics import VERSION, sample
from recommender.topics.subtopics import Subtopic

# Gives a corpus and its embeddings in the other process, so it must be picklable.
OpenCorpus = Callable[[], tuple[Corpus, Floats | None]]


@dataclass(frozen=True, eq=False)
class Topics:
    labels: list[str]
    of_paper: Ints
    mapped: Ints  # the rows that the map shows, besides the reader's own
    places: Floats | None  # every paper's on the map, once it is laid out
    name: str

    @property
    def groups(self) -> list[Subtopic]:
        rows = (np.flatnonzero(self.of_paper == topic) for topic in range(len(self.labels)))
        return list(map(Subtopic, self.labels, rows))


def topics_name(fingerprint: str, model_version: str) -> str:
    return f"{fingerprint}-{VERSION}-{model_version}"


class TopicFinder:
    """Has one helper at a time work out topics, which it hands over through the cache."""

    def __init__(self, cache_folder: Path, background: Background) -> None:
        self._cache, self._background = ArrayCache(cache_folder / "topics", keep=30), background
        self._known: dict[str, Topics] = {}
        self._lock = threading.Lock()
        self._current: tuple[Task, Helper[OpenCorpus, None]] | None = None

    def get(self, name: str) -> Topics | None:
        """Give the topics as far as they are worked out, in this run or an earlier one."""
        known = self._known.get(name)
        stored = self._cache.load(name) if not known or known.places is None else None
        if stored and (not known or "places" in stored):
            self._known[name] = _topics(name, stored)
        return self._known.get(name)

    def find(self, name: str, corpus: Corpus, embeddings: Floats | None) -> Topics:
        """Give the topics without their map, and work them out at once if need be."""
        if not (found := self.get(name)):
            arrays = next(_stages(corpus, embeddings))
            self._cache.save(name, arrays)
            found = _topics(name, arrays)
        return found

    def start(self, name: str, open_corpus: OpenCorpus, *, awaited: bool) -> None:
        """Start on topics that are not ready. An `awaited` one takes the place of any other."""
        with self._lock:
            earlier = self._background.latest(name)
            has_ended = earlier and not (earlier.is_running or earlier.is_cancelled)
            if self._background.running(name) or (
                (got := self.get(name)) and got.places is not None
            ):
                return
            if has_ended and awaited:
                raise ShortlistError("The topics of this collection could not be worked out.")
            if has_ended or (self._current and self._current[0].is_running and not awaited):
                return
            if self._current and self._current[0].is_running:
                self._current[0].cancel()
                self._current[1].kill()
            helper = Helper(partial(_in_helper, self._cache, name))

            def wait(_: Progress) -> None:
                with helper:
                    helper.send(open_corpus)
                    helper.receive()

            self._current = self._background.start(name, wait), helper


def _topics(name: str, arrays: Arrays) -> Topics:
    topics = arrays["topics"]
    return Topics(
        arrays["labels"].tolist(), topics, sample(len(topics)), arrays.get("places"), name
    )


def _in_helper(cache: ArrayCache, name: str, open_corpus: OpenCorpus) -> None:
    if hasattr(os, "nice"):
        os.nice(15)
    corpus, embeddings = open_corpus()
    if name.startswith(corpus.papers.fingerprint):  # or else the papers have changed meanwhile
        work_out(cache, name, corpus, embeddings)


def work_out(cache: ArrayCache, name: str, corpus: Corpus, embeddings: Floats | None) -> None:
    """Work out the topics and then the slower map, and store each as soon as it is ready."""
    for arrays in _stages(corpus, embeddings):
        cache.save(name, arrays)


def _stages(corpus: Corpus, embeddings: Floats | None) -> Iterator[Arrays]:
    # Here, so that no page or command waits for scikit-learn to load.
    from threadpoolctl import threadpool_limits

    from recommender.topics import clusters

    with threadpool_limits(1):
        points = clusters.positions(corpus, embeddings)
        topics = clusters.cluster(points)
        found = {"labels": np.array(clusters.label_topics(corpus, topics)), "topics": topics}
        yield found
        yield found | {"places": clusters.lay_out(points)}
