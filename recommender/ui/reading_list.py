"""Reading list: saved papers with status and notes, all ratings, and the exports."""

from functools import partial

import pandas as pd
import streamlit as st

from recommender.errors import ShortlistError
from recommender.formats.writer import FORMATS, Format
from recommender.library import STATUSES, Desk
from recommender.papers.cleaning import without_math
from recommender.ui.cards import plain_card, show_cards
from recommender.ui.tab import Tab
from recommender.ui.text import counted, notice

_SHOWN = {1: "Liked", -1: "Disliked", 0: "In my library"}
_THUMBS = {"Liked": 1, "Disliked": -1, "No thumb": 0}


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
        _ratings(desk)
        return
    view = tab.view("reading-list", shown)
    entries = [entry for entry in desk.reading_list() if shown in ("all", entry.status)]
    cards = [
        plain_card(desk, entry.paper) | {"status": entry.status, "note": entry.note}
        for entry in entries[: 3 * view.length]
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


def _ratings(desk: Desk) -> None:
    ratings = dict.fromkeys(desk.marks.library, 0) | desk.marks.ratings
    if not ratings:
        notice("No ratings yet. Give some thumbs under Discover.")
        return
    papers = desk.library.papers(sorted(ratings))
    papers.sort(key=lambda paper: paper.title.casefold())
    table = pd.DataFrame(
        {
            "Rating": [_SHOWN[ratings[paper.id]] for paper in papers],
            "Paper": [without_math(paper.title) for paper in papers],
        }
    )
    # Edits are reported by position, so the editor's key is tied to the very rows that it shows.
    key = f"ratings {desk.profile.id} {hash(tuple((p.id, ratings[p.id]) for p in papers))}"

    def store() -> None:
        for position, change in st.session_state[key]["edited_rows"].items():
            try:
                desk.rate(papers[position].id, _THUMBS.get(change["Rating"], 0))
            except ShortlistError as error:
                st.session_state["rating fault"] = str(error)

    fault = st.session_state.pop("rating fault", "")
    if fault:
        notice(fault, "error")
    key += " unstored" * bool(fault)
    st.caption("Select a rating twice to change it. Papers in your library count as liked.")
    column = st.column_config.SelectboxColumn(
        options=[*_THUMBS, _SHOWN[0]], required=True, width=120, pinned=True
    )
    st.data_editor(
        table,
        hide_index=True,
        disabled=["Paper"],
        column_config={"Rating": column},
        key=key,
        on_change=store,
        height="content" if len(papers) < 15 else 560,
    )
