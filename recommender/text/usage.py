"""How a collection uses each term and phrase: in passing, or as what a paper is about."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Floats, Ints
from recommender.text.vocabulary import Vocabulary

# A paper is about what it repeats so often. A word in its title counts three times.
_WORD_USES, _PHRASE_USES = 5, 2


@dataclass(frozen=True, eq=False)
class Usage:
    vocabulary: Vocabulary
    papers: int
    having: Ints  # how many papers have each column
    about: Ints  # how many of those repeat it

    @classmethod
    def count(cls, vocabulary: Vocabulary, counts: csr_array) -> Self:
        is_word = counts.indices < len(vocabulary.terms)
        is_repeated = (counts.data >= _WORD_USES) | (~is_word & (counts.data >= _PHRASE_USES))
        having, about = (
            np.bincount(columns, minlength=len(vocabulary)).astype(np.int32)
            for columns in (counts.indices, counts.indices[is_repeated])
        )
        return cls(vocabulary, counts.shape[0], having, about)

    def papers_with(self, *terms: str) -> int:
        """How many have this term, or these two side by side."""
        return int(self.having[self.vocabulary.column(*terms)])

    def words_starting(self, start: str) -> list[str]:
        """List the written words that start so, the commonest first."""
        forms, start = self.vocabulary.forms, start.lower()
        found = (
            w for w in self.vocabulary.forms_by_initial.get(start[0], []) if w.startswith(start)
        )
        return sorted(found, key=lambda word: -self.having[forms[word]])

    def repetition(self, columns: Ints) -> Floats:
        """Estimate the share of the papers with each term that are about it, from 0 to 1."""
        return np.asarray((self.about[columns] + 0.2) / (self.having[columns] + 2))

    def topicality(self, column: int) -> float:
        """From 0 to 1. A subject's name is in few papers, and most of those are about it."""
        doubt = math.sqrt(self.papers) / 4  # a handful of papers prove little in a large collection
        having, about = int(self.having[column]), int(self.about[column]) - doubt / 5
        if about <= 0:
            return 0.0
        rarity = math.log((self.papers + 1) / having) / math.log(self.papers + 1)
        return about / (having + doubt) * rarity
