"""Papers as the scorers see them, and the weights that score them.

Every signal is a set of weights, whose products with a paper's features add up to its score. That
is what makes a score explain itself: each product is one part of the explanation.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import repeat
from typing import NamedTuple, Protocol, Self

import numpy as np
from scipy.sparse import csr_array

from recommender import sparse
from recommender.arrays import Floats, Ints, best
from recommender.papers import Paper
from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Corpus, Terms

# Commoner words say little, and leaving them out keeps the work linear in the corpus's size.
_MOST_PAPERS_A_TERM = 200
_BLOCK = 500
_MOST_ESTIMATED = 20_000  # papers; it is done again whenever more are embedded
_RIDGE = 0.3  # Without any estimate: pairs −0.009, while only the first papers are embedded


class Encoder(Protocol):
    def embed(self, text: str) -> Floats:
        """Return a unit vector, or zeros for text that the model cannot read."""

    def embed_paper(self, paper: Paper) -> Floats: ...

    def knows(self, text: str) -> bool:
        """Tell words from gibberish."""


@dataclass(frozen=True, eq=False)
class Embeddings:
    """A corpus's embeddings. A paper that is not embedded yet counts as the average paper."""

    encoder: Encoder
    vectors: Floats  # the last is the centre: the average paper's
    slots: Ints  # each paper's row among the vectors

    @classmethod
    def of_some(
        cls, encoder: Encoder, vectors: Floats, rows: Ints, ordinary: Ints, papers: int
    ) -> Self:
        """Hold the `vectors` of some `rows` only.

        The `ordinary` rows among them give the centre.
        """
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


@dataclass(frozen=True)
class Features:
    """A corpus's papers as the scorers see them: by their terms and, with a model, by meaning."""

    corpus: Corpus
    embeddings: Embeddings | None

    def of_papers(
        self, papers: Sequence[Paper], rows: Sequence[int | None]
    ) -> tuple[list[Terms], Floats]:
        """Return some papers' terms and embeddings. A paper from outside has no row."""
        terms, vectors = [], self.vectors(np.array([row or 0 for row in rows]))
        for place, (paper, row) in enumerate(zip(papers, rows, strict=True)):
            terms.append(self.corpus.terms_of(paper) if row is None else self.corpus.terms_at(row))
            if row is None and self.embeddings:
                vectors[place] = self.embeddings.encoder.embed_paper(paper)
        return terms, vectors

    def vectors(self, rows: Ints) -> Floats:
        """Return the embeddings of some rows. Without a model, they have no columns."""
        if not self.embeddings:
            return np.zeros((len(rows), 0), np.float32)
        vectors, bare = self.embeddings.at(rows), np.flatnonzero(self.corpus.is_bare[rows])
        vectors[bare] -= self._damping[rows[bare], None] * (vectors[bare] - self.centre)
        return vectors

    def meaning_scores(self, direction: Floats) -> Floats:
        """Say how far each paper lies from the centre in this direction."""
        assert self.embeddings
        return (1 - self._damping) * (self.embeddings.cosines(direction) - self.centre @ direction)

    @cached_property
    def _damping(self) -> Floats:
        """How far bare titles move to the centre, as any short text is close to a short query."""
        return self.corpus.is_bare * np.float32(1 - self.corpus.weighting.bare_title_meaning)

    @property
    def centre(self) -> Floats:
        return self.embeddings.centre if self.embeddings else np.zeros(0, np.float32)


@dataclass(frozen=True, eq=False)
class Weights:
    bm25: dict[int, float] = field(default_factory=dict)  # by column
    tfidf: Floats | None = None  # one for every column
    direction: Floats | None = None  # among the embeddings, from their centre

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

    def without(self, columns: Ints) -> Self:
        if self.tfidf is None or not len(columns):
            return self
        tfidf = self.tfidf.copy()
        tfidf[columns] = 0
        return replace(self, tfidf=tfidf)

    def scores(self, features: Features) -> Floats:
        """Score every paper."""
        scores = features.corpus.bm25_scores(self.bm25)
        if self.tfidf is not None:
            scores += features.corpus.tfidf @ self.tfidf
        if features.embeddings and self.direction is not None:
            scores += features.meaning_scores(self.direction)
        return scores

    def term_parts(self, terms: Terms) -> Floats:
        """Compute what each of a paper's terms adds to its score."""
        weights = map(self.bm25.get, terms.columns.tolist(), repeat(0.0))
        parts: Floats = terms.bm25 * np.fromiter(weights, float, len(terms.columns))
        return parts if self.tfidf is None else parts + terms.tfidf * self.tfidf[terms.columns]

    def meaning_parts(self, vectors: Floats, centre: Floats) -> Floats:
        if self.direction is None:
            return np.zeros(len(vectors), np.float32)
        return vectors @ self.direction - np.float32(centre @ self.direction)


