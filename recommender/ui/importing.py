"""Start fetches from a page, and offer a whole conference."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial

import streamlit as st

from recommender.background import Progress
from recommender.library import Import, Workspace, adding, fetching, looking_up
from recommender.library.adding import Delivery
from recommender.library.fetching import Days
from recommender.papers.labels import shorten
from recommender.ui import controls, jobs
from recommender.ui.tab import Tab
from recommender.ui.text import line

_FEATURED = ("ICML", 2026)
_FIRST_YEAR = 2020


def fetch(
    tab: Tab, source: str, title: str, days: Days | None = None, *, as_liked: bool = False
) -> None:
    profile = tab.workspace().profile.id

    def get(progress: Progress) -> list[Delivery]:
        fetched = fetching.fetch(source, progress, days)
        return adding.deliveries([fetched], profile, "", as_liked)

    jobs.start(tab, shorten(title, 100), get, (source, days, as_liked))


def refresh(tab: Tab, due: Sequence[Import]) -> None:
    """Each source is a job of its own, so that one that fails costs no other."""

    def get(source: Import, progress: Progress) -> list[Delivery]:
        return [adding.fetch_again(tab.library.database, source, progress)]

    for source in due:
        jobs.start(
            tab, f"Refreshing {source.name}", partial(get, source), source.id, then_show=False
        )


def look_up_abstracts(tab: Tab, workspace: Workspace, *, liked: bool) -> None:
    def get(progress: Progress) -> list[Delivery]:
        return [looking_up.abstracts(workspace, progress, liked=liked)]

    request = (looking_up.NAME, workspace.profile.id, workspace.collection.id, liked)
    jobs.start(tab, looking_up.NAME, get, request, then_show=False)


def offer_conference(tab: Tab) -> None:
    name, year = _FEATURED
    if any(job.is_running for job in tab.library.jobs.all()):
        return  # its progress stands in this place
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        line("This is a small sample.", "Your own papers go in under Library.")
        get = partial(_get_conference, tab, name, year)
        controls.button(f"Get all of {name} {year}", get, icon=":material/download:")


def conference_picker(tab: Tab) -> None:
    state = st.session_state
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Conference", fetching.CONFERENCES, filter_mode=None, width=130, key="conference"
        )
        years = range(max(datetime.now(UTC).year, _FEATURED[1]) + 1, _FIRST_YEAR - 1, -1)
        st.selectbox("Year", years, 1, filter_mode=None, width=110, key="year")
        controls.button(
            "Get the papers",
            lambda: _get_conference(tab, state["conference"], state["year"]),
            type="primary",
        )


def _get_conference(tab: Tab, name: str, year: int) -> None:
    fetch(tab, f"{name}-{year}", f"{name} {year}")
