"""Which papers a collection has, and what has changed since the index last looked."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from recommender.storage import activity, checks
from recommender.storage.database import Connection
from recommender.storage.encoding import listed

_IN_COLLECTION = "import IN (SELECT id FROM imports WHERE collection = :collection)"
_CHANGED = "paper IN (SELECT paper FROM changes WHERE number > :since)"


class Revision(NamedTuple):
    """The latest change to any paper."""

    number: int = 0
    token: int = 0


class Member(NamedTuple):
    key: str
    record: int  # its first in the collection, which gives it its place there
    arrived_at: float


def latest(db: Connection) -> Revision:
    found = db.execute("SELECT number, token FROM changes ORDER BY number DESC LIMIT 1").fetchone()
    return Revision(*found or ())


def is_in_history(db: Connection, revision: Revision) -> bool:
    query = "SELECT 1 FROM changes WHERE number = ? AND token = ?"
    return db.execute(query, revision).fetchone() is not None


def trim(db: Connection) -> None:
    """Keep as many changes as there are records. From further back, starting afresh is quicker."""
    db.execute(
        """DELETE FROM changes
        WHERE number < (SELECT max(number) FROM changes) - (SELECT count(*) FROM records)"""
    )


def records_touched(db: Connection, since: Revision) -> list[int]:
    """List the records that changed, and the others of their papers."""
    query = f"""SELECT record FROM changes WHERE number > :since
        UNION SELECT id FROM records WHERE {_CHANGED}"""
    return [record for (record,) in db.execute(query, {"since": since.number})]


def members(
    db: Connection, collection: int, since: Revision | None, batch: int
) -> Iterator[list[Member]]:
    """Yield the collection's papers in their order; with `since`, only those that have changed."""
    # The plus keeps SQLite from walking the whole collection to find a few changes.
    which = f"{_CHANGED} AND +{_IN_COLLECTION}" if since else _IN_COLLECTION
    found = db.execute(
        f"SELECT paper, min(id), min(arrived_at) FROM records WHERE {which} GROUP BY 1 ORDER BY 2",
        {"collection": collection, "since": since and since.number},
    )
    while rows := found.fetchmany(batch):
        yield [Member(*row) for row in rows]


def first_record(db: Connection, collection: int, key: str) -> int | None:
    query = f"SELECT min(id) FROM records WHERE paper = :key AND +{_IN_COLLECTION}"
    record: int | None = db.execute(query, {"collection": collection, "key": key}).fetchone()[0]
    return record


def keys_of(db: Connection, records: Iterable[int]) -> dict[int, str]:
    query = "SELECT id, paper FROM records WHERE id IN (SELECT value FROM json_each(?))"
    return dict(db.execute(query, (listed(records),)))


def all_but(db: Connection, ignored: Iterable[str]) -> list[object]:
    """Read what the library holds besides these tables. The latest change stands for papers."""
    left_out = {*checks.LARGE_TABLES, *ignored, "events", "jobs", "visits"}
    tables = (table for table in checks.tables(db, "main") if table not in left_out)
    rows = (db.execute(f"SELECT * FROM {table}").fetchall() for table in tables)
    return [latest(db), activity.jobs(db), *rows]
