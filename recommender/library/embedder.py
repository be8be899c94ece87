"""Load the model and embed papers, for a command that waits or in the background of a page."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from recommender.arrays import Ints
from recommender.background import Progress, silently
from recommender.embedding.model import ModelUnavailable, load_model
from recommender.embedding.store import CORES, EmbeddingStore
from recommender.library.worker import Worker
from recommender.papers.lists import Papers
from recommender.ranking.config import BEST
from recommender.ranking.corpus import Collection, Corpus
from recommender.ranking.semantic import Embeddings

DAMAGE_NOTICE = "The cache of embeddings was damaged, so papers are read for meaning again."
_COMPLETE_KEPT = 3  # collections


@dataclass(frozen=True)
class Waiting:
    """For a command. A page does not wait: it gets what is ready, and the rest is started."""

    progress: Progress = silently
    for_all: bool = False  # otherwise only for the best candidates


@dataclass(frozen=True)
class MeaningStatus:
    state: Literal["on", "off", "working", "unavailable"]
    message: str = ""
    done: float = 0.0
    stage: int = 0  # grows whenever more is ready to rank with


class Embedder:
    """Shared between threads."""

    def __init__(self, cache_folder: Path) -> None:
        self._cache_folder = cache_folder
        self._worker = Worker()
        self._loading = threading.Lock()
        self._is_on, self._fault, self._stage = True, "", 0
        self._starting = "Starting the language model."
        self.store: EmbeddingStore | None = None
        # By the papers' fingerprints.
        self._complete: dict[str, Embeddings] = {}
        self._too_large: set[str] = set()  # for the background
        self._done: dict[str, int] = {}

    def switch(self, on: bool) -> None:
        """Off stops the background work; on also gives a model that failed another try."""
        self._is_on, self._fault, self._worker.has_failed = on, "", False

    def complete(self, papers: Papers) -> Embeddings | None:
        """The embeddings of all the papers, once `prepare` has found or made them."""
        return self._complete.get(papers.fingerprint)

    def prepare(self, collection: Collection, waiting: Waiting | None = None) -> None:
        """Load the model. In the background, also embed all of a conference."""
        papers = collection.papers
        if self.complete(papers) or self.fault:
            return
        if waiting:
            most = len(papers) if waiting.for_all else BEST.embedded_first
            for _ in self._embed_all(collection, most, CORES, waiting.progress):
                pass
        elif papers.fingerprint not in self._too_large:
            self._worker.request(papers.fingerprint, partial(self._in_background, collection))

    def _in_background(self, collection: Collection) -> Iterator[None]:
        cores = max(1, CORES // 2)  # the others stay free for the page
        yield from self._embed_all(collection, BEST.scored_whole, cores, silently)
        if self.store and self._is_on and not self.complete(collection.papers):
            self._too_large.add(collection.papers.fingerprint)

    def embed_first(
        self, store: EmbeddingStore, papers: Papers, rows: Ints, waiting: Waiting | None
    ) -> Ints:
        """Embed these before any others. Returns the rows that are not ready yet."""
        missing = store.missing(papers, rows)

        def job() -> Iterator[None]:
            for done in store.add(papers, missing):
                if waiting:
                    waiting.progress("Reading the best matches for meaning", done / len(missing))
                yield
            self._stage += 1

        if waiting:
            for _ in job():
                pass
            return missing[:0]
        if len(missing) and not self.fault:
            self._worker.request("first", job)
        return missing

    @property
    def is_working(self) -> bool:
        return self._worker.is_running

    @property
    def fault(self) -> str:
        return self._fault or ("The language model failed." if self._worker.has_failed else "")

    def status(self, papers: Papers) -> MeaningStatus:
        if self.fault:
            return MeaningStatus("unavailable", f"{self.fault} Ranking by keywords.")
        stage, done = self._stage, self._done.get(papers.fingerprint, 0)
        if self._worker.is_waiting("first"):
            message = "Reading your best matches for meaning."
        elif not self._worker.is_waiting(papers.fingerprint):
            return MeaningStatus("on", stage=stage)
        elif self.store:
            message = f"Reading the others for meaning: {done:,} of {len(papers):,} papers."
        else:
            message = f"{self._starting} Keywords rank meanwhile."
        return MeaningStatus("working", message, done / max(1, len(papers)), stage)

    def _embed_all(
        self, collection: Collection, most: int, cores: int, progress: Progress
    ) -> Iterator[None]:
        """Unless more than `most` are missing."""
        papers = collection.papers
        if not (store := self._load(progress)):
            return
        if not isinstance(collection, Corpus):
            return
        # Damage to the cache shows only when the vectors are read, and then all are missing again.
        for _ in range(2):
            if len(missing := store.missing(papers)) > most:
                return
            for done in store.add(papers, missing, cores):
                self._done[papers.fingerprint] = len(papers) - len(missing) + done
                progress(f"Reading {len(missing):,} papers for meaning, once", done / len(missing))
                yield
                if not self._is_on:
                    return
            if embeddings := store.of_all_stored(papers):
                latest = [*self._complete.items(), (papers.fingerprint, embeddings)]
                self._complete = dict(latest[-_COMPLETE_KEPT:])
                self._stage += 1
                return
            progress(DAMAGE_NOTICE, None)

    def _load(self, progress: Progress) -> EmbeddingStore | None:
        def announce(notice: str) -> None:
            self._starting = notice
            progress(notice, None)

        with self._loading:
            if not self.store and not self._fault:
                try:
                    self.store = EmbeddingStore(load_model(announce), self._cache_folder)
                    self._stage += 1
                except ModelUnavailable as error:
                    self._fault = str(error)
        return self.store
