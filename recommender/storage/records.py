"""Records on their way in and out: added, corrected, and taken back."""

import math
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from recommender.arrays import Ints
from recommender.background import Progress, silently
from recommender.papers import Paper
from recommender.papers.duplicates.evidence import Evidence, conflict, likeness, may_be_mended
from recommender.papers.duplicates.merging import combine
from recommender.storage import changes, lookup, merges
from recommender.storage.database import Connection, get_state, insert_row, set_state
from recommender.storage.encoding import decode, encode, listed
from recommender.storage.merges import Record
from recommender.storage.staging import StagedRecords

_BATCH = 5000  # records in memory at a time
_MOST_KEPT = 20_000  # replaced records, for taking a correction back
_LATEST_ARRIVAL = "latest arrival"  # in the table of state, in microseconds


@dataclass(frozen=True)
class Merge:
    title: str
    other_title: str
    other_import: str


@dataclass(frozen=True)
class Correction:
    """What one import's records were before it was stored again."""

    at: float
    added: tuple[int, int]  # the first record, and the one after the last
    replaced: list[tuple[int, str]]  # records, with their earlier fields


@dataclass(frozen=True)
class Stored:
    new: int  # papers
    corrected: int
    title_only: int
    merges: list[Merge]
    correction: Correction | None  # None if it changed nothing, or too much to keep


def predecessors(
    db: Connection, staged: StagedRecords, import_id: int, *, is_feed: bool = False
) -> dict[int, int]:
    """Map each position to the record in which that import said the same, or what is now mended.

    A feed mends a record under its id. Under another, what conflicts with it is a new paper.
    """
    found: dict[int, int] = {}
    if not db.execute("SELECT 1 FROM records WHERE import = ?", (import_id,)).fetchone():
        return found
    own_keys, taken = staged.keys["own_id"].tolist(), set()
    for position, own_key in enumerate(own_keys):
        for record, fields in lookup.in_import(db, [own_key], import_id).items():
            if record not in taken and fields == staged.stated(position)[0]:
                found[position] = record
                taken.add(record)
                break

    matches = []
    for position, own_key in enumerate(own_keys):
        if position not in found:
            new = Evidence(staged[position])
            near = lookup.in_import(db, [own_key, *lookup.keys(new)], import_id)
            for record in near.keys() - taken:
                old = Evidence(decode(near[record]))
                if is_feed and old.paper.id != new.paper.id and conflict(old, new):
                    continue
                if (score := likeness(old, new)) is not None or may_be_mended(old, new):
                    matches.append((1 if score is None else -score, position, record))
    for _, position, record in sorted(matches):
        if position not in found and record not in taken:
            found[position] = record
            taken.add(record)
    return found


def with_rest_in_order(
    db: Connection, staged: StagedRecords, import_id: int, earlier: Mapping[int, int]
) -> dict[int, int]:
    """Pair the records that have no predecessor yet, where one file is read in another way."""
    rows = db.execute("SELECT id FROM records WHERE import = ? ORDER BY id", (import_id,))
    taken = set(earlier.values())
    unpaired = (position for position in range(len(staged)) if position not in earlier)
    left = (record for (record,) in rows.fetchall() if record not in taken)
    return {**earlier, **dict(zip(unpaired, left, strict=False))}


def count_recognised(db: Connection, staged: StagedRecords, earlier: Mapping[int, int]) -> int:
    """Count the predecessors that content alone shows. Any two files may both have a row 1.

    One namesake or one blurb may be chance, and several are not.
    """
    doubtful = [
        new.abstract or new.title
        for _, old, new in _differing(db, staged, earlier)
        if likeness(Evidence(replace(old, id="")), Evidence(new)) is None
    ]
    return len(earlier) - (0 if len(set(doubtful)) > 1 else len(doubtful))


def by_own_id(
    db: Connection, import_id: int, own_ids: Iterable[str]
) -> dict[str, tuple[int, Paper]]:
    """Find an import's records, with their numbers, by the ids that their file gave them."""
    keys = (lookup.own_id_key(own_id) for own_id in own_ids)
    rows = (row for key in keys for row in lookup.in_import(db, [key], import_id).items())
    papers = ((record, decode(fields)) for record, fields in rows)
    return {paper.id: (record, paper) for record, paper in papers}


def latest_under(db: Connection, own_id: str) -> Paper | None:
    """Return what any import last said under an id of its own."""
    found = lookup.latest(db, lookup.own_id_key(own_id))
    return decode(found) if found else None


