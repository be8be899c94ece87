"""A collection's terms and phrases, each with a column number and a readable name."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
from scipy.sparse import coo_array, csr_array, vstack

from recommender.papers import Paper
from recommender.ranking import tokens
from recommender.ranking.arrays import Ints, Mask

# A phrase seen once cannot link two papers, and such phrases are most of a big vocabulary.
_KEEP_RARE_PHRASES_BELOW = 500
_SHIFT = 26  # bits for each term of a phrase's code; 11 are left for a paper number
_LOW = 2**_SHIFT - 1
_CHUNK = 2000  # papers counted at a time, which bounds memory


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Terms take the first columns, and two-term phrases the rest. Column 0 is punctuation."""

    terms: list[str]
    spellings: list[str]  # each term's most frequent written form
    phrases: Ints  # sorted codes, see `_pair`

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

    def columns(self, terms: Sequence[str]) -> Ints:
        """The column of every known term and phrase in a text, once for each occurrence."""
        single = np.array([self.column_of.get(term, 0) for term in terms], np.int64)
        return np.concatenate([single[single > 0], self.phrase_columns(single)[0]])

    def phrase_columns(self, single: Ints) -> tuple[Ints, Ints]:
        """The columns of the known phrases in a run of term columns, and where each starts."""
        if not len(self.phrases):
            return single[:0], single[:0]
        codes = _pair(single)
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
        is_phrase = columns >= len(self.terms)
        codes = columns.astype(np.int64) << _SHIFT
        codes[is_phrase] = self.phrases[columns[is_phrase] - len(self.terms)]
        first, second = (
            [spelled.get(part) or self.spellings[part] for part in parts.tolist()]
            for parts in (codes >> _SHIFT, codes & _LOW)
        )
        pairs = zip(first, second, is_phrase.tolist(), strict=True)
        return [tokens.joined((a, b)) if both else a for a, b, both in pairs]

    def mentioning(self, names: Iterable[str]) -> Ints:
        """The columns of these words or phrases; a single word takes its phrases with it."""
        found: list[Ints] = [np.zeros(0, np.int64)]
        for name in names:
            terms = tokens.terms(name)
            columns = self.columns(terms)
            if len(terms) > 1:
                found.append(columns[columns >= len(self.terms)])
            elif len(columns):
                within = (self.phrases >> _SHIFT == columns[0]) | (
                    self.phrases & _LOW == columns[0]
                )
                found += [columns, np.flatnonzero(within) + len(self.terms)]
        return np.concatenate(found)


def _pair(single: Ints) -> Ints:
    """One number for each two neighbouring terms; 0 where either is punctuation or unknown."""
    first, second = single[:-1].astype(np.int64), single[1:]
    return np.where((first > 0) & (second > 0), first << _SHIFT | second, 0)


def count_terms(papers: Sequence[Paper]) -> tuple[Vocabulary, csr_array, csr_array]:
    """The vocabulary, and how often each paper has each column in its title and in its abstract."""
    word_numbers: dict[str, int] = defaultdict(count(1).__next__, {".": 0})
    fields = []  # the title's words, then the abstract's, for each paper
    for paper in papers:
        for text in (paper.own_title, paper.abstract):
            words = tokens.words(f"{text}.")
            fields.append(np.fromiter(map(word_numbers.__getitem__, words), np.int32, len(words)))
    term_numbers: dict[str, int] = defaultdict(count().__next__)
    word_terms = np.array([term_numbers[tokens.term(word)] for word in word_numbers], np.int32)

    word_uses = np.zeros(len(word_terms), np.int64)
    chunks: list[tuple[Ints, Ints]] = []
    for first in range(0, len(fields), 2 * _CHUNK):
        chunk = fields[first : first + 2 * _CHUNK]
        stream = np.concatenate(chunk)
        word_uses += np.bincount(stream, minlength=len(word_terms))
        owners = np.repeat(np.arange(len(chunk), dtype=np.int32), [len(field) for field in chunk])
        chunks.append((word_terms[stream], owners))

    minimum = 1 if len(papers) < _KEEP_RARE_PHRASES_BELOW else 2
    spellings = _commonest_spellings(list(word_numbers), word_terms, word_uses)
    vocabulary = Vocabulary(list(term_numbers), spellings, _phrases(chunks, minimum))
    counted = [_count(vocabulary, *chunk) for chunk in chunks]
    nothing = csr_array((0, len(vocabulary)), dtype=np.float32)
    titles, abstracts = (
        vstack([nothing, *(counts[field::2] for counts in counted)], format="csr")
        for field in (0, 1)
    )
    return vocabulary, titles, abstracts


def _commonest_spellings(words: list[str], word_terms: Ints, uses: Ints) -> list[str]:
    by_use = np.argsort(-uses, kind="stable")
    chosen = by_use[np.unique(word_terms[by_use], return_index=True)[1]]
    return [words[number] for number in chosen]


def _phrases(chunks: list[tuple[Ints, Ints]], minimum: int) -> Ints:
    """The codes of the phrases that at least `minimum` (1 or 2) papers have."""
    seen, repeated = [np.zeros(0, np.int64)], []
    for single, owners in chunks:
        uses = np.sort(_pair(single) * _CHUNK + owners[:-1] // 2)
        codes = uses[np.diff(uses, prepend=-1) > 0] // _CHUNK
        is_first = np.diff(codes, prepend=-1) > 0
        seen.append(codes[is_first])
        repeated.append(codes[~is_first])
    codes = np.sort(np.concatenate(seen))
    if minimum > 1:
        codes = np.sort(np.concatenate([codes[np.diff(codes, prepend=-1) == 0], *repeated]))
    return codes[np.diff(codes, prepend=0) > 0]


def _count(vocabulary: Vocabulary, single: Ints, owners: Ints) -> csr_array:
    phrases, starts = vocabulary.phrase_columns(single)
    rows = np.concatenate([owners[single > 0], owners[starts]])
    columns = np.concatenate([single[single > 0], phrases]).astype(np.int32)
    shape = (owners[-1] + 1, len(vocabulary))
    return coo_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape).tocsr()
