"""Papers, derived from their records whenever they are read."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from recommender.papers import Paper, identity
from recommender.papers.duplicates import merging
from recommender.papers.duplicates.evidence import Evidence, likeness
from recommender.storage import lookup
from recommender.storage.database import Connection
from recommender.storage.encoding import decode, listed


@dataclass(frozen=True, slots=True)
class Version:
    """One record of a paper, under the paper's id."""

    record: int
    paper: Paper
    source: str  # its import's name
    collection: int | None
    is_kept: bool  # see merges.Record


def versions(db: Connection, keys: Iterable[str]) -> dict[str, list[Version]]:
    """Read each paper's records, the latest statement first."""
    rows = db.execute(
        """SELECT paper, records.id, name, collection, import IS NULL OR restored, fields
        FROM json_each(?) AS wanted CROSS JOIN records ON paper = wanted.value
        LEFT JOIN imports ON imports.id = import""",
        (listed(dict.fromkeys(keys)),),
    )
    found = defaultdict(list)
    while batch := rows.fetchmany(200):  # parsing many at once takes half the time
        parsed: list[dict[str, Any]] = json.loads(f"[{','.join(row[-1] for row in batch)}]")
        for (key, record, name, collection, is_kept, _), fields in zip(batch, parsed, strict=True):
            fields["id"] = key
            found[key].append(
                Version(record, Paper.from_dict(fields), name or "", collection, bool(is_kept))
            )
    for key, own in found.items():
        if len(own) > 1:
            query = "SELECT id FROM records WHERE paper = ? ORDER BY stated_at DESC, id"
            order = [record for (record,) in db.execute(query, (key,))]
            own.sort(key=lambda version: order.index(version.record))
    return found


def in_collection(db: Connection, collection: int, keys: Sequence[str]) -> list[Paper]:
    found = versions(db, keys)
    return [as_in(collection, found[key]) for key in keys]


def as_in(collection: int, records: Sequence[Version]) -> Paper:
    """Derive a paper as a collection has it.

    Other imports fill its blanks, but not session times.
    """
    if len(records) == 1:
        return records[0].paper
    own = merging.combine([r.paper for r in records if r.collection == collection])
    others = [r.paper for r in records if r.collection != collection and not r.is_kept]
    if not others:
        return own
    paper = merging.with_links(merging.filled(own, [merging.combine(others)]), [own, *others])
    return merging.with_slots(paper, own)


def by_keys(db: Connection, keys: Iterable[str], profile: int) -> list[Paper]:
    """Read papers as a profile knows them, whatever their collection."""
    return [_as_known_to(db, profile, records) for records in versions(db, keys).values()]


def _as_known_to(db: Connection, profile: int, records: Sequence[Version]) -> Paper:
    """Derive a paper from imports, then what the profile kept.

    Times are from where it was marked.
    """
    if len(records) == 1:
        return records[0].paper
    query = """SELECT 1 FROM marks WHERE record = :record AND profile = :profile
        UNION ALL SELECT 1 FROM records JOIN imports ON imports.id = import
        WHERE records.id = :record AND profile = :profile"""
    own = [
        r for r in records if db.execute(query, {"record": r.record, "profile": profile}).fetchone()
    ]
    given, kept = [r for r in records if not r.is_kept], [r.paper for r in own if r.is_kept]
    if not given:
        return merging.combine(kept or [r.paper for r in records])
    paper = merging.combine([r.paper for r in given])
    marked_in = {r.collection for r in own} - {None}
    timed = [r for r in given if r.paper.poster or r.paper.oral]
    event = min(timed, key=lambda r: r.collection not in marked_in, default=None)
    slots = as_in(event.collection, records) if event and event.collection else paper
    return merging.with_slots(merging.filled(paper, kept), slots)


def resolve(db: Connection, name: str) -> list[str]:
    """Find the papers that an id may mean: past or present, a DOI, an arXiv id, a file's own id."""
    query = "SELECT paper FROM ids JOIN records ON records.id = record WHERE ids.id = ?"
    if found := db.execute(query, (name,)).fetchone():
        return [found[0]]
    ids = {
        "doi": identity.find_doi(name),
        "arxiv": identity.find_arxiv_id(name, bare=True),
        "openreview": identity.find_openreview_id(name) or name,
    }
    keys = [
        lookup.own_id_key(name),
        *(lookup.key(f"{kind}:{value}") for kind, value in ids.items()),
    ]
    near = ((key, decode(fields)) for key, fields in lookup.records(db, keys))
    named = (
        key for key, p in near if p.id == name or identity.identifiers(p).items() & ids.items()
    )
    return list(dict.fromkeys(named))


def matching(db: Connection, paper: Paper) -> set[str]:
    """Find the stored papers that are most like this one from a file."""
    wanted = Evidence(paper)
    near = lookup.records(db, [lookup.own_id_key(paper.id), *lookup.keys(wanted)])
    scores = [(likeness(Evidence(decode(fields)), wanted) or 0, key) for key, fields in near]
    best = max((score for score, _ in scores), default=0)
    return {key for score, key in scores if score == best > 0}


def in_import(db: Connection, import_id: int, own_id: str) -> list[Paper]:
    """Read the records that one import gave under this id of its own."""
    near = lookup.in_import(db, [lookup.own_id_key(own_id)], import_id).values()
    return [paper for paper in map(decode, near) if paper.id == own_id]


def ids_lacking(db: Connection, import_id: int, field: str) -> list[str]:
    """List the own ids of an import's records that have no such field."""
    query = """SELECT json_extract(fields, '$.id') FROM records
        WHERE import = ? AND json_type(fields, '$.' || ?) IS NULL"""
    return [own_id for (own_id,) in db.execute(query, (import_id, field))]


def record_seen(db: Connection, key: str, collection: int) -> int:
    """Find the record that a reader of this collection sees, and so leaves a mark on."""
    records = versions(db, [key])[key]
    seen = max(
        records,
        key=lambda r: (r.collection == collection, not r.is_kept, merging.richness(r.paper)),
    )
    return seen.record
