"""Find abstracts that are revisions of one another, in linear time, with MinHash."""

import zlib
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from recommender.papers.identity import plain_words

# Stored bands are compared with new ones, so changing how they are made needs a migration.
_HASHES = 48
_MIN_WORDS = 20  # shorter texts are alike by chance, or placeholders
_MIN_AGREEMENT = 0.2  # revisions share about half of their word triples, strangers almost none
_BUCKET_REACH = 12  # stock phrases make huge buckets; a bounded reach keeps the search linear


def sketch(abstract: str) -> bytes:
    """A fingerprint of the abstract's word triples, or nothing if it is too short to tell."""
    words = plain_words(abstract)
    if len(words) < _MIN_WORDS:
        return b""
    codes = np.fromiter(map(zlib.crc32, map(str.encode, words)), np.uint32, len(words))
    triples = codes[:-2] * np.uint32(1_000_003) ^ codes[1:-1] * np.uint32(8191) ^ codes[2:]
    return bytes((_multipliers() * triples).min(axis=1).astype("<u4").tobytes())


def bands(sketch: bytes) -> list[int]:
    """Numbers of which two revisions very likely share one, and two strangers none."""
    numbers: list[int] = np.frombuffer(sketch, "<i8").tolist()
    return numbers


def candidate_pairs(sketches: Sequence[bytes]) -> Iterator[tuple[int, int]]:
    """Positions (i, j) of similar sketches, with i < j."""
    positions = np.flatnonzero([len(s) for s in sketches])
    table = np.frombuffer(b"".join(sketches), "<u4").reshape(-1, _HASHES)
    found: set[tuple[int, int]] = set()
    for band in table.view("<u8").T:
        order = np.argsort(band, kind="stable")
        values = band[order]
        for step in range(1, _BUCKET_REACH + 1):
            shared = np.flatnonzero(values[:-step] == values[step:])
            left, right = order[shared], order[shared + step]
            keep = (table[left] == table[right]).mean(axis=1) >= _MIN_AGREEMENT
            pairs = positions[left[keep]].tolist(), positions[right[keep]].tolist()
            found.update(zip(*pairs, strict=True))
    return iter(sorted(found))


@cache
def _multipliers() -> NDArray[np.uint32]:
    odd = [zlib.crc32(f"shortlist {n}".encode()) * (2 * n + 1) % 2**32 | 1 for n in range(_HASHES)]
    return np.array(odd, np.uint32)[:, None]
