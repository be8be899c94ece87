"""Which stored records are one paper, and under which id. No record is changed by a merge."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, product

from recommender.errors import ShortlistError
from recommender.papers import identity
from recommender.papers.duplicates import minhash
from recommender.papers.duplicates.evidence import Evidence, likeness
from recommender.papers.duplicates.merging import group
from recommender.storage.database import Connection
from recommender.storage.encoding import decode, listed


@dataclass(frozen=True, eq=False)
class Record:
    id: int
    paper: str  # as stored
    evidence: Evidence
    # Of a deleted import, or from a backup. It keeps a marked paper alive, and follows a paper
    # that imports give, but neither changes that paper nor joins it to another.
    is_kept: bool


PaperRecords = list[Record]


def load(db: Connection, papers: Iterable[str]) -> list[PaperRecords]:
    rows = db.execute(
        """SELECT id, paper, fields, import IS NULL OR restored FROM records
        WHERE paper IN (SELECT value FROM json_each(?)) ORDER BY id""",
        (listed(papers),),
    )
    groups = defaultdict(list)
    for number, paper, fields, is_kept in rows:
        groups[paper].append(Record(number, paper, Evidence(decode(fields)), bool(is_kept)))
    return list(groups.values())


def join(
    db: Connection, papers: Sequence[PaperRecords], changed: Collection[int], scope: str = ""
) -> list[PaperRecords]:
    """Merge the papers wherever a `changed` record is another's duplicate."""
    groups = arrange(db, papers, changed)
    _name(db, groups, scope)
    return groups


def merged(db: Connection, papers: Iterable[str]) -> list[str]:
    """Find which of these papers have several records."""
    found = db.execute(
        """SELECT paper FROM records WHERE paper IN (SELECT value FROM json_each(?))
        GROUP BY paper HAVING count(*) > 1""",
        (listed(papers),),
    )
    return [paper for (paper,) in found]


def split(db: Connection, papers: Iterable[str]) -> None:
    """Take each paper apart as far as its records no longer belong together."""
    for records in load(db, merged(db, papers)):
        join(db, [[record] for record in records], {record.id for record in records})


def keep_apart(db: Connection, pairs: Iterable[tuple[int, int]]) -> None:
    db.executemany("INSERT OR IGNORE INTO apart VALUES (?, ?)", map(sorted, pairs))


def separate(db: Connection, records: Sequence[int], others: Sequence[int]) -> None:
    """Record that these records are not the same paper as the others."""
    together = papers_of(db, [*records, *others])
    if len(together) < len(records) + len(others):
        raise ShortlistError("Nothing was changed, because one of those imports was removed.")
    keep_apart(db, product(records, others))
    split(db, together)


def reunite(db: Connection, records: Sequence[int]) -> None:
    """Take a separation back."""
    db.executemany(
        "DELETE FROM apart WHERE record = ? AND other = ?", combinations(sorted(records), 2)
    )
    _name(db, [list(chain(*load(db, papers_of(db, records))))], "")


def papers_of(db: Connection, records: Iterable[int]) -> list[str]:
    query = "SELECT paper FROM records WHERE id IN (SELECT value FROM json_each(?))"
    return [paper for (paper,) in db.execute(query, (listed(records),))]


def arrange(
    db: Connection, papers: Sequence[PaperRecords], changed: Collection[int]
) -> list[PaperRecords]:
    query = "SELECT record, other FROM apart WHERE record IN (SELECT value FROM json_each(?))"
    apart = set(db.execute(query, (listed(record.id for record in chain(*papers)),)))
    records = [record for record in chain(*papers) if not record.is_kept]
    position = {record.id: n for n, record in enumerate(records)}
    known = [[position[r.id] for r in paper if not r.is_kept] for paper in papers]
    # Kept records stay with the paper that they follow.
    followers = {
        positions[0]: [record for record in paper if record.is_kept]
        for paper, positions in zip(papers, known, strict=True)
        if positions
    }
    stand_in = {r.id: n for n, kept in followers.items() for r in kept} | position
    pairs = ((stand_in[a], stand_in[b]) for a, b in apart if a in stand_in and b in stand_in)
    grouped = group(
        [record.evidence for record in records],
        known=[positions for positions in known if len(positions) > 1],
        unchanged={n for n, record in enumerate(records) if record.id not in changed},
        apart={(min(pair), max(pair)) for pair in pairs},
    )
    groups = [[r for n in some for r in (records[n], *followers.get(n, ()))] for some in grouped]
    kept = [paper for paper, positions in zip(papers, known, strict=True) if not positions]
    return _with_kept(groups, kept, changed, apart) if kept else groups


