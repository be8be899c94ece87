"""What pages have under way, kept here so that it outlives a tab and a restart."""

import json
from typing import Any

from recommender.storage.database import Connection, insert_row

_EVENTS_KEPT = 10_000  # far more than open tabs can send again


def start_job(db: Connection, title: str) -> int:
    return insert_row(db, "INSERT INTO jobs (title) VALUES (?)", title)


def end_job(db: Connection, job: int, report: dict[str, Any]) -> bool:
    """Store a job's report. The first one stands, so False if it has one."""
    query = "UPDATE jobs SET report = ? WHERE id = ? AND report IS NULL"
    return bool(db.execute(query, (json.dumps(report), job)).rowcount)


def jobs(db: Connection) -> list[tuple[int, str, bool]]:
    """List the jobs, each with its title and whether it has ended."""
    return db.execute("SELECT id, title, report IS NOT NULL FROM jobs ORDER BY id").fetchall()


def report(db: Connection, job: int) -> dict[str, Any]:
    found = db.execute("SELECT report FROM jobs WHERE id = ?", (job,)).fetchone()
    return dict(json.loads(found[0])) if found else {}


def dismiss_job(db: Connection, job: int) -> None:
    db.execute("DELETE FROM jobs WHERE id = ?", (job,))


def claim_event(db: Connection, event: str) -> bool:
    """Store an event's id, and return False if it was stored before."""
    if db.execute("SELECT 1 FROM events WHERE id = ?", (event,)).fetchone():
        return False
    number = insert_row(db, "INSERT INTO events (id) VALUES (?)", event)
    db.execute("DELETE FROM events WHERE number <= ?", (number - _EVENTS_KEPT,))
    return True
