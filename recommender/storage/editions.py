"""The editions of the inbox and of digests: which arrivals each cleared, and what it listed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from recommender.storage import marks, records
from recommender.storage.database import Connection, insert_row
from recommender.storage.marks import Place

INBOX, DIGEST = "inbox", "digest"


class Span(NamedTuple):
    """The papers of one collection that arrived after one time, and until another."""

    after: float
    until: float


Spans = Mapping[str, Span]  # by the collection's name


@dataclass(frozen=True)
class Edition:
    place: str  # INBOX, DIGEST, or the hash of a digest's own interest text
    interest: str  # that text
    closed_at: float
    spans: Spans
    id: int = 0  # of two, the later has the higher, whatever the clock said

    @property
    def is_of_inbox(self) -> bool:
        return self.place in (INBOX, DIGEST)

    @property
    def collections(self) -> set[str]:
        """The names of those in which it cleared anything."""
        return {name for name, span in self.spans.items() if span.until > span.after}


def all_editions(db: Connection, profile: int) -> list[Edition]:
    """List them, the latest first."""
    query = "SELECT id, place, interest, closed_at FROM editions WHERE profile = ? ORDER BY id DESC"
    rows = db.execute(query, (profile,)).fetchall()
    spans: dict[int, dict[str, Span]] = {row[0]: {} for row in rows}
    query = """SELECT edition, collection, arrived_after, arrived_until FROM spans
        JOIN editions ON editions.id = edition WHERE profile = ? ORDER BY collection"""
    for edition, collection, after, until in db.execute(query, (profile,)):
        spans[edition][collection] = Span(after, until)
    return [Edition(place, text, at, spans[number], number) for number, place, text, at in rows]


def add(db: Connection, profile: int, edition: Edition, headings: Mapping[Place, str]) -> None:
    """Store an edition with the papers that it listed."""
    values = profile, edition.place, edition.interest, edition.closed_at
    number = insert_row(db, "INSERT INTO editions VALUES (NULL, ?, ?, ?, ?)", *values)
    for collection, span in edition.spans.items():
        db.execute("INSERT INTO spans VALUES (?, ?, ?, ?)", (number, collection, *span))
        records.note_arrival(db, span.until)  # a backup's may lie ahead
    for place, heading in headings.items():
        marks.put(db, "shown", place, edition=number, subject=heading)


def listed(db: Connection, profile: int) -> dict[int, dict[str, str]]:
    """Read the papers that each edition listed, in their order and with their headings."""
    found: dict[int, dict[str, str]] = {}
    query = """SELECT edition, paper, subject FROM shown CROSS JOIN records ON records.id = record
        WHERE profile = ? ORDER BY shown.rowid"""
    for edition, paper, heading in db.execute(query, (profile,)):
        found.setdefault(edition, {}).setdefault(paper, heading)
    return found


def delete(db: Connection, edition: int) -> None:
    db.execute("DELETE FROM editions WHERE id = ?", (edition,))
    records.drop_unmarked(db)
