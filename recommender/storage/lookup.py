"""Find the stored records that may be duplicates of others. What it finds is yet to be checked."""

import json
from collections.abc import Iterable, Iterator, Mapping
from sqlite3 import Connection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Ints, Mask
from recommender.papers import identity
from recommender.papers.duplicates import minhash
from recommender.papers.duplicates.evidence import Evidence
from recommender.papers.duplicates.merging import MOST_NAMESAKES
from recommender.storage.encoding import decode, listed

_ALIASES = 4  # three identifiers and the text
# All that a record is looked up by; 0 where it has none. A sketch is also its bands.
KEYS = np.dtype([("own_id", "<i8"), ("aliases", "<i8", _ALIASES), ("sketch", "<i8", minhash.BANDS)])
Keys = NDArray[Any]

_AT_ONCE = 200_000  # keys in one statement
_FOUND = """json_each(?) AS wanted CROSS JOIN lookup ON lookup.key = wanted.value
    CROSS JOIN records ON records.id = record"""


def key(alias: str) -> int:
    return identity.integer_digest(alias)


def own_id_key(own_id: str) -> int:
    """Hash a file's own id. It names a record for `rate` and in that file, but merges nothing."""
    return key(f"id:{own_id}")


def keys(record: Evidence) -> list[int]:
    return [*map(key, record.aliases), *minhash.bands(record.sketch)]


def packed_keys(record: Evidence) -> bytes:
    named = np.array([own_id_key(record.paper.id), *map(key, record.aliases)], "<i8").tobytes()
    return (named.ljust(8 + 8 * _ALIASES, b"\0") + record.sketch).ljust(KEYS.itemsize, b"\0")


def _keys_of(records: Iterable[Evidence]) -> Keys:
    return np.frombuffer(b"".join(map(packed_keys, records)), KEYS)


def add(db: Connection, records: Mapping[int, Evidence]) -> None:
    add_keys(db, np.array(list(records), int), _keys_of(records.values()))


