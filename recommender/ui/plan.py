"""Schedule: the reading list by day and session."""

from functools import cache
from zoneinfo import available_timezones

import streamlit as st

from recommender.schedule import has_times
from recommender.sheets import calendar, pages
from recommender.ui import sidebar
from recommender.ui.tab import Tab
from recommender.ui.text import notice


def show() -> None:
    tab = Tab.current()
    desk = tab.desk()
    ranker = sidebar.ranking_controls(tab, desk)
    st.header("Schedule", anchor=False)
    if not has_times(desk.shelf.papers):
        notice(
            f"“{desk.collection.name}” has no session times."
            " Get a conference under Library, or choose one in the sidebar."
        )
        return

    known = desk.time_zone()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        zones = sorted({*_zones(), known} - {""})
        zone = st.selectbox(
            "The venue's time zone",
            zones,
            zones.index(known) if known else None,
            key=f"zone {desk.collection.id} {known}",
            width=230,
        )
        visits = st.number_input(
            "Posters a session",
            0,
            100,
            8,
            help="Your best unsaved papers fill each session up to this.",
            width=160,
        )
        downloads = st.container(horizontal=True, width="content")
    if not zone:
        notice(
            "Where is this conference? Choose its time zone, so that the times come out right.",
            "warning",
        )
        return
    if zone != known:
        desk.set_time_zone(zone)
        st.rerun()

    schedule = desk.plan(desk.rank(ranker, tab.method), zone, visits)
    if not schedule.sessions and not schedule.without_slot:
        notice("Nothing to plan yet. Write your interests or save some papers under Discover.")
        return
    downloads.download_button(
        "Calendar",
        calendar.calendar(schedule),
        "schedule.ics",
        "text/calendar",
        icon=":material/event:",
        on_click="ignore",
    )
    downloads.download_button(
        "Sheet to print",
        pages.schedule_page(schedule),
        "schedule.html",
        "text/html",
        icon=":material/print:",
        on_click="ignore",
    )
    st.html(pages.schedule_body(schedule))


@cache
def _zones() -> set[str]:
    return {zone for zone in available_timezones() if "/" in zone or zone == "UTC"}
