"""Open collections for ranking, and keep the latest few open until their papers change."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from recommender.background import Progress, silently
from recommender.embedding.embedder import Embedder
from recommender.index.candidates import LargeCollection
from recommender.index.open_collection import MOST_IN_MEMORY, MOST_PREPARED, OpenCollection
from recommender.index.stored_papers import StoredPapers
from recommender.index.updating import catch_up, combined
from recommender.papers.lists import Papers
from recommender.ranking.corpus import VERSION, Corpus
from recommender.storage import changes, collections
from recommender.storage.cache import ArrayCache, retrying
from recommender.storage.database import Database
from recommender.storage.index import Index, Members
from recommender.text.vocabulary import Texts

EVERYTHING = 0  # in place of a collection: the papers of all

Opened = OpenCollection[StoredPapers]


class _Kept(NamedTuple):
    opened: Opened
    made_from: tuple[changes.Revision, Index]


class Opener:
    """Opens each collection under a lock of its own, so that a large one holds up no other."""

    def __init__(self, database: Database, cache_folder: Path, embedder: Embedder) -> None:
        self._database, self._cache_folder, self._embedder = database, cache_folder, embedder
        self._index = Index(cache_folder)
        self._kept = LRUCache[tuple[int, int, int], _Kept](4)  # by the arguments of `open`
        self._locks = defaultdict[Hashable, threading.Lock](threading.Lock)
        self._guard = threading.Lock()  # over the three fields above, and never held for long

    @property
    def index(self) -> Index:
        with self._guard:
            if self._index.database.is_lost:
                self._index = Index(self._cache_folder)
            return self._index

    def open(
        self, collection: int, progress: Progress = silently, sample: int = 0, joined: int = 0
    ) -> Opened:
        """Open a collection as it is now; with `sample`, only so many of its papers.

        The papers of a `joined` collection are opened with its own.
        """
        with self._lock((collection, sample, joined)):
            return retrying(lambda: self._open(collection, progress, sample, joined))

    def open_some(self, members: Members, name: str) -> Opened:
        """Open papers from any collections. Their weights are cached under `name`."""
        return self._weigh(StoredPapers(self._database, self.index, EVERYTHING, members), name)

    def members(self, collection: int, progress: Progress) -> Members:
        """List a collection's papers as the index has them, once that has caught up."""
        return retrying(lambda: self._members(self.index, collection, progress))

    def shed(self) -> None:
        """Start the index afresh if most of it serves no paper, since it only grows."""
        with self._database.reading() as db:
            records = collections.count_all_records(db)
        if retrying(lambda: self.index.size()) > 2 * records:
            self.index.database.discard()

    def _lock(self, key: Hashable) -> threading.Lock:
        with self._guard:
            return self._locks[key]

    def _open(self, collection: int, progress: Progress, sample: int, joined: int) -> Opened:
        index = self.index
        with self._guard:
            earlier = self._kept.get((collection, sample, joined))
        with self._database.reading() as db:
            made_from = changes.latest(db), index
            if earlier and earlier.made_from == made_from:
                return earlier.opened
            every = [each.id for each in collections.all_collections(db)]
        if collection == EVERYTHING or joined:
            several = [joined, collection] if joined else every
            members = combined([self._members(index, each, progress) for each in several])
        else:
            members = self._members(index, collection, progress)
        papers = StoredPapers(self._database, index, collection, members)
        papers = papers.subset(papers.sample(sample)) if sample else papers
        name = f"collection-{collection}" + (f"-and-{joined}" if joined else "")
        opened = self._weigh(papers, name, earlier.opened if earlier else None)
        with self._guard:
            self._kept[collection, sample, joined] = _Kept(opened, made_from)
        return opened

    def _members(self, index: Index, collection: int, progress: Progress) -> Members:
        with self._lock(collection):
            return catch_up(self._database, index, collection, progress)

    def _weigh(self, papers: StoredPapers, name: str, earlier: Opened | None = None) -> Opened:
        def weigh_sample(sample: StoredPapers) -> Corpus:
            return cached_corpus(sample, sample.texts, self._cache_folder, f"sample-of-{name}")

        corpus: Corpus | LargeCollection
        # The papers of all collections are weighed anew whenever any of them changes.
        if len(papers) > (MOST_PREPARED if papers.collection == EVERYTHING else MOST_IN_MEMORY):
            corpus = LargeCollection(papers, weigh_sample)
        elif earlier and earlier.papers.fingerprint == papers.fingerprint:
            corpus = replace(earlier.sample, papers=papers)
        else:
            corpus = cached_corpus(papers, papers.texts, self._cache_folder, name)
        return OpenCollection(papers, corpus, self._embedder)


def cached_corpus(papers: Papers, texts: Callable[[], Texts], folder: Path, name: str) -> Corpus:
    """Weigh papers, and keep the weights under `name` for as long as their texts stay the same."""
    cache = ArrayCache(folder / "indexes", keep=8)
    stamp = np.array(f"{VERSION}-{papers.fingerprint}")
    if (arrays := cache.load(name)) and arrays["stamp"] == stamp:
        return Corpus.from_arrays(papers, arrays)
    corpus = Corpus.build(papers, texts())
    cache.save(name, corpus.to_arrays() | {"stamp": stamp})
    return corpus
