"""Reading list: saved papers with status, tags and notes, their export, and all ratings."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from recommender.formats.records import NO_SUBJECT
from recommender.library import STATUSES, Workspace
from recommender.library.reading_list import ORDERS, ListFilter, Order, ReadingList
from recommender.library.search import has_words
from recommender.papers import Paper
from recommender.papers.labels import counted
from recommender.ui.pages import exports
from recommender.ui.tab import Tab, View
from recommender.ui.widgets import controls
from recommender.ui.widgets.cards import plain_card, show_cards

_AT_ONCE = 60  # these cards need no explaining, so more are quick to draw


def show() -> None:
    tab = Tab.current()
    workspace = tab.workspace()
    head = st.container(horizontal=True, vertical_alignment="center", gap="small")
    head.header("Reading list", anchor=False, width="content")
    head.space("stretch")
    with st.container(gap="small"):
        exports.under_way(tab)
    row = st.container(horizontal=True, vertical_alignment="center", gap="small")
    with row:
        shown = _status_control()
    if shown == "ratings":
        with row:
            search = _search_box("Find a rating", "Find by title or author")
        _ratings(tab, workspace, search)
        return
    saved = ReadingList(workspace)
    with row:
        wanted = replace(
            _selection(tab, workspace, saved), status=shown if shown in STATUSES else ""
        )
    papers = {entry.paper.id: entry.paper for entry in saved.select(wanted)}
    view = tab.view("reading-list", wanted)
    keys = _in_held_order(view, list(papers)) if wanted.order == "changed" else list(papers)
    if wanted.is_grouped:
        keys = _under_held_headings(view, saved, keys)
    with head:
        exports.buttons(tab, exports.Listed(workspace, wanted, keys))
    _saved(tab, workspace, saved, {key: papers[key] for key in keys}, wanted)


def _search_box(label: str, hint: str) -> str:
    return st.text_input(label, type="search", placeholder=hint, label_visibility="collapsed")


def _selection(tab: Tab, workspace: Workspace, saved: ReadingList) -> ListFilter:
    """Draw the list's filters.

    The filters last while the page is open, so that none hides a paper that is saved later.
    """
    if not workspace.marks.listings:
        return ListFilter()
    search = _search_box("Search the list", "Search titles, authors, notes and tags")
    keys = {name: f"listed {name} {tab.profile}" for name in ("tags", "subject", "collection")}
    filters = st.popover("Filter and sort", on_change="rerun", key="filter")
    tags, subject, collection = (st.session_state.get(key) for key in keys.values())
    with filters:
        # Subjects may have to be worked out. A filter that is set stays among the choices.
        found = saved.subjects.values() if filters.open else ()
        subjects = sorted({*found, subject or ""} - {""}, key=str.casefold)
        names = {c.id: c.name for c in tab.library.collections.all()}
        choose = partial(st.selectbox, index=None, placeholder="Any", width=300)
        known = list(dict.fromkeys([*saved.tags, *(tags or ())]))
        tags = st.multiselect("Tags", known, placeholder="Any", key=keys["tags"], width=300)
        subject = choose("Subject", subjects, key=keys["subject"])
        collection = choose("Collection", names, format_func=names.get, key=keys["collection"])
        order: Order = controls.preference(workspace, "order", "changed", _order_control)
        grouped = controls.preference(workspace, "grouped", False, _grouping_control)
    return ListFilter(search, tuple(tags), "", subject or "", collection, order, grouped)


def _grouping_control(stored: bool, **options: Any) -> bool:
    return st.toggle("Group by subject", stored, **options)


def _order_control(stored: Order, **options: Any) -> Any:
    choose = partial(st.selectbox, width=300)
    return choose("Order", ORDERS, list(ORDERS).index(stored), ORDERS.__getitem__, **options)


def _saved(
    tab: Tab, workspace: Workspace, saved: ReadingList, papers: dict[str, Paper], wanted: ListFilter
) -> None:
    view, marks, keys = tab.view("reading-list", wanted), workspace.marks, list(papers)
    cards = [
        plain_card(workspace, papers[key]) | {"editable": True}
        for key in keys[: view.more + _AT_ONCE]
    ]
    summary = counted(len(saved.entries), "paper")
    if not saved.entries:
        summary = "Nothing saved yet: use a card's bookmark, or “Give me 40”."
    elif len(keys) < len(saved.entries):
        summary = f"{len(keys):,} of {summary}"
    place = next((c.name for c in tab.library.collections.all() if c.id == wanted.collection), "")
    filters = [
        wanted.status and f"marked “{wanted.status}”",
        wanted.search and f"with “{wanted.search}”",
        *(f"tagged {tag}" for tag in wanted.tags),
        wanted.subject,
        place and f"in {place}",
    ]
    summary = " · ".join(filter(None, [summary, *filters]))
    # A card stays in view when it no longer passes the filters, or is taken off the list.
    view.drawn.update(keys[: len(cards)])
    listings = {
        key: {"status": found.status, "tags": workspace.tags.get(key, [])}
        | ({"note": found.note} if key in view.drawn else {})
        for key in (*keys, *view.drawn)
        if (found := marks.listings.get(key))
    }
    options: dict[str, object] = {
        "listings": listings,
        "matched": keys,
        "tags": saved.tags,
        "summary": summary,
    }
    if wanted.is_grouped:
        sizes = Counter(_heading(saved, key) for key in keys)
        for key, card in zip(keys, cards, strict=False):
            card["section"] = view.headings.index(_heading(saved, key))
        options["sections"] = [
            {"number": number, "heading": heading, "remark": counted(sizes[heading], "paper")}
            for number, heading in enumerate(view.headings)
        ]
    show_cards(tab, workspace, "reading-list", cards, None, more=len(cards) < len(keys), **options)


def _in_held_order(view: View, keys: list[str]) -> list[str]:
    """Put newcomers first, and keep the others' places, though a change makes them the latest."""
    known, present = set(view.listed), set(keys)
    view.listed[:0] = [key for key in keys if key not in known]
    return [key for key in view.listed if key in present]


