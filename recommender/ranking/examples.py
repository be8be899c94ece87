"""A few papers with their features at hand, to compare with others and to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Floats, Ints, stack
from recommender.papers import Paper
from recommender.ranking.config import RankingConfig
from recommender.ranking.interests import Interest
from recommender.ranking.weights import Features, Weights


class Rated(NamedTuple):
    paper: Paper
    row: int | None  # none for a paper from outside the corpus


@dataclass(frozen=True, eq=False)
class Examples:
    features: Features
    tfidf: csr_array
    vectors: Floats  # zeros for text that the model cannot read, and no columns without a model

    @classmethod
    def at(cls, features: Features, rows: Ints) -> Self:
        return cls(features, features.corpus.tfidf[rows], features.vectors(rows))

    @classmethod
    def of(cls, features: Features, rated: Sequence[Rated]) -> Self:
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

    def mean(self, votes: Floats, meaning: float) -> Weights:
        """Weights that score a paper by its likeness to each of these, times that one's vote."""
        votes = votes.astype(np.float32)
        return Weights(tfidf=votes @ self.tfidf, direction=meaning * votes @ self.vectors)

    def centres(self, groups: Sequence[Sequence[int]]) -> Self:
        """The average of each group of these."""
        members = [(np.array(g, np.int32), np.full(len(g), 1 / len(g), np.float32)) for g in groups]
        mixes = stack(members, len(self))
        return replace(self, tfidf=mixes @ self.tfidf, vectors=mixes @ self.vectors)

    def closeness(self, others: Self, config: RankingConfig) -> Floats:
        """Of each of these (rows) to each other (columns). From 1, two are on one subject.

        It is not relative to the collection, all of which may be on that subject.
        """
        by_words = self.word_cosines(others) / config.same_subject_words
        by_meaning = self.vectors @ others.vectors.T / config.same_subject_meaning
        return np.asarray(np.maximum(by_words, by_meaning))

    def resemblance(self, others: Self, config: RankingConfig) -> Floats:
        """Of each of these (rows) to each other (columns), beyond what any two papers share."""
        corpus = self.features.corpus
        ours, theirs = self.tfidf @ corpus.centre, others.tfidf @ corpus.centre
        by_words = self.word_cosines(others) - ours[:, None] - theirs + corpus.centre_square
        by_meaning = self.centred_vectors @ others.centred_vectors.T
        return np.asarray(by_words + config.meaning_weight * by_meaning)

    @cached_property
    def centred_vectors(self) -> Floats:
        """Text that the model cannot read has zeros, and keeps them."""
        is_read = self.vectors.any(axis=1, keepdims=True)
        return np.where(is_read, self.vectors - self.features.centre, 0)

    def word_cosines(self, others: Self) -> Floats:
        return np.asarray((self.tfidf @ others._by_term).toarray())

    @cached_property
    def _by_term(self) -> csr_array:
        return self.tfidf.T.tocsr()


def text_fits(features: Features, interests: Sequence[Interest], rated: Sequence[Rated]) -> Floats:
    """Each interest's score (rows) for each paper (columns)."""
    rows = [row or 0 for _, row in rated]
    fits = np.array([interest.scores[rows] for interest in interests])
    if outside := [place for place, (_, row) in enumerate(rated) if row is None]:
        papers = [rated[place].paper for place in outside]
        terms, vectors = features.of_papers(papers, [None] * len(papers))
        width = len(features.corpus.vocabulary)
        bm25 = stack([(own.columns, own.bm25) for own in terms], width)
        tfidf = stack([(own.columns, own.tfidf) for own in terms], width)

        def scores(weights: Weights) -> Floats:
            found = bm25[:, list(weights.bm25)] @ np.array(list(weights.bm25.values()))
            found += weights.meaning_parts(vectors, features.centre)
            return np.asarray(found if weights.tfidf is None else found + tfidf @ weights.tfidf)

        for own, interest in zip(fits, interests, strict=True):
            own[outside] = np.min([scores(signal.weights) for signal in interest.signals], axis=0)
    return fits
