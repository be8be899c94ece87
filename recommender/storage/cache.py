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

_NO_DAMAGE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_BUSY)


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
        """Write arrays whole or not at all. On a full disk, the cache just stays empty."""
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
    def __init__(self, message: str = "A cache was damaged, and is made anew; try again.") -> None:
        super().__init__(message)


class CacheDatabase:
    """One SQLite file of derived data. Once it is lost, its owner makes a new object.

    So numbers that were read from one object never meet those of another.
    """

    def __init__(self, path: Path, tables: str) -> None:
        self._path, self._tables = path, tables
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.RLock()
        self.is_lost = False

    @property
    def is_on_disk(self) -> bool:
        """Whether its folder can be written to. If not, it lasts as long as the process."""
        with contextlib.suppress(OSError):
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
        return os.access(self._path.parent, os.W_OK)

    @contextlib.contextmanager
    def transaction(self, begin: str = "BEGIN") -> Iterator[sqlite3.Connection]:
        with self._lock:
            if self.is_lost:
                raise CacheLost
            try:
                self._connection = self._connection or self._connect()
                with self._connection:
                    self._connection.execute(begin)
                    yield self._connection
            except (sqlite3.Error, zlib.error) as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF in _NO_DAMAGE:
                    cause = f"The cache {self._path} cannot be written to ({error})"
                    raise ShortlistError(f"{cause}; free some space, or try again.") from error
                self.discard()
                raise CacheLost from error

    def discard(self) -> None:
        with self._lock, contextlib.suppress(OSError):
            self.is_lost = True
            if self._connection:
                self._connection.close()
            self._path.unlink()

    def _connect(self) -> sqlite3.Connection:
        place = self._path if self.is_on_disk else ":memory:"
        connection = sqlite3.connect(place, 120, isolation_level=None, check_same_thread=False)
        connection.execute("PRAGMA page_size = 16384")  # a text or a vector takes about 1 kB
        connection.execute("PRAGMA cache_size = -64000")
        connection.executescript(self._tables)
        return connection


def retrying(action: Callable[[], T]) -> T:
    """Do an action, and once more if a cache was lost under it."""
    try:
        return action()
    except CacheLost:
        return action()


def checksummed(data: bytes) -> bytes:
    """Add a checksum, which SQLite lacks. `zlib.decompress` checks it."""
    return zlib.compress(data, level=0)


class Vectors:
    """Embeddings on disk, by the digest of their text."""

    def __init__(self, path: Path) -> None:
        self._path, self._database = path, CacheDatabase(path, _VECTOR_TABLE)

    def present(self, digests: Sequence[int]) -> set[int]:
        query = f"SELECT digest {_WANTED}"
        return self._run(lambda db: {found for (found,) in db.execute(query, (listed(digests),))})

    def get(self, digests: Sequence[int]) -> dict[int, Floats]:
        def read(db: sqlite3.Connection) -> dict[int, Floats]:
            found = db.execute(f"SELECT digest, vector {_WANTED}", (listed(digests),))
            return {digest: np.frombuffer(zlib.decompress(data), "<f4") for digest, data in found}

        return self._run(read)

    def put(self, vectors: Mapping[int, Floats]) -> None:
        rows = [(d, checksummed(vector.astype("<f4").tobytes())) for d, vector in vectors.items()]
        query = "INSERT OR IGNORE INTO vectors VALUES (?, ?)"
        self._run(lambda db: db.executemany(query, rows), "BEGIN IMMEDIATE")

    def _run(self, work: Callable[[sqlite3.Connection], T], begin: str = "BEGIN") -> T:
        def attempt() -> T:
            if self._database.is_lost:
                self._database = CacheDatabase(self._path, _VECTOR_TABLE)
            with self._database.transaction(begin) as db:
                return work(db)

        return retrying(attempt)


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
