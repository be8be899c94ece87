"""Sentence embeddings, as the ranking sees them."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.papers import Paper


class Encoder(Protocol):
    def embed(self, text: str) -> Floats:
        """A unit vector, or zeros for text that the model cannot read."""

    def embed_paper(self, paper: Paper) -> Floats: ...

    def knows(self, text: str) -> bool:
        """Tells words from gibberish."""


@dataclass(frozen=True, eq=False)
class Embeddings:
    """Those of a corpus. A paper that is not embedded yet counts as the average paper."""

    encoder: Encoder
    vectors: Floats  # the last is the centre: the average paper's
    slots: Ints  # each paper's row among the vectors

    @classmethod
    def of_some(
        cls, encoder: Encoder, vectors: Floats, rows: Ints, ordinary: Ints, papers: int
    ) -> Self:
        """`vectors` are those of `rows`. The `ordinary` rows among them give the centre."""
        slots = np.full(papers, len(rows))
        slots[rows] = np.arange(len(rows))
        centre = vectors[slots[ordinary]].sum(axis=0) / max(1, len(ordinary))
        return cls(encoder, np.vstack([vectors, centre]), slots)

    @classmethod
    def of_all(cls, encoder: Encoder, vectors: Floats) -> Self:
        rows = np.arange(len(vectors))
        return cls.of_some(encoder, vectors, rows, rows, len(rows))

    @property
    def is_complete(self) -> bool:
        return len(self.vectors) > len(self.slots)

    @property
    def centre(self) -> Floats:
        return np.asarray(self.vectors[-1])

    def at(self, rows: Ints) -> Floats:
        return self.vectors[self.slots[rows]]

    def cosines(self, direction: Floats) -> Floats:
        return (self.vectors @ direction)[self.slots]
