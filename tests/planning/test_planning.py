"""Picks and the schedule."""

import json
import re
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime

import icalendar
import pytest

from recommender import Paper, Slot
from recommender.export import calendar, sheet
from recommender.formats.records import Entry
from recommender.library import marking, scheduling, steering
from recommender.library.picks import swap
from recommender.planning import schedule
from recommender.planning.picks import pick, spare
from recommender.ranking.config import BEST
from recommender.ranking.corpus import Corpus
from recommender.ranking.cutoff import worth_a_visit
from recommender.ranking.result import Request
from tests.conference import conference_papers
from tests.helpers import add, keys_in, made_up_papers, rank, read, subject, workspace_of
from tests.mock_site import conference_records

PAPERS = made_up_papers({"birds": 150, "boats": 30, "bread": 30})


def page_of(plan):
    entries = {key: Entry(paper) for key, paper in plan.papers.items()}
    return sheet.page(sheet.Sheet(plan, "Mine", entries, {}))


def test_picks_are_shared_folded_and_swappable():
    papers = [*PAPERS, *(replace(p, id=f"{p.id}-twin") for p in PAPERS[150:180])]
    result = rank(Corpus.of(papers), Request("birds\nboats\nbread"), BEST)
    picks = pick(result, 15, long_shots=3)
    shares = Counter(subject(papers[p.row]) for p in picks)
    assert min(shares[name] for name in ("birds", "boats", "bread")) >= 15 / 5
    assert [p.is_long_shot for p in picks] == [False] * 12 + [True] * 3
    assert len({papers[p.row].text for p in picks}) == 15
    boat = next(p for p in picks if subject(papers[p.row]) == "boats")
    assert papers[boat.row].text in [papers[twin].text for twin in boat.twins]

    new = spare(result, {p.row for p in picks}, boat.subject.key, {boat.row, *boat.twins})
    assert subject(papers[new.row]) == "boats"
    assert new.row not in [*boat.twins, *(p.row for p in picks)]


def test_picks_follow_a_small_field_of_likes():
    by_subject = {name: [p for p in PAPERS if subject(p) == name] for name in ("birds", "boats")}
    liked = by_subject["birds"][:8] + by_subject["boats"][:4]
    picks = pick(rank(Corpus.of(PAPERS), Request(liked=liked), BEST), 20)
    shares = Counter(subject(PAPERS[p.row]) for p in picks)
    assert shares["birds"] >= 8 and shares["boats"] >= 4


@pytest.fixture
def conference():
    records = conference_records(made_up_papers({"birds": 40}))
    return read(
        json.dumps([r | {"url": "https://icml.cc/virtual/2026/poster/1"} for r in records])
    ).papers


@pytest.fixture
def plan(conference):
    saved = [*conference[:3], conference[30], Paper("x", "<script>No Slot</script>")]
    return schedule.plan("ICML 2026", schedule.venue_zone(conference), saved, conference[3:30], 4)


def test_a_schedule_in_the_venues_time(plan, conference):
    assert plan.zone == "Asia/Seoul"
    assert [(day, [s.hours for s in sessions]) for day, sessions in plan.days()] == [
        ("Tuesday 7 July 2026", ["10:00–10:15", "10:00–10:15", "14:00–15:45"]),
        ("Wednesday 8 July 2026", ["14:00–15:45"]),
    ]
    visits = [(visit.board, visit.is_saved) for visit in plan.sessions[2].visits]
    assert visits == [("#890", True), ("#1072", False), ("#1086", True), ("#1100", True)]
    heard, missed = (f"“{paper.title}”" for paper in conference[:2])
    poster = (
        f"this talk, and see the poster of {missed} in Poster Session 2 (Wednesday 14:00, #1093)."
    )
    assert [session.clash for session in plan.sessions[:2]] == [
        f"Clashes with {missed}. Hear {poster}",
        f"Clashes with {heard}. Skip {poster}",
    ]
    assert [paper.id for paper in plan.without_slot] == ["x"]


@pytest.mark.parametrize(("start", "clashes"), [("13:50", True), ("15:40", True), ("15:45", False)])
def test_a_talk_during_a_poster_session_is_flagged(conference, start, clashes):
    talk = Slot("Oral 2", start=f"2026-07-07T{start}+09:00")
    saved = [conference[2], replace(conference[3], oral=talk)]
    plan = schedule.plan("ICML 2026", "Asia/Seoul", saved, [], 0)
    clash = (
        "Clashes with Poster Session 1 (14:00–15:45, 1 to see). If you miss this talk,"
        f" see the poster of “{conference[3].title}” in Poster Session 2 (Wednesday 14:00, #1079)."
    )
    assert [s.clash for s in plan.sessions if s.kind == "talk"] == [clash if clashes else ""]
    assert (clash in page_of(plan)) == clashes


