"""Load the model and embed papers, for a command that waits or in the background of a page."""

import threading
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from cachetools import FIFOCache

from recommender.arrays import Ints
from recommender.background import Background, Cancelled, Progress, Task, silently
from recommender.embedding.model import ModelUnavailable, load_model
from recommender.embedding.store import CORES, EmbeddingStore
from recommender.papers.lists import Papers
from recommender.ranking.features import Embeddings

DAMAGE_NOTICE = "The cache of embeddings was damaged, so papers are read for meaning again."
_FIRST = "embed the best matches"  # a task's key; that for all of a collection is its fingerprint


@dataclass(frozen=True)
class Waiting:
    """How a command waits for meaning. A page does not: it gets what is ready."""

    progress: Progress = silently
    for_all: bool = False  # otherwise only for the best candidates


@dataclass(frozen=True)
class MeaningStatus:
    state: Literal["on", "off", "working", "unavailable"]
    message: str = ""
    done: float = 0.0
    stage: int = 0  # grows whenever more is ready to rank with


class Embedder:
    """Gets the model and the embeddings ready. Threads can share it."""

    def __init__(self, cache_folder: Path, background: Background) -> None:
        self._cache_folder, self._background = cache_folder, background
        self._loading, self._storing = threading.Lock(), threading.Lock()
        self._is_on, self._model_fault, self._stage = True, "", 0
        self._tasks: set[Task] = set()  # those that are running or have failed
        self._complete = FIFOCache[str, Embeddings](3)  # by the papers' fingerprint
        self._too_many: set[str] = set()  # fingerprints of papers that are not embedded in advance
        self.store: EmbeddingStore | None = None

    def switch(self, on: bool) -> None:
        """Stop the background work, or else give a model that failed another try."""
        self._is_on, self._model_fault = on, ""
        self._tasks = {task for task in self._tasks if task.is_running}

    @property
    def is_working(self) -> bool:
        return any(task.is_running for task in self._tasks)

    @property
    def fault(self) -> str:
        return self._model_fault or max((task.fault for task in self._tasks), default="")

    def complete(self, papers: Papers) -> Embeddings | None:
        """Give the embeddings of all the papers, once `prepare` has found or made them."""
        with self._storing:
            return self._complete.get(papers.fingerprint)

    def prepare(self, papers: Papers, most: int, waiting: Waiting | None = None) -> None:
        """Load the model, and embed all the papers unless more than `most` of them are missing."""
        if self.complete(papers) or self.fault:
            return
        if waiting:
            self._embed_all(papers, most, CORES, waiting.progress)
        elif papers.fingerprint not in self._too_many:
            work = partial(self._in_background, papers, most)
            self._keep(self._background.start(papers.fingerprint, work, is_urgent=False))

    def embed_first(
        self, store: EmbeddingStore, papers: Papers, rows: Ints, waiting: Waiting | None
    ) -> Ints:
        """Embed these before any others. Returns the rows that are not ready yet."""
        missing = store.missing(papers, rows)

        def embed(progress: Progress) -> None:
            for done in store.add(papers, missing):
                progress("Reading your best matches for meaning", done / len(missing))
            self._stage += 1

        if waiting:
            embed(waiting.progress)
            return missing[:0]
        if len(missing) and not self.fault:
            self._keep(self._background.start(_FIRST, embed))
        return missing

    def status(self, papers: Papers) -> MeaningStatus:
        if self.fault:
            return MeaningStatus("unavailable", f"{self.fault} Ranking by keywords.")
        stage, of_all = self._stage, self._background.running(papers.fingerprint)
        if not (task := self._background.running(_FIRST) or of_all):
            return MeaningStatus("on", stage=stage)
        message = f"{task.doing.rstrip('.')}." + ("" if self.store else " Keywords rank meanwhile.")
        return MeaningStatus("working", message, (of_all or task).done or 0, stage)

    def _keep(self, task: Task) -> None:
        self._tasks = {task, *(t for t in self._tasks if t.is_running or t.fault)}

    def _in_background(self, papers: Papers, most: int, progress: Progress) -> None:
        self._embed_all(papers, most, max(1, CORES // 2), progress)  # the page needs the others
        if self.store and not self.complete(papers):
            self._too_many.add(papers.fingerprint)

    def _embed_all(self, papers: Papers, most: int, cores: int, progress: Progress) -> None:
        if not (store := self._load(progress)):
            return
        # Damage to the cache shows only when the vectors are read, and then all are missing again.
        for _ in range(2):
            if len(missing := store.missing(papers)) > most:
                return
            for added in store.add(papers, missing, cores):
                if not self._is_on:
                    raise Cancelled
                done = len(papers) - len(missing) + added
                progress(
                    f"Reading for meaning: {done:,} of {len(papers):,} papers", done / len(papers)
                )
            if embeddings := store.of_all_stored(papers):
                with self._storing:
                    self._complete[papers.fingerprint] = embeddings
                self._stage += 1
                return
            progress(DAMAGE_NOTICE, None)

    def _load(self, progress: Progress) -> EmbeddingStore | None:
        progress("Starting the language model", None)
        with self._loading:
            if not self.store and not self._model_fault:
                try:
                    model = load_model(lambda notice: progress(notice, None))
                    self.store = EmbeddingStore(model, self._cache_folder)
                    self._stage += 1
                except ModelUnavailable as error:
                    self._model_fault = str(error)
        return self.store
