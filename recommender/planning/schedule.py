"""A reading list as a walk through a conference."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import groupby
from zoneinfo import ZoneInfo

from recommender.errors import ShortlistError
from recommender.papers import Paper, Slot, venues
from recommender.papers.labels import shorten
from recommender.papers.retractions import marked_title

MAX_VISITS = 100  # to a session, on the page
_USUAL_LENGTH = {"poster": timedelta(hours=2), "talk": timedelta(minutes=15)}


@dataclass(frozen=True)
class Visit:
    paper: Paper
    room: str
    board: str
    is_saved: bool  # otherwise suggested


@dataclass(eq=False)
class Session:
    """A poster session with its visits, or one talk."""

    kind: str  # "poster" or "talk"
    name: str
    start: datetime
    end: datetime
    visits: list[Visit] = field(default_factory=list)
    clash: str = ""

    @property
    def rooms(self) -> list[str]:
        return sorted({visit.room for visit in self.visits} - {""})

    @property
    def room(self) -> str:
        return ", ".join(self.rooms)

    def place(self, visit: Visit) -> str:
        """Name a poster's board, with its hall where the session has several."""
        if self.kind == "talk":
            return "Talk"
        return f"{visit.room} {visit.board}".strip() if len(self.rooms) > 1 else visit.board

    @property
    def title(self) -> str:
        return self.name or ("Talk" if self.kind == "talk" else "Posters")

    @property
    def short_day(self) -> str:
        return f"{self.start:%a} {self.start.day} {self.start:%b}"

    def overlaps(self, other: "Session") -> bool:
        return other is not self and other.start < self.end and self.start < other.end

    @property
    def hours(self) -> str:
        return f"{self.start:%H:%M}–{self.end:%H:%M}"


@dataclass(frozen=True)
class Schedule:
    title: str
    zone: str
    sessions: list[Session]
    without_slot: list[Paper]

    @property
    def papers(self) -> dict[str, Paper]:
        visited = (visit.paper for session in self.sessions for visit in session.visits)
        return {paper.id: paper for paper in (*visited, *self.without_slot)}

    def days(self) -> list[tuple[str, list[Session]]]:
        by_day = groupby(self.sessions, lambda session: session.start.date())
        return [(_day_name(day), list(sessions)) for day, sessions in by_day]


def has_times(papers: Iterable[Paper]) -> bool:
    return any(slot and slot.start for paper in papers for slot in (paper.poster, paper.oral))


def venue_zone(papers: Sequence[Paper]) -> str:
    """Return the time zone of the conference that these papers are from, if we know it."""
    zones = {
        venues.zone_of(paper, slot)
        for paper in papers
        for slot in (*paper.posters, *paper.orals)
        if slot.start and (venues.venue_of(paper) or venues.city_of(slot.session))
    }
    return zones.pop() if len(zones) == 1 else ""


def check_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ShortlistError(f"“{name}” is no time zone; write it like Asia/Seoul.") from None


def plan(
    title: str,
    zone_name: str,
    saved: Sequence[Paper],
    suggestions: Iterable[Paper],
    visits_per_session: int,
    elsewhere: Sequence[Paper] = (),
    city: str = "",
) -> Schedule:
    """Plan a schedule: saved papers get their slots, and `suggestions` fill poster sessions up.

    `elsewhere` are saved papers that this conference does not have. With `city`, only the
    sessions there count.
    """
    if city:
        saved = [venues.in_city(paper, city) for paper in saved]
        suggestions = (venues.in_city(paper, city) for paper in suggestions)
    zone = check_zone(zone_name)
    posters: list[Session] = []
    talks = []
    wanted = [(paper, True) for paper in saved] + [(paper, False) for paper in suggestions]
    for paper, is_saved in wanted:
        if paper.poster and paper.poster.start:
            found = _session("poster", paper.poster, zone)
            session = _same_session(found, posters)
            if is_saved or len(session.visits) < visits_per_session:
                session.visits.append(Visit(paper, paper.poster.room, paper.poster.board, is_saved))
        if is_saved and paper.oral and paper.oral.start:
            talks.append(_session("talk", paper.oral, zone))
            talks[-1].visits.append(Visit(paper, paper.oral.room, "", is_saved))
    for session in posters:
        session.visits.sort(
            key=lambda visit: (not visit.room, visit.room, _board_order(visit.board))
        )
    sessions = sorted((s for s in posters + talks if s.visits), key=lambda s: s.start)
    heard = _to_hear(talks)
    for talk in talks:
        talk.clash = _clash(talk, sessions, heard, zone)
    without_slot = [paper for paper in saved if not has_times([paper])]
    return Schedule(title, zone_name, sessions, [*without_slot, *elsewhere])


def _session(kind: str, slot: Slot, zone: ZoneInfo) -> Session:
    start = venues.in_zone(slot.start, zone)
    end = venues.in_zone(slot.end, zone) if slot.end else start
    end = end if end > start else start + _USUAL_LENGTH[kind]
    return Session(kind, slot.session, start, end)


def _same_session(found: Session, posters: list[Session]) -> Session:
    """Find a poster's session. One without a name is the named one that starts with it."""
    for session in posters:
        if session.start == found.start and len({session.name, found.name} - {""}) < 2:
            session.name = session.name or found.name
            return session
    posters.append(found)
    return found


def _board_order(board: str) -> tuple[bool, list[str]]:
    """Order boards so that #912 comes before #1003, and posters without a board come last."""
    return not board, [part.zfill(9) for part in re.findall(r"\d+|[^\W\d]+", board.lower())]


def _to_hear(talks: list[Session]) -> list[Session]:
    """Choose among talks that clash: one without a poster, or else the one that was saved first."""
    heard: list[Session] = []
    for talk in sorted(talks, key=lambda talk: bool(_poster_of(talk))):
        if not any(map(talk.overlaps, heard)):
            heard.append(talk)
    return heard


def _clash(talk: Session, sessions: list[Session], heard: list[Session], zone: ZoneInfo) -> str:
    """Say what else is planned during a talk, and whose poster to see in place of their talk."""
    if not (rivals := list(filter(talk.overlaps, sessions))):
        return ""
    advice, missed = "Skip this talk, and", [talk]
    if talk in heard:
        advice, missed = "Hear this talk, and", [r for r in rivals if r.kind == "talk"]
    if not missed:  # a poster session is long enough to leave for a talk
        advice, missed = "If you miss this talk,", [talk]
    posters = " and ".join(
        f"the poster of {_rival_name(own)} in {_where(poster, zone)}"
        for own in missed
        if (poster := _poster_of(own))
    )
    clash = f"Clashes with {' and '.join(map(_rival_name, rivals))}."
    return f"{clash} {advice} see {posters}." if posters else clash


def _poster_of(talk: Session) -> Slot | None:
    poster = talk.visits[0].paper.poster
    return poster if poster and (poster.session or poster.start) else None


def _where(poster: Slot, zone: ZoneInfo) -> str:
    when = poster.start and f"{venues.in_zone(poster.start, zone):%A %H:%M}"
    details = ", ".join(filter(None, [when, poster.board]))
    return (poster.session or "the session") + (f" ({details})" if details else "")


def _rival_name(session: Session) -> str:
    if session.kind == "talk":
        return f"“{shorten(marked_title(session.visits[0].paper), 50)}”"
    return f"{session.name or 'the posters'} ({session.hours}, {len(session.visits)} to see)"


def _day_name(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"
