"""A collection's terms and phrases: their columns, their names, and how papers use them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Floats, Ints, Mask
from recommender.text import tokens

_SHIFT = 26  # bits for each term of a phrase's code; 11 are left for a paper number
_LOW = 2**_SHIFT - 1

# A paper is about what it repeats so often. A word in its title counts three times.
_WORD_USES, _PHRASE_USES = 5, 2


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Terms take the first columns, and two-term phrases the rest. Column 0 is punctuation."""

    terms: list[str]
    spellings: list[str]  # each term's most frequent written form
    forms: dict[str, int]  # every word as written, in lower case, with its term's column
    phrases: Ints  # sorted codes, see `phrase_codes`

    def __len__(self) -> int:
        return len(self.terms) + len(self.phrases)

    @cached_property
    def column_of(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    @cached_property
    def is_content(self) -> Mask:
        """Which columns are free of stop words."""
        single = np.array([term not in tokens.STOP_WORDS for term in self.terms])
        return np.concatenate(
            [single, single[self.phrases >> _SHIFT] & single[self.phrases & _LOW]]
        )

    @cached_property
    def is_keyword(self) -> Mask:
        """Which columns are single terms, and no stop words."""
        return self.is_content & (np.arange(len(self)) < len(self.terms))

    @cached_property
    def forms_by_initial(self) -> dict[str, list[str]]:
        groups = groupby(sorted(self.forms), itemgetter(0))
        return {initial: list(forms) for initial, forms in groups}

    def columns(self, terms: Sequence[str]) -> Ints:
        """The column of every known term and phrase in a text, once for each occurrence."""
        single = np.array([self.column_of.get(term, 0) for term in terms], np.int64)
        return np.concatenate([single[single > 0], self.phrase_columns(single)[0]])

    def column(self, first: str, second: str | None = None) -> int:
        """That of a term, or of the phrase of two; 0 if it is unknown."""
        column = self.column_of.get(first, 0)
        if second is None:
            return column
        code = column << _SHIFT | self.column_of.get(second, 0)
        place = int(self.phrases.searchsorted(code))
        is_known = place < len(self.phrases) and self.phrases[place] == code
        return place + len(self.terms) if is_known else 0

    def phrase_columns(self, single: Ints) -> tuple[Ints, Ints]:
        """The columns of the known phrases in a run of term columns, and where each starts."""
        if not len(self.phrases):
            return single[:0], single[:0]
        codes = phrase_codes(single)
        places = np.minimum(np.searchsorted(self.phrases, codes), len(self.phrases) - 1)
        starts = np.flatnonzero(self.phrases[places] == codes)
        return places[starts] + len(self.terms), starts

    def parts(self, column: int) -> list[int]:
        """The term columns that a column is made of."""
        if column < len(self.terms):
            return [column]
        code = int(self.phrases[column - len(self.terms)])
        return [code >> _SHIFT, code & _LOW]

    def names(self, columns: Ints, as_in: str = "") -> list[str]:
        """Spelled as in the given text: "differential" and "differentiable" are one term."""
        spelled: dict[int, str] = {}
        for word in reversed(dict.fromkeys(tokens.words(as_in))):
            column = self.column_of.get(tokens.term(word), 0)
            usual = self.spellings[column]
            if word.lower() == usual.lower():
                spelled[column] = usual
            else:
                spelled[column] = word.lower() if word.istitle() and usual.islower() else word
        parts = map(self.parts, columns.tolist())
        return [tokens.joined([spelled.get(p) or self.spellings[p] for p in own]) for own in parts]

    def mentioning(self, names: Iterable[str]) -> Ints:
        """The columns of these words or phrases; a single word takes its phrases with it."""
        found: list[Ints] = [np.zeros(0, np.int64)]
        for name in names:
            terms = tokens.terms(name)
            columns = self.columns(terms)
            if len(terms) > 1:
                found.append(columns[columns >= len(self.terms)])
            elif len(columns):
                first, second = self.phrases >> _SHIFT, self.phrases & _LOW
                within = (first == columns[0]) | (second == columns[0])
                found += [columns, np.flatnonzero(within) + len(self.terms)]
        return np.concatenate(found)


def phrase_codes(single: Ints) -> Ints:
    """One number for each two neighbouring terms; 0 where either is punctuation or unknown."""
    first, second = single[:-1].astype(np.int64), single[1:]
    return np.where((first > 0) & (second > 0), first << _SHIFT | second, 0)


@dataclass(frozen=True, eq=False)
class Usage:
    vocabulary: Vocabulary
    papers: int
    frequencies: Ints  # document frequencies: how many papers have each column
    about: Ints  # how many of those repeat it

    @classmethod
    def count(cls, vocabulary: Vocabulary, counts: csr_array) -> Self:
        is_word = counts.indices < len(vocabulary.terms)
        is_repeated = (counts.data >= _WORD_USES) | (~is_word & (counts.data >= _PHRASE_USES))
        frequency, about = (
            np.bincount(columns, minlength=len(vocabulary)).astype(np.int32)
            for columns in (counts.indices, counts.indices[is_repeated])
        )
        return cls(vocabulary, counts.shape[0], frequency, about)

    def papers_with(self, *terms: str) -> int:
        """How many have this term, or these two side by side."""
        return int(self.frequencies[self.vocabulary.column(*terms)])

    def words_starting(self, start: str) -> list[str]:
        """List the written words that start so, the commonest first."""
        forms, start = self.vocabulary.forms, start.lower()
        found = (
            w for w in self.vocabulary.forms_by_initial.get(start[0], []) if w.startswith(start)
        )
        return sorted(found, key=lambda word: -self.frequencies[forms[word]])

    def repetition(self, columns: Ints) -> Floats:
        """Estimate the share of the papers with each term that are about it, from 0 to 1."""
        return np.asarray((self.about[columns] + 0.2) / (self.frequencies[columns] + 2))

    def topicality(self, column: int) -> float:
        """From 0 to 1. A subject's name is in few papers, and most of those are about it."""
        doubt = math.sqrt(self.papers) / 4  # a handful of papers prove little in a large collection
        frequency, about = int(self.frequencies[column]), int(self.about[column]) - doubt / 5
        if about <= 0:
            return 0.0
        rarity = math.log((self.papers + 1) / frequency) / math.log(self.papers + 1)
        return about / (frequency + doubt) * rarity
