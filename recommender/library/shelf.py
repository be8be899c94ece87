"""A collection in memory, with what is derived from it: index, embeddings, topics and map."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from recommender.embeddings import Embeddings
from recommender.library.finding import Finder, authors_named
from recommender.papers import Paper
from recommender.ranking import index as indexing
from recommender.ranking.arrays import Floats, Ints, Mask
from recommender.ranking.index import Index
from recommender.ranking.ranker import Ranker
from recommender.storage.cache import ArrayCache
from recommender.topics import clusters
from recommender.topics.labels import label_topics


@dataclass(frozen=True, eq=False)
class Topics:
    labels: list[str]
    of_paper: Ints
    mapped: Ints  # the rows that the map shows, besides the reader's own
    places: Floats | None  # every paper's on the map, once it is laid out
    name: str


class Shelf:
    """Its papers never change: a changed collection gets a new shelf."""

    def __init__(
        self, papers: Sequence[Paper], arrivals: Sequence[float], cache_folder: Path
    ) -> None:
        self.papers = papers
        self.arrivals: Floats = np.array(arrivals, float)
        content = hashlib.sha256()
        for paper in papers:
            content.update(f"{paper.own_title}\n{paper.abstract}\n".encode())
        self.fingerprint = f"{indexing.VERSION}-{content.hexdigest()[:24]}"

        indexes = ArrayCache(cache_folder / "indexes", keep=8)
        if stored := indexes.load(self.fingerprint):
            self.index = Index.from_arrays(stored)
        else:
            self.index = Index.build(papers)
            indexes.save(self.fingerprint, self.index.to_arrays())
        self.by_keywords = Ranker(papers, self.index, None)
        self.by_meaning: Ranker | None = None
        self.row_of = self.by_keywords.row_of
        self._topic_cache = ArrayCache(cache_folder / "topics", keep=30)
        self._topics: dict[bool, Topics] = {}  # with meaning, and without
        self._model_version = ""

    def holds(self, papers: Sequence[Paper], arrivals: Sequence[float]) -> bool:
        return self.papers == papers and np.array_equal(self.arrivals, arrivals)

    @property
    def latest_arrival(self) -> float:
        return float(self.arrivals.max(initial=0))

    def add_meaning(self, embeddings: Embeddings) -> None:
        if self.by_meaning:  # only liked papers from elsewhere were new
            return
        self._model_version = embeddings.version
        meaning = embeddings.meaning(self.papers, self.index)
        self.by_meaning = Ranker(self.papers, self.index, meaning)

    @cached_property
    def finder(self) -> Finder:
        return Finder(self.papers)

    def by_author(self, name: str) -> Mask:
        passes = np.zeros(len(self.papers), bool)
        passes[[r for r in self.finder.find(name) if authors_named(self.papers[r], name)]] = True
        return passes

    def topics(self, with_meaning: bool) -> Topics | None:
        """Those already worked out, in this run or an earlier one."""
        if with_meaning not in self._topics:
            name = self.topics_name(with_meaning)
            if stored := self._topic_cache.load(name):
                mapped = clusters.sample(len(self.papers))
                labels = stored["labels"].tolist()
                self._topics[with_meaning] = Topics(
                    labels, stored["topics"], mapped, stored["places"], name
                )
        return self._topics.get(with_meaning)

    def topics_name(self, with_meaning: bool) -> str:
        return f"{self.fingerprint}-{clusters.VERSION}-{self._model_version * with_meaning}"

    def work_out_topics(self, with_meaning: bool) -> Iterator[None]:
        """A background job. The topics can be read before the slower map is ready."""
        meaning = self.by_meaning.meaning if with_meaning and self.by_meaning else None
        points = clusters.positions(self.index, meaning.vectors if meaning else None)
        yield
        of_paper = clusters.cluster(points)
        labels = label_topics(self.papers, self.index, of_paper)
        name = self.topics_name(with_meaning)
        topics = Topics(labels, of_paper, clusters.sample(len(points)), None, name)
        self._topics[with_meaning] = topics
        yield
        places = clusters.lay_out(points)
        self._topic_cache.save(
            name, {"labels": np.array(labels), "topics": of_paper, "places": places}
        )
        self._topics[with_meaning] = replace(topics, places=places)
