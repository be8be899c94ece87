"""Records on their way in and out: added, corrected, and taken back."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain

from recommender.papers import Paper, identity
from recommender.papers.evidence import Evidence, is_retitled, likeness
from recommender.storage import lookup, merges
from recommender.storage.database import Connection
from recommender.storage.encoding import decode, encode, listed
from recommender.storage.merges import Record


@dataclass(frozen=True)
class Incoming:
    """Records with all that can be worked out before the database is locked."""

    records: list[Evidence]
    texts: list[str]
    digest: str


@dataclass(frozen=True)
class Merge:
    title: str
    other_title: str
    other_import: str


@dataclass(frozen=True)
class Stored:
    new: int  # papers
    corrected: int
    title_only: int
    merges: list[Merge]


def prepare(papers: Sequence[Paper]) -> Incoming:
    texts = [encode(paper) for paper in papers]
    digest = identity.digest("".join(map(identity.digest, texts)))
    return Incoming([Evidence(paper) for paper in papers], texts, digest)


def predecessors(db: Connection, incoming: Incoming, import_id: int) -> dict[int, tuple[int, str]]:
    """For each position, the record in which that import said the same or what is now mended."""
    found: dict[int, tuple[int, str]] = {}
    if not db.execute("SELECT 1 FROM records WHERE import = ?", (import_id,)).fetchone():
        return found
    own_keys = [lookup.own_id_key(record.paper.id) for record in incoming.records]
    taken = set()
    for position, text in enumerate(incoming.texts):
        for record, fields in lookup.in_import(db, [own_keys[position]], import_id).items():
            if fields == text and record not in taken and position not in found:
                found[position] = record, fields
                taken.add(record)

    matches = []
    for position, new in enumerate(incoming.records):
        if position not in found:
            near = lookup.in_import(db, [own_keys[position], *lookup.keys(new)], import_id)
            for record in near.keys() - taken:
                old = Evidence(decode(near[record]))
                if (score := likeness(old, new)) is not None or is_retitled(old, new):
                    matches.append((-(score or 0), position, record, near[record]))
    for _, position, record, fields in sorted(matches):
        if position not in found and record not in taken:
            found[position] = record, fields
            taken.add(record)
    return found


def count_recognised(incoming: Incoming, earlier: Mapping[int, tuple[int, str]]) -> int:
    """The predecessors that their content alone shows. Any two files may both have a row 1."""
    return sum(
        fields == incoming.texts[position]
        or likeness(Evidence(replace(decode(fields), id="")), incoming.records[position])
        is not None
        for position, (_, fields) in earlier.items()
    )


def store(
    db: Connection, incoming: Incoming, import_id: int, earlier: Mapping[int, tuple[int, str]]
) -> Stored:
    """Correct the import's `earlier` records, add the others, and merge duplicates."""
    corrected: dict[int, Evidence] = {}
    now = time.time()  # one moment for all, since they arrive together
    title_only = mended = 0
    for position, (record, fields) in earlier.items():
        new, old = incoming.records[position], decode(fields)
        if old.abstract and not new.paper.abstract:  # sites and exports leave them out at times
            new = Evidence(replace(new.paper, abstract=old.abstract))
        title_only += not new.paper.abstract
        mended += new.content != replace(old, id="")
        if _correct(db, record, new.paper, now):
            corrected[record] = new
    lookup.add(db, corrected)
    merges.split(db, merges.papers_of(db, corrected))

    arrivals = [position for position in range(len(incoming.records)) if position not in earlier]
    fresh = [incoming.records[position] for position in arrivals]
    near = lookup.papers(db, [*fresh, *corrected.values()]) | {*merges.papers_of(db, corrected)}
    papers = merges.load(db, near)
    added = [
        insert(db, record, import_id, merges.natural_id([record], incoming.digest), now)
        for record in fresh
    ]
    added_ids = {record.id for record in added}
    groups = merges.join(
        db, papers + [[record] for record in added], added_ids | set(corrected), incoming.digest
    )
    return Stored(
        new=sum(all(record.id in added_ids for record in records) for records in groups),
        corrected=mended,
        title_only=title_only + sum(not record.paper.abstract for record in fresh),
        merges=list(chain.from_iterable(_merges(db, records, added_ids) for records in groups)),
    )


def insert(
    db: Connection,
    record: Evidence,
    import_id: int | None,
    paper: str,
    now: float,
    *,
    restored: bool = False,
) -> Record:
    (number,) = db.execute(
        "INSERT INTO records VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING id",
        (import_id, paper, restored, now, now, encode(record.paper)),
    ).fetchone()
    lookup.add(db, {number: record})
    return Record(number, paper, record, is_kept=restored)


def _correct(db: Connection, record: int, paper: Paper, now: float) -> bool:
    changed = db.execute(
        """UPDATE records SET fields = :fields, restored = 0, stated_at = :now
        WHERE id = :record AND (fields <> :fields OR restored)""",
        {"fields": encode(paper), "now": now, "record": record},
    )
    return bool(changed.rowcount)


def _merges(db: Connection, records: Sequence[Record], added: set[int]) -> Iterator[Merge]:
    """Each newcomer to a paper, beside the paper's first record."""
    first, *others = sorted(records, key=lambda record: record.id)
    seen = {first.paper}
    for record in others:
        if record.id in added or record.paper not in seen:
            seen.add(record.paper)
            query = "SELECT name FROM imports WHERE id = (SELECT import FROM records WHERE id = ?)"
            (name,) = db.execute(query, (first.id,)).fetchone() or ("",)
            yield Merge(record.evidence.paper.title, first.evidence.paper.title, name)


@contextmanager
def taking_back(db: Connection, imports: Sequence[int]) -> Iterator[None]:
    """Around whatever deletes these imports: papers become what they would be without them."""
    query = "SELECT DISTINCT paper FROM records WHERE import IN (SELECT value FROM json_each(?))"
    touched = [paper for (paper,) in db.execute(query, (listed(imports),))]
    yield
    merges.split(db, touched)
    drop_unmarked(db)


def drop_unmarked(db: Connection) -> None:
    """Delete the records that neither an import nor a reader holds. Their papers keep their ids."""
    query = "SELECT id FROM records WHERE import IS NULL AND id NOT IN (SELECT record FROM marks)"
    if not (unmarked := [record for (record,) in db.execute(query)]):
        return
    these = "(SELECT value FROM json_each(:unmarked))"
    db.execute(
        f"""UPDATE ids SET record = coalesce((
            SELECT min(heir.id) FROM records AS gone JOIN records AS heir USING (paper)
            WHERE gone.id = ids.record AND (heir.import OR heir.id IN (SELECT record FROM marks))
        ), record) WHERE record IN {these}""",
        {"unmarked": listed(unmarked)},
    )
    db.execute(f"DELETE FROM records WHERE id IN {these}", {"unmarked": listed(unmarked)})
    lookup.remove(db, unmarked)
