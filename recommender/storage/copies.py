"""Copy a library while it is in use: whole, as a snapshot, or back into place.

A copy is a database like the library itself, so the same migrations open an old one.
"""

import errno
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

from recommender.papers.labels import counted
from recommender.storage import changes, checks
from recommender.storage.collections import SAMPLE_ORIGIN
from recommender.storage.database import (
    APPLICATION_ID,
    VERSION,
    Connection,
    Database,
    StorageError,
    file_uri,
)

SNAPSHOT_PAPERS = 2000  # of collections, besides those that the reader marked or added as liked
_OF_THIS_FILE = ("changes", "jobs", "events")  # tables that mean nothing in another
_KEPT = "IN (SELECT id FROM temp.kept)"
_IN_SNAPSHOT = {
    "records": f"WHERE id {_KEPT}",
    "ids": f"WHERE record {_KEPT}",
    "apart": f"WHERE record {_KEPT} AND other {_KEPT}",
    # Too slow to pick out, and made again when the copy is opened as a library.
    "lookup": "WHERE 0",
    "sketches": "WHERE 0",
}


@dataclass(frozen=True)
class Holdings:
    profiles: int = 0
    collections: int = 0  # without the sample
    ratings: int = 0
    saved: int = 0
    notes: int = 0
    imported_likes: int = 0
    wishes: int = 0  # interest texts, followed authors and muted words

    @property
    def marks(self) -> int:
        return self.ratings + self.saved + self.notes + self.imported_likes

    @property
    def is_empty(self) -> bool:
        return not (self.marks or self.wishes or self.collections or self.profiles > 1)

    def would_blank(self, earlier: "Holdings") -> bool:
        """Tell whether a backup of these would lose most of what an earlier one is kept for."""
        return (self.is_empty and not earlier.is_empty) or 2 * self.marks < earlier.marks

    def lost_in(self, later: Sequence["Holdings"]) -> int:
        """Count, kind by kind, what these have beyond any of the later ones."""
        kinds = zip(astuple(self), *map(astuple, later), strict=True)
        return sum(max(0, own - max(others, default=own)) for own, *others in kinds)

    def __str__(self) -> str:
        always = [counted(self.ratings, "rating"), counted(self.saved, "saved paper")]
        if_any = {
            "note": self.notes,
            "imported like": self.imported_likes,
            "collection": self.collections,
            "profile": self.profiles if self.profiles > 1 else 0,
        }
        *parts, last = always + [counted(count, noun) for noun, count in if_any.items() if count]
        return f"{', '.join(parts)} and {last}"


def count_holdings(db: Connection) -> Holdings:
    def papers(table: str, condition: str) -> str:
        return f"""SELECT count(*) FROM (SELECT DISTINCT profile, paper FROM {table}
            CROSS JOIN records ON records.id = record WHERE {condition})"""

    queries = [
        "SELECT count(*) FROM profiles",
        f"SELECT count(DISTINCT collection) FROM imports WHERE origin <> '{SAMPLE_ORIGIN}'",
        papers("ratings", "value"),
        papers("reading_list", "saved"),
        papers("reading_list", "note <> ''"),
        """SELECT count(*) FROM (SELECT DISTINCT profile, paper FROM imports
            CROSS JOIN records ON import = imports.id WHERE profile IS NOT NULL)""",
        """SELECT (SELECT count(*) FROM profiles WHERE interests <> '')
            + (SELECT count(*) FROM follows) + (SELECT count(*) FROM muted)""",
    ]
    return Holdings(*(db.execute(query).fetchone()[0] for query in queries))


def write_whole(database: Database, draft: Path) -> None:
    """Copy everything, after checking all of it."""
    with _copying(database, draft) as db:
        checks.check_all(db, "source")
        for table in _tables(db):
            _copy_rows(db, table)


def write_snapshot(database: Database, draft: Path) -> None:
    """Copy all that the reader made, at a cost that does not depend on the collections' sizes."""
    with _copying(database, draft) as db:
        checks.check_marks(db, "source")
        left_out = _choose_records(db)
        for table in _tables(db):
            _copy_rows(db, table, _IN_SNAPSHOT.get(table, ""))
        db.executemany("UPDATE main.imports SET is_partial = 1 WHERE id = ?", zip(left_out))
        checks.check_records(db, "main")


