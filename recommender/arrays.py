"""Array types and helpers."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Arrays = dict[str, NDArray[Any]]
SparseVector = tuple[Ints, Floats]  # columns and their values

T = TypeVar("T")


def best(scores: Floats | Ints, count: int) -> Ints:
    """The positions of the highest scores, best first; of equals, the earlier."""
    if 0 < count < len(scores):
        cut = np.partition(scores, -count)[-count]
        above = np.flatnonzero(scores > cut)
        rows = np.concatenate([above, np.flatnonzero(scores == cut)[: count - len(above)]])
    else:
        rows = np.arange(min(count, len(scores)))
    return rows[np.argsort(-scores[rows], kind="stable")]


def best_among(scores: Floats | Ints, among: Mask, count: int) -> Ints:
    rows = np.flatnonzero(among)
    return rows[best(scores[rows], count)]


def row(matrix: csr_array, position: int) -> SparseVector:
    """A view of one row; scipy's own indexing takes a hundred times as long."""
    span = slice(matrix.indptr[position], matrix.indptr[position + 1])
    return matrix.indices[span], matrix.data[span]


def stack(vectors: Sequence[SparseVector], width: int) -> csr_array:
    ends = np.cumsum([0, *(len(columns) for columns, _ in vectors)], dtype=np.int32)
    columns, values = (np.concatenate(part) for part in zip(*vectors, strict=True))
    return csr_array((values, columns, ends), shape=(len(vectors), width))


def with_values(matrix: csr_array, values: Floats) -> csr_array:
    """Other values in the same places. The two matrices share the arrays that say where."""
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def for_each_value(matrix: csr_array, of_rows: Floats) -> Floats:
    """Each row's number, repeated for every value in that row."""
    return np.repeat(of_rows.astype(np.float32), np.diff(matrix.indptr))


def row_lengths(matrix: csr_array) -> Floats:
    squares = with_values(matrix, matrix.data**2) @ np.ones(matrix.shape[1], np.float32)
    return np.asarray(np.sqrt(squares))


def evenly_spaced(items: Sequence[T], most: int) -> list[T]:
    return [items[i] for i in np.linspace(0, len(items) - 1, min(len(items), most)).astype(int)]
