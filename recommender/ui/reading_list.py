"""Reading list: saved papers with status and notes, all ratings, and the exports."""

from functools import partial
from typing import Any

import streamlit as st

from recommender.formats.registry import FORMATS, Format
from recommender.library import STATUSES, Workspace
from recommender.library.finding import Finder
from recommender.papers.labels import counted
from recommender.ui import components, controls
from recommender.ui.cards import plain_card, show_cards
from recommender.ui.components import Download
from recommender.ui.tab import Tab

_AT_ONCE = 60  # these cards need no explaining, so more are quick to draw


def show() -> None:
    tab = Tab.current()
    workspace = tab.workspace()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header("Reading list", anchor=False, width="stretch")
        shown = controls.preference(workspace, "reading_list", "all", _status_control)
        with st.popover("Export", icon=":material/download:", disabled=not workspace.marks.saved):
            files = {
                f.label: Download(
                    f"reading-list.{f.extension}", f.media_type, partial(_export, workspace, f)
                )
                for f in FORMATS.values()
            }
            components.downloads(tab, "exports", files, stacked=True)
    if shown == "ratings":
        _ratings(tab, workspace)
        return
    view = tab.view("reading-list", shown)
    entries = [entry for entry in workspace.reading_list() if shown in ("all", entry.status)]
    cards = [
        plain_card(workspace, entry.paper) | {"editable": True}
        for entry in entries[: view.more + _AT_ONCE]
    ]
    summary = (
        counted(len(entries), "paper")
        if workspace.marks.saved
        else "Nothing saved yet: use a card's bookmark, or “Give me 40”."
    )
    # A card stays in view when its status changes or it is taken off the list.
    view.listed += [e.paper.id for e in entries[: len(cards)] if e.paper.id not in view.listed]
    listings = {
        key: vars(found) for key in view.listed if (found := workspace.marks.listings.get(key))
    }
    more = len(cards) < len(entries)
    show_cards(tab, workspace, "reading-list", cards, summary=summary, more=more, listings=listings)


def _status_control(stored: str, **options: Any) -> Any:
    return st.segmented_control(
        "Show",
        ["all", *STATUSES, "ratings"],
        default=stored,
        required=True,
        format_func=str.capitalize,
        label_visibility="collapsed",
        **options,
    )


def _export(workspace: Workspace, format: Format) -> str:
    return format.write(workspace.reading_list())


def _ratings(tab: Tab, workspace: Workspace) -> None:
    marks = workspace.marks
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
    papers = workspace.anywhere(view.listed)
    if search.strip():
        papers = [papers[position] for position in Finder(papers).find(search)]
    rows = [plain_card(workspace, paper) for paper in papers[: view.more + _AT_ONCE]]
    summary = "No ratings yet. Give some thumbs under Discover."
    if view.listed:
        summary = f"{len(marks.rated(1)):,} liked, {len(marks.rated(-1)):,} disliked"
        if marks.library:
            summary += ", with those you added as liked"
    more = len(rows) < len(papers)
    show_cards(
        tab, workspace, "reading-list", rows, summary=summary, more=more, fixed=True, table=True
    )