def _choose_records(db: Connection) -> list[int]:
    """Fill `kept` with marked and liked papers, and the smallest imports. Returns the others."""
    db.execute("CREATE TEMP TABLE kept (id INTEGER PRIMARY KEY)")
    db.execute(
        """INSERT INTO temp.kept SELECT id FROM source.records WHERE paper IN (
            SELECT paper FROM source.records WHERE id IN (SELECT record FROM source.marks)
            OR import IN (SELECT id FROM source.imports WHERE profile IS NOT NULL)
        )"""
    )
    sizes = db.execute(
        """SELECT (
            SELECT count(*) FROM (SELECT 1 FROM source.records WHERE import = imports.id LIMIT ?)
        ), id FROM source.imports WHERE collection IS NOT NULL ORDER BY 1, 2""",
        (SNAPSHOT_PAPERS + 1,),
    )
    room, left_out = SNAPSHOT_PAPERS, []
    for size, number in sizes.fetchall():
        if (room := room - size) < 0:
            left_out.append(number)
        else:
            query = "INSERT OR IGNORE INTO temp.kept SELECT id FROM source.records WHERE import = ?"
            db.execute(query, (number,))
    return left_out


@contextmanager
def _copying(database: Database, draft: Path) -> Iterator[Connection]:
    """Yield the draft with empty tables, and the library at one moment attached as `source`."""
    with database.explained(), closing(_connect(draft, "mode=rw")) as db:
        db.execute("PRAGMA journal_mode = OFF")  # a draft that fails is thrown away
        db.execute("PRAGMA synchronous = OFF")
        db.execute("ATTACH ? AS source", (f"{file_uri(database.path.resolve())}?mode=ro",))
        try:
            db.execute("BEGIN")
            query = "SELECT type, sql FROM source.sqlite_master WHERE name NOT LIKE 'sqlite%'"
            parts = db.execute(query).fetchall()
            for statement in (sql for kind, sql in parts if kind == "table"):
                db.execute(statement)
            yield db
            for statement in (sql for kind, sql in parts if kind != "table"):
                db.execute(statement)
            db.execute("INSERT INTO main.changes (record, paper) VALUES (0, '')")  # its own history
            db.execute(f"PRAGMA main.application_id = {APPLICATION_ID}")
            db.execute(f"PRAGMA main.user_version = {VERSION}")
            db.execute("COMMIT")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname in ("SQLITE_FULL", "SQLITE_IOERR_WRITE"):
                disk = f"the disk that holds {draft.parent} is full or failing"
                raise StorageError(f"Nothing was written, because {disk}.") from error
            raise


def fill(db: Connection) -> None:
    """Replace all that a library holds with the rows of the one attached as `source`."""
    db.execute("DELETE FROM main.jobs")
    for table in _tables(db):
        db.execute(f"DELETE FROM main.{table}")
        _copy_rows(db, table)
    changes.trim(db)


def _tables(db: Connection) -> list[str]:
    return [table for table in checks.tables(db, "main") if table not in _OF_THIS_FILE]


def _copy_rows(db: Connection, table: str, condition: str = "") -> None:
    order = "" if table == "lookup" else "ORDER BY rowid"  # the order of saving, for one
    db.execute(f"INSERT INTO main.{table} SELECT * FROM source.{table} {condition} {order}")


def inspect(path: Path, *, thoroughly: bool) -> Holdings:
    """Return what a copy holds. Raises StorageError with the cause if it cannot be restored."""
    with _reading(path) as db:
        (owner,) = db.execute("PRAGMA application_id").fetchone()
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if owner != APPLICATION_ID:
            raise StorageError(f"{path.name} is no backup of a whole library")
        if version > VERSION:
            raise StorageError(f"{path.name} is from a newer Shortlist")
        if version < 2:  # its tables can be read only once it is migrated
            return Holdings()
        if thoroughly:
            checks.check_all(db, "main")
        return count_holdings(db)


def duplicate(path: Path, draft: Path) -> None:
    """Copy a database as it is, with whatever its write-ahead log holds."""
    with _reading(path) as db, closing(_connect(draft, "mode=rw")) as copy:
        db.backup(copy)


def is_database(start: bytes) -> bool:
    return start.startswith(b"SQLite format 3\0")


@contextmanager
def _reading(path: Path) -> Iterator[Connection]:
    with path.open("rb") as file:
        if not is_database(file.read(16)):
            raise StorageError(f"{path.name} is damaged, or is no backup of a whole library")
    has_log = path.with_name(f"{path.name}-wal").exists()
    try:
        with closing(_connect(path, "mode=ro" if has_log else "immutable=1")) as db:
            yield db
    except (sqlite3.DatabaseError, checks.Inconsistent) as error:
        if getattr(error, "sqlite_errorname", "") in ("SQLITE_FULL", "SQLITE_IOERR_WRITE"):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)) from error
        raise StorageError(f"{path.name} is damaged") from error


def _connect(path: Path, options: str) -> Connection:
    address = f"{file_uri(path.resolve())}?{options}"
    return sqlite3.connect(address, isolation_level=None, uri=True)
