"""The SQLite file: opening it safely, transactions, and its faults in plain words."""

import errno
import os
import queue
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from itertools import chain
from pathlib import Path, PurePath
from urllib.parse import quote

from recommender.errors import ShortlistError
from recommender.storage import schema

Connection = sqlite3.Connection
_WAIT_FOR_WRITER = 120  # seconds, in which some 500,000 papers can be stored
# Bytes. A check reads the whole file, so in a larger one damage shows only where it is read.
_CHECKED = 32 * 2**20
_JOURNAL_KEPT = 32 * 2**20  # bytes; without a limit it stays as large as the largest import
_ROOM = 500_000  # kB, which hold the lookup of a million papers


class StorageError(ShortlistError):
    pass


class Database:
    """A transaction borrows a connection, so no two threads ever share one.

    Whatever a thread reads or writes inside its own `writing` block is part of that transaction.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: queue.SimpleQueue[Connection] = queue.SimpleQueue()
        self._writer = threading.local()
        if sqlite3.sqlite_version_info < (3, 35):
            raise StorageError(
                f"Shortlist needs SQLite 3.35, and this Python has {sqlite3.sqlite_version}."
            )
        with self._explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            version = self._inspect() if path.exists() else 0
            if version < len(schema.MIGRATIONS):
                self._migrate()

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        """A helper process opens the same file."""
        return Database, (self.path,)

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN")

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Everything in the block is on disk when it ends, or nothing is."""
        outer = getattr(self._writer, "connection", None)
        with self._transaction("BEGIN IMMEDIATE") as connection:
            self._writer.connection = connection
            try:
                yield connection
            finally:
                self._writer.connection = outer

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        if connection := getattr(self._writer, "connection", None):
            yield connection
            return
        with self._explained():
            try:
                connection = self._idle.get_nowait()
            except queue.Empty:
                connection = self._connect()
            try:
                connection.execute(begin)
                yield connection
                connection.execute("COMMIT")
            finally:
                # Kept even after a fault: on a full disk, a new connection could not even read.
                connection.rollback()
                self._idle.put(connection)

    def _connect(self, mode: str = "rwc") -> Connection:
        address = f"{file_uri(self.path.resolve())}?mode={mode}"
        connection = sqlite3.connect(
            address, _WAIT_FOR_WRITER, isolation_level=None, check_same_thread=False, uri=True
        )
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute(f"PRAGMA journal_size_limit = {_JOURNAL_KEPT}")
        return connection

    def _inspect(self) -> int:
        """The file's version, found without writing to it."""
        # A journal means that creating the file was cut short, which only a writer can undo.
        was_cut_short = self.path.with_name(f"{self.path.name}-journal").exists()
        with closing(self._connect("rw" if was_cut_short else "ro")) as connection:
            owner, version, tables = connection.execute(
                "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
                " FROM pragma_application_id, pragma_user_version"
            ).fetchone()
            if tables and owner != schema.APPLICATION_ID:
                raise self._refusal("belongs to another program", "move it away")
            if version > len(schema.MIGRATIONS):
                raise self._refusal("was written by a newer Shortlist", "upgrade to open it")
            is_checked = version < len(schema.MIGRATIONS) or self.path.stat().st_size < _CHECKED
            if is_checked and connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise self._damage()
        return int(version)

    def _migrate(self) -> None:
        with closing(self._connect()) as connection:
            _switch_to_wal(connection)
        with self.writing() as connection:
            # Another process may have done the steps while this one waited.
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if 0 < version < len(schema.MIGRATIONS):
                backup = self.path.with_name(f"{self.path.stem}-version-{version}.backup.db")
                with closing(self._connect()) as original, closing(sqlite3.connect(backup)) as copy:
                    original.backup(copy)
            for step in chain.from_iterable(schema.MIGRATIONS[version:]):
                if callable(step):
                    step(connection)
                else:  # not executescript, which would commit
                    for statement in step.split(";\n"):
                        connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {max(version, len(schema.MIGRATIONS))}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        folder = self.path.parent
        unwritable = (
            f"Nothing was stored, because {folder} cannot be written to;"
            " make it writable, or set SHORTLIST_HOME to another folder."
        )
        full = f"Nothing was stored, because the disk that holds {folder} is full or failing."
        try:
            yield
        except OSError as error:
            raise StorageError(full if error.errno == errno.ENOSPC else unwritable) from error
        except sqlite3.DatabaseError as error:
            match getattr(error, "sqlite_errorcode", 0) & 0xFF:
                case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                    raise StorageError(full) from error
                case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                    raise StorageError(unwritable) from error
                case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                    raise self._damage() from error
                case sqlite3.SQLITE_BUSY:
                    message = (
                        "Nothing was stored, because another program keeps the library locked."
                    )
                    raise StorageError(message) from error
                case _ if error.args == ("FOREIGN KEY constraint failed",):
                    message = "Nothing was stored, because that profile or collection was deleted."
                    raise StorageError(message) from error
            raise

    def _damage(self) -> StorageError:
        remedy = "move it to another folder, start Shortlist again, and restore your backup in it"
        return self._refusal("is damaged", remedy)

    def _refusal(self, fault: str, remedy: str) -> StorageError:
        return StorageError(f"The library {self.path} {fault} and was left untouched; {remedy}.")


def file_uri(path: PurePath) -> str:
    """SQLite refuses a host in it, so the server of a Windows share stays a part of the path."""
    written = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{written}" if written.startswith("/") else f"file:///{written}"


def _switch_to_wal(connection: Connection) -> None:
    # SQLite does not wait for this lock, which two first starts at once both want.
    for patience in reversed(range(50)):
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if not patience or error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
            time.sleep(0.1)


@contextmanager
def roomy(connection: Connection) -> Iterator[None]:
    """For an import, which comes back to the same pages many times."""
    (usual,) = connection.execute("PRAGMA cache_size").fetchone()
    connection.execute(f"PRAGMA cache_size = -{_ROOM}")
    try:
        yield
    finally:
        connection.execute(f"PRAGMA cache_size = {usual}")


def get_state(connection: Connection, name: str, default: int = 0) -> int:
    found = connection.execute("SELECT value FROM state WHERE name = ?", (name,)).fetchone()
    return int(found[0]) if found else default


def set_state(connection: Connection, name: str, value: int) -> None:
    connection.execute(
        "INSERT INTO state VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value",
        (name, value),
    )
