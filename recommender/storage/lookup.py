"""Find the stored records that may be duplicates of others. What it finds is yet to be checked."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from sqlite3 import Connection

from recommender.papers import revisions
from recommender.papers.evidence import Evidence
from recommender.papers.grouping import MOST_NAMESAKES
from recommender.storage.encoding import listed

_FOUND = """json_each(?) AS wanted CROSS JOIN lookup ON lookup.key = wanted.value
    CROSS JOIN records ON records.id = record"""


def key(alias: str) -> int:
    return int.from_bytes(hashlib.sha256(alias.encode(errors="replace")).digest()[:8], signed=True)


def own_id_key(own_id: str) -> int:
    """A file's own id names a record for `rate` and in the same file again, but merges nothing."""
    return key(f"id:{own_id}")


def keys(record: Evidence) -> list[int]:
    return [*map(key, record.aliases), *revisions.bands(record.sketch)]


def add(db: Connection, records: Mapping[int, Evidence]) -> None:
    db.executemany(
        "INSERT OR IGNORE INTO lookup SELECT value, ? FROM json_each(?)",
        ((n, listed([own_id_key(r.paper.id), *keys(r)])) for n, r in records.items()),
    )


def remove(db: Connection, records: Iterable[int]) -> None:
    query = "DELETE FROM lookup WHERE record IN (SELECT value FROM json_each(?))"
    db.execute(query, (listed(records),))


def papers(db: Connection, records: Iterable[Evidence]) -> set[str]:
    query = f"""SELECT json_group_array(paper) FROM {_FOUND}
        GROUP BY wanted.key HAVING count(DISTINCT paper) <= {MOST_NAMESAKES}"""
    found = (db.execute(query, (listed(keys(record)),)) for record in records)
    return {paper for rows in found for (some,) in rows for paper in json.loads(some)}


def records(db: Connection, wanted: Iterable[int]) -> list[tuple[str, str]]:
    """Each one's paper and fields."""
    query = f"SELECT DISTINCT paper, fields FROM {_FOUND}"
    return db.execute(query, (listed(wanted),)).fetchall()


def in_import(db: Connection, wanted: Iterable[int], import_id: int) -> dict[int, str]:
    """The fields of that import's records that share most keys."""
    query = f"""SELECT record, fields FROM {_FOUND} WHERE import = ?
        GROUP BY record ORDER BY count(*) DESC LIMIT {MOST_NAMESAKES}"""
    return dict(db.execute(query, (listed(wanted), import_id)))
