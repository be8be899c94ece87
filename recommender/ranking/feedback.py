"""Learn from thumbs: kernel ridge regression on the rated papers, around the text's scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Floats, Ints, stack
from recommender.papers import Paper
from recommender.ranking.config import RankingConfig
from recommender.ranking.interests import TextScores
from recommender.ranking.weights import Features, Weights


@dataclass(frozen=True, eq=False)
class Examples:
    """A few papers, for comparing. The kernel of two is the product of their centred features."""

    features: Features
    tfidf: csr_array
    vectors: Floats
    meaning_share: float

    @classmethod
    def at(cls, features: Features, rows: Ints, config: RankingConfig) -> Self:
        share = config.kernel_meaning_share if features.embeddings else 0.0
        return cls(features, features.corpus.tfidf[rows], features.vectors(rows), share)

    @cached_property
    def typicality(self) -> Floats:
        """Each one's product with the corpus's centre, which is all that centring needs."""
        return np.asarray(self.tfidf @ self.features.corpus.centre)

    @cached_property
    def columns(self) -> Ints:
        """The few that these papers have."""
        ordered = np.sort(self.tfidf.indices)
        return ordered[np.diff(ordered, prepend=-1) > 0]

    @cached_property
    def _places(self) -> Ints:
        places = np.zeros(self.tfidf.shape[1], np.int32)
        places[self.columns] = np.arange(1, len(self.columns) + 1)
        return places

    def narrowed(self, rows: csr_array) -> csr_array:
        """Rows on these papers' columns only, which is far quicker. All others share column 0."""
        parts = rows.data, self._places.take(rows.indices), rows.indptr
        return csr_array(parts, shape=(rows.shape[0], len(self.columns) + 1))

    @cached_property
    def narrow(self) -> csr_array:
        return self.narrowed(self.tfidf)

    def kernel_among(self, positions: Sequence[int]) -> Floats:
        rows, typicality = self.narrow[positions].toarray(), self.typicality[positions]
        terms = (
            rows @ rows.T - typicality[:, None] - typicality + self.features.corpus.centre_square
        )
        vectors = self.vectors[positions] - self.features.centre
        return np.asarray(
            (1 - self.meaning_share) * terms + self.meaning_share * vectors @ vectors.T
        )

    def kernel(self, others: Self, mixes: Floats | None = None) -> Floats:
        """Of each other paper (rows) with each of these, or with each weighted mix of these."""
        mixes = np.eye(len(self.vectors), dtype=np.float32) if mixes is None else mixes
        terms = self.narrowed(others.tfidf) @ (self.narrow.T @ mixes) - self.typicality @ mixes
        terms -= np.outer(others.typicality - self.features.corpus.centre_square, mixes.sum(axis=0))
        centre = self.features.centre
        meaning = (others.vectors - centre) @ ((self.vectors - centre).T @ mixes)
        return np.asarray((1 - self.meaning_share) * terms + self.meaning_share * meaning)


@dataclass(frozen=True, eq=False)
class Feedback:
    """What ratings add to the scores of the text."""

    liked: Sequence[Paper]
    examples: Examples  # the liked papers, then the disliked
    interest_scores: Floats  # interests × examples
    coefficients: Floats  # how far each example moves the papers like it, up or down
    weights: Weights


def learn(
    features: Features,
    text: TextScores,
    rated: Sequence[Paper],
    rows: Sequence[int | None],
    likes: int,
    config: RankingConfig,
) -> Feedback:
    """The first `likes` of the rated papers are liked. One from outside the corpus has no row."""
    terms, vectors = features.of_papers(rated, rows)
    interest_scores = np.zeros((len(text.interests), len(rated)), np.float32)
    for scores, interest in zip(interest_scores, text.interests, strict=True):
        meaning = interest.weights.meaning_parts(vectors, features.centre)
        scores[:] = [
            interest.weights.term_parts(own).sum() + part if row is None else interest.scores[row]
            for row, own, part in zip(rows, terms, meaning, strict=True)
        ]
    expected = interest_scores.max(axis=0) - text.scores.mean() if text.interests else 0

    share = config.kernel_meaning_share if features.embeddings else 0.0
    units = [(own.columns, own.tfidf / (np.sqrt(own.tfidf @ own.tfidf) or 1)) for own in terms]
    examples = Examples(features, stack(units, len(features.corpus.vocabulary)), vectors, share)
    is_read = vectors.any(axis=1, keepdims=True)
    centred = np.where(is_read, vectors - np.float32(config.centring) * features.centre, 0)

    # A dislike's target is the average paper: most are near misses, and a lower target would push
    # their whole subject away. They also pile up faster than likes, and each then says less.
    dislikes, is_liked = len(rated) - likes, np.arange(len(rated)) < likes
    dislike_ridge = config.dislike_ridge * np.sqrt(max(1, dislikes) / max(1, likes))
    ridge = np.where(is_liked, config.like_ridge, dislike_ridge)
    targets = np.where(is_liked, config.like_target, 0) - expected
    coefficients = _solve(examples, centred, ridge.astype(np.float32), targets.astype(np.float32))
    # Whatever was expected of a paper, its thumb must move its neighbours the thumb's way.
    push = config.least_push
    coefficients[:likes] = np.maximum(coefficients[:likes], push / max(1, likes))
    coefficients[likes:] = np.minimum(coefficients[likes:], 0) - push / max(1, dislikes)

    # The fit folds into one weight for each term, and one direction among the embeddings.
    for_terms = coefficients * np.float32(1 - share)
    by_term = features.corpus.centre * -for_terms.sum()
    by_term[examples.columns] += (for_terms @ examples.narrow)[1:]
    by_term[text.muted] = 0
    direction = (coefficients * np.float32(share)) @ centred if features.embeddings else None
    weights = Weights(tfidf=by_term, direction=direction)
    return Feedback(rated[:likes], examples, interest_scores, coefficients, weights)


def _solve(examples: Examples, vectors: Floats, ridge: Floats, targets: Floats) -> Floats:
    """(kernel + ridge) × coefficients = targets, by conjugate gradients, which need no matrix."""
    from scipy.sparse.linalg import LinearOperator, cg  # slow to load, and only thumbs need it

    rows, columns, typicality = examples.narrow, examples.narrow.T, examples.typicality
    square, share = examples.features.corpus.centre_square, examples.meaning_share

    def times(x: Floats) -> Floats:
        terms = rows @ (columns @ x) - (typicality - square) * x.sum() - typicality @ x
        return np.asarray((1 - share) * terms + share * (vectors @ (x @ vectors)) + ridge * x)

    operator = LinearOperator((len(ridge), len(ridge)), times, dtype=np.float32)
    return np.asarray(cg(operator, targets, rtol=0.003, maxiter=50)[0], np.float32)
