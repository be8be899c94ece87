"""Array types and helpers shared by the ranking modules."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
SparseVector = tuple[Ints, Floats]  # columns and their values


def best(scores: Floats | Ints, count: int) -> Ints:
    """The positions of the highest scores, best first; of equals, the earlier."""
    if 0 < count < len(scores):
        cut = np.partition(scores, -count)[-count]
        above = np.flatnonzero(scores > cut)
        rows = np.concatenate([above, np.flatnonzero(scores == cut)[: count - len(above)]])
    else:
        rows = np.arange(min(count, len(scores)))
    return rows[np.argsort(-scores[rows], kind="stable")]


def row(matrix: csr_array, position: int) -> SparseVector:
    """A view of one row; scipy's own indexing takes a hundred times as long."""
    span = slice(matrix.indptr[position], matrix.indptr[position + 1])
    return matrix.indices[span], matrix.data[span]


def stack(vectors: Sequence[SparseVector], width: int) -> csr_array:
    ends = np.cumsum([0, *(len(columns) for columns, _ in vectors)], dtype=np.int32)
    columns, values = (np.concatenate(part) for part in zip(*vectors, strict=True))
    return csr_array((values, columns, ends), shape=(len(vectors), width))


def spread(scores: Floats) -> float:
    """The standard deviation, made safe to divide by."""
    return float(scores.std()) or float(np.abs(scores).max()) or 1.0
