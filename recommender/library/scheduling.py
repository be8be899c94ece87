"""Lay a reading list out by the sessions of a conference, in the time of its venue."""

from recommender.library.workspace import Workspace
from recommender.planning import schedule
from recommender.ranking.result import Result
from recommender.storage import collections


def time_zone(workspace: Workspace) -> str:
    chosen: str = workspace.collection.time_zone or workspace.preferences.get("time_zone", "")
    return chosen or workspace.papers.venue_zone


def set_time_zone(workspace: Workspace, zone: str) -> None:
    schedule.check_zone(zone)
    with workspace.changing() as db:
        collections.set_time_zone(db, workspace.collection.id, zone)


def city(workspace: Workspace, zone: str) -> str:
    """Tell by the time zone which city the reader is in, where a conference meets in several."""
    return next((city for city, own in workspace.papers.cities.items() if own == zone), "")


def plan(
    workspace: Workspace, result: Result, zone: str, visits_per_session: int
) -> schedule.Schedule:
    own, passed = workspace.papers, set(workspace.marks.passed_over)
    saved = workspace.papers_of(workspace.marks.saved)
    suggested = own.at(own.rows_of(workspace.papers.unretracted(workspace.marks.rated(1))))
    if result.is_guided:
        suggested += result.papers.at(row for row in result.top() if result.matches[row])
    return schedule.plan(
        workspace.collection.name,
        zone,
        [paper for paper in saved if own.has(paper.id)],
        (paper for paper in suggested if paper.id not in passed),
        visits_per_session,
        elsewhere=[paper for paper in saved if not own.has(paper.id)],
        city=city(workspace, zone),
    )