def _differing(
    db: Connection, staged: StagedRecords, earlier: Mapping[int, int]
) -> Iterator[tuple[int, Paper, Paper]]:
    """Yield each record that is stated anew, with its old and its new paper."""
    query = "SELECT fields FROM records WHERE id = ? AND (fields <> ? OR restored)"
    for position, record in earlier.items():
        fields, _ = staged.stated(position)
        if old := db.execute(query, (record, fields)).fetchone():
            yield record, decode(old[0]), decode(fields)


def store(
    db: Connection,
    staged: StagedRecords,
    import_id: int,
    earlier: Mapping[int, int],
    progress: Progress,
    *,
    overrules: bool,
) -> Stored:
    """Correct the import's `earlier` records, add the others, and merge duplicates.

    A correction takes nothing away, unless the reader `overrules` how a file was read.
    """
    now = next_arrival(db)  # one moment for all, since they arrive together
    corrected, title_only, mended = [], sum(staged.is_bare), 0
    replaced: list[tuple[int, str]] = []
    for record, old, new in _differing(db, staged, earlier):
        if 0 < new.preprint_version < old.preprint_version and not overrules:
            continue
        if old.retracted and new.preprint_version <= old.preprint_version:
            new = replace(new, retracted=True)  # an older export does not know of it
        if old.abstract and not (new.abstract or overrules):  # exports leave them out at times
            new = replace(new, abstract=old.abstract)
            title_only -= 1
        if replace(new, id=old.id, preprint_version=old.preprint_version) != old:
            mended += 1
        if _correct(db, record, new, now):
            lookup.replace(db, record, Evidence(old), Evidence(new))
            corrected.append(record)
            if len(replaced) < _MOST_KEPT:
                replaced.append((record, encode(old)))
    merges.split(db, merges.papers_of(db, corrected))

    fresh = np.setdiff1d(np.arange(len(staged)), list(earlier)).astype(int)
    added, doubtful = _add(db, staged, fresh, import_id, now, progress)
    reports = _merge(db, [*corrected, *doubtful], added, staged.digest, progress)
    query = """SELECT count(*) FROM json_each(?) CROSS JOIN records ON records.id = value
        WHERE value > (SELECT min(id) FROM records AS other WHERE other.paper = records.paper)"""
    (merged,) = db.execute(query, (listed(doubtful),)).fetchone()
    changes.trim(db)
    if added or corrected:
        note_arrival(db, now)
    can_be_undone = (added or corrected) and len(corrected) <= _MOST_KEPT
    correction = Correction(now, (added.start, added.stop), replaced) if can_be_undone else None
    return Stored(len(added) - merged, mended, title_only, reports, correction)


def latest_arrival(db: Connection) -> float:
    return get_state(db, _LATEST_ARRIVAL) / 1e6


def note_arrival(db: Connection, at: float) -> None:
    """Have all papers from now on arrive after this time."""
    if at > latest_arrival(db):
        set_state(db, _LATEST_ARRIVAL, math.ceil(at * 1e6))


def next_arrival(db: Connection) -> float:
    """Give the time, or a later one if the clock was once ahead, so that arrivals keep in order."""
    return max(time.time(), latest_arrival(db) + 1e-3)


def take_back_correction(db: Connection, correction: Correction) -> None:
    """Take back a correction, but for the records that were corrected again since."""
    query = "UPDATE records SET fields = ? WHERE id = ? AND stated_at = ?"
    restored = []
    for record, fields in correction.replaced:
        if db.execute(query, (fields, record, correction.at)).rowcount:
            lookup.add(db, {record: Evidence(decode(fields))})
            restored.append(record)
    touched = merges.papers_of(db, [*restored, *range(*correction.added)])
    db.execute("UPDATE records SET import = NULL WHERE id >= ? AND id < ?", correction.added)
    merges.split(db, touched)
    drop_unmarked(db)
    _merge(db, restored, range(0), "", silently)


def _merge(
    db: Connection, changed: Sequence[int], added: range, scope: str, progress: Progress
) -> list[Merge]:
    """Join these records with their duplicates."""
    reports: dict[int, Merge] = {}
    for start in range(0, len(changed), _BATCH):
        progress("Merging duplicates", start / len(changed))
        some = changed[start : start + _BATCH]
        papers = merges.load(db, own := merges.papers_of(db, some))
        near = lookup.near(db, (record.evidence for record in chain(*papers)))
        papers += merges.load(db, set(merges.papers_of(db, near)).difference(own))
        papers.sort(key=lambda records: records[0].id)
        for records in merges.join(db, papers, set(some), scope):
            reports.update(_merges(db, records, added))
    return list(reports.values())


