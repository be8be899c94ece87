"""Adding papers from a page: progress, receipts, and the offer of a whole conference."""

from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime

import pandas as pd
import streamlit as st

from recommender import sources
from recommender.errors import ShortlistError
from recommender.library import Import, Receipt
from recommender.sources import Fetched, Progress
from recommender.sources.conference import SITES
from recommender.ui.tab import Tab
from recommender.ui.text import line, notice, showing_progress

_FEATURED = ("ICML", 2026)
_FIRST_YEAR = 2020


def add(
    tab: Tab, get: Callable[[Progress], list[Fetched]], *, into: str = "", as_liked: bool = False
) -> None:
    """Fetch or read, store, and go to the ranking. A fault is shown on the spot."""
    library = tab.library
    try:
        with showing_progress() as progress:
            arrivals = get(progress)
            progress("Merging them into your library", 0.5)
            profile = tab.desk().profile.id
            tab.receipts = library.add(arrivals, profile, into=into, as_liked=as_liked)
            tab.collection = tab.receipts[-1].collection or tab.collection
            tab.receipts_for = (tab.profile, tab.collection)
            progress("Building the index", 0.8)
            library.shelf(tab.desk().collection.id)
    except ShortlistError as error:
        notice(str(error), "error")
    else:
        tab.go_to("discover")


def fetch(tab: Tab, source: str, days: Sequence[date] = ()) -> None:
    add(tab, lambda progress: [sources.fetch(source, progress, *days)])


def refresh(tab: Tab, due: Sequence[Import]) -> None:
    try:
        with showing_progress() as progress:
            tab.receipts = [tab.library.refresh(source, progress) for source in due]
            tab.receipts_for = (tab.profile, tab.collection)
    except ShortlistError as error:
        notice(str(error), "error")
    else:
        st.rerun()


def offer_conference(tab: Tab) -> None:
    name, year = _FEATURED
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        line("This is a small sample.", "Rank a whole conference, or add your own under Library.")
        source = (
            f"{name}-{year}"
            if st.button(f"Get all of {name} {year}", icon=":material/download:")
            else ""
        )
        with st.popover("Another conference"):
            source = conference_picker() or source
    if source:
        fetch(tab, source)


def conference_picker() -> str:
    """The chosen source once its button is pressed."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Conference", list(SITES), width=130)
        years = range(max(datetime.now(UTC).year, _FEATURED[1]) + 1, _FIRST_YEAR - 1, -1)
        year = st.selectbox("Year", years, 1, width=110)
        return f"{name}-{year}" if st.button("Get the papers", type="primary") else ""


def show_receipts(tab: Tab) -> None:
    if not tab.receipts or tab.receipts_for != (tab.profile, tab.collection):
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap="small"):
            for receipt in tab.receipts:
                _show_receipt(receipt)
        st.button("Dismiss", on_click=tab.receipts.clear)


def _show_receipt(receipt: Receipt) -> None:
    counts = " · ".join(f"{count:,} {label}" for label, count in receipt.counts.items())
    line(receipt.headline, counts)
    for warning in receipt.warnings:
        notice(warning, "warning")
    if receipt.problems:
        failures = pd.DataFrame(
            [(p.line, p.message) for p in receipt.problems], columns=["Line", "Why it failed"]
        )
        st.dataframe(failures, hide_index=True, height=min(220, 38 + 35 * len(failures)))
