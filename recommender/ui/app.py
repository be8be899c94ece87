"""The frame around every page."""

from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from recommender import errors
from recommender.library import Damaged, retractions, staleness, whole_backups
from recommender.ui import events
from recommender.ui.pages import (
    backups,
    discover,
    inbox,
    library,
    picks,
    reading_list,
    schedule,
    similar,
    topics,
)
from recommender.ui.tab import Drawing, Tab
from recommender.ui.widgets import components, controls, jobs, sidebar
from recommender.ui.widgets.text import notice

_PAGES = [
    ("discover", "Discover", ":material/explore:", discover.show),
    ("inbox", "Inbox", ":material/inbox:", inbox.show),
    ("picks", "Give me 40", ":material/checklist:", picks.show),
    ("reading-list", "Reading list", ":material/bookmark:", reading_list.show),
    ("topics", "Topics", ":material/bubble_chart:", topics.show),
    ("schedule", "Schedule", ":material/event:", schedule.show),
    ("library", "Library", ":material/library_books:", library.show),
]


def main() -> None:
    # An emoji, since a Material icon would be fetched from Google as the favicon.
    st.set_page_config("Shortlist", "🔖", layout="wide")
    st.html(Path(__file__).with_name("page.css"))
    tab = Tab.current()
    pages = {
        path: st.Page(show, title=title, icon=icon, url_path=path, default=path == "discover")
        for path, title, icon, show in _PAGES
    }
    page = st.navigation(list(pages.values()), position="top")
    tab.page = page.url_path or "discover"
    tab.drawing = Drawing(is_whole_page=True)
    if tab.page != "inbox":
        tab.inbox = None
    if tab.page != "schedule":
        tab.schedule = None
    alerts = st.container(key="alerts-place")
    try:
        _act(tab)
        _draw(tab, pages, page)
    except Exception as error:
        if not isinstance(error, Damaged):
            notice(errors.described(error), "error")
        elif not tab.drawing.is_offered_recovery:
            backups.recovery(tab, str(error))
    with alerts:
        components.alerts(tab)
    # A new session learns what the browser sent only by drawing the page once.
    if _act(tab) or tab.drawing.needs_redraw:
        st.rerun()
    tab.drawing.is_whole_page = False


def _draw(tab: Tab, pages: dict[str, StreamlitPage], page: StreamlitPage) -> None:
    tab.library.refresher.start_stale(tab.library.imports.all())
    jobs.follow(tab)
    if tab.next_page not in ("", tab.page):
        st.switch_page(pages[tab.next_page])
    tab.next_page = ""
    sidebar.choose_profile_and_collection(tab)
    _banners(tab)
    jobs.show(tab)
    tab.drawing.frame = staleness.of_page(tab.workspace())
    (similar.show if similar.asked_for(tab) else page.run)()
    sidebar.meaning_status(tab)


def _act(tab: Tab) -> bool:
    return events.apply_pending(tab) | controls.act_on_queue(tab)


def _banners(tab: Tab) -> None:
    library = tab.library
    with st.container(gap="small"):
        if library.database.is_damaged:
            backups.recovery(tab, str(Damaged(library.database.path)))
        elif lost := library.snapshots.of_lost_library():
            backups.recovery(tab, whole_backups.GONE, lost)
        elif library.snapshots.fault:
            notice(f"No snapshot of your library was made. {library.snapshots.fault}", "warning")
        if tab.reports.recovery:
            dismiss = partial(setattr, tab.reports, "recovery", "")
            controls.dismissible(tab.reports.recovery, "info", dismiss, key="dismiss recovery")
        workspace = tab.workspace()
        if retracted := retractions.untold(workspace):
            warnings = " ".join(map(retractions.warning, retracted))
            noted = partial(retractions.note_told, workspace, retracted)
            controls.dismissible(warnings, "warning", noted, "Noted")
