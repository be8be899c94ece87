"""The names that some papers could be grouped under, and which of the papers are on each."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from recommender.arrays import Floats, Ints, Mask
from recommender.papers.cleaning import without_math
from recommender.ranking import bm25, naming
from recommender.ranking.corpus import Corpus
from recommender.ranking.matching import IN_PASSING
from recommender.ranking.naming import (
    SubjectName,
    as_in_prose,
    distinctive_terms,
    name_weights,
    title_runs,
)
from recommender.text import tokens

_PAPERS_QUOTED = 20  # to learn a name's capitals from
_BOUND = 0.7  # of a word's uses in titles, at which it is only a part of a phrase: "point clouds"
_COMMON = 0.02  # of all papers


@dataclass(frozen=True, eq=False)
class Candidates:
    corpus: Corpus
    rows: Ints
    names: list[SubjectName]
    mentions: Ints  # how many of the papers have each name, if only in passing
    weights: Floats  # papers × names: how much each is on each, and 0 if it is not

    @classmethod
    def among(cls, corpus: Corpus, terminology: list[SubjectName], rows: Ints) -> Self:
        """Gather the collection's terminology, and the words in these papers' own titles."""
        tfidf = corpus.tfidf[rows]
        inside = np.bincount(tfidf.indices, minlength=len(corpus.vocabulary))
        found = (*naming.terminology(corpus, rows), *terminology)
        phrases = (name for name in found if len(tokens.terms(name.text)) > 1)
        every = {
            tuple(name.columns): name for name in (*_title_words(corpus, rows, inside), *phrases)
        }
        if not (names := [name for name in every.values() if inside[name.columns].min() > 1]):
            return cls(corpus, rows, [], inside[:0], np.zeros((len(rows), 0), np.float32))
        # One use of a rare phrase shows that a paper is on it. Others may be there in passing.
        columns = [name.columns[0] for name in names]
        is_rare = np.array([name.papers for name in names]) < max(_COMMON * len(corpus), 10)
        is_rare_phrase = is_rare & (np.array(columns) >= len(corpus.vocabulary.terms))
        least = (
            bm25.saturation(IN_PASSING, 1, corpus.weighting) * corpus.bm25_statistics.idf[columns]
        )
        is_on = is_rare_phrase | (corpus.bm25[rows][:, columns].toarray() >= least)
        weights = name_weights(tfidf, names)
        return cls(corpus, rows, names, (weights > 0).sum(axis=0), weights * is_on)

    @cached_property
    def uses(self) -> Mask:
        return self.weights > 0

    @cached_property
    def aptness(self) -> Floats:
        return np.array([name.aptness for name in self.names])

    def spelled(self, number: int) -> str:
        using = self.rows[self.uses[:, number]][:_PAPERS_QUOTED]
        return as_in_prose(self.names[number], self.corpus, self.corpus.papers.at(using))

    def like(self, number: int, ignoring: frozenset[str] = frozenset()) -> Mask:
        """Find the names that say the same as one, or a part of it, or more."""
        own = self.names[number].meaning - ignoring
        others = (name.meaning - ignoring for name in self.names)
        return np.array([own <= other or other <= own for other in others])


def _title_words(corpus: Corpus, rows: Ints, inside: Ints) -> Iterator[SubjectName]:
    """Make a name of each word that two titles share, unless it is only part of a phrase."""
    spellings = defaultdict[str, Counter[str]](Counter)
    neighbours = defaultdict[str, Counter[tuple[str, str]]](Counter)
    for paper in corpus.papers.at(rows):
        for run in title_runs(without_math(paper.title)):
            units = [" ".join(tokens.terms(unit)) for unit in run]
            for term, unit in zip(units, run, strict=True):
                spellings[term][unit] += 1
            for pair in pairwise(units):
                for term in pair:
                    neighbours[term][pair] += 1
    usage = corpus.usage
    for term, used in spellings.items():
        column, in_titles = corpus.vocabulary.column(term), used.total()
        is_bound = max(neighbours[term].values(), default=0) > _BOUND * in_titles
        own = distinctive_terms(corpus, [term])
        if column and own and in_titles > 1 and not is_bound:
            repeated, papers = usage.repetition(np.array([column]))[0], usage.frequencies[column]
            rarity = np.log(len(corpus) / papers) / np.log(len(corpus))
            aptness = (repeated * min(1, in_titles / (inside[column] + 1))) ** 0.5 * rarity
            yield SubjectName(used.most_common(1)[0][0], own, [column], papers, 2 * aptness)
