"""Stored papers: one key for each, whatever its records and aliases."""

import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from recommender.papers import Paper, identity, merging, revisions
from recommender.storage.database import Connection, get_state, set_state

_SCOPE_MARK = "\x1f"


@dataclass(frozen=True)
class Incoming:
    """Records with all that can be worked out before the database is locked."""

    records: Sequence[Paper]
    texts: list[str]
    aliases: list[list[str]]
    sketches: list[bytes]
    digest: str


def prepare(records: Sequence[Paper]) -> Incoming:
    texts = [_encode(record) for record in records]
    digest = identity.digest("".join(map(identity.digest, texts)))
    # A file's own ids mean something within that very file only.
    aliases = [[*identity.aliases(r), f"id:{r.id}{_SCOPE_MARK}{digest}"] for r in records]
    return Incoming(
        records, texts, aliases, [revisions.sketch(r.abstract) for r in records], digest
    )


def store(db: Connection, incoming: Incoming, import_id: int | None) -> tuple[list[str], int]:
    """Merge records into the library. Returns each one's key, and how many papers are new.

    They replace what the same import said of the same papers before.
    """
    keys, new, now = [""] * len(incoming.records), 0, time.time()
    changed = False
    for positions, known in _group(db, incoming):
        names = {name for position in positions for name in incoming.aliases[position]}
        key = known[0] if known else f"p{identity.digest(min(names), 12)}"
        if not known:
            paper = merging.combine([incoming.records[position] for position in positions], key)
            db.execute("INSERT INTO papers VALUES (?, ?)", (key, _encode(paper)))
            new += 1
        for other in known[1:]:
            _absorb(db, key, other)
        db.executemany("INSERT OR IGNORE INTO aliases VALUES (?, ?)", ((n, key) for n in names))
        for position in positions:
            keys[position] = key

        where, these = "WHERE paper = ? AND import IS ?", (key, import_id)
        before = db.execute(f"SELECT fields, arrived_at FROM records {where}", these).fetchall()
        texts = {incoming.texts[position]: incoming.sketches[position] for position in positions}
        if texts.keys() == {text for text, _ in before} and len(known) == 1:
            continue
        if import_id is not None:
            db.execute(f"DELETE FROM records {where}", these)
        arrived = min((moment for _, moment in before), default=now)
        db.executemany(
            "INSERT INTO records VALUES (NULL, ?, ?, ?, ?, ?)",
            ((import_id, key, arrived, sketch, text) for text, sketch in texts.items()),
        )
        if known:
            _recombine(db, key)
        changed = True
    if changed:
        _note_change(db)
    return keys, new


def _group(db: Connection, incoming: Incoming) -> list[tuple[list[int], list[str]]]:
    """For each paper met: its incoming records' positions, and its stored keys, oldest first."""
    count = len(incoming.records)
    owners: list[set[str]] = [set() for _ in range(count)]
    for position, names in enumerate(incoming.aliases):
        marks = ",".join("?" * len(names))
        found = db.execute(f"SELECT paper FROM aliases WHERE alias IN ({marks})", names)
        owners[position].update(key for (key,) in found)

    stored = db.execute("SELECT id, paper, sketch FROM records WHERE length(sketch)").fetchall()
    sketches = [sketch for _, _, sketch in stored] + incoming.sketches
    twins = []
    for first, second in revisions.candidate_pairs(sketches, first_new=len(stored)):
        position, earlier = second - len(stored), first - len(stored)
        record = incoming.records[position]
        if earlier >= 0:
            if revisions.is_revision(incoming.records[earlier], record):
                twins.append((earlier, position))
        elif (key := stored[first][1]) not in owners[position]:
            (text,) = db.execute(
                "SELECT fields FROM records WHERE id = ?", stored[first][:1]
            ).fetchone()
            if revisions.is_revision(_decode(text), record):
                owners[position].add(key)

    def age(key: str) -> int:
        return int(db.execute("SELECT rowid FROM papers WHERE key = ?", (key,)).fetchone()[0])

    links = [[*names, *keys] for names, keys in zip(incoming.aliases, owners, strict=True)]
    return [
        (group, sorted({key for position in group for key in owners[position]}, key=age))
        for group in merging.connected(links, twins)
    ]


