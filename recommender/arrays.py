"""Array types and helpers."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Arrays = dict[str, NDArray[Any]]

T = TypeVar("T")


def best(scores: Floats | Ints, count: int) -> Ints:
    """Return the positions of the highest scores, best first; of equals, the earlier."""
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


def evenly_spaced(items: Sequence[T], most: int) -> list[T]:
    return [items[i] for i in np.linspace(0, len(items) - 1, min(len(items), most)).astype(int)]
