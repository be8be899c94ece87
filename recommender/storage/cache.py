"""Derived data on disk. Whatever is missing or damaged is simply made again."""

import contextlib
import os
import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

import numpy as np

from recommender import disk
from recommender.arrays import Arrays, Floats
from recommender.errors import ShortlistError
from recommender.papers import Paper
from recommender.storage.encoding import decode, encode, listed

T = TypeVar("T")

_UNWRITABLE = {
    getattr(sqlite3, f"SQLITE_{name}")
    for name in ("FULL", "IOERR", "READONLY", "CANTOPEN", "PERM", "BUSY")
}

_VECTOR_TABLE = """
CREATE TABLE IF NOT EXISTS vectors (digest INTEGER NOT NULL UNIQUE, vector BLOB NOT NULL)
"""
_WANTED = "FROM json_each(?) CROSS JOIN vectors ON digest = value"

_PRINTED_FILE = "printed.db"
_PRINTED_TABLE = (
    "CREATE TABLE IF NOT EXISTS printed (id, fields, PRIMARY KEY (id, fields)) WITHOUT ROWID"
)


class ArrayCache:
    """One folder of named .npz files. Only the `keep` most recently used ones stay."""

    def __init__(self, folder: Path, keep: int) -> None:
        self._folder = folder
        self._keep = keep

    def load(self, name: str) -> Arrays | None:
        path = self._folder / f"{name}.npz"
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
                arrays = {key: archive[key] for key in archive.files}
            # A damaged directory can hide members without failing any checksum.
            if sorted(arrays.pop("contents").tolist()) != sorted(arrays):
                return None
        except Exception:  # damage surfaces as a zip, zlib, header or allocation error
            return None
        with contextlib.suppress(OSError):
            os.utime(path)
        return arrays

    def save(self, name: str, arrays: Arrays) -> None:
        """Written whole or not at all; on a full disk, the cache just stays empty."""
        with contextlib.suppress(OSError):
            self._folder.parent.mkdir(0o700, exist_ok=True)
            self._folder.mkdir(exist_ok=True)
            with disk.replacing(self._folder / f"{name}.npz") as draft, draft.open("wb") as file:
                np.savez(file, allow_pickle=False, contents=np.array(list(arrays)), **arrays)
            self._prune()

    def _prune(self) -> None:
        disk.remove_abandoned_drafts(self._folder)
        by_use = sorted(self._folder.glob("*.npz"), key=lambda path: path.stat().st_mtime)
        for path in by_use[: -self._keep]:
            path.unlink()


class CacheLost(ShortlistError):
    """The cache starts afresh, so whatever was read from it no longer holds."""


class CacheDatabase:
    """A damaged file is deleted. One that cannot be written gives way to memory."""

    def __init__(self, path: Path, tables: str) -> None:
        self._path: Path | None = path
        self._tables = tables
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.RLock()
        self.losses = 0

    @contextlib.contextmanager
    def transaction(self, begin: str = "BEGIN") -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                self._connection = self._connection or self._connect()
                with self._connection:
                    self._connection.execute(begin)
                    yield self._connection
            except (sqlite3.Error, zlib.error, OSError) as error:
                code = getattr(error, "sqlite_errorcode", 0)
                if code == sqlite3.SQLITE_READONLY_DBMOVED:  # someone deleted the cache
                    self.close()
                elif isinstance(error, OSError) or code & 0xFF in _UNWRITABLE:
                    self._path = None
                    self.close()
                else:
                    self.delete()
                raise CacheLost("A cache was damaged, and is made anew; try again.") from error

    @property
    def is_on_disk(self) -> bool:
        return self._path is not None

    def delete(self) -> None:
        with self._lock:
            self.close()
            try:
                if self._path:
                    self._path.unlink(missing_ok=True)
            except OSError:
                self._path = None

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection, self.losses = None, self.losses + 1

    def _connect(self) -> sqlite3.Connection:
        if self._path:
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
        connection = sqlite3.connect(
            self._path or ":memory:", 120, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA page_size = 16384")  # a text or a vector takes about 1 kB
        connection.execute("PRAGMA cache_size = -64000")
        connection.executescript(self._tables)
        return connection


def despite_loss(action: Callable[[], T]) -> T:
    """A cache can be lost twice: to damage, and then to a disk that takes no new one."""
    for _ in range(2):
        with contextlib.suppress(CacheLost):
            return action()
    return action()


def checksummed(data: bytes) -> bytes:
    """With a checksum, which SQLite lacks. `zlib.decompress` checks it."""
    return zlib.compress(data, level=0)


class Vectors:
    def __init__(self, path: Path) -> None:
        self._database = CacheDatabase(path, _VECTOR_TABLE)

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
        rows = ((d, checksummed(vector.astype("<f4").tobytes())) for d, vector in vectors.items())
        with self._database.transaction("BEGIN IMMEDIATE") as db:
            db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)


def note_printed(cache_folder: Path, papers: Iterable[Paper]) -> None:
    with suppress(OSError, sqlite3.Error):
        cache_folder.mkdir(0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(cache_folder / _PRINTED_FILE)) as db, db:
            db.execute(_PRINTED_TABLE)
            rows = ((paper.id, encode(paper)) for paper in papers)
            db.executemany("INSERT OR IGNORE INTO printed VALUES (?, ?)", rows)


def printed_under(cache_folder: Path, name: str) -> list[Paper]:
    if (cache_folder / _PRINTED_FILE).is_file():
        with suppress(sqlite3.Error), closing(sqlite3.connect(cache_folder / _PRINTED_FILE)) as db:
            rows = db.execute("SELECT fields FROM printed WHERE id = ?", (name,))
            return [decode(fields) for (fields,) in rows]
    return []
