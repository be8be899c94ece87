"""From papers to numbered words, and from those to a vocabulary and a matrix of counts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy.sparse import coo_array, csr_array, vstack

from recommender.arrays import Ints
from recommender.papers import Paper
from recommender.text import tokens
from recommender.text.vocabulary import Vocabulary, phrase_codes

# A phrase seen once cannot link two papers, and such phrases are most of a big vocabulary.
_KEEP_RARE_PHRASES_BELOW = 500
_CHUNK = 2000  # papers counted at a time, which bounds memory


@dataclass(frozen=True, eq=False)
class Texts:
    """Titles and abstracts, cut into words. Each ends in a full stop, so no phrase joins two."""

    words: list[str]  # by their numbers
    stream: Ints  # the numbers of the first title's words, the first abstract's, and so on
    lengths: Ints  # of the title and of the abstract, in a row for each paper

    def chunks(self) -> Iterator[tuple[Ints, Ints]]:
        """Parts of the stream, with each word's field: 2n for title n, 2n + 1 for its abstract."""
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
    """Also each word's column. Terms are sorted, so the order of papers makes no difference."""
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
    """How often each paper (rows) has each term and phrase. `columns` holds each word's."""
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
