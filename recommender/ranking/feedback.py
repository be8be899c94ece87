"""Learn from thumbs: kernel ridge regression on the rated papers, around the interest's scores."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg

from recommender.papers import Paper
from recommender.ranking.arrays import Floats, Ints, best
from recommender.ranking.index import Index
from recommender.ranking.meaning import Meaning
from recommender.ranking.weights import Weights

# Tuned on the thumbs, likes and pairs sets, as docs/figures.md describes.
LIKE_TARGET = 12.0  # where an interest's best papers score 1
MEANING_SHARE = 0.25
MEANING_CENTRING = 0.3
LIKE_RIDGE = 0.5
DISLIKE_RIDGE = 1.0
# A dislike's target is the average paper's score. That alone would raise the neighbours of a
# paper that scored below average, so every thumb also pushes a little in its own direction.
LEAST_PUSH = 1.5
EXPANSION_TERMS = 400  # of each sign, for BM25

_SOLVE_DIRECTLY = 150  # ratings; past that, conjugate gradients are quicker than a Gram matrix


@dataclass(frozen=True, eq=False)
class Examples:
    """Papers as the kernel sees them: unit TF-IDF rows and, with a model, unit embeddings."""

    index: Index
    meaning: Meaning | None
    words: csr_array
    vectors: Floats  # no columns without a model

    @property
    def word_share(self) -> float:
        return 1 - MEANING_SHARE if self.meaning else 1.0

    @cached_property
    def typicality(self) -> Floats:
        """Each paper's product with the collection's centre."""
        products: Floats = self.words @ self.index.centre
        return products

    @cached_property
    def narrow(self) -> tuple[Ints, Floats]:
        """The rows on only the few columns that they have, and each column's place among those.

        Place 0 holds zeros, and stands for all the other columns.
        """
        is_used = np.zeros(self.words.shape[1], bool)
        is_used[self.words.indices] = True
        columns = np.flatnonzero(is_used)
        places = np.zeros(len(is_used), np.int32)
        places[columns] = np.arange(1, len(columns) + 1)
        return places, _relabelled(self.words, places, len(columns) + 1).toarray()

    @cached_property
    def word_gram(self) -> Floats:
        """Products of the centred rows."""
        narrow = self.narrow[1]
        return self._centred(narrow @ narrow.T, self)

    @cached_property
    def centred_vectors(self) -> Floats:
        if not self.meaning:
            return self.vectors
        is_read = self.vectors.any(axis=1, keepdims=True)
        return (self.vectors - np.float32(MEANING_CENTRING) * self.meaning.centre) * is_read

    def weights(self, pulls: Floats) -> Weights:
        """The weights that score a paper by its kernel with each example, times that one's pull."""
        pulls = pulls.astype(np.float32)
        tfidf = (pulls * self.word_share) @ self.words
        tfidf -= self.index.centre * np.float32(pulls.sum() * self.word_share)
        direction = (pulls * MEANING_SHARE) @ self.centred_vectors if self.meaning else None
        return Weights(tfidf=tfidf, direction=direction)

    def kernel_with(self, rows: Ints, mixes: Floats) -> Floats:
        """The kernel of some of the collection's papers with each column's mix of the examples."""
        places, narrow = self.narrow
        words = _relabelled(self.index.tfidf[rows], places, narrow.shape[1]) @ (narrow.T @ mixes)
        words -= np.outer(self.index.typicality[rows] - self.index.centre_square, mixes.sum(axis=0))
        kernel: Floats = self.word_share * (words - self.typicality @ mixes)
        if self.meaning:
            directions = MEANING_SHARE * (self.centred_vectors.T @ mixes)
            # Unblurred, which is quicker, and near enough to tell one interest from another.
            kernel += self.meaning.vectors[rows] @ directions - self.meaning.centre @ directions
        return kernel

    def similarity_to(self, other: Self) -> Floats:
        """Of these papers (rows) to others (columns), seen from the collection's centre."""
        products = (
            self.word_gram
            if other is self
            else self._centred((self.words @ other.words.T).toarray(), other)
        )
        similarity: Floats = self.word_share * products
        if self.meaning:
            centre = self.meaning.centre
            similarity += MEANING_SHARE * (self.vectors - centre) @ (other.vectors - centre).T
        return similarity

    def _centred(self, products: Floats, other: Self) -> Floats:
        centred: Floats = products - self.typicality[:, None] - other.typicality
        return centred + self.index.centre_square

    def subset(self, positions: Ints) -> Self:
        part = replace(self, words=self.words[positions], vectors=self.vectors[positions])
        if "word_gram" in vars(self):  # already worked out for the whole, so only cut out
            places, narrow = self.narrow
            gram = self.word_gram[np.ix_(positions, positions)]
            vars(part).update(word_gram=gram, narrow=(places, narrow[positions]))
        return part

    def solve(self, ridge: Floats, targets: Floats) -> Floats:
        vectors = self.centred_vectors
        if len(targets) <= _SOLVE_DIRECTLY:
            kernel = self.word_share * self.word_gram + MEANING_SHARE * (vectors @ vectors.T)
            return np.linalg.solve(kernel + np.diag(ridge), targets)
        transposed, typicality = self.words.T, self.typicality

        def apply(pulls: Floats) -> Floats:
            words = self.words @ (transposed @ pulls) - typicality * pulls.sum()
            words += self.index.centre_square * pulls.sum() - typicality @ pulls
            meaning = vectors @ (pulls @ vectors)
            result: Floats = self.word_share * words + MEANING_SHARE * meaning + ridge * pulls
            return result

        operator = LinearOperator((len(ridge), len(ridge)), apply, dtype=np.float32)
        pulls: Floats = cg(operator, targets, rtol=0.01, maxiter=50)[0]
        return pulls


