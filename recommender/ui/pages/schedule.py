"""Schedule: the reading list by day and session."""

from functools import cache, partial
from zoneinfo import available_timezones

import streamlit as st

from recommender.export import calendar, pages
from recommender.library import Workspace, scheduling
from recommender.planning.schedule import MAX_VISITS
from recommender.ui.tab import Tab
from recommender.ui.widgets import components, controls, sidebar
from recommender.ui.widgets.components import Download
from recommender.ui.widgets.text import notice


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
        about = "Your best unsaved papers fill each session up to this."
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

    schedule = scheduling.plan(
        workspace, workspace.rank(workspace.request(), tab.method), zone, visits
    )
    if not schedule.sessions and not schedule.without_slot:
        notice("Nothing to plan yet. Write your interests or save some papers under Discover.")
        return
    files = {
        "Calendar": Download("schedule.ics", "text/calendar", partial(calendar.calendar, schedule)),
        "Sheet to print": Download(
            "schedule.html", "text/html", partial(pages.schedule_page, schedule)
        ),
    }
    components.downloads(tab, "schedule files", files)
    st.html(pages.schedule_body(schedule))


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
