"""Collections, and the imports that fill them or a profile's liked papers."""

import time
from dataclasses import dataclass

from recommender.storage import papers
from recommender.storage.database import Connection

FILE_ORIGIN = "file:"


@dataclass(frozen=True)
class Collection:
    id: int
    name: str
    time_zone: str


@dataclass(frozen=True)
class Import:
    id: int
    collection: int | None
    profile: int | None
    name: str
    origin: str
    complete_until: str
    updated_at: float

    @property
    def is_source(self) -> bool:
        return not self.origin.startswith(FILE_ORIGIN)


def all_collections(db: Connection) -> list[Collection]:
    return [
        Collection(*row)
        for row in db.execute("SELECT id, name, time_zone FROM collections ORDER BY id")
    ]


def find_or_create(db: Connection, name: str) -> int:
    found = db.execute("SELECT id FROM collections WHERE name = ?", (name,)).fetchone()
    found = (
        found
        or db.execute("INSERT INTO collections (name) VALUES (?) RETURNING id", (name,)).fetchone()
    )
    return int(found[0])


def size(db: Connection, collection: int) -> int:
    query = """SELECT count(DISTINCT paper) FROM records
        WHERE import IN (SELECT id FROM imports WHERE collection = ?)"""
    return int(db.execute(query, (collection,)).fetchone()[0])


def set_time_zone(db: Connection, collection: int, zone: str) -> None:
    db.execute("UPDATE collections SET time_zone = ? WHERE id = ?", (zone, collection))


def delete(db: Connection, collection: int) -> None:
    db.execute("DELETE FROM collections WHERE id = ?", (collection,))
    papers.drop_abandoned(db)


def all_imports(db: Connection) -> list[Import]:
    columns = "id, collection, profile, name, origin, complete_until, updated_at"
    return [Import(*row) for row in db.execute(f"SELECT {columns} FROM imports ORDER BY id")]


def open_import(
    db: Connection, collection: int | None, profile: int | None, name: str, origin: str, until: str
) -> int:
    """The one import of this origin into this collection or profile, made if there is none."""
    place = (collection, profile, origin)
    found = db.execute(
        "SELECT id FROM imports WHERE collection IS ? AND profile IS ? AND origin = ?", place
    ).fetchone()
    found = (
        found
        or db.execute(
            "INSERT INTO imports (collection, profile, origin, name, updated_at)"
            " VALUES (?, ?, ?, ?, ?) RETURNING id",
            (*place, name, time.time()),
        ).fetchone()
    )
    if not origin.startswith(FILE_ORIGIN):
        db.execute(
            "UPDATE imports SET updated_at = ?, complete_until = max(complete_until, ?)"
            " WHERE id = ?",
            (time.time(), until, found[0]),
        )
    return int(found[0])


def keys_of_import(db: Connection, import_id: int) -> list[str]:
    query = "SELECT DISTINCT paper FROM records WHERE import = ?"
    return [key for (key,) in db.execute(query, (import_id,))]


def delete_import(db: Connection, import_id: int) -> None:
    db.execute("DELETE FROM imports WHERE id = ?", (import_id,))
    papers.drop_abandoned(db)


def holds(db: Connection, collection: int, key: str) -> bool:
    query = """SELECT 1 FROM records JOIN imports ON records.import = imports.id
        WHERE paper = ? AND collection = ?"""
    return db.execute(query, (key, collection)).fetchone() is not None