def _under_held_headings(view: View, saved: ReadingList, keys: list[str]) -> list[str]:
    """Sort papers by their headings, which keep their places while cards may stand under them."""
    view.headings = list(dict.fromkeys([*view.headings, *(_heading(saved, key) for key in keys)]))
    return sorted(keys, key=lambda key: view.headings.index(_heading(saved, key)))


def _heading(saved: ReadingList, key: str) -> str:
    return saved.subjects[key] or NO_SUBJECT


def _status_control() -> str:
    """Draw the status filter. Like the others it ends with the page, and so hides no later save."""
    return st.segmented_control(
        "Show",
        ["all", *STATUSES, "ratings"],
        default="all",
        required=True,
        format_func=str.capitalize,
        label_visibility="collapsed",
        key="status shown",
    )


def _ratings(tab: Tab, workspace: Workspace, search: str) -> None:
    marks = workspace.marks
    view = tab.view("reading-list", "ratings", search)
    # The latest first. A row keeps its place when its thumb is changed or taken back.
    rated, listed = [*reversed(marks.ratings), *marks.imported_likes], set(view.listed)
    view.listed[:0] = [key for key in dict.fromkeys(rated) if key not in listed]
    papers = workspace.anywhere(view.listed)
    papers = [paper for paper in papers if has_words(search, [paper.title, *paper.authors])]
    rows = [plain_card(workspace, paper) for paper in papers[: view.more + _AT_ONCE]]
    summary = "No ratings yet. Give some thumbs under Discover."
    if view.listed:
        summary = f"{len(marks.rated(1)):,} liked, {len(marks.rated(-1)):,} disliked"
        if marks.imported_likes:
            summary += ", with those you added as liked"
        if not papers:
            summary = f"No rated paper has “{search}” in its title or among its authors."
    more = len(rows) < len(papers)
    show_cards(
        tab, workspace, "reading-list", rows, summary=summary, more=more, fixed=True, table=True
    )
