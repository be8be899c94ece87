"""A collection's keyword index: immutable arrays that any number of threads can share."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from recommender.papers import Paper
from recommender.ranking import bm25, tokens
from recommender.ranking.acronyms import find_acronyms, implied_counts
from recommender.ranking.arrays import Floats, Ints, Mask, SparseVector, best, row
from recommender.ranking.vocabulary import Vocabulary, count_terms

VERSION = 1  # raise it when tokens or weights change, so that stored indexes are rebuilt

# Tuned on the labelled sets, as docs/figures.md describes.
TITLE_COUNTS_IN_BM25 = 3
TITLE_COUNTS_IN_TFIDF = 3
PHRASE_WEIGHT_IN_TFIDF = 0.75
# A title has few words, so at unit length each would outweigh the same word in an abstract.
TITLE_ONLY_LENGTH = 0.45


@dataclass(frozen=True, eq=False)
class Index:
    vocabulary: Vocabulary
    acronyms: dict[str, list[str]]
    bm25: csr_array  # columns × papers, without stop words
    tfidf: csr_array  # papers × columns; stop words stay, since style tells fields apart
    idf: Floats
    centre: Floats  # the mean row of tfidf
    title_only: Mask

    @classmethod
    def build(cls, papers: Sequence[Paper]) -> Self:
        vocabulary, titles, abstracts = count_terms(papers)
        title_only = np.array([not paper.abstract for paper in papers], bool)
        single = len(vocabulary.terms)

        acronyms = find_acronyms((paper.text for paper in papers), vocabulary)
        abstracts += implied_counts(titles + abstracts, acronyms, vocabulary)

        content = TITLE_COUNTS_IN_BM25 * titles + abstracts
        content.data *= vocabulary.is_content[content.indices]
        content.eliminate_zeros()
        postings = bm25.weigh(content, single, title_only)
        del content

        titles.data *= _title_weights(vocabulary, titles.indices)
        tfidf = titles + abstracts
        del titles, abstracts
        idf = np.ones(len(vocabulary), np.float32)
        if papers:
            transformer = TfidfTransformer(sublinear_tf=True, norm=None).fit(tfidf)
            transformer.idf_[single:] *= PHRASE_WEIGHT_IN_TFIDF
            idf = transformer.idf_.astype(np.float32)
            tfidf = csr_array(normalize(transformer.transform(tfidf, copy=False), copy=False))
            lengths = np.where(title_only, TITLE_ONLY_LENGTH, 1).astype(np.float32)
            tfidf.data *= np.repeat(lengths, np.diff(tfidf.indptr))
        centre = (np.ones(len(papers), np.float32) @ tfidf) / max(1, len(papers))
        return cls(vocabulary, acronyms, postings, tfidf, idf, centre, title_only)

    def __len__(self) -> int:
        return len(self.title_only)

    @cached_property
    def papers_having(self) -> Ints:
        """How many papers have each column; 0 for stop words."""
        return np.asarray(np.diff(self.bm25.indptr))

    @cached_property
    def typicality(self) -> Floats:
        """Each paper's product with the centre."""
        products: Floats = self.tfidf @ self.centre
        return products

    @cached_property
    def centre_square(self) -> np.float32:
        return np.float32(self.centre @ self.centre)

    @cached_property
    def tfidf_per_bm25(self) -> float:
        """The ratio of a typical TF-IDF value to a typical BM25 value."""
        return float(self.tfidf.data.mean() / self.bm25.data.mean()) if self.bm25.nnz else 0.0

    def vector(self, paper: Paper) -> SparseVector:
        """Any paper's TF-IDF vector, of unit length."""
        title, abstract = (
            self.vocabulary.columns(tokens.terms(text))
            for text in (paper.own_title, paper.abstract)
        )
        columns, places = np.unique(np.concatenate([title, abstract]), return_inverse=True)
        weights = np.concatenate([_title_weights(self.vocabulary, title), np.ones(len(abstract))])
        values = (1 + np.log(np.bincount(places, weights))) * self.idf[columns]
        return columns.astype(np.int32), (values / (np.linalg.norm(values) or 1)).astype(np.float32)

    def unit_row(self, position: int) -> SparseVector:
        columns, values = row(self.tfidf, position)
        return columns, values / TITLE_ONLY_LENGTH if self.title_only[position] else values

    def bm25_scores(self, weights: Mapping[int, float]) -> Floats:
        """The sum of the columns' BM25 scores, each times its weight, for every paper."""
        scores = np.zeros(len(self), np.float32)
        for column, weight in weights.items():
            papers, values = row(self.bm25, column)
            np.add.at(scores, papers, values * np.float32(weight))
        return scores

    def bm25_values(self, position: int, columns: Ints) -> Floats:
        """One paper's BM25 scores for some columns."""
        values = np.zeros(len(columns), np.float32)
        for place, column in enumerate(columns):
            papers, scores = row(self.bm25, column)
            found = papers.searchsorted(np.int32(position))
            if found < len(papers) and papers[found] == position:
                values[place] = scores[found]
        return values

    def having_any(self, columns: Ints) -> Mask:
        """Which papers have at least one of these columns, stop words aside."""
        columns = columns[self.papers_having[columns] > 0]
        found = np.zeros(len(self), bool)
        # The commonest few settle nearly every paper, and only the rest are looked into.
        common = np.unique(columns[best(self.papers_having[columns], 200)])
        common = common[best(self.papers_having[common], 12)]
        for column in common:
            found[row(self.bm25, column)[0].astype(np.intp)] = True
        if len(common) < len(columns) and not found.all():
            wanted = np.zeros(len(self.vocabulary), np.float32)
            wanted[columns] = 1
            rest = np.flatnonzero(~found)
            found[rest] = self.tfidf[rest] @ wanted > 0
        return found

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        vocabulary = self.vocabulary
        names = json.dumps([vocabulary.terms, vocabulary.spellings, self.acronyms])
        arrays = {"names": np.frombuffer(names.encode(), np.uint8), "phrases": vocabulary.phrases}
        for name, matrix in (("bm25", self.bm25), ("tfidf", self.tfidf)):
            arrays |= {f"{name}_{part}": getattr(matrix, part) for part in _MATRIX_PARTS}
        return arrays | {"idf": self.idf, "centre": self.centre, "title_only": self.title_only}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        terms, spellings, acronyms = json.loads(arrays["names"].tobytes())
        vocabulary = Vocabulary(terms, spellings, arrays["phrases"])
        shape = (len(vocabulary), len(arrays["title_only"]))
        postings, tfidf = (
            csr_array(tuple(arrays[f"{name}_{part}"] for part in _MATRIX_PARTS), shape=size)
            for name, size in (("bm25", shape), ("tfidf", shape[::-1]))
        )
        others = (arrays[name] for name in ("idf", "centre", "title_only"))
        return cls(vocabulary, acronyms, postings, tfidf, *others)


_MATRIX_PARTS = ("data", "indices", "indptr")


def _title_weights(vocabulary: Vocabulary, columns: Ints) -> Floats:
    is_subject = vocabulary.is_content[columns] & (columns < len(vocabulary.terms))
    return np.where(is_subject, TITLE_COUNTS_IN_TFIDF, 1).astype(np.float32)
