"""The SQLite file: opening it safely, transactions, and its faults in plain words."""

import errno
import json
import os
import queue
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path, PurePath
from urllib.parse import quote

from recommender.errors import ShortlistError
from recommender.storage import checks, lookup

Connection = sqlite3.Connection

APPLICATION_ID = 0x53484C54  # "SHLT"
VERSION = 3  # of schema.sql
_WAIT_FOR_WRITER = 120  # seconds, in which some 500,000 papers can be stored
# Bytes. A check reads the whole file, so of a larger one only the reader's tables get one.
_CHECKED = 32 * 2**20
_JOURNAL_KEPT = 32 * 2**20  # bytes; without a limit it stays as large as the largest import
_ROOM = 500_000  # kB, which hold the lookup of a million papers


class StorageError(ShortlistError):
    pass


class Damaged(StorageError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"The library {path} is damaged and was left untouched.")
        self.path = path

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        """Pickle the error, which a helper process may be the one to raise."""
        return Damaged, (self.path,)


class Database:
    """The library's file. A transaction borrows a connection, so no two threads share one.

    Whatever a thread reads or writes inside its own `writing` block is part of that transaction.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: queue.SimpleQueue[Connection] = queue.SimpleQueue()
        self._writer = threading.local()
        self.on_change: Callable[[], None] = lambda: None  # called after each commit of a change
        self.is_damaged = False  # as far as it has been read
        if sqlite3.sqlite_version_info < (3, 34):
            raise StorageError(
                f"Shortlist needs SQLite 3.34, and this Python has {sqlite3.sqlite_version}."
            )
        with self.explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                path.touch(0o600)  # SQLite gives its journals the same permissions
            self._file = path.stat()
            if not self._is_ready():
                self._migrate()

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        """Pickle by path, so that a helper process opens the same file."""
        return Database, (self.path,)

    @property
    def was_replaced(self) -> bool:
        """Whether its file was moved away, as a damaged one is when a backup is restored."""
        return not (self.path.exists() and os.path.samestat(self._file, self.path.stat()))

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN")

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Open a transaction: all of the block is on disk when it ends, or none of it."""
        if connection := getattr(self._writer, "connection", None):
            yield connection
            return
        with self._turn_to_write(), self._transaction("BEGIN IMMEDIATE") as connection:
            self._writer.connection, before = connection, connection.total_changes
            try:
                yield connection
            finally:
                self._writer.connection = None
            has_changed = connection.total_changes > before
        if has_changed:
            self.on_change()

    @contextmanager
    def replacing_from(self, other: Path) -> Iterator[Connection]:
        """Write with another database attached as `source`, and with no cascading deletions."""
        with self._turn_to_write(), self.explained(), closing(self._connect()) as connection:
            connection.execute("PRAGMA foreign_keys = OFF")
            connection.execute("ATTACH ? AS source", (file_uri(other.resolve()),))
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.execute("COMMIT")

    def checkpoint(self) -> None:
        """Move the write-ahead log into the file itself, unless someone is writing."""
        with (
            suppress(StorageError),
            self._turn_to_write(patience=0),
            closing(self._connect()) as connection,
        ):
            connection.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()

    @contextmanager
    def _turn_to_write(self, patience: int = _WAIT_FOR_WRITER) -> Iterator[None]:
        """Hold a lock on an empty file, until the checkpoint that may follow a commit is over.

        Before 3.51.3, SQLite can corrupt a file that one connection writes as another checkpoints.
        """
        lock = self.path.with_name(f"{self.path.name}-lock")
        with self.explained():
            if not lock.exists():
                lock.touch(0o600)
            with closing(sqlite3.connect(lock, patience, isolation_level=None)) as connection:
                connection.execute("PRAGMA journal_mode = OFF")
                connection.execute("BEGIN IMMEDIATE")
                yield

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        if connection := getattr(self._writer, "connection", None):
            yield connection
            return
        if self.was_replaced:
            raise StorageError("Nothing was stored, because the library was replaced just now.")
        with self.explained():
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

    def _is_ready(self) -> bool:
        """Check the file without writing to it, and tell whether it needs no setting up."""
        # A journal means that creating the file was cut short, which only a writer can undo.
        was_cut_short = self.path.with_name(f"{self.path.name}-journal").exists()
        with closing(self._connect("rw" if was_cut_short else "ro")) as connection:
            owner, version, tables = connection.execute(
                "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
                " FROM pragma_application_id, pragma_user_version"
            ).fetchone()
            if tables and owner != APPLICATION_ID:
                raise self._refusal("belongs to another program", "move it away")
            if version > VERSION:
                raise self._refusal("was written by a newer Shortlist", "upgrade to open it")
            is_current = version == VERSION
            if not is_current or self._file.st_size < _CHECKED:
                checks.check_pages(connection)
            checks.check_marks(connection, "main")
            (journal,) = connection.execute("PRAGMA journal_mode").fetchone()
            return is_current and journal == "wal" and not lookup.is_missing(connection)

    def _migrate(self) -> None:
        with closing(self._connect()) as connection:
            connection.execute("PRAGMA page_size = 16384")  # of a new file; a record takes 2 kB
            _switch_to_wal(connection)
        with self.writing() as connection:
            # Another process may have done the steps while this one waited.
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if 0 < version < VERSION:
                backup = self.path.with_name(f"{self.path.stem}-version-{version}.backup.db")
                backup.touch(0o600)
                with closing(self._connect()) as original, closing(sqlite3.connect(backup)) as copy:
                    original.backup(copy)
            for step in _steps_from(version):
                if callable(step):
                    step(connection)
                else:  # not executescript, which would commit
                    for statement in step.split(";\n"):
                        connection.execute(statement)
            if lookup.is_missing(connection):
                lookup.rebuild(connection)
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {max(version, VERSION)}")

    @contextmanager
    def explained(self) -> Iterator[None]:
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
        except (checks.Inconsistent, json.JSONDecodeError) as error:
            raise self._damage() from error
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
                case _ if str(error).startswith(("Could not decode", "malformed JSON")):
                    raise self._damage() from error
                case _ if error.args == ("FOREIGN KEY constraint failed",):
                    message = "Nothing was stored, because that profile or collection was deleted."
                    raise StorageError(message) from error
            raise

    def _damage(self) -> StorageError:
        self.is_damaged = True
        return Damaged(self.path)

    def _refusal(self, fault: str, remedy: str) -> StorageError:
        return StorageError(f"The library {self.path} {fault} and was left untouched; {remedy}.")


def _steps_from(version: int) -> list[str | Callable[[Connection], None]]:
    """List what brings a database up to date, which for a new one is just the schema."""
    if not version:
        return [Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")]
    from recommender.storage.migrations import STEPS  # slow to load

    return [step for earlier in range(version, VERSION) for step in STEPS[earlier]]


def file_uri(path: PurePath) -> str:
    """Write a path as a URI. SQLite refuses a host, so a share's server stays in the path."""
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
    """Enlarge the page cache for an import, which comes back to the same pages many times."""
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
    query = "INSERT INTO state VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = ?"
    connection.execute(query, (name, value, value))


def insert_row(connection: Connection, statement: str, *values: object) -> int:
    """Run an INSERT, and return the new row's id. SQLite 3.34 has no RETURNING."""
    return connection.execute(statement, values).lastrowid or 0
