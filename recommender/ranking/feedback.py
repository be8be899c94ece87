"""Learn from thumbs: kernel ridge regression on the rated papers, on top of the text's scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Floats, Ints, stack
from recommender.papers import Paper
from recommender.ranking.config import RankingConfig
from recommender.ranking.interests import TextScores
from recommender.ranking.weights import Features, Weights

Kernel = Callable[[Floats], Floats]  # multiplies by a kernel matrix, which is too slow to make


@dataclass(frozen=True, eq=False)
class Examples:
    """A few papers, for comparing. The kernel of two is the product of their centred features."""

    features: Features
    tfidf: csr_array
    vectors: Floats  # centred already, which TF-IDF rows cannot be while they stay sparse
    meaning_share: float

    @classmethod
    def at(cls, features: Features, rows: Ints, config: RankingConfig) -> Self:
        share = config.kernel_meaning_share if features.embeddings else 0.0
        vectors = features.vectors(rows) - features.centre
        return cls(features, features.corpus.tfidf[rows], vectors, share)

    def take(self, positions: list[int]) -> Self:
        return replace(self, tfidf=self.tfidf[positions], vectors=self.vectors[positions])

    def kernel(self, others: Self) -> Kernel:
        """Of the others (rows) with these (columns)."""
        # For speed, only the columns that these papers have get a number. All the rest share 0.
        numbers, width = np.zeros(self.tfidf.shape[1], np.int32), self.tfidf.nnz + 1
        numbers[self.tfidf.indices] = np.arange(1, width)
        theirs, ours = (
            csr_array((rows.data, numbers.take(rows.indices), rows.indptr), (rows.shape[0], width))
            for rows in (others.tfidf, self.tfidf)
        )
        corpus, share, ours = self.features.corpus, self.meaning_share, ours.T
        # With c for the centre: (a - c) · (b - c) = a · b - b · c - (a · c - c · c)
        bc, ac_cc = self.tfidf @ corpus.centre, others.tfidf @ corpus.centre - corpus.centre_square

        def times(x: Floats) -> Floats:
            terms = theirs @ (ours @ x) - bc @ x - np.multiply.outer(ac_cc, x.sum(axis=0))
            return np.asarray((1 - share) * terms + share * (others.vectors @ (self.vectors.T @ x)))

        return times

    def similarities(self, others: Self) -> Floats:
        return self.kernel(others)(np.eye(len(self.vectors), dtype=np.float32))

    def weights(self, coefficients: Floats, muted: Ints) -> Weights:
        """Those that score any paper by its kernel with this mix of the examples."""
        for_terms = (1 - self.meaning_share) * coefficients
        by_term = for_terms @ self.tfidf - for_terms.sum() * self.features.corpus.centre
        by_term[muted] = 0
        return Weights(tfidf=by_term, direction=self.meaning_share * coefficients @ self.vectors)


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

    share = config.kernel_meaning_share if features.embeddings else 0.0
    tfidf = stack([(own.columns, own.tfidf) for own in terms], len(features.corpus.vocabulary))
    examples = Examples(features, tfidf, _less(vectors, features.centre), share)
    fitted = replace(examples, vectors=_less(vectors, config.centring * features.centre))

    # A dislike's target is 0: most are near misses, and a lower target would push their whole
    # subject away. They also pile up faster than likes, and each then says less.
    dislikes = len(rated) - likes
    dislike_ridge = config.dislike_ridge * np.sqrt(max(1, dislikes) / max(1, likes))
    ridge = np.array([config.like_ridge] * likes + [dislike_ridge] * dislikes, np.float32)
    targets = np.array([config.like_target] * likes + [0] * dislikes, np.float32)
    coefficients = _solve(fitted.kernel(fitted), ridge, targets)
    # Whatever the other thumbs say, each must move its paper's neighbours its own way.
    push = config.least_push
    coefficients[:likes] = np.maximum(coefficients[:likes], push / max(1, likes))
    coefficients[likes:] = np.minimum(coefficients[likes:], 0) - push / max(1, dislikes)

    weights = fitted.weights(coefficients, text.muted)
    return Feedback(rated[:likes], examples, interest_scores, coefficients, weights)


def _less(vectors: Floats, centre: Floats) -> Floats:
    """Text that the model cannot read has zeros, and keeps them."""
    return np.where(vectors.any(axis=1, keepdims=True), vectors - centre, 0)


def _solve(kernel: Kernel, ridge: Floats, targets: Floats) -> Floats:
    """(kernel + ridge) × coefficients = targets, by conjugate gradients."""
    from scipy.sparse.linalg import LinearOperator, cg  # slow to load, and only thumbs need it

    operator = LinearOperator((len(ridge),) * 2, lambda x: kernel(x) + ridge * x, dtype=np.float32)
    return np.asarray(cg(operator, targets, rtol=0.003, maxiter=50)[0], np.float32)
