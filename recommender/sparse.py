"""Helpers for sparse matrices, where scipy has none or is slow."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Floats, Ints

SparseVector = tuple[Ints, Floats]  # columns and their values


def row(matrix: csr_array, position: int) -> SparseVector:
    """View one row; scipy's own indexing takes a hundred times as long."""
    span = slice(matrix.indptr[position], matrix.indptr[position + 1])
    return matrix.indices[span], matrix.data[span]


def stack(vectors: Sequence[SparseVector], width: int) -> csr_array:
    ends = np.cumsum([0, *(len(columns) for columns, _ in vectors)], dtype=np.int32)
    columns, values = (np.concatenate(part) for part in zip(*vectors, strict=True))
    return csr_array((values, columns, ends), shape=(len(vectors), width))


def with_values(matrix: csr_array, values: Floats) -> csr_array:
    """Put other values in the same places. The two matrices share the arrays that say where."""
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def for_each_value(matrix: csr_array, of_rows: Floats) -> Floats:
    """Repeat each row's number for every value in that row."""
    return np.repeat(of_rows.astype(np.float32), np.diff(matrix.indptr))


def row_lengths(matrix: csr_array) -> Floats:
    squares = with_values(matrix, matrix.data**2) @ np.ones(matrix.shape[1], np.float32)
    return np.asarray(np.sqrt(squares))
