"""Embeddings that are computed once for each text, and kept."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path

import numpy as np

from recommender.model import Model
from recommender.papers import Paper
from recommender.papers.identity import digest
from recommender.ranking.arrays import Floats
from recommender.ranking.index import Index
from recommender.ranking.meaning import Meaning
from recommender.storage.cache import ArrayCache

CORES = min(8, os.cpu_count() or 1)
BATCH = 64  # texts to a file, and so the most that an interruption costs


class Embeddings:
    def __init__(self, model: Model, cache_folder: Path) -> None:
        self._model = model
        self.version = model.version
        self._cache = ArrayCache(cache_folder / f"embeddings-{model.version}")
        self._vectors: dict[str, Floats] = {}
        self._files_read: set[str] = set()
        self._reading = threading.Lock()
        self._embed = lru_cache(maxsize=8192)(self._stored_or_new)

    def missing(self, papers: Iterable[Paper]) -> list[str]:
        """The texts still to embed, counting those that other processes have done."""
        with self._reading:
            for name in set(self._cache.names()) - self._files_read:
                if arrays := self._cache.load(name):
                    self._vectors.update(
                        zip(arrays["keys"].tolist(), arrays["vectors"], strict=True)
                    )
                self._files_read.add(name)
        return list(dict.fromkeys(p.text for p in papers if digest(p.text) not in self._vectors))

    def add(
        self, texts: Sequence[str], cores: int, before_each: Callable[[], None] = lambda: None
    ) -> None:
        if not (texts := [text for text in texts if digest(text) not in self._vectors]):
            return

        def embed(text: str) -> Floats:
            before_each()
            return self._model.embed(text)

        keys = [digest(text) for text in texts]
        with ThreadPoolExecutor(cores) as pool:
            vectors = np.array(list(pool.map(embed, texts)))
        name = digest("".join(keys))
        self._cache.save(name, {"keys": np.array(keys), "vectors": vectors})
        with self._reading:
            self._files_read.add(name)
            self._vectors.update(zip(keys, vectors, strict=True))

    def complete(self, papers: Iterable[Paper], report: Callable[[int, int], None]) -> None:
        texts = self.missing(papers)
        for done in range(0, len(texts), BATCH):
            report(done, len(texts))
            self.add(texts[done : done + BATCH], CORES)

    def meaning(self, papers: Sequence[Paper], index: Index) -> Meaning:
        """For papers that are all embedded."""
        vectors = np.array([self._vectors[digest(paper.text)] for paper in papers], np.float32)
        vectors = vectors.reshape(len(papers), self._model.width)
        return Meaning.build(index, vectors, self._embed, self._model.knows)

    def _stored_or_new(self, text: str) -> Floats:
        stored = self._vectors.get(digest(text))
        return self._model.embed(text) if stored is None else stored