def _absorb(db: Connection, key: str, other: str) -> None:
    """Move all that hangs on `other` to `key`. The latest rating wins, and notes are joined."""
    both = {"key": key, "other": other}
    db.execute(
        """INSERT INTO ratings SELECT profile, :key, value, changed_at FROM ratings
        WHERE paper = :other ON CONFLICT DO UPDATE
        SET value = excluded.value, changed_at = excluded.changed_at
        WHERE excluded.changed_at > changed_at""",
        both,
    )
    db.execute(
        """INSERT INTO reading_list SELECT profile, :key, saved, status, note, changed_at
        FROM reading_list WHERE paper = :other ON CONFLICT DO UPDATE SET
        saved = max(saved, excluded.saved),
        status = iif(excluded.changed_at > changed_at, excluded.status, status),
        note = iif(note = excluded.note, note,
            trim(note || char(10, 10) || excluded.note, char(10))),
        changed_at = max(changed_at, excluded.changed_at)""",
        both,
    )
    for table in ("records", "aliases", "digested"):
        db.execute(f"UPDATE OR IGNORE {table} SET paper = :key WHERE paper = :other", both)
    for table in ("ratings", "reading_list"):
        db.execute(f"DELETE FROM {table} WHERE paper = :other", both)
    db.execute("DELETE FROM papers WHERE key = :other", both)
    db.execute("INSERT OR REPLACE INTO aliases VALUES ('key:' || :other, :key)", both)


def _recombine(db: Connection, key: str) -> None:
    texts = db.execute("SELECT fields FROM records WHERE paper = ?", (key,))
    if records := [_decode(text) for (text,) in texts]:
        paper = merging.combine(records, key)
        db.execute("UPDATE papers SET fields = ? WHERE key = ?", (_encode(paper), key))
    else:
        db.execute("DELETE FROM papers WHERE key = ?", (key,))


def drop_abandoned(db: Connection) -> None:
    """Take back the records of deleted imports, but for papers that someone rated or saved."""
    abandoned = db.execute(
        """DELETE FROM records WHERE import IS NULL
        AND paper NOT IN (SELECT paper FROM ratings UNION SELECT paper FROM reading_list)
        RETURNING paper"""
    ).fetchall()
    for (key,) in set(abandoned):
        _recombine(db, key)
    _note_change(db)


def revision(db: Connection) -> int:
    """A number that changes whenever any paper or collection's content does."""
    return get_state(db, "revision")


def _note_change(db: Connection) -> None:
    set_state(db, "revision", revision(db) + 1)


def in_collection(db: Connection, collection: int) -> tuple[list[Paper], list[float]]:
    """A collection's papers in the order of their first import, and when each arrived in it."""
    arrivals = dict(
        db.execute(
            """SELECT paper, min(arrived_at) FROM records
            WHERE import IN (SELECT id FROM imports WHERE collection = ?)
            GROUP BY paper ORDER BY min(id)""",
            (collection,),
        )
    )
    return by_keys(db, arrivals), list(arrivals.values())


def by_keys(db: Connection, keys: Iterable[str]) -> list[Paper]:
    rows = db.execute(
        "SELECT fields FROM json_each(?) AS wanted CROSS JOIN papers ON papers.key = wanted.value",
        (json.dumps(list(keys)),),
    )
    found: list[Paper] = []
    while batch := rows.fetchmany(200):  # parsing many at once takes half the time
        found += map(Paper.from_dict, json.loads(f"[{','.join(text for (text,) in batch)}]"))
    return found


def resolve(db: Connection, name: str) -> list[str]:
    """The keys that an id may mean: a key past or present, a DOI, an arXiv id, a file's own id."""
    if db.execute("SELECT 1 FROM papers WHERE key = ?", (name,)).fetchone():
        return [name]
    own = f"id:{name}{_SCOPE_MARK}"
    names = (
        f"key:{name}",
        f"doi:{identity.find_doi(name)}",
        f"arxiv:{identity.find_arxiv_id(name, bare=True)}",
        f"openreview:{identity.find_openreview_id(name) or name}",
    )
    found = db.execute(
        "SELECT DISTINCT paper FROM aliases WHERE alias IN (?, ?, ?, ?) OR alias BETWEEN ? AND ?",
        (*names, own, f"{own}~"),
    )
    return [key for (key,) in found]


def _encode(paper: Paper) -> str:
    return json.dumps(paper.to_dict(), ensure_ascii=False, separators=(",", ":"))


def _decode(text: str) -> Paper:
    return Paper.from_dict(json.loads(text))
