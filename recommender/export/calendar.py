"""A schedule as an iCalendar file."""

from datetime import UTC, datetime

import icalendar

from recommender.papers.identity import digest
from recommender.papers.retractions import marked_title
from recommender.planning.schedule import Schedule, Session

_EPOCH = datetime(2026, 1, 1, tzinfo=UTC)


def calendar(schedule: Schedule) -> bytes:
    """Write an iCalendar file, with an event for each poster session and each talk."""
    result = icalendar.Calendar()
    result.add("prodid", "-//Shortlist//Reading list//EN")
    result.add("version", "2.0")
    now = datetime.now(UTC).replace(microsecond=0)
    for session in schedule.sessions:
        event = icalendar.Event()
        # The same id with a higher sequence number makes a second import update the first.
        event.add("uid", f"{digest(_identity(schedule, session), 32)}@shortlist.invalid")
        event.add("sequence", max(0, int((now - _EPOCH).total_seconds())))
        event.add("dtstamp", now)
        event.add("dtstart", session.start.astimezone(UTC))
        event.add("dtend", session.end.astimezone(UTC))
        event.add("summary", _summary(session))
        event.add("location", session.room)
        event.add("description", _description(session))
        result.add_component(event)
    return bytes(result.to_ical())


def _identity(schedule: Schedule, session: Session) -> str:
    if session.kind == "talk":
        return f"{schedule.title}/talk/{session.visits[0].paper.title}"
    # Some conferences use one name for a session on every day.
    namesakes = sum(other.name == session.name for other in schedule.sessions)
    is_numbered = any(map(str.isdigit, session.name)) and namesakes == 1
    start = "" if is_numbered else session.start.astimezone(UTC).isoformat()
    return f"{schedule.title}/posters/{session.name}/{start}"


def _summary(session: Session) -> str:
    if session.kind == "talk":
        return f"Talk: {marked_title(session.visits[0].paper)}"
    return f"{session.name or 'Posters'}: {len(session.visits)} to see"


def _description(session: Session) -> str:
    lines = [
        f"{session.place(visit)} {marked_title(visit.paper)}".strip()
        + ("" if visit.is_saved else " (suggested)")
        for visit in session.visits
    ]
    if session.kind == "talk":
        lines = [session.name, session.visits[0].paper.link, session.clash]
    # Some calendars show a description as HTML.
    return "\n".join(filter(None, lines)).replace("<", "‹")
