"""Find abstracts that are revisions of one another, in linear time, with MinHash."""

import zlib
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Ints, Mask
from recommender.papers.identity import plain_words

# Stored bands are compared with new ones, so changing how they are made needs a migration.
_HASHES = 48
BANDS = _HASHES // 2
_MIN_WORDS = 20  # shorter texts are alike by chance, or placeholders
_MIN_AGREEMENT = 0.4  # the 64 revisions among 73,000 papers agree in 0.52 and more
_REVISED = 0.78  # revisions among ICML 2026's abstracts share 0.81 and more of their words
_BUCKET_REACH = 12  # stock phrases make huge buckets; a bounded reach keeps the search linear


def sketch(abstract: str) -> bytes:
    """Fingerprint an abstract's word triples, or return nothing if it is too short to tell."""
    words = plain_words(abstract)
    if len(words) < _MIN_WORDS:
        return b""
    codes = np.fromiter(map(zlib.crc32, map(str.encode, words)), np.uint32, len(words))
    triples = codes[:-2] * np.uint32(1_000_003) ^ codes[1:-1] * np.uint32(8191) ^ codes[2:]
    return bytes((_multipliers() * triples).min(axis=1).astype("<u4").tobytes())


def bands(sketch: bytes) -> list[int]:
    """Hash a sketch to numbers, of which two revisions very likely share one and strangers none."""
    numbers: list[int] = np.frombuffer(sketch, "<i8").tolist()
    return numbers


def candidate_pairs(sketches: Sequence[bytes]) -> Iterator[tuple[int, int]]:
    """Yield positions (i, j) of similar sketches, with i < j."""
    padded = b"".join(sketch.ljust(8 * BANDS, b"\0") for sketch in sketches)
    return map(tuple, alike(np.frombuffer(padded, "<i8").reshape(-1, BANDS)).tolist())


def alike(table: Ints) -> Ints:
    """Pair the rows that share a band, the lower first. A row of zeros has no sketch."""
    found = np.zeros(0, np.int64)
    for band in table.T:
        order = np.argsort(band, kind="stable")
        order = order[band[order] != 0]
        values, pairs = band[order], [found]
        for step in range(1, _BUCKET_REACH + 1):
            shared = np.flatnonzero(values[:-step] == values[step:])
            if not len(shared):  # no bucket is larger
                break
            left, right = order[shared], order[shared + step]
            pairs.append((left * len(table) + right)[agree(table[left], table[right])])
        found = np.unique(np.concatenate(pairs))
    return np.column_stack(np.divmod(found, max(1, len(table))))


def agree(first: Ints, second: Ints) -> Mask:
    """Tell for each row of bands whether the two are of revisions."""
    return np.asarray((first.view("<u4") == second.view("<u4")).mean(axis=1) >= _MIN_AGREEMENT)


def share_most(first: set[str], second: set[str]) -> bool:
    """Tell whether two abstracts' words are those of revisions. Sketches can only suggest it."""
    return len(first & second) >= _REVISED * len(first | second)


@cache
def _multipliers() -> NDArray[np.uint32]:
    odd = [zlib.crc32(f"shortlist {n}".encode()) * (2 * n + 1) % 2**32 | 1 for n in range(_HASHES)]
    return np.array(odd, np.uint32)[:, None]