def _sum(first: Floats | None, second: Floats | None) -> Floats | None:
    if first is None or second is None:
        return second if first is None else first
    return first + second


class Signal(NamedTuple):
    weights: Weights
    scores: Floats  # that they give

    @classmethod
    def of(cls, weights: Weights, features: Features) -> "Signal":
        return cls(weights, weights.scores(features))

    def scaled(self, factor: float) -> "Signal":
        return Signal(self.weights * factor, self.scores * np.float32(factor))

    def plus(self, other: "Signal") -> "Signal":
        return Signal(self.weights + other.weights, self.scores + other.scores)

    def standardised(self) -> "Signal":
        """Scale it to a standard deviation of 1."""
        if not len(self.scores):  # a feed may begin with a quiet week
            return self
        return self.scaled(1 / (float(self.scores.std()) or float(np.abs(self.scores).max()) or 1))

    def blended(self, other: "Signal", share: float) -> "Signal":
        """Add the other, with each scaled to its share of the spread."""
        return self.standardised().scaled(1 - share).plus(other.standardised().scaled(share))


def with_neighbours(features: Features, config: RankingConfig) -> Features:
    """Mix each paper's embedding with its neighbours', or estimate it from them if it has none."""
    corpus, embeddings = features.corpus, features.embeddings
    if embeddings and embeddings.is_complete:
        return Features(corpus, _smoothed(corpus, embeddings, config))
    if embeddings and len(corpus) <= _MOST_ESTIMATED:
        return Features(corpus, _estimated(corpus, embeddings))
    return features


def _smoothed(corpus: Corpus, embeddings: Embeddings, config: RankingConfig) -> Embeddings:
    """Mix each embedding with those of the papers that share most of its uncommon terms."""
    terms = _uncommon_terms(corpus)
    transposed, vectors, centre = terms.T.tocsr(), embeddings.vectors, embeddings.centre
    mixed = vectors.copy()
    for start in range(0, len(corpus), _BLOCK):
        products = terms[start : start + _BLOCK] @ transposed
        for paper in range(start, start + products.shape[0]):
            others, shared = sparse.row(products, paper - start)
            closest = others[best(shared, 1 + config.neighbours)]
            near = vectors[closest[closest != paper][: config.neighbours]]
            if vectors[paper].any():  # text that the model cannot read stays without meaning
                closeness = np.maximum((near - centre) @ (vectors[paper] - centre), 0)
                mixed[paper] += config.neighbour_weight * closeness @ near
    mixed[:-1] /= np.maximum(np.linalg.norm(mixed[:-1], axis=1, keepdims=True), 1e-6)
    return Embeddings(embeddings.encoder, mixed, embeddings.slots)


def _estimated(corpus: Corpus, embeddings: Embeddings) -> Embeddings:
    """Estimate the embeddings that are not ready from the papers' terms, by ridge regression."""
    rows, centre = np.flatnonzero(embeddings.slots < len(embeddings.vectors) - 1), embeddings.centre
    terms, known = _uncommon_terms(corpus), embeddings.at(rows)
    likeness = (terms @ terms[rows].T).toarray()
    ridged = likeness[rows] + _RIDGE * np.eye(len(rows), dtype=np.float32)
    vectors = centre + likeness @ np.linalg.solve(ridged, known - centre)
    vectors[rows] = known
    return Embeddings(embeddings.encoder, np.vstack([vectors, centre]), np.arange(len(corpus)))


def _uncommon_terms(corpus: Corpus) -> csr_array:
    is_uncommon = (corpus.frequencies > 1) & (corpus.frequencies <= _MOST_PAPERS_A_TERM)
    return corpus.tfidf[:, np.flatnonzero(is_uncommon)]
