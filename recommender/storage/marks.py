"""What a profile says about papers. It is stored on records, and read by paper."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, Literal, get_args

from recommender.storage import profiles, records
from recommender.storage.database import Connection

MarkTable = Literal["ratings", "reading_list", "tags", "swaps", "shown"]

TABLES: tuple[MarkTable, ...] = get_args(MarkTable)
STATUSES = ("to read", "reading", "done")
_OF_PAPER = "profile = :profile AND record IN (SELECT id FROM records WHERE paper = :key)"


@dataclass(frozen=True)
class Place:
    """Where a mark goes: whose it is, on which paper, and on which of its records."""

    profile: int
    key: str
    record: int


@dataclass(frozen=True)
class Listing:
    saved: bool
    status: str
    note: str
    subject: str  # the name of the one that its card had when it was saved
    changed_at: float


@dataclass(frozen=True)
class Marks:
    """A profile's ratings and listings, by the papers' ids."""

    ratings: dict[str, int]  # 1 or -1, the latest last
    filed_under: dict[str, str]  # the subject that a thumb's card named, if it named one
    rated_at: dict[str, float]
    listings: dict[str, Listing]
    imported_likes: dict[str, str]  # not cleared since, with the import's name
    swapped: list[str]
    muted: list[str]
    follows: list[str]
    edits: list[tuple[str, str]]  # each edited subject's key, with its wording or "" if removed
    removed_groups: list[str]  # the keys of the subjects from likes that the reader does not want

    def is_saved(self, key: str) -> bool:
        return key in self.listings and self.listings[key].saved

    @property
    def saved(self) -> list[str]:
        return [key for key, listing in self.listings.items() if listing.saved]

    @property
    def passed_over(self) -> list[str]:
        """List the papers that are not to be picked: the saved ones, and those swapped out."""
        return [*self.saved, *self.swapped]

    @property
    def thumbs(self) -> dict[str, int]:
        """Each paper's thumb. An imported like counts unless a thumb overrules it."""
        return dict.fromkeys(self.imported_likes, 1) | self.ratings

    def rated(self, value: int) -> list[str]:
        return [key for key, thumb in self.thumbs.items() if thumb == value]


def rows(db: Connection, table: MarkTable, profile: int) -> dict[str, list[dict[str, Any]]]:
    """Read one table's marks for each paper, in the order in which they were first made."""
    found = db.execute(
        f"""SELECT paper, {table}.* FROM {table} CROSS JOIN records ON records.id = record
        WHERE profile = ? ORDER BY {table}.rowid""",
        (profile,),
    )
    names = [column[0] for column in found.description[3:]]  # after paper, profile and record
    by_paper = defaultdict(list)
    for key, _, _, *values in found:
        by_paper[key].append(dict(zip(names, values, strict=True)))
    return by_paper


