"""Lay a reading list out by the sessions of a conference, in the time of its venue."""

from dataclasses import replace

from recommender.export.sheet import Sheet
from recommender.formats.records import Entry
from recommender.library.relevance import entries_of, on_a_subject
from recommender.library.workspace import Workspace
from recommender.planning import schedule
from recommender.planning.schedule import Schedule
from recommender.ranking.cutoff import worth_a_visit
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


def plan(workspace: Workspace, result: Result, zone: str, visits_per_session: int) -> Schedule:
    """Plan the saved papers, and suggest the liked ones and then those worth a visit.

    The result may be older than the marks, so that a file has the suggestions on the screen.
    """
    own, marks = workspace.papers, workspace.marks
    passed, saved = {*marks.passed_over, *marks.rated(-1)}, workspace.papers_of(marks.saved)
    suggested = own.at(own.rows_of(own.unretracted(marks.rated(1))))
    suggested += result.papers.at(worth_a_visit(result))
    return schedule.plan(
        workspace.collection.name,
        zone,
        [paper for paper in saved if own.has(paper.id)],
        {paper.id: paper for paper in suggested if paper.id not in passed}.values(),
        visits_per_session,
        elsewhere=[paper for paper in saved if not own.has(paper.id)],
        city=city(workspace, zone),
    )


def sheet(workspace: Workspace, result: Result, planned: Schedule) -> Sheet:
    """Add each paper's reason and subject. A sheet may be passed on, so it gets no notes."""
    marks, papers = workspace.marks, planned.papers
    reasons = {e.paper.id: e for e in entries_of(result.unshared, on_a_subject(result, papers))}
    entries = {key: reasons.get(key, Entry(paper)) for key, paper in papers.items()}
    for key in entries.keys() & marks.listings.keys():
        if saved_under := marks.listings[key].subject:
            entries[key] = replace(entries[key], subject=saved_under)
    return Sheet(planned, workspace.profile.name, entries, marks.thumbs)
