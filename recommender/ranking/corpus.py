"""Papers with their term weights, in memory. Immutable, so any number of threads can share one."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csc_array, csr_array

from recommender.arrays import Arrays, Floats, Ints, Mask, best
from recommender.memo import memo
from recommender.papers import Paper
from recommender.papers.lists import PaperList, Papers
from recommender.ranking import bm25, tfidf
from recommender.ranking.config import WEIGHTING, Weighting
from recommender.sparse import row, with_values
from recommender.text import tokens
from recommender.text.acronyms import find_acronyms, implied_counts
from recommender.text.languages import language
from recommender.text.vocabulary import (
    Texts,
    Usage,
    Vocabulary,
    count_terms,
    find_vocabulary,
    tokenize,
)

VERSION = 8  # raise it when what is indexed or weighted changes, so that caches are made again


class Terms(NamedTuple):
    """One paper's terms and phrases, with their weights."""

    columns: Ints
    bm25: Floats
    tfidf: Floats


@dataclass(frozen=True, eq=False)
class Corpus:
    papers: Papers
    usage: Usage
    acronyms: dict[str, list[str]]
    is_bare: Mask  # a title without an abstract
    bm25_statistics: bm25.Statistics
    tfidf_statistics: tfidf.Statistics
    bm25: csr_array  # papers × columns
    tfidf: csr_array  # the same places, with other values
    weighting: Weighting = WEIGHTING

    @classmethod
    def of(cls, papers: Sequence[Paper]) -> Self:
        return cls.build(PaperList(papers), tokenize(papers))

    @classmethod
    def build(cls, papers: Papers, texts: Texts, weighting: Weighting = WEIGHTING) -> Self:
        vocabulary, columns = find_vocabulary(texts)
        acronyms = find_acronyms(texts, vocabulary)
        counts = count_terms(texts, vocabulary, columns, weighting.title_weight)
        counts += implied_counts(counts, acronyms, vocabulary)
        is_bare = texts.lengths[:, 1] == 1  # the closing full stop
        usage = Usage.count(vocabulary, counts)
        for_bm25 = bm25.fit(counts, usage.frequencies, vocabulary)
        for_tfidf = tfidf.fit(counts, usage.frequencies, vocabulary, weighting)
        return cls(
            papers,
            usage,
            acronyms,
            is_bare,
            for_bm25,
            for_tfidf,
            bm25.weigh(counts, is_bare, vocabulary, for_bm25, weighting),
            tfidf.weigh(counts, is_bare, for_tfidf, weighting),
            weighting,
        )

    def __len__(self) -> int:
        return len(self.is_bare)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.usage.vocabulary

    @cached_property
    def frequencies(self) -> Ints:
        """How many papers have each column; 0 for stop words."""
        return np.where(self.vocabulary.is_content, self.usage.frequencies, 0)

    @cached_property
    def postings(self) -> csc_array:
        """The BM25 weights again, in the order that finds a term's papers at once."""
        postings = csc_array(self.bm25)
        postings.eliminate_zeros()
        return postings

    @cached_property
    def centre(self) -> Floats:
        """The mean TF-IDF vector."""
        return np.asarray(np.ones(len(self), np.float32) @ self.tfidf / max(1, len(self)))

    @cached_property
    def centre_square(self) -> np.float32:
        return np.float32(self.centre @ self.centre)

    @cached_property
    def languages(self) -> list[str]:
        """The languages of a sample of the papers, the commonest first."""
        sample = self.papers.at(self.papers.sample(200))
        counts = Counter(language(paper.text[:400]) or "English" for paper in sample)
        return [name for name, count in counts.most_common() if count > len(sample) / 20]

    def terms_at(self, position: int) -> Terms:
        return Terms(*row(self.bm25, position), row(self.tfidf, position)[1])

    @cached_property
    def names_at(self) -> Callable[[int], list[str]]:
        """Name a paper's terms as it spells them. Most cards stay from thumb to thumb."""
        return memo(self._names_at, 256)

    def _names_at(self, position: int) -> list[str]:
        return self.vocabulary.names(row(self.bm25, position)[0], self.papers[position].text)

    @cached_property
    def terms_of(self) -> Callable[[Paper], Terms]:
        """Weigh the terms of a paper from outside. Imported likes are asked for at every thumb."""
        return memo(self._weigh, 20_000)

    def _weigh(self, paper: Paper) -> Terms:
        texts, vocabulary, weighting = tokenize([paper]), self.vocabulary, self.weighting
        columns = np.array([vocabulary.column_of.get(tokens.term(w), 0) for w in texts.words])
        counts = count_terms(texts, vocabulary, columns, weighting.title_weight)
        is_bare = np.array([not paper.abstract])
        return Terms(
            counts.indices,
            bm25.weigh(counts, is_bare, vocabulary, self.bm25_statistics, weighting).data,
            tfidf.weigh(counts, is_bare, self.tfidf_statistics, weighting).data,
        )

    def bm25_scores(self, weights: Mapping[int, float]) -> Floats:
        """Score every paper by the sum of some columns' BM25 scores, each times its weight."""
        if not weights:
            return np.zeros(len(self), np.float32)
        factors = np.array(list(weights.values()), np.float32)
        return np.asarray(self.postings[:, list(weights)] @ factors)

    def with_any_column(self, columns: Ints) -> Mask:
        """Mark the papers that have at least one of these columns, stop words aside."""
        # The commonest few settle nearly every paper, and only the rest are looked into.
        common = columns[best(self.frequencies[columns], 12)]
        found = self.bm25_scores(dict.fromkeys(common.tolist(), 1)) > 0
        if len(common) < len(columns) and not found.all():
            wanted = np.zeros(len(self.vocabulary), np.float32)
            wanted[columns] = 1
            found[~found] = self.bm25[np.flatnonzero(~found)] @ wanted > 0
        return found

    def has(self, term: str) -> bool:
        return self.usage.papers_with(term) > 0

    def with_term(self, term: str) -> Mask:
        return self.with_column(self.vocabulary.column(term))

    def with_column(self, column: int) -> Mask:
        """Find the papers with a term or phrase, be it a stop word."""
        found = np.zeros(len(self), bool)
        if self.vocabulary.is_content[column]:
            found[row(self.postings, column)[0]] = True
        else:  # only the TF-IDF vectors have it
            places = np.flatnonzero(self.tfidf.indices == column)
            found[self.tfidf.indptr.searchsorted(places, "right") - 1] = True
        return found

    def idf(self, term: str) -> float:
        return float(bm25.idf(len(self), self.frequencies[self.vocabulary.column_of.get(term, 0)]))

    def search(self, terms: Mapping[str, float]) -> Floats:
        known = self.vocabulary.column_of
        return self.bm25_scores({known[t]: weight for t, weight in terms.items() if t in known})

    def to_arrays(self) -> Arrays:
        lengths = [self.bm25_statistics.average_length, self.tfidf_statistics.average_length]
        vocabulary = self.vocabulary
        plain = [vocabulary.terms, vocabulary.spellings, vocabulary.forms, self.acronyms, *lengths]
        return {
            "plain": np.frombuffer(json.dumps(plain).encode(), np.uint8),
            "phrases": vocabulary.phrases,
            "is_bare": self.is_bare,
            "frequencies": self.usage.frequencies,
            "about": self.usage.about,
            "bm25_idf": self.bm25_statistics.idf,
            "tfidf_idf": self.tfidf_statistics.idf,
            "bm25": self.bm25.data,
            "tfidf": self.tfidf.data,
            "indices": self.tfidf.indices,
            "indptr": self.tfidf.indptr,
        }

    @classmethod
    def from_arrays(cls, papers: Papers, arrays: Arrays) -> Self:
        terms, spellings, forms, acronyms, *lengths = json.loads(arrays["plain"].tobytes())
        vocabulary = Vocabulary(terms, spellings, forms, arrays["phrases"])
        parts = arrays["tfidf"], arrays["indices"], arrays["indptr"]
        vectors = csr_array(parts, shape=(len(papers), len(vocabulary)))
        return cls(
            papers,
            Usage(vocabulary, len(papers), arrays["frequencies"], arrays["about"]),
            acronyms,
            arrays["is_bare"],
            bm25.Statistics(arrays["bm25_idf"], lengths[0]),
            tfidf.Statistics(arrays["tfidf_idf"], lengths[1]),
            with_values(vectors, arrays["bm25"]),
            vectors,
        )
