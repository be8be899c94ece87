"""BM25 (Robertson and Zaragoza 2009): a paper's score is a sum over the query's terms.

    score = Σ uses in the query × idf(term) × saturation(count in the paper, the paper's length)

The last two factors do not depend on the query, so `weigh` works them out once for every term of
every paper.
"""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Floats, Ints, Mask
from recommender.ranking.config import Weighting
from recommender.sparse import for_each_value, with_values
from recommender.text.vocabulary import Vocabulary


class Statistics(NamedTuple):
    idf: Floats  # of each column; 0 for stop words, which so score nothing
    average_length: float


def idf(papers: int, frequency: Any) -> Any:
    """Weigh a term by how few papers have it (Lv and Zhai 2011).

    Okapi's own form is negative for a term in most papers, so that a match would lose.
    """
    return np.log((papers + 1) / np.maximum(frequency, 1))


def saturation(count: Any, relative_length: Any, weighting: Weighting) -> Any:
    """Weigh a term's count, up to k1 + 1. A long paper needs more uses for as much."""
    k1, b = weighting.k1, weighting.b
    return count * (k1 + 1) / (count + k1 * (1 - b + b * relative_length))


def fit(counts: csr_array, frequencies: Ints, vocabulary: Vocabulary) -> Statistics:
    values = np.where(vocabulary.is_content, idf(counts.shape[0], frequencies), 0)
    keywords = float((counts @ vocabulary.is_keyword.astype(np.float32)).sum(dtype=float))
    return Statistics(values.astype(np.float32), keywords / counts.shape[0] if keywords else 1.0)


def weigh(
    counts: csr_array,
    is_bare: Mask,
    vocabulary: Vocabulary,
    statistics: Statistics,
    weighting: Weighting,
) -> csr_array:
    """Compute what each term and phrase (columns) scores in each paper (rows)."""
    lengths = counts @ vocabulary.is_keyword.astype(np.float32) / statistics.average_length
    lengths[is_bare] = np.maximum(lengths[is_bare], weighting.bare_title_length)
    saturated = saturation(counts.data, for_each_value(counts, lengths), weighting)
    return with_values(counts, statistics.idf[counts.indices] * saturated)


def query_weights(uses: Counter[int], vocabulary: Vocabulary, phrase: float) -> dict[int, float]:
    """Weigh a query's terms and phrases.

    Two words typed together are a phrase; in a page of prose, most neighbours are chance.
    """
    words = sum(count for column, count in uses.items() if vocabulary.is_keyword[column])
    return {
        column: count if vocabulary.is_keyword[column] else count * phrase / max(2, words)
        for column, count in uses.items()
    }