def latest(marks: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return sorted(marks, key=itemgetter("changed_at"))[-1]


def read(db: Connection, profile: int) -> Marks:
    ratings = {key: latest(own) for key, own in rows(db, "ratings", profile).items()}
    cleared = {key: mark["changed_at"] for key, mark in ratings.items() if not mark["value"]}
    imported = db.execute(
        """SELECT paper, name, arrived_at FROM imports
        CROSS JOIN records ON records.import = imports.id WHERE profile = ? ORDER BY records.id""",
        (profile,),
    )
    muted = db.execute("SELECT words FROM muted WHERE profile = ? ORDER BY words", (profile,))
    follows = db.execute("SELECT author FROM follows WHERE profile = ? ORDER BY 1", (profile,))
    in_order = sorted(ratings.items(), key=lambda item: item[1]["changed_at"])
    return Marks(
        ratings={key: mark["value"] for key, mark in in_order if mark["value"]},
        filed_under={key: mark["subject"] for key, mark in in_order if mark["subject"]},
        rated_at={key: mark["changed_at"] for key, mark in in_order if mark["value"]},
        listings={key: _listing(own) for key, own in rows(db, "reading_list", profile).items()},
        imported_likes={
            key: name for key, name, arrived in imported if arrived > cleared.get(key, 0)
        },
        swapped=list(rows(db, "swaps", profile)),
        muted=[words for (words,) in muted],
        follows=[author for (author,) in follows],
        edits=profiles.subject_edits(db, profile),
        removed_groups=profiles.removed_groups(db, profile),
    )


def tags(db: Connection, profile: int) -> dict[str, list[str]]:
    by_paper = rows(db, "tags", profile)
    return {key: sorted({mark["tag"] for mark in own}) for key, own in by_paper.items()}


def _listing(marks: Sequence[dict[str, Any]]) -> Listing:
    """Join the listings of merged papers: the latest status counts, and the notes are joined."""
    notes = list(dict.fromkeys(mark["note"] for mark in marks if mark["note"]))
    whole = (note for note in notes if sum(note in other for other in notes) == 1)
    subject = next(filter(None, (mark["subject"] for mark in marks)), "")
    is_saved, last = any(mark["saved"] for mark in marks), latest(marks)
    return Listing(is_saved, last["status"], "\n\n".join(whole), subject, last["changed_at"])


def put(db: Connection, table: MarkTable, place: Place, /, **values: object) -> None:
    values |= {"profile": place.profile, "record": place.record}
    names = ", ".join(f":{name}" for name in values)
    db.execute(f"INSERT OR REPLACE INTO {table} ({', '.join(values)}) VALUES ({names})", values)


def remove(db: Connection, table: MarkTable, place: Place) -> None:
    db.execute(f"DELETE FROM {table} WHERE {_OF_PAPER}", vars(place))


def rate(db: Connection, place: Place, value: int | None, subject: str = "") -> None:
    """Store a rating. 0 also clears an imported like; None only takes the thumb back."""
    if not value:
        remove(db, "ratings", place)
    is_imported = db.execute(
        """SELECT 1 FROM records JOIN imports ON imports.id = import
        WHERE paper = :key AND profile = :profile""",
        vars(place),
    ).fetchone()
    if value or (value == 0 and is_imported):
        # 0 clears only the likes that arrived before it.
        now = time.time() if value else max(time.time(), records.latest_arrival(db))
        put(db, "ratings", place, value=value, subject=subject, changed_at=now)


def change_listing(
    db: Connection,
    place: Place,
    now: float,
    saved: bool | None = None,
    status: str | None = None,
    note: str | None = None,
    subject: str = "",
) -> None:
    """Change only the parts that are given, so that two tabs do not undo each other."""
    values = vars(place) | {"saved": saved, "status": status, "note": note, "now": now}
    if not db.execute(f"SELECT 1 FROM reading_list WHERE {_OF_PAPER}", values).fetchone():
        put(db, "reading_list", place, changed_at=now)
    if saved is not None or status is not None:
        db.execute(
            f"""UPDATE reading_list SET saved = coalesce(:saved, saved),
            status = coalesce(:status, status), changed_at = :now,
            subject = coalesce(nullif(:subject, ''), subject) WHERE {_OF_PAPER}""",
            values | {"subject": subject},
        )
    if note is not None:
        # Another record keeps its own note, for a later split, while the new text holds it.
        db.execute(
            f"""UPDATE reading_list SET note = :note
            WHERE rowid = (SELECT min(rowid) FROM reading_list WHERE {_OF_PAPER})""",
            values,
        )
        db.execute(
            f"UPDATE reading_list SET note = '' WHERE {_OF_PAPER} AND NOT instr(:note, note)",
            values,
        )


def set_tags(db: Connection, place: Place, names: Sequence[str], tagged: bool) -> None:
    for tag in names:
        db.execute(f"DELETE FROM tags WHERE {_OF_PAPER} AND tag = :tag", vars(place) | {"tag": tag})
        if tagged:
            put(db, "tags", place, tag=tag)