def _relabelled(rows: csr_array, places: Ints, width: int) -> csr_array:
    return csr_array((rows.data, places.take(rows.indices), rows.indptr), (rows.shape[0], width))


@dataclass(frozen=True, eq=False)
class Feedback:
    """What ratings add to the scores of the interest text."""

    liked: list[Paper]
    examples: Examples  # the liked papers, then the disliked
    interest_scores: Floats  # interests × examples
    pulls: Floats
    weights: Weights

    def scores(self) -> Floats:
        return self.weights.scores(self.examples.index, self.examples.meaning)

    def meaning_part(self, position: int) -> float:
        return self.weights.meaning_part(self.examples.meaning, position)


def learn_pulls(rated: Examples, likes: int, expected: Floats) -> Floats:
    """How hard each rated paper pulls its neighbours up or down. The first `likes` are liked.

    `expected` is how far above the average paper the interest text alone puts each.
    """
    dislikes = len(expected) - likes
    is_liked = np.arange(len(expected)) < likes
    # Dislikes pile up faster than likes, and each then says less.
    dislike_ridge = DISLIKE_RIDGE * np.sqrt(max(1, dislikes) / max(1, likes))
    ridge = np.where(is_liked, LIKE_RIDGE, dislike_ridge).astype(np.float32)
    pulls = rated.solve(ridge, (LIKE_TARGET * is_liked - expected).astype(np.float32))
    pulls[:likes] = np.maximum(pulls[:likes], LEAST_PUSH / max(1, likes))
    pulls[likes:] = np.minimum(pulls[likes:], 0) - LEAST_PUSH / max(1, dislikes)
    return pulls


def as_query_expansion(index: Index, tfidf: Floats, columns: Ints) -> Weights:
    """The strongest learned terms among `columns` as a weighted BM25 query, on the same scale."""
    columns = np.unique(columns)
    columns = columns[index.papers_having[columns] > 0]
    weights = tfidf[columns]
    chosen = np.union1d(best(weights, EXPANSION_TERMS), best(-weights, EXPANSION_TERMS))
    scaled = weights[chosen] * index.tfidf_per_bm25
    return Weights(dict(zip(columns[chosen].tolist(), scaled.tolist(), strict=True)))
