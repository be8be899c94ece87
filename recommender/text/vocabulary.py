"""Cut papers into numbered words, find their vocabulary, and count how they use each term."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, groupby
from operator import itemgetter
from typing import Self

import numpy as np
from scipy.sparse import coo_array, csr_array, vstack

from recommender.arrays import Floats, Ints, Mask
from recommender.papers import Paper
from recommender.text import tokens

_SHIFT = 26  # bits for each term of a phrase's code; 11 are left for a paper number
_LOW = 2**_SHIFT - 1

# A paper is about what it repeats so often. A word in its title counts three times.
_WORD_USES, _PHRASE_USES = 5, 2

# A phrase seen once cannot link two papers, and such phrases are most of a big vocabulary.
_KEEP_RARE_PHRASES_BELOW = 500
_CHUNK = 2000  # papers counted at a time, which bounds memory


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """A column for each term, and then for each two-term phrase. Column 0 is punctuation."""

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
        """List the column of every known term and phrase in a text, once for each occurrence."""
        single = np.array([self.column_of.get(term, 0) for term in terms], np.int64)
        return np.concatenate([single[single > 0], self.phrase_columns(single)[0]])

    def column(self, first: str, second: str | None = None) -> int:
        """Return the column of a term, or of the phrase of two; 0 if it is unknown."""
        column = self.column_of.get(first, 0)
        if second is None:
            return column
        code = column << _SHIFT | self.column_of.get(second, 0)
        place = int(self.phrases.searchsorted(code))
        is_known = place < len(self.phrases) and self.phrases[place] == code
        return place + len(self.terms) if is_known else 0

    def phrase_columns(self, single: Ints) -> tuple[Ints, Ints]:
        """Find the known phrases in a run of term columns: their columns and their starts."""
        if not len(self.phrases):
            return single[:0], single[:0]
        codes = phrase_codes(single)
        places = np.minimum(np.searchsorted(self.phrases, codes), len(self.phrases) - 1)
        starts = np.flatnonzero(self.phrases[places] == codes)
        return places[starts] + len(self.terms), starts

    def parts(self, column: int) -> list[int]:
        """Return the term columns that a column is made of."""
        if column < len(self.terms):
            return [column]
        code = int(self.phrases[column - len(self.terms)])
        return [code >> _SHIFT, code & _LOW]

    def names(self, columns: Ints, as_in: str = "") -> list[str]:
        """Spell columns as in the given text: "differential" and "differentiable" are one term."""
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
        """Return the columns of these words or phrases; a single word takes its phrases with it."""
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
    """Number each two neighbouring terms; 0 where either is punctuation or unknown."""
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
        """Count the papers that have this term, or these two side by side."""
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
        """Rate a term from 0 to 1.

        A subject's name is in few papers, and most of those are about it.
        """
        doubt = math.sqrt(self.papers) / 4  # a handful of papers prove little in a large collection
        frequency, about = int(self.frequencies[column]), int(self.about[column]) - doubt / 5
        if about <= 0:
            return 0.0
        rarity = math.log((self.papers + 1) / frequency) / math.log(self.papers + 1)
        return about / (frequency + doubt) * rarity


@dataclass(frozen=True, eq=False)
class Texts:
    """Titles and abstracts, cut into words. Each ends in a full stop, so no phrase joins two."""

    words: list[str]  # by their numbers
    stream: Ints  # the numbers of the first title's words, the first abstract's, and so on
    lengths: Ints  # of the title and of the abstract, in a row for each paper

    def chunks(self) -> Iterator[tuple[Ints, Ints]]:
        """Yield runs of words, each with its field: 2n for title n, 2n + 1 for its abstract."""
        start = 0
        for first in range(0, len(self.lengths), _CHUNK):
            lengths = self.lengths[first : first + _CHUNK].ravel()
            fields = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
            yield self.stream[start : start + len(fields)], fields
            start += len(fields)


def tokenize(papers: Iterable[Paper]) -> Texts:
    numbers: dict[str, int] = defaultdict(count().__next__)
    stream, lengths = [np.zeros(0, np.int32)], []
    for paper in papers:
        for text in (paper.own_title, paper.abstract):
            words = tokens.words(f"{text}.")
            stream.append(np.fromiter(map(numbers.__getitem__, words), np.int32, len(words)))
            lengths.append(len(words))
    return Texts(list(numbers), np.concatenate(stream), np.array(lengths, np.int32).reshape(-1, 2))


def find_vocabulary(texts: Texts, *, with_phrases: bool = True) -> tuple[Vocabulary, Ints]:
    """Find the vocabulary, and each word's column.

    Terms are sorted, so the order of papers makes no difference.
    """
    word_terms = [tokens.term(word) for word in texts.words]
    terms = sorted({tokens.BREAK, *word_terms})
    column_of = {term: column for column, term in enumerate(terms)}
    columns = np.array([column_of[term] for term in word_terms], np.int32)
    uses = np.bincount(texts.stream, minlength=len(columns)).tolist()
    commonest_last = sorted(zip(uses, texts.words, word_terms, strict=True))
    spellings = {tokens.BREAK: "."} | {term: word for _, word, term in commonest_last}
    phrases = _phrases(texts, columns) if with_phrases else np.zeros(0, np.int64)
    forms = {word.lower(): column_of[term] for _, word, term in commonest_last if term}
    return Vocabulary(terms, [spellings[term] for term in terms], forms, phrases), columns


def _phrases(texts: Texts, columns: Ints) -> Ints:
    seen, repeated = [np.zeros(0, np.int64)], []
    for words, fields in texts.chunks():
        uses = np.sort(phrase_codes(columns[words]) * _CHUNK + fields[:-1] // 2)
        codes = uses[np.diff(uses, prepend=-1) > 0] // _CHUNK  # once for each paper
        is_first = np.diff(codes, prepend=-1) > 0
        seen.append(codes[is_first])
        repeated.append(codes[~is_first])
    codes = np.sort(np.concatenate(seen))
    if len(texts.lengths) >= _KEEP_RARE_PHRASES_BELOW:
        codes = np.sort(np.concatenate([codes[np.diff(codes, prepend=-1) == 0], *repeated]))
    return codes[np.diff(codes, prepend=0) > 0]


def count_terms(
    texts: Texts, vocabulary: Vocabulary, columns: Ints, title_weight: int
) -> csr_array:
    """Count each term and phrase in each paper (rows). `columns` holds each word's column."""
    parts = [csr_array((0, len(vocabulary)), dtype=np.float32)]
    for words, fields in texts.chunks():
        terms = columns[words]
        phrases, starts = vocabulary.phrase_columns(terms)
        found = np.concatenate([terms[terms > 0], phrases]).astype(np.int32)
        owners = np.concatenate([fields[terms > 0], fields[starts]])
        is_title_word = (owners % 2 == 0) & vocabulary.is_keyword[found]
        weights = np.where(is_title_word, np.float32(title_weight), np.float32(1))
        shape = (fields[-1] // 2 + 1, len(vocabulary))
        parts.append(coo_array((weights, (owners // 2, found)), shape=shape).tocsr())
    return vstack(parts, format="csr")
