"""The one form that every signal takes: weights whose products with a paper add up to a score."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from recommender.ranking.arrays import Floats, SparseVector, row
from recommender.ranking.index import Index
from recommender.ranking.meaning import Meaning


@dataclass(frozen=True, eq=False)
class Weights:
    bm25: dict[int, float] = field(default_factory=dict)  # by column
    tfidf: Floats | None = None  # one for every column
    direction: Floats | None = None  # among the embeddings

    def __mul__(self, factor: float) -> Self:
        return type(self)(
            {column: weight * factor for column, weight in self.bm25.items()},
            None if self.tfidf is None else self.tfidf * np.float32(factor),
            None if self.direction is None else self.direction * np.float32(factor),
        )

    def __add__(self, other: Self) -> Self:
        bm25 = dict(self.bm25)
        for column, weight in other.bm25.items():
            bm25[column] = bm25.get(column, 0) + weight
        return type(self)(
            bm25, _sum(self.tfidf, other.tfidf), _sum(self.direction, other.direction)
        )

    def scores(self, index: Index, meaning: Meaning | None) -> Floats:
        scores = index.bm25_scores(self.bm25)
        if self.tfidf is not None:
            scores += index.tfidf @ self.tfidf
        if meaning and self.direction is not None:
            scores += meaning.scores(self.direction)
        return scores

    def term_parts(self, index: Index, position: int) -> SparseVector:
        """What each column adds to one paper's score, the most first."""
        columns, values = row(index.tfidf, position)
        parts = np.zeros(len(columns)) if self.tfidf is None else values * self.tfidf[columns]
        asked = np.flatnonzero([column in self.bm25 for column in columns.tolist()])
        weights = [self.bm25[column] for column in columns[asked].tolist()]
        parts[asked] += index.bm25_values(position, columns[asked]) * weights
        order = np.argsort(-parts, kind="stable")
        order = order[parts[order] != 0]
        return columns[order], parts[order]

    def meaning_part(self, meaning: Meaning | None, position: int) -> float:
        if not meaning or self.direction is None:
            return 0.0
        return meaning.score(self.direction, position)


def _sum(first: Floats | None, second: Floats | None) -> Floats | None:
    return first if second is None else second if first is None else first + second
