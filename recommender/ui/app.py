"""The frame around every page."""

from pathlib import Path

import streamlit as st

from recommender.errors import ShortlistError
from recommender.ui import discover, events, manage, picks, plan, reading_list, sidebar, topics
from recommender.ui.tab import Tab
from recommender.ui.text import notice

_PAGES = [
    ("discover", "Discover", ":material/explore:", discover.show),
    ("picks", "Give me 40", ":material/checklist:", picks.show),
    ("reading-list", "Reading list", ":material/bookmark:", reading_list.show),
    ("topics", "Topics", ":material/bubble_chart:", topics.show),
    ("schedule", "Schedule", ":material/event:", plan.show),
    ("library", "Library", ":material/library_books:", manage.show),
]


def main() -> None:
    # An emoji, since a Material icon would be fetched from Google as the favicon.
    st.set_page_config("Shortlist", "🔖", layout="wide")
    st.html(Path(__file__).with_name("page.css"))
    tab = Tab.current()
    tab.pages = {
        path: st.Page(show, title=title, icon=icon, url_path=path, default=path == "discover")
        for path, title, icon, show in _PAGES
    }
    page = st.navigation(list(tab.pages.values()), position="top")
    try:
        events.apply_pending(tab)
        sidebar.choose_profile_and_collection(tab)
        page.run()
    except ShortlistError as error:
        notice(str(error), "error")
