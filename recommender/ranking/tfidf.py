"""TF-IDF (Salton and Buckley 1988): a text is a vector, and a score is the cosine of two.

    vector[term] = tf(count in the text) × idf(term), and then scaled to length 1

These are the formulas of scikit-learn's TfidfVectorizer with `sublinear_tf`. Stop words stay in:
they match no query, but they show a field's style, which helps to learn from thumbs.
"""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Floats, Ints, Mask
from recommender.ranking.config import Weighting
from recommender.sparse import for_each_value, row_lengths, with_values
from recommender.text.vocabulary import Vocabulary


class Statistics(NamedTuple):
    idf: Floats  # of each column
    average_length: float  # of the vectors, before they are scaled


def tf(count: Any) -> Any:
    """Dampen a count: the tenth use of a term says less than the first."""
    return 1 + np.log(count)


def idf(papers: int, frequency: Any) -> Any:
    """Weigh a term by how few papers have it. One that all have still counts once."""
    return 1 + np.log((1 + papers) / (1 + frequency))


def fit(
    counts: csr_array, frequencies: Ints, vocabulary: Vocabulary, weighting: Weighting
) -> Statistics:
    values = idf(counts.shape[0], frequencies).astype(np.float32)
    values[len(vocabulary.terms) :] *= weighting.phrase_weight
    lengths = row_lengths(_unscaled(counts, values))
    return Statistics(values, float(lengths.sum() / max(1, len(lengths))))


def weigh(
    counts: csr_array, is_bare: Mask, statistics: Statistics, weighting: Weighting
) -> csr_array:
    """Compute each paper's TF-IDF vector (rows)."""
    vectors = _unscaled(counts, statistics.idf)
    lengths = row_lengths(vectors)
    shortest = weighting.bare_title_norm * statistics.average_length
    lengths[is_bare] = np.maximum(lengths[is_bare], shortest)
    return with_values(vectors, vectors.data / for_each_value(vectors, lengths))


def query_vector(uses: Counter[int], statistics: Statistics) -> Floats:
    """Compute a query's vector. Scaling it would only change every paper's cosine alike."""
    vector, columns = np.zeros_like(statistics.idf), list(uses)
    vector[columns] = tf(list(uses.values())) * statistics.idf[columns]
    return vector


def _unscaled(counts: csr_array, idfs: Floats) -> csr_array:
    return with_values(counts, tf(counts.data) * idfs[counts.indices])
