"""Profiles: their interests, muted words and preferences, and how far each has read."""

import json
import time
from dataclasses import dataclass
from typing import Any, Literal

from recommender.storage import records
from recommender.storage.database import Connection, insert_row

ProfileTable = Literal["follows", "subjects", "preferences"]

_NEW_VISIT_AFTER = 30 * 60  # seconds; a reload is not a new visit


@dataclass(frozen=True)
class Profile:
    id: int
    name: str
    interests: str
    interests_changed_at: float


def all_profiles(db: Connection) -> list[Profile]:
    query = "SELECT id, name, interests, interests_changed_at FROM profiles ORDER BY id"
    return [Profile(*row) for row in db.execute(query)]


def create(db: Connection, name: str) -> int:
    return insert_row(db, "INSERT INTO profiles (name) VALUES (?)", name)


def rename(db: Connection, profile: int, name: str) -> None:
    db.execute("UPDATE profiles SET name = ? WHERE id = ?", (name, profile))


def delete(db: Connection, profile: int) -> None:
    imports = db.execute("SELECT id FROM imports WHERE profile = ?", (profile,))
    with records.taking_back(db, [number for (number,) in imports]):
        db.execute("DELETE FROM profiles WHERE id = ?", (profile,))


def set_interests(db: Connection, profile: int, text: str, changed_at: float) -> None:
    query = "UPDATE profiles SET interests = ?, interests_changed_at = ? WHERE id = ?"
    db.execute(query, (text, changed_at, profile))


def set_muted(db: Connection, profile: int, words: str, muted: bool) -> None:
    db.execute("DELETE FROM muted WHERE profile = ? AND words = ?", (profile, words))
    if muted:
        db.execute("INSERT INTO muted VALUES (?, ?)", (profile, words))


def set_followed(db: Connection, profile: int, author: str, followed: bool) -> None:
    db.execute("DELETE FROM follows WHERE profile = ? AND author = ?", (profile, author))
    if followed:
        put(db, "follows", profile, author=author, changed_at=time.time())


def subject_edits(db: Connection, profile: int) -> list[tuple[str, str]]:
    """List the edited subjects, each with its wording, which is empty if it was removed."""
    query = """SELECT name, iif(removed, '', wording) FROM subjects
        WHERE profile = ? AND origin = 'text' ORDER BY name"""
    return db.execute(query, (profile,)).fetchall()


def edit_subject(db: Connection, profile: int, name: str, wording: str | None) -> None:
    db.execute("DELETE FROM subjects WHERE profile = ? AND name = ?", (profile, name))
    if wording is not None:
        edit = {"wording": wording, "removed": not wording, "changed_at": time.time()}
        put(db, "subjects", profile, name=name, origin="text", **edit)


def removed_groups(db: Connection, profile: int) -> list[str]:
    query = "SELECT name FROM subjects WHERE profile = ? AND origin = 'likes' AND removed"
    return sorted(name for (name,) in db.execute(query, (profile,)))


def remove_group(db: Connection, profile: int, name: str, removed: bool) -> None:
    db.execute("DELETE FROM subjects WHERE profile = ? AND name = ?", (profile, name))
    if removed:
        put(db, "subjects", profile, name=name, origin="likes", removed=1, changed_at=time.time())


def rows(db: Connection, table: ProfileTable, profile: int) -> list[dict[str, Any]]:
    found = db.execute(f"SELECT * FROM {table} WHERE profile = ? ORDER BY rowid", (profile,))
    names = [column[0] for column in found.description[1:]]
    return [dict(zip(names, values, strict=True)) for _, *values in found]


def put(db: Connection, table: ProfileTable, profile: int, /, **values: object) -> None:
    values["profile"] = profile
    names = ", ".join(f":{name}" for name in values)
    db.execute(f"INSERT OR REPLACE INTO {table} ({', '.join(values)}) VALUES ({names})", values)


def preferences(db: Connection, profile: int, collection: str) -> dict[str, Any]:
    query = "SELECT name, value FROM preferences WHERE profile = ? AND collection = ?"
    return {name: json.loads(value) for name, value in db.execute(query, (profile, collection))}


def prefer(db: Connection, profile: int, collection: str, name: str, value: object) -> None:
    put(db, "preferences", profile, collection=collection, name=name, value=json.dumps(value))


def visit(db: Connection, profile: int, collection: int, latest_arrival: float) -> float:
    """Note a visit. Returns the latest arrival that the visit before it had seen."""
    now = time.time()
    db.execute(
        """INSERT INTO visits (profile, collection, seen, visited_at) VALUES (?, ?, ?, ?)
        ON CONFLICT (profile, collection) DO UPDATE SET
        seen_before = iif(excluded.seen > seen OR visited_at < ?, seen, seen_before),
        seen = excluded.seen, visited_at = excluded.visited_at""",
        (profile, collection, latest_arrival, now, now - _NEW_VISIT_AFTER),
    )
    query = "SELECT seen_before FROM visits WHERE profile = ? AND collection = ?"
    return float(db.execute(query, (profile, collection)).fetchone()[0])