def test_of_two_talks_the_one_without_a_poster_is_heard(conference):
    plan = schedule.plan("ICML", "UTC", [conference[0], replace(conference[1], poster=None)], [], 0)
    assert [re.findall("Hear|Skip", s.clash) for s in plan.sessions[:2]] == [["Skip"], ["Hear"]]


def test_a_weak_subject_gets_the_papers_with_it_in_their_titles():
    papers = conference_papers()
    text = "I work on diffusion models and image generation. Also auctions."
    result = rank(Corpus.of(papers), Request(text))
    (last,) = (own for own in result.subjects if own.name == "auctions")
    assert last.interest.weight < BEST.most_words
    assert any(papers[row].title.startswith("Auctions") for row in worth_a_visit(result))


def test_a_paper_that_mentions_a_subject_in_passing_is_not_suggested(library):
    in_passing = [
        replace(p, abstract=f"{p.abstract} Birds.") for p in made_up_papers({"boats": 30})
    ]
    papers = [*made_up_papers({"birds": 6, "bread": 100}), *in_passing]
    add(library, read(json.dumps(conference_records(papers))).papers)
    workspace = workspace_of(library)
    result = workspace.rank(workspace.request("birds"))
    assert result.matches.sum() >= 36
    planned = scheduling.plan(workspace, result, "UTC", 8).papers.values()
    assert [paper.title[:8] for paper in planned] == ["On birds"] * 6


def test_a_schedule_suggests_no_paper_that_was_disliked_or_swapped_out(library, conference):
    add(library, conference[:6])
    add(library, conference[:1], as_liked=True)
    workspace = workspace_of(library)
    steering.set_interests(workspace, "birds")
    keys = keys_in(workspace)
    marking.rate(workspace, keys[0], -1)  # though it was imported as liked
    marking.rate(workspace, keys[1], -1)
    marking.rate(workspace, keys[2], 1)
    for key in keys[2:4]:
        swap(workspace, key)
    plan = scheduling.plan(workspace, workspace.rank(workspace.request()), "UTC", 8)
    assert {visit.paper.id for s in plan.sessions for visit in s.visits} == set(keys[4:])


def test_posters_of_one_session_keep_their_halls(conference):
    moved = replace(conference[4], poster=replace(conference[4].poster, room="HALL B"))
    plan = schedule.plan("ICML 2026", "UTC", [moved, conference[2]], [], 0)
    (event,) = icalendar.Calendar.from_ical(calendar.calendar(plan)).walk("VEVENT")
    assert event["location"] == "HALL A, HALL B"
    assert [line[:12] for line in event["description"].splitlines()] == [
        "HALL A #1086",
        "HALL B #1072",
    ]
    assert "HALL B #1072" in page_of(plan)


def test_an_unknown_venue_has_no_zone_and_bare_times_are_its_own():
    paper = Paper("x", "Birds by Sound", poster=Slot(start="2026-07-07T09:00:00"))
    assert schedule.venue_zone([paper]) == ""
    assert schedule.plan("X", "Europe/Vienna", [paper], [], 0).sessions[0].hours == "09:00–11:00"


def test_the_calendar_is_in_utc_with_stable_ids(plan, conference):
    def events(plan):
        return icalendar.Calendar.from_ical(calendar.calendar(plan)).walk("VEVENT")

    first = events(plan)
    assert len({event["uid"] for event in first}) == len(first) == 4
    assert first[2].start == datetime(2026, 7, 7, 5, tzinfo=UTC)
    assert [line.split()[0] for line in first[2]["description"].splitlines()] == [
        "#890",
        "#1072",
        "#1086",
        "#1100",
    ]
    assert b"TZID" not in calendar.calendar(plan)
    shorter = events(schedule.plan("ICML 2026", "UTC", conference[:1], [], 0))
    assert [event["uid"] for event in shorter] == [first[0]["uid"], first[2]["uid"]]


def test_the_sheet_stands_alone(plan):
    page = page_of(plan)
    assert "&lt;script&gt;No Slot" in page and "#1072" in page
    assert page.count("<script") == 1 and "default-src 'none'" in page
    assert not re.search(r"<link|<img|src=|url\(", page)