def _add(
    db: Connection,
    staged: StagedRecords,
    fresh: Ints,
    import_id: int,
    now: float,
    progress: Progress,
) -> tuple[range, list[int]]:
    """Insert these positions. Returns their records, and those that may have duplicates.

    Most have none, and get their papers' ids here. The others wait under a name of their own.
    """
    if not len(fresh):
        return range(0), []
    progress("Looking for duplicates", None)
    keys = staged.keys if len(fresh) == len(staged) else staged.keys[fresh]
    is_doubtful = lookup.has_look_alike(db, keys) | staged.are_alike()[fresh]
    query = "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'records'"
    (first,) = db.execute(query).fetchone()
    for start in range(0, len(fresh), _BATCH):
        progress("Storing the papers", start / len(fresh))
        stated = [staged.stated(position) for position in fresh[start : start + _BATCH].tolist()]
        taken, rows = merges.taken_ids(db, (paper for _, paper in stated)), []
        for row, (fields, paper) in enumerate(stated, start):
            is_doubtful[row] |= paper in taken
            taken.add(paper)
            name = f"#{first + row}" if is_doubtful[row] else paper
            rows.append((first + row, import_id, name, now, now, fields))
        db.executemany("INSERT INTO records VALUES (?, ?, ?, 0, ?, ?, ?)", rows)
        db.execute(
            """INSERT INTO ids (id, record) SELECT paper, id FROM records
            WHERE id >= ? AND paper NOT LIKE '#%'""",
            (first + start,),
        )
    progress("Storing what finds them again", None)
    lookup.add_keys(db, first + np.arange(len(fresh)), keys)
    return range(first, first + len(fresh)), (first + np.flatnonzero(is_doubtful)).tolist()


def insert(
    db: Connection,
    record: Evidence,
    import_id: int | None,
    paper: str,
    now: float,
    *,
    restored: bool = False,
) -> Record:
    values = import_id, paper, restored, now, now, encode(record.paper)
    number = insert_row(db, "INSERT INTO records VALUES (NULL, ?, ?, ?, ?, ?, ?)", *values)
    lookup.add(db, {number: record})
    return Record(number, paper, record, is_kept=restored)


def _correct(db: Connection, record: int, paper: Paper, now: float) -> bool:
    changed = db.execute(
        """UPDATE records SET fields = :fields, restored = 0, stated_at = :now
        WHERE id = :record AND (fields <> :fields OR restored)""",
        {"fields": encode(paper), "now": now, "record": record},
    )
    return bool(changed.rowcount)


def _merges(db: Connection, records: Sequence[Record], added: range) -> Iterator[tuple[int, Merge]]:
    """Yield each newcomer to a paper, beside the paper's first record."""
    first, *others = sorted(records, key=lambda record: record.id)
    seen = {first.paper}
    for record in others:
        if record.id in added or record.paper not in seen:
            seen.add(record.paper)
            query = "SELECT name FROM imports WHERE id = (SELECT import FROM records WHERE id = ?)"
            (name,) = db.execute(query, (first.id,)).fetchone() or ("",)
            yield record.id, Merge(record.evidence.paper.title, first.evidence.paper.title, name)


def hand_on_retractions(db: Connection, imports: Sequence[int]) -> None:
    """Mark the other records of these imports' retracted papers, so that the mark outlives them."""
    found = db.execute(
        """SELECT DISTINCT paper FROM records WHERE import IN (SELECT value FROM json_each(?))
        AND instr(fields, '"retracted":true')""",
        (listed(imports),),
    )
    for records in merges.load(db, merges.merged(db, [paper for (paper,) in found])):
        if combine([record.evidence.paper for record in records]).retracted:
            marked = ((encode(replace(r.evidence.paper, retracted=True)), r.id) for r in records)
            db.executemany("UPDATE records SET fields = ? WHERE id = ?", marked)


@contextmanager
def taking_back(db: Connection, imports: Sequence[int]) -> Iterator[None]:
    """Wrap the deletion of imports, so that papers become what they would be without them."""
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
    changes.trim(db)
