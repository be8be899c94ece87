"""Embeddings on disk, by the digest of their text."""

import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from recommender.arrays import Floats
from recommender.storage.cache import CacheDatabase, sealed
from recommender.storage.encoding import listed

_TABLES = """
CREATE TABLE IF NOT EXISTS vectors (digest INTEGER NOT NULL UNIQUE, vector BLOB NOT NULL)
"""
_WANTED = "FROM json_each(?) CROSS JOIN vectors ON digest = value"


class Vectors:
    def __init__(self, path: Path) -> None:
        self._database = CacheDatabase(path, _TABLES)

    def present(self, digests: Sequence[int]) -> set[int]:
        with self._database.transaction() as db:
            return {
                found for (found,) in db.execute(f"SELECT digest {_WANTED}", (listed(digests),))
            }

    def get(self, digests: Sequence[int]) -> dict[int, Floats]:
        with self._database.transaction() as db:
            found = db.execute(f"SELECT digest, vector {_WANTED}", (listed(digests),))
            return {digest: np.frombuffer(zlib.decompress(data), "<f4") for digest, data in found}

    def put(self, vectors: Mapping[int, Floats]) -> None:
        rows = ((d, sealed(vector.astype("<f4").tobytes())) for d, vector in vectors.items())
        with self._database.transaction("BEGIN IMMEDIATE") as db:
            db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
