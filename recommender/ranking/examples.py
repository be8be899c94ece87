"""A few papers with their features at hand, to compare with others and to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Floats, Ints
from recommender.papers import Paper
from recommender.ranking.config import RankingConfig
from recommender.ranking.features import Features, Weights
from recommender.sparse import stack


class Example(NamedTuple):
    paper: Paper
    row: int | None  # none for a paper from outside the corpus

    def __hash__(self) -> int:
        return hash((self.paper.id, self.row))  # every thumb hashes all the others


@dataclass(frozen=True, eq=False)
class Examples:
    features: Features
    tfidf: csr_array
    vectors: Floats  # zeros for text that the model cannot read, and no columns without a model

    @classmethod
    def at(cls, features: Features, rows: Ints) -> Self:
        return cls(features, features.corpus.tfidf[rows], features.vectors(rows))

    @classmethod
    def of(cls, features: Features, rated: Sequence[Example]) -> Self:
        papers, rows = zip(*rated, strict=True)
        if None not in rows:
            return cls.at(features, np.array(rows, int))
        terms, vectors = features.of_papers(papers, rows)
        width = len(features.corpus.vocabulary)
        return cls(features, stack([(own.columns, own.tfidf) for own in terms], width), vectors)

    def __len__(self) -> int:
        return len(self.vectors)

    def take(self, positions: Sequence[int]) -> Self:
        rows = np.array(positions, int)
        return replace(self, tfidf=self.tfidf[rows], vectors=self.vectors[rows])

    def weighted_sum(self, votes: Floats, meaning: float) -> Weights:
        """Make weights that score a paper by its likeness to each of these, times its vote."""
        votes = votes.astype(np.float32)
        return Weights(tfidf=votes @ self.tfidf, direction=meaning * votes @ self.vectors)

    def centres(self, groups: Sequence[Sequence[int]]) -> Self:
        """Average each group of these papers."""
        members = [(np.array(g, np.int32), np.full(len(g), 1 / len(g), np.float32)) for g in groups]
        mixes = stack(members, len(self))
        return replace(self, tfidf=mixes @ self.tfidf, vectors=mixes @ self.vectors)

    def closeness(self, others: Self, config: RankingConfig) -> Floats:
        """Measure how close these (rows) are to others (columns). From 1, two are on one subject.

        It is not relative to the collection, all of which may be on that subject.
        """
        by_words = self.word_cosines(others) / config.same_subject_words
        by_meaning = self.vectors @ others.vectors.T / config.same_subject_meaning
        return np.asarray(np.maximum(by_words, by_meaning))

    def resemblance(self, others: Self, config: RankingConfig) -> Floats:
        """Measure how these (rows) resemble others (columns), beyond what any two papers share."""
        corpus = self.features.corpus
        ours, theirs = self.tfidf @ corpus.centre, others.tfidf @ corpus.centre
        by_words = self.word_cosines(others) - ours[:, None] - theirs + corpus.centre_square
        by_meaning = self.centred_vectors @ others.centred_vectors.T
        return np.asarray(by_words + config.meaning_weight * by_meaning)

    @cached_property
    def centred_vectors(self) -> Floats:
        """The embeddings less their centre. Text that the model cannot read keeps its zeros."""
        is_read = self.vectors.any(axis=1, keepdims=True)
        return np.where(is_read, self.vectors - self.features.centre, 0)

    def word_cosines(self, others: Self) -> Floats:
        """Compare each of these (rows) with each other (columns) by TF-IDF."""
        if len(others) > len(self):
            return others.word_cosines(self).T
        places, by_term = others._by_term
        parts = self.tfidf.data, places[self.tfidf.indices], self.tfidf.indptr
        return np.asarray(csr_array(parts, shape=(len(self), len(by_term))) @ by_term)

    @cached_property
    def _by_term(self) -> tuple[Ints, Floats]:
        """Lay these out densely, with a row for each term that they have and row 0 for all others.

        Gives each column's row too. A product of two sparse matrices takes ten times as long.
        """
        terms, term_of_value = np.unique(self.tfidf.indices, return_inverse=True)
        places = np.zeros(self.tfidf.shape[1], np.int32)
        places[terms] = np.arange(1, len(terms) + 1)
        by_term = np.zeros((len(terms) + 1, len(self)), np.float32)
        papers = np.repeat(np.arange(len(self)), np.diff(self.tfidf.indptr))
        by_term[term_of_value + 1, papers] = self.tfidf.data
        return places, by_term
