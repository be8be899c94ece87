"""The papers that a subject's thumbs score: all of a conference, or the likeliest of many."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.arrays import Floats, Ints, Mask, best_among
from recommender.ranking.config import RankingConfig
from recommender.ranking.examples import Examples
from recommender.ranking.interests import Interest
from recommender.ranking.weights import Features, Weights


@dataclass(frozen=True, eq=False)
class Scope:
    features: Features
    rows: Ints
    part: Examples | None = None  # those rows, unless they are all

    @classmethod
    def whole(cls, features: Features) -> Self:
        return cls(features, np.arange(len(features.corpus)))

    @classmethod
    def likeliest(
        cls,
        features: Features,
        learned: Weights,
        interest: Interest | None,
        within: Mask,
        count: int,
        config: RankingConfig,
    ) -> Self:
        """The `count` best by the text, and by BM25 for the terms that the thumbs raise most."""
        assert learned.tfidf is not None
        corpus = features.corpus
        keywords = len(corpus.vocabulary.terms)
        is_useful = (learned.tfidf[:keywords] > 0) & corpus.vocabulary.is_keyword[:keywords]
        columns = best_among(learned.tfidf, is_useful, config.search_terms)
        terms = dict(zip(columns.tolist(), learned.tfidf[columns].tolist(), strict=True))
        found = np.zeros(len(corpus), bool)
        for order in (corpus.bm25_scores(terms), *([interest.scores] if interest else [])):
            found[best_among(order, within, count)] = True
        rows = np.flatnonzero(found)
        return cls(features, rows, Examples.at(features, rows))

    def scores(self, weights: Weights) -> Floats:
        """One for each of the rows."""
        if self.part is None:
            return weights.scores(self.features)
        by_meaning = weights.meaning_parts(self.part.vectors, self.features.centre)
        return np.asarray(self.part.tfidf @ weights.tfidf + by_meaning)

    def spread(self, scores: Floats) -> Floats:
        """One for every paper: minus infinity for those that were not scored."""
        every = np.full(len(self.features.corpus), -np.inf, np.float32)
        every[self.rows] = scores
        return every
