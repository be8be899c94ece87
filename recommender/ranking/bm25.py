"""BM25: rank-bm25's definition and statistics, turned into a sparse matrix once."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from rank_bm25 import BM25Okapi
from scipy.sparse import csr_array

from recommender.ranking.arrays import Floats, Mask, row

K1, B = 1.2, 0.75  # the textbook values; other ones did no better on the interest sets
# A bare title is short for want of an abstract, not for being to the point. At its true length,
# it takes 1.7 times its share of the top 20 on ICML 2026.
TITLE_ONLY_LENGTH = 0.36  # of the average paper's


def positive_idf(papers: int, having: Any) -> Any:
    """Lucene's form. Okapi's is negative for a word in most papers, so a non-match would win."""
    return np.log1p((papers - having + 0.5) / (having + 0.5))


class PositiveBM25(BM25Okapi):  # type: ignore[misc]
    def __init__(self, corpus: Iterable[list[Any]]) -> None:
        super().__init__(corpus, k1=K1, b=B)

    def _calc_idf(self, nd: dict[Any, int]) -> None:
        values = positive_idf(self.corpus_size, np.array(list(nd.values())))
        self.idf = dict(zip(nd, values.tolist(), strict=True))


def weigh(counts: csr_array, terms: int, title_only: Mask) -> csr_array:
    """Each column's BM25 score in each paper, one row a column.

    Columns from `terms` on are phrases, which are scored alike but add nothing to a length.
    """
    if not counts.nnz:
        return csr_array(counts.T)
    single = counts[:, :terms]
    numbers = np.arange(terms).astype(object)  # shared objects keep rank-bm25's dicts small
    documents = (row(single, position) for position in range(single.shape[0]))
    model = PositiveBM25(np.repeat(numbers[c], n.astype(int)).tolist() for c, n in documents)

    postings = csr_array(counts.T)
    having = np.diff(postings.indptr)
    idf: Floats = positive_idf(model.corpus_size, having).astype(np.float32)
    idf[list(model.idf)] = list(model.idf.values())
    length = np.array(model.doc_len, np.float32) / np.float32(model.avgdl)
    length[title_only] = np.maximum(length[title_only], TITLE_ONLY_LENGTH)
    saturation = (model.k1 * (1 - model.b + model.b * length))[postings.indices]
    postings.data *= np.repeat(idf, having) * (model.k1 + 1) / (postings.data + saturation)
    return postings
