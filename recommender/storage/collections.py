"""Collections, and the imports that fill them or a profile's liked papers."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields

from recommender.storage import records
from recommender.storage.database import Connection, insert_row
from recommender.storage.encoding import listed

FILE_ORIGIN = "file:"
SAMPLE_ORIGIN = "file:sample"
_BY_NAME = ("preferences", "spans")  # the tables that know a collection by its name


@dataclass(frozen=True)
class Collection:
    id: int
    name: str
    time_zone: str
    is_sample: bool  # it holds the bundled papers and no others


@dataclass(frozen=True)
class Import:
    id: int
    collection: int | None
    profile: int | None
    name: str
    origin: str
    complete_until: str
    updated_at: float
    is_partial: bool  # a snapshot brought back only its marked papers
    fault: str  # why its last fetch failed, or brought only a part
    lacking_since: str  # the day since which its replies leave records out
    lost_since: str  # the day after which some of its papers can no longer be fetched
    lost_at: float  # the arrival time of the week in which that is told

    @property
    def is_source(self) -> bool:
        return not self.origin.startswith(FILE_ORIGIN)


def all_collections(db: Connection) -> list[Collection]:
    query = """SELECT id, name, time_zone,
        (SELECT min(origin = ?) FROM imports WHERE collection = collections.id)
        FROM collections ORDER BY id"""
    rows = db.execute(query, (SAMPLE_ORIGIN,))
    return [Collection(number, name, zone, bool(sample)) for number, name, zone, sample in rows]


def create(db: Connection, name: str) -> int:
    return insert_row(db, "INSERT INTO collections (name) VALUES (?)", name)


def size(db: Connection, collection: int) -> int:
    query = """SELECT count(DISTINCT paper) FROM records
        WHERE import IN (SELECT id FROM imports WHERE collection = ?)"""
    return int(db.execute(query, (collection,)).fetchone()[0])


def set_time_zone(db: Connection, collection: int, zone: str) -> None:
    db.execute("UPDATE collections SET time_zone = ? WHERE id = ?", (zone, collection))


def rename(db: Connection, collection: int, name: str) -> None:
    named = "SELECT name FROM collections WHERE id = :id"
    values = {"id": collection, "name": name}
    for table in _BY_NAME:
        query = f"UPDATE OR REPLACE {table} SET collection = :name WHERE collection = ({named})"
        db.execute(query, values)
    db.execute("UPDATE collections SET name = :name WHERE id = :id", values)


def delete(db: Connection, collection: int) -> None:
    named = "SELECT name FROM collections WHERE id = ?"
    for table in _BY_NAME:
        db.execute(f"DELETE FROM {table} WHERE collection = ({named})", (collection,))
    imports = [source.id for source in all_imports(db) if source.collection == collection]
    records.hand_on_retractions(db, imports)
    with records.taking_back(db, imports):
        db.execute("DELETE FROM collections WHERE id = ?", (collection,))


def all_imports(db: Connection) -> list[Import]:
    columns = ", ".join(field.name for field in fields(Import))
    return [Import(*row) for row in db.execute(f"SELECT {columns} FROM imports ORDER BY id")]


def create_import(
    db: Connection, collection: int | None, profile: int | None, name: str, origin: str, until: str
) -> int:
    statement = """INSERT INTO imports
        (collection, profile, name, origin, complete_until, updated_at) VALUES (?, ?, ?, ?, ?, ?)"""
    return insert_row(db, statement, collection, profile, name, origin, until, time.time())


def update_import(db: Connection, import_id: int, origin: str) -> None:
    query = "UPDATE imports SET origin = ?, updated_at = ?, is_partial = 0 WHERE id = ?"
    db.execute(query, (origin, time.time(), import_id))


def set_fetch_state(db: Connection, import_id: int, **columns: str | float) -> None:
    """Set any of an import's columns that say how far it has come, such as `fault`."""
    assignments = ", ".join(f"{name} = :{name}" for name in columns)
    db.execute(f"UPDATE imports SET {assignments} WHERE id = :id", columns | {"id": import_id})


def stop_following(db: Connection, import_id: int) -> None:
    """Keep a source's papers as if they were a file's, which is never fetched again."""
    db.execute("UPDATE imports SET origin = ? || origin WHERE id = ?", (FILE_ORIGIN, import_id))
    set_fetch_state(db, import_id, complete_until="", fault="")


def latest_arrival_by(db: Connection, import_id: int, at: float) -> float | None:
    query = "SELECT max(arrived_at) FROM records WHERE import = ? AND arrived_at <= ?"
    found: float | None = db.execute(query, (import_id, at)).fetchone()[0]
    return found


def count_records(db: Connection, import_id: int) -> int:
    query = "SELECT count(*) FROM records WHERE import = ?"
    return int(db.execute(query, (import_id,)).fetchone()[0])


def count_all_records(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM records").fetchone()[0])


def count_papers(db: Connection, import_id: int) -> int:
    query = "SELECT count(DISTINCT paper) FROM records WHERE import = ?"
    return int(db.execute(query, (import_id,)).fetchone()[0])


def keys_of_import(db: Connection, import_id: int) -> list[str]:
    query = "SELECT paper FROM records WHERE import = ? GROUP BY paper ORDER BY min(id)"
    return [key for (key,) in db.execute(query, (import_id,))]


def keys_only_in(db: Connection, source: Import) -> list[str]:
    """List an import's papers that no other import gives to the same collection or profile."""
    found = db.execute(
        """SELECT paper FROM records WHERE import = :id EXCEPT
        SELECT paper FROM records WHERE import IN (
            SELECT id FROM imports
            WHERE id <> :id AND collection IS :collection AND profile IS :profile
        )""",
        vars(source),
    )
    return [key for (key,) in found]


def delete_import(db: Connection, import_id: int) -> None:
    with records.taking_back(db, [import_id]):
        db.execute("DELETE FROM imports WHERE id = ?", (import_id,))


def holds(db: Connection, collection: int, key: str) -> bool:
    query = """SELECT 1 FROM records JOIN imports ON records.import = imports.id
        WHERE paper = ? AND collection = ?"""
    return db.execute(query, (key, collection)).fetchone() is not None


def holding(db: Connection, keys: Iterable[str]) -> dict[str, set[int]]:
    """Find the collections that have each paper."""
    found: dict[str, set[int]] = {key: set() for key in keys}
    query = """SELECT paper, collection FROM json_each(?) AS wanted
        CROSS JOIN records ON paper = wanted.value
        JOIN imports ON imports.id = import WHERE collection IS NOT NULL"""
    for key, collection in db.execute(query, (listed(found),)):
        found[key].add(collection)
    return found


def arrived_by(db: Connection, keys: Iterable[str], times: Mapping[int, float]) -> set[str]:
    """Find those papers that any of these collections had by its time."""
    query = """SELECT paper, collection, arrived_at FROM json_each(?) AS wanted
        CROSS JOIN records ON paper = wanted.value JOIN imports ON imports.id = import"""
    rows = db.execute(query, (listed(keys),))
    return {key for key, collection, at in rows if at <= times.get(collection, 0)}
