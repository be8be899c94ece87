"""Schedule: the reading list by day and session, its files, and the marks from a phone."""

from functools import cache, partial
from zoneinfo import available_timezones

import streamlit as st

from recommender.errors import ShortlistError
from recommender.export import calendar, sheet
from recommender.library import Workspace, scheduling, sheet_marks, staleness
from recommender.library.relevance import on_a_subject
from recommender.planning.schedule import MAX_VISITS, Schedule
from recommender.ui.tab import HeldSchedule, Tab
from recommender.ui.widgets import components, controls, sidebar
from recommender.ui.widgets.cards import Card, show_cards, unplaced_cards
from recommender.ui.widgets.components import Download
from recommender.ui.widgets.text import line, notice

_FILES, _PASTED, _REPORT = "files of marks", "pasted marks", "report on marks"
_NOTHING_YET = "Nothing to plan yet. Write your interests or save some papers under Discover."
_NOTHING_FITS = "No poster is clearly on your subjects. Save some papers under Discover."


def show() -> None:
    tab = Tab.current()
    workspace = tab.workspace()
    sidebar.ranking_controls(tab, workspace)
    head = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    head.header("Schedule", anchor=False, width="stretch")
    if not workspace.papers.has_times:
        notice(
            f"“{workspace.collection.name}” has no session times."
            " Get a conference under Library, or choose one in the sidebar."
        )
        return

    cities, adjust = workspace.papers.cities, head.popover("Adjust", icon=":material/tune:")
    with adjust:
        about = "Unsaved papers that are clearly on your subjects fill each session up to this."
        number = partial(st.number_input, "Posters a session", 0, MAX_VISITS, help=about)
        visits = controls.preference(workspace, "visits", 8, number)
    with adjust if workspace.papers.venue_zone and not cities else st.container():
        zone = _zone_control(workspace)
    if not zone:
        notice(
            "This conference meets in several cities. Choose yours."
            if cities
            else "Where is this conference? Choose its time zone, so that its times are right.",
            "warning",
        )
        return

    _sessions(tab, zone, visits)


@components.fragment
def _sessions(tab: Tab, zone: str, visits: int) -> None:
    workspace = tab.workspace()
    held = _held(tab, workspace, zone, visits)

    def planned() -> Schedule:
        return scheduling.plan(workspace.afresh(), held.result, zone, visits)

    def page() -> str:
        return sheet.page(scheduling.sheet(workspace.afresh(), held.result, planned()))

    files = {
        "Sheet for phone or print": Download("schedule.html", "text/html", page),
        "Calendar": Download("schedule.ics", "text/calendar", lambda: calendar.calendar(planned())),
    }
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        if held.schedule.papers:
            components.downloads(tab, "schedule files", files)
        with st.popover("Bring marks back", icon=":material/smartphone:"), st.container(width=420):
            _marks_form(tab, workspace)
        if held.marks != _marks(workspace):
            about = "Learns from your thumbs, and drops what you disliked or took off the list."
            controls.button("Plan again", partial(setattr, tab, "schedule", None), help=about)
    if not held.schedule.papers:
        notice(_NOTHING_FITS if workspace.is_guided else _NOTHING_YET)
        return
    tab.view("schedule", held.made_at)
    cards, sections = _cards_and_sections(workspace, held)
    saved = sum(map(workspace.marks.is_saved, held.schedule.papers))
    summary = (
        f"{saved:,} saved and {len(held.schedule.papers) - saved:,} suggested · times in {zone}"
    )
    options = {"fixed": True, "sections": sections, "summary": summary}
    show_cards(tab, workspace, "schedule", cards, held.result.unshared, **options)


def _held(tab: Tab, workspace: Workspace, zone: str, visits: int) -> HeldSchedule:
    """Hold the plan still once the reader has begun on it, until they ask or leave the page."""
    asked = zone, visits, tab.method, workspace.collection.id, workspace.library.revision()
    basis = staleness.of_profile(workspace, asked, ignoring=staleness.CARD_ACTIONS)
    held, stage = tab.schedule, workspace.meaning_status().stage
    if held and held.basis == basis:
        has_begun = held.marks != _marks(workspace) or tab.view("schedule", held.made_at).opened
        if has_begun or held.meaning_stage == stage:
            return held
    result = workspace.rank(workspace.request(), tab.method)
    planned = scheduling.plan(workspace, result, zone, visits)
    tab.schedule = HeldSchedule(planned, result, basis, _marks(workspace), stage)
    return tab.schedule


def _marks(workspace: Workspace) -> str:
    return staleness.of_profile(workspace, ignoring={"follows"})


def _cards_and_sections(
    workspace: Workspace, held: HeldSchedule
) -> tuple[list[Card], list[dict[str, object]]]:
    schedule, papers, result = held.schedule, held.schedule.papers, held.result.unshared
    by_key = unplaced_cards(workspace, papers.values(), result, on_a_subject(result, papers))
    cards, sections = [], list[dict[str, object]]()
    for number, session in enumerate(schedule.sessions):
        heading = f"{session.short_day}, {session.hours}"
        remark = " · ".join(filter(None, [session.title, session.room]))
        sections.append(
            {"number": number, "heading": heading, "remark": remark, "warning": session.clash}
        )
        for visit in session.visits:
            card = by_key[visit.paper.id]
            place = {
                "section": number,
                "key": f"{number} {card['id']}",
                "board": session.place(visit) or "–",
            }
            badges = [badge for badge in card["badges"] if badge[1] != "when"]
            cards.append(card | place | {"badges": badges})
    last = len(sections)
    sections.append({"number": last, "heading": "Saved, without a slot here", "remark": ""})
    cards += [by_key[paper.id] | {"section": last} for paper in schedule.without_slot]
    return cards, sections


def _marks_form(tab: Tab, workspace: Workspace) -> None:
    def take() -> None:
        files, pasted = st.session_state[_FILES], st.session_state[_PASTED]
        given = [*(file.getvalue() for file in files), *([pasted] if pasted.strip() else [])]
        if not given:
            raise ShortlistError("Choose the file of marks, or paste them, first.")
        st.session_state[_REPORT] = str(sheet_marks.take(workspace, given))
        tab.schedule = None

    line(quiet="Save or copy them at the foot of the sheet on your phone.")
    st.file_uploader("The file of marks", accept_multiple_files=True, key=_FILES)
    st.text_area("Or paste them", key=_PASTED, height=68)
    controls.button("Take the marks", take, type="primary")
    if report := st.session_state.get(_REPORT):
        notice(report)


def _zone_control(workspace: Workspace) -> str | None:
    """Draw the choice of time zone, or of city where a conference meets in several."""
    known, cities = scheduling.time_zone(workspace), workspace.papers.cities
    label = "Your city" if cities else "The venue's time zone"
    zones = sorted({*(cities.values() or _zones()), known} - {""})
    position = zones.index(known) if known else None
    choose = partial(
        st.selectbox,
        label,
        zones,
        position,
        lambda zone: scheduling.city(workspace, zone) or zone,
        width=230,
    )
    key = f"zone {workspace.collection.id} {known}"
    return controls.setting(
        key, known or None, lambda zone: scheduling.set_time_zone(workspace, zone or known), choose
    )


@cache
def _zones() -> set[str]:
    return {zone for zone in available_timezones() if "/" in zone or zone == "UTC"}
