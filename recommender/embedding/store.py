"""Embeddings that are computed once for each text, and kept."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.embedding.model import LanguageModel
from recommender.memo import memo
from recommender.papers import Paper
from recommender.papers.lists import Papers, text_digest
from recommender.ranking.features import Embeddings
from recommender.storage.cache import Vectors

CORES = min(8, os.cpu_count() or 1)
BATCH = 32  # texts stored at a time, and so the most that an interruption costs


class EmbeddingStore:
    def __init__(self, model: LanguageModel, cache_folder: Path) -> None:
        self._model = model
        self._vectors = Vectors(cache_folder / f"embeddings-{model.version}.db")
        self._of_text = memo(model.embed, 2048)
        self._of_paper = memo(self._stored_or_new, 8192)
        self.version = model.version

    def embed(self, text: str) -> Floats:
        return self._of_text(text)

    def embed_paper(self, paper: Paper) -> Floats:
        return self._of_paper(paper)

    def knows(self, text: str) -> bool:
        return self._model.knows(text)

    def missing(self, papers: Papers, rows: Ints | None = None) -> Ints:
        """Find which of the rows, or of all, no process has embedded yet."""
        rows = np.arange(len(papers)) if rows is None else rows
        digests = papers.digests[rows].tolist()
        present = self._vectors.present(digests)
        return rows[[digest not in present for digest in digests]]

    def add(self, papers: Papers, rows: Ints, cores: int = CORES) -> Iterator[int]:
        """Embed the papers that are missing. Before each batch, yield how many rows are done."""
        for done in range(0, len(rows), BATCH):
            yield done
            self._add(papers.at(self.missing(papers, rows[done : done + BATCH])), cores)

    def of_all(self, papers: Papers) -> Embeddings:
        """Return every paper's embedding, making those that are missing."""
        return Embeddings.of_all(self, self._matrix(papers, np.arange(len(papers))))

    def of_all_stored(self, papers: Papers) -> Embeddings | None:
        """Return every paper's embedding if all are stored, or else None."""
        digests = papers.digests.tolist()
        found = self._vectors.get(digests)
        if not found.keys() >= set(digests):
            return None
        return Embeddings.of_all(self, self._stacked(found, digests))

    def of_some(self, papers: Papers, rows: Ints, ordinary: Ints) -> Embeddings:
        return Embeddings.of_some(self, self._matrix(papers, rows), rows, ordinary, len(papers))

    def _matrix(self, papers: Papers, rows: Ints) -> Floats:
        digests = papers.digests[rows].tolist()
        found = self._vectors.get(digests)
        lacking = rows[[digest not in found for digest in digests]]
        for first in range(0, len(lacking), BATCH):
            batch = lacking[first : first + BATCH]
            vectors = self._add(papers.at(batch), CORES)
            found |= zip(papers.digests[batch].tolist(), vectors, strict=True)
        return self._stacked(found, digests)

    def _stacked(self, vectors: dict[int, Floats], digests: list[int]) -> Floats:
        matrix = np.array([vectors[digest] for digest in digests], np.float32)
        return matrix.reshape(len(digests), self._model.width)

    def _add(self, papers: Sequence[Paper], cores: int) -> list[Floats]:
        with ThreadPoolExecutor(cores) as pool:  # the model runs outside the interpreter's lock
            vectors = list(pool.map(self._model.embed, (paper.text for paper in papers)))
        if papers:
            by_digest = dict(zip(map(text_digest, papers), vectors, strict=True))
            self._vectors.put(by_digest)
        return vectors

    def _stored_or_new(self, paper: Paper) -> Floats:
        found = self._vectors.get([text_digest(paper)])
        return found.popitem()[1] if found else self._add([paper], 1)[0]
