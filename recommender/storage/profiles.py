"""Profiles: interests, ratings, muted words, the reading list, and how far each has read."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from recommender.storage import papers
from recommender.storage.database import Connection

STATUSES = ("to read", "reading", "done")
_NEW_VISIT_AFTER = 30 * 60  # seconds; a reload is not a new visit


@dataclass(frozen=True)
class Profile:
    id: int
    name: str
    interests: str


@dataclass(frozen=True)
class Listing:
    saved: bool
    status: str
    note: str


@dataclass(frozen=True)
class Marks:
    """All that a profile says about papers, by their keys."""

    ratings: dict[str, int]  # 1 or -1, the latest last
    listings: dict[str, Listing]
    library: dict[str, str]  # imported as liked, with the import's name
    muted: list[str]

    def is_saved(self, key: str) -> bool:
        return key in self.listings and self.listings[key].saved

    @property
    def saved(self) -> list[str]:
        return [key for key, listing in self.listings.items() if listing.saved]

    def rated(self, value: int) -> list[str]:
        """A paper in the library is liked unless a thumb says otherwise."""
        return [k for k, v in (dict.fromkeys(self.library, 1) | self.ratings).items() if v == value]


def all_profiles(db: Connection) -> list[Profile]:
    return [
        Profile(*row) for row in db.execute("SELECT id, name, interests FROM profiles ORDER BY id")
    ]


def create(db: Connection, name: str) -> int:
    return int(
        db.execute("INSERT INTO profiles (name) VALUES (?) RETURNING id", (name,)).fetchone()[0]
    )


def rename(db: Connection, profile: int, name: str) -> None:
    db.execute("UPDATE profiles SET name = ? WHERE id = ?", (name, profile))


def delete(db: Connection, profile: int) -> None:
    db.execute("DELETE FROM profiles WHERE id = ?", (profile,))
    papers.drop_abandoned(db)


def set_interests(db: Connection, profile: int, text: str) -> None:
    db.execute("UPDATE profiles SET interests = ? WHERE id = ?", (text, profile))


def marks(db: Connection, profile: int) -> Marks:
    def rows(query: str) -> list[Any]:
        return db.execute(query, (profile,)).fetchall()

    listed = rows(
        "SELECT paper, saved, status, note FROM reading_list WHERE profile = ? ORDER BY rowid"
    )
    imported = """SELECT paper, name FROM imports JOIN records ON records.import = imports.id
        WHERE profile = ?"""
    return Marks(
        ratings=dict(
            rows("SELECT paper, value FROM ratings WHERE profile = ? ORDER BY changed_at")
        ),
        listings={key: Listing(bool(saved), status, note) for key, saved, status, note in listed},
        library=dict(rows(imported)),
        muted=[
            words for (words,) in rows("SELECT words FROM muted WHERE profile = ? ORDER BY words")
        ],
    )


def rate(db: Connection, profile: int, key: str, value: int) -> None:
    db.execute("DELETE FROM ratings WHERE paper = ? AND profile = ?", (key, profile))
    if value:
        db.execute("INSERT INTO ratings VALUES (?, ?, ?, ?)", (profile, key, value, time.time()))


def change_listing(
    db: Connection,
    profile: int,
    key: str,
    saved: bool | None = None,
    status: str | None = None,
    note: str | None = None,
) -> None:
    """Change only the parts that are given, so that two tabs do not undo each other."""
    now = time.time()
    db.execute(
        "INSERT OR IGNORE INTO reading_list (profile, paper, changed_at) VALUES (?, ?, ?)",
        (profile, key, now),
    )
    db.execute(
        """UPDATE reading_list SET saved = coalesce(?, saved), status = coalesce(?, status),
        note = coalesce(?, note), changed_at = ? WHERE paper = ? AND profile = ?""",
        (saved, status, note, now, key, profile),
    )


def set_muted(db: Connection, profile: int, words: str, muted: bool) -> None:
    db.execute("DELETE FROM muted WHERE profile = ? AND words = ?", (profile, words))
    if muted:
        db.execute("INSERT INTO muted VALUES (?, ?)", (profile, words))


def visit(db: Connection, profile: int, collection: int, latest_arrival: float) -> float:
    """Note a visit. Returns the latest arrival that the visit before it had seen."""
    now = time.time()
    found = db.execute(
        """INSERT INTO visits (profile, collection, seen, visited_at) VALUES (?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET
        seen_before = iif(excluded.seen > seen OR visited_at < ?, seen, seen_before),
        seen = excluded.seen, visited_at = excluded.visited_at RETURNING seen_before""",
        (profile, collection, latest_arrival, now, now - _NEW_VISIT_AFTER),
    )
    return float(found.fetchone()[0])


def digested(db: Connection, profile: int, collection: int) -> tuple[float, set[str]]:
    """The latest arrival that a digest has covered, and every paper that any digest named."""
    query = "SELECT digested FROM visits WHERE profile = ? AND collection = ?"
    found = db.execute(query, (profile, collection)).fetchone()
    keys = db.execute("SELECT paper FROM digested WHERE profile = ?", (profile,))
    return found[0] if found else 0.0, {key for (key,) in keys}


def note_digest(
    db: Connection, profile: int, collection: int, latest_arrival: float, keys: Iterable[str]
) -> None:
    db.executemany(
        "INSERT OR IGNORE INTO digested SELECT ?, key FROM papers WHERE key = ?",
        ((profile, key) for key in keys),
    )
    db.execute(
        """INSERT INTO visits (profile, collection, digested) VALUES (?, ?, ?)
        ON CONFLICT DO UPDATE SET digested = excluded.digested""",
        (profile, collection, latest_arrival),
    )
