"""Bring meaning to a shelf, at once or in the background, and tell how that stands."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from recommender.embeddings import BATCH, CORES, Embeddings
from recommender.library.shelf import Shelf
from recommender.library.worker import Worker
from recommender.model import ModelUnavailable, load_model
from recommender.papers import Paper
from recommender.ranking.ranker import Ranker
from recommender.sources import Progress

_EMBED_ON_THE_SPOT = 5  # rated papers from other collections; more go to the background


@dataclass(frozen=True)
class MeaningStatus:
    state: str  # "on", "off", "working" or "unavailable"
    message: str = ""
    done: float = 0.0


_STARTING = MeaningStatus("working", "Starting the language model.")


class Semantics:
    def __init__(self, cache_folder: Path, worker: Worker) -> None:
        self._cache_folder = cache_folder
        self._worker = worker
        self._embeddings: Embeddings | None = None
        self._loading = threading.Lock()
        self._is_on = True
        self._fault = ""
        self._progress: dict[str, MeaningStatus] = {}

    def switch(self, on: bool) -> None:
        """Off stops the background work; on also gives a model that failed another try."""
        self._is_on, self._fault = on, ""

    def now(
        self, shelf: Shelf, outside: Sequence[Paper], progress: Progress
    ) -> tuple[Ranker, MeaningStatus]:
        """Wait for the model and the embeddings, or fall back to keywords."""
        if embeddings := self._load(progress):
            embeddings.complete(
                [*shelf.papers, *outside],
                lambda done, total: progress(
                    f"Reading {total:,} papers for meaning, once", done / total
                ),
            )
            shelf.add_meaning(embeddings)
        return self.soon(shelf, outside)

    def soon(self, shelf: Shelf, outside: Sequence[Paper]) -> tuple[Ranker, MeaningStatus]:
        """The best ranker to be had without waiting. Whatever it lacks is started."""
        if self._fault:
            return shelf.by_keywords, MeaningStatus(
                "unavailable", f"{self._fault} Ranking by keywords."
            )
        waiting = self._embeddings.missing(outside) if self._embeddings and outside else []
        if shelf.by_meaning and len(waiting) <= _EMBED_ON_THE_SPOT:
            return shelf.by_meaning, MeaningStatus("on")
        job = ("meaning", id(shelf))
        if self._worker.has_failed(job):
            return shelf.by_keywords, MeaningStatus(
                "unavailable", "The language model failed. Ranking by keywords."
            )
        self._worker.request(job, lambda: self._embed(shelf, outside))
        return shelf.by_keywords, self._progress.get(shelf.fingerprint, _STARTING)

    def _embed(self, shelf: Shelf, outside: Sequence[Paper]) -> Iterator[None]:
        def report(message: str, done: float | None) -> None:
            self._progress[shelf.fingerprint] = MeaningStatus("working", message, done or 0)

        if not (embeddings := self._load(report)):
            return
        papers = [*shelf.papers, *outside]
        texts = embeddings.missing(papers)
        for first in range(0, len(texts), BATCH):
            done = len(papers) - len(texts) + first
            report(f"Reading for meaning: {done:,} of {len(papers):,} papers.", done / len(papers))
            # Half the cores stay free for the page.
            embeddings.add(
                texts[first : first + BATCH], max(1, CORES // 2), self._worker.wait_for_turn
            )
            yield
            if not self._is_on:
                return
        shelf.add_meaning(embeddings)

    def _load(self, progress: Progress) -> Embeddings | None:
        with self._loading:
            if not self._embeddings and not self._fault:
                try:
                    model = load_model(lambda notice: progress(notice, None))
                    self._embeddings = Embeddings(model, self._cache_folder)
                except ModelUnavailable as error:
                    self._fault = str(error)
        return self._embeddings