def add_keys(db: Connection, records: Ints, wanted: Keys) -> None:
    for values, rows in _in_order(wanted.view("<i8").reshape(len(wanted), KEYS.itemsize // 8)):
        # An object whose names repeat hands SQLite many pairs in one value.
        pairs = np.column_stack([records[rows], values]).ravel().tolist()
        text = ('"%d":%d,' * len(values) % tuple(pairs))[:-1]
        query = "INSERT OR IGNORE INTO lookup SELECT value, key FROM json_each(?)"
        db.execute(query, (f"{{{text}}}",))
    sketches = zip(records.tolist(), map(bytes, wanted["sketch"]), strict=True)
    db.executemany("INSERT OR REPLACE INTO sketches VALUES (?, ?)", sketches)


def replace(db: Connection, record: int, old: Evidence, new: Evidence) -> None:
    stale = ((stale, record) for stale in (own_id_key(old.paper.id), *keys(old)))
    db.executemany("DELETE FROM lookup WHERE key = ? AND record = ?", stale)
    add(db, {record: new})


def is_missing(db: Connection) -> bool:
    """Tell whether there are records and no lookup, as in a snapshot."""
    query = "SELECT EXISTS (SELECT 1 FROM records) AND NOT EXISTS (SELECT 1 FROM sketches)"
    return bool(db.execute(query).fetchone()[0])


def rebuild(db: Connection) -> None:
    rows = db.execute("SELECT id, fields FROM records")
    while batch := rows.fetchmany(5000):
        add(db, {record: Evidence(decode(fields)) for record, fields in batch})


def remove(db: Connection, records: Iterable[int]) -> None:
    query = "DELETE FROM lookup WHERE record IN (SELECT value FROM json_each(?))"
    db.execute(query, (listed(records),))


def near(db: Connection, wanted: Iterable[Evidence]) -> set[int]:
    """Find the stored records that may be duplicates of any of these."""
    distinct = {(*record.aliases, record.sketch): record for record in wanted}.values()
    return {record for _, found in _look_alikes(db, _keys_of(distinct)) for record in found}


def has_look_alike(db: Connection, wanted: Keys) -> Mask:
    found = np.zeros(len(wanted), bool)
    for rows, _ in _look_alikes(db, wanted):
        found[rows] = True
    return found


def _look_alikes(db: Connection, wanted: Keys) -> Iterator[tuple[Ints, list[int]]]:
    """Yield rows of `wanted`, with records that have one of their aliases or a similar sketch."""
    query = f"""SELECT wanted.key, json_group_array(record) FROM {_FOUND}
        GROUP BY wanted.key HAVING count(DISTINCT paper) <= {MOST_NAMESAKES}"""
    for values, rows in _in_order(wanted["aliases"]):
        # Each alias is asked for once, or a file of repeats would take quadratic time.
        aliases, starts, counts = np.unique(values, return_index=True, return_counts=True)
        for place, found in db.execute(query, (listed(aliases.tolist()),)):
            yield rows[starts[place] : starts[place] + counts[place]], json.loads(found)

    # Stock phrases make bands that thousands share, so only a few of each band's rows are read.
    query = f"""SELECT wanted.key, record, sketch FROM json_each(?) AS wanted
        CROSS JOIN sketches ON record IN (
            SELECT record FROM lookup WHERE lookup.key = wanted.value LIMIT {MOST_NAMESAKES}
        )"""
    stored = _all_keys_if_fewer(db, len(wanted))
    for values, rows in _in_order(wanted["sketch"], among=stored):
        cursor = db.execute(query, (listed(values.tolist()),))
        while batch := cursor.fetchmany(10_000):
            places, records, sketches = zip(*batch, strict=True)
            theirs = np.frombuffer(b"".join(sketches), "<i8").reshape(len(batch), -1)
            ours = rows[list(places)]
            hits = np.flatnonzero(minhash.agree(wanted["sketch"][ours], theirs))
            yield ours[hits], [records[hit] for hit in hits]


def _all_keys_if_fewer(db: Connection, records: int) -> Ints | None:
    """Read all keys of a small library, which is quicker than asking for each of a large file."""
    if db.execute("SELECT 1 FROM sketches LIMIT 1 OFFSET ?", (records // 4,)).fetchone():
        return None
    return np.fromiter(
        (key for (key,) in db.execute("SELECT key FROM lookup ORDER BY 1")), np.int64
    )


def _in_order(table: Ints, among: Ints | None = None) -> Iterator[tuple[Ints, Ints]]:
    """Yield a table's keys in order, with their rows. SQLite is several times as fast that way."""
    step = max(1, 20 * _AT_ONCE // max(1, len(table)))  # columns, which bounds memory
    for first in range(0, table.shape[1], step):
        columns = table[:, first : first + step]
        values = columns.ravel()
        order = np.argsort(values)
        order = order[values[order] != 0]
        if among is not None:
            ordered = values[order]
            order = order[among.searchsorted(ordered) < among.searchsorted(ordered, "right")]
        for start in range(0, len(order), _AT_ONCE):
            some = order[start : start + _AT_ONCE]
            yield values[some], some // columns.shape[1]


def records(db: Connection, wanted: Iterable[int]) -> list[tuple[str, str]]:
    """Read each wanted record's paper id and fields."""
    query = f"SELECT DISTINCT paper, fields FROM {_FOUND}"
    return db.execute(query, (listed(wanted),)).fetchall()


def in_import(db: Connection, wanted: Iterable[int], import_id: int) -> dict[int, str]:
    """Read the fields of that import's records that share most keys."""
    query = f"""SELECT record, fields FROM {_FOUND} WHERE import = ?
        GROUP BY record ORDER BY count(*) DESC LIMIT {MOST_NAMESAKES}"""
    return dict(db.execute(query, (listed(wanted), import_id)))


def latest(db: Connection, wanted: int) -> str | None:
    """Read the fields of the record with this key that an import stated last."""
    query = f"SELECT fields FROM {_FOUND} WHERE import IS NOT NULL ORDER BY stated_at DESC"
    found = db.execute(query, (listed([wanted]),)).fetchone()
    return found[0] if found else None
