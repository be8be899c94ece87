"""Reading list: saved papers with status and notes, all ratings, and the exports."""

from functools import partial

import streamlit as st

from recommender.formats.writer import FORMATS, Format
from recommender.library import STATUSES, Desk
from recommender.library.finding import Finder
from recommender.ui.cards import plain_card, show_cards
from recommender.ui.tab import Tab
from recommender.ui.text import counted

_PAGES_AT_ONCE = 3  # these cards need no explaining, so more are quick to draw


def show() -> None:
    tab = Tab.current()
    desk = tab.desk()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header("Reading list", anchor=False, width="stretch")
        shown = st.segmented_control(
            "Show",
            ["all", *STATUSES, "ratings"],
            default="all",
            required=True,
            format_func=str.capitalize,
            label_visibility="collapsed",
        )
        with st.popover("Export", icon=":material/download:", disabled=not desk.marks.saved):
            for format in FORMATS.values():
                st.download_button(
                    format.label,
                    partial(_export, desk, format),
                    f"reading-list.{format.extension}",
                    format.media_type,
                    on_click="ignore",
                    width="stretch",
                )
    if shown == "ratings":
        _ratings(tab, desk)
        return
    view = tab.view("reading-list", shown)
    entries = [entry for entry in desk.reading_list() if shown in ("all", entry.status)]
    cards = [
        plain_card(desk, entry.paper) | {"status": entry.status, "note": entry.note}
        for entry in entries[: _PAGES_AT_ONCE * view.length]
    ]
    summary = (
        counted(len(entries), "paper")
        if desk.marks.saved
        else "Nothing saved yet: use a card's bookmark, or “Give me 40”."
    )
    show_cards(tab, desk, "reading-list", cards, summary=summary, more=len(cards) < len(entries))


def _export(desk: Desk, format: Format) -> bytes:
    """Read at the click, so that a note typed a moment ago is in it."""
    return format.write(Desk(desk.library, desk.profile, desk.collection).reading_list()).encode()


def _ratings(tab: Tab, desk: Desk) -> None:
    marks = desk.marks
    search = st.text_input(
        "Find a rating",
        placeholder="Find by title or author",
        label_visibility="collapsed",
        icon=":material/search:",
    )
    view = tab.view("reading-list", "ratings", search)
    # The latest first. A row keeps its place when its thumb is changed or taken back.
    rated, listed = [*reversed(marks.ratings), *marks.library], set(view.listed)
    view.listed[:0] = [key for key in dict.fromkeys(rated) if key not in listed]
    papers = desk.library.papers(view.listed)
    if search.strip():
        papers = [papers[position] for position in Finder(papers).find(search)]
    rows = [plain_card(desk, paper) for paper in papers[: _PAGES_AT_ONCE * view.length]]
    for row in rows:
        row["unrated"] = "In your library" if row["id"] in marks.library else "No thumb"
    summary = "No ratings yet. Give some thumbs under Discover."
    if view.listed:
        summary = f"{len(marks.rated(1)):,} liked, {len(marks.rated(-1)):,} disliked"
        summary += ", with those you added as liked" * bool(marks.library)
    more = len(rows) < len(papers)
    show_cards(tab, desk, "reading-list", rows, summary=summary, more=more, fixed=True, table=True)