def _with_kept(
    groups: list[PaperRecords],
    kept: Sequence[PaperRecords],
    changed: Collection[int],
    apart: set[tuple[int, int]],
) -> list[PaperRecords]:
    """Put each paper of kept records with the one group that is most like it, if there is one."""
    holders: dict[object, set[int]] = defaultdict(set)

    def clues(records: PaperRecords) -> Iterator[object]:
        for record in records:
            yield from (record.paper, *record.evidence.aliases)
            yield from minhash.bands(record.evidence.sketch)

    def fit(paper: PaperRecords, other: PaperRecords) -> tuple[int, bool]:
        pairs = [(a, b) for a in paper for b in other]
        if any((a.id, b.id) in apart or (b.id, a.id) in apart for a, b in pairs):
            return 0, False
        open_pairs = [(a, b) for a, b in pairs if a.id in changed or b.id in changed]
        score = max((likeness(a.evidence, b.evidence) or 0 for a, b in open_pairs), default=0)
        return score, any(a.paper == b.paper for a, b in pairs)

    for number, records in enumerate(groups):
        for clue in clues(records):
            holders[clue].add(number)
    for paper in kept:
        near = sorted({number for clue in clues(paper) for number in holders[clue]})
        fits = {number: fit(paper, groups[number]) for number in near}
        best = max(fits.values(), default=(0, False))
        chosen = [number for number in near if fits[number] == best]
        score, was_together = best
        if not score or (len(chosen) > 1 and not was_together):
            chosen = [len(groups)]
            groups.append([])
        groups[chosen[0]] += paper
        for clue in clues(paper):
            holders[clue].add(chosen[0])
    return groups


def _name(db: Connection, groups: Sequence[PaperRecords], scope: str) -> None:
    for records in filter(None, groups):
        found = db.execute(
            """SELECT id FROM ids WHERE record IN (SELECT value FROM json_each(?))
            ORDER BY number LIMIT 1""",
            (listed(record.id for record in records),),
        ).fetchone()
        paper = found[0] if found else _new_id(db, records, scope)
        moved = ((paper, record.id) for record in records if record.paper != paper)
        db.executemany("UPDATE records SET paper = ? WHERE id = ?", moved)


def _new_id(db: Connection, records: PaperRecords, scope: str) -> str:
    paper = natural_id(natural_name([record.evidence for record in records]), scope)
    while not give_id(db, paper, min(record.id for record in records)):
        paper = f"p{identity.digest(paper, 12)}"
    return paper


def natural_name(records: Sequence[Evidence]) -> str:
    return min(name for r in records for name in (*r.aliases, f"id:{r.paper.id}\x1f"))


def natural_id(name: str, scope: str) -> str:
    """Derive a paper's id.

    The same file gives the same ids in every library. `scope` is the file's digest.
    """
    return f"p{identity.digest(name + scope if name.startswith('id:') else name, 12)}"


def taken_ids(db: Connection, papers: Iterable[str]) -> set[str]:
    query = "SELECT id FROM ids WHERE id IN (SELECT value FROM json_each(?))"
    return {paper for (paper,) in db.execute(query, (listed(papers),))}


def give_id(db: Connection, paper: str, record: int) -> bool:
    """Give a paper an id, and return False if that is taken."""
    query = "INSERT OR IGNORE INTO ids (id, record) VALUES (?, ?)"
    return bool(db.execute(query, (paper, record)).rowcount)
