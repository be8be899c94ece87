"""Reading list: saved papers with status, tags and notes, their export, and all ratings."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from recommender.export import pages
from recommender.formats.records import Entry
from recommender.formats.registry import FORMATS
from recommender.library import STATUSES, Workspace
from recommender.library.reading_list import ORDERS, ListFilter, Order, ReadingList, without_notes
from recommender.library.search import has_words
from recommender.papers import Paper
from recommender.papers.labels import counted
from recommender.ui.tab import Tab, View
from recommender.ui.widgets import components, controls
from recommender.ui.widgets.cards import plain_card, show_cards
from recommender.ui.widgets.components import Download
from recommender.ui.widgets.text import line, notice

_AT_ONCE = 60  # these cards need no explaining, so more are quick to draw

_FOLDER, _BIBTEX_NOTES = "obsidian folder", "notes in bibtex"


def show() -> None:
    tab = Tab.current()
    workspace = tab.workspace()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.header("Reading list", anchor=False, width="stretch")
        export = st.container(width="content")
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
    with export:
        _export_menu(tab, workspace, wanted, keys)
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
    return ListFilter(search, tuple(tags), "", subject or "", collection, order)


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
    options = {"listings": listings, "matched": keys, "tags": saved.tags, "summary": summary}
    show_cards(tab, workspace, "reading-list", cards, None, more=len(cards) < len(keys), **options)


def _in_held_order(view: View, keys: list[str]) -> list[str]:
    """Put newcomers first, and keep the others' places, though a change makes them the latest."""
    known, present = set(view.listed), set(keys)
    view.listed[:0] = [key for key in keys if key not in known]
    return [key for key in view.listed if key in present]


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


def _export_menu(tab: Tab, workspace: Workspace, wanted: ListFilter, keys: list[str]) -> None:
    """Draw the menu that exports the papers which the filters leave, in the order of `keys`."""

    def listed() -> list[Entry]:
        saved = ReadingList(Workspace(workspace.library, workspace.profile, workspace.collection))
        entries = {entry.paper.id: entry for entry in saved.for_export(wanted)}
        return [entries[key] for key in keys if key in entries]

    def written(format: str) -> str:
        is_plain = format == "bibtex" and not st.session_state[_BIBTEX_NOTES]
        return FORMATS[format].write(without_notes(listed(), format) if is_plain else listed())

    def page(with_notes: bool) -> str:
        title = ", ".join(wanted.tags) or wanted.subject or "Reading list"
        return pages.list_page(title, listed() if with_notes else without_notes(listed(), "html"))

    formats = {
        f.label: Download(f"reading-list.{f.extension}", f.media_type, partial(written, name))
        for name, f in FORMATS.items()
    }
    to_send = {
        label: Download("reading-list.html", "text/html", partial(page, notes))
        for label, notes in (("Page without notes", False), ("Page with my notes", True))
    }
    popover = st.popover("Export", icon=":material/download:", disabled=not keys, key="export")
    with popover, st.container(width=490, gap="small"):
        line(f"{counted(len(keys), 'paper')}, as listed")
        above = st.container()
        st.checkbox("BibTeX with my notes, ratings and statuses", key=_BIBTEX_NOTES)
        with above:
            components.downloads(tab, "exports", formats)
        line("To send to others", "One HTML file")
        components.downloads(tab, "pages", to_send)
        _obsidian(workspace, wanted)


def _obsidian(workspace: Workspace, wanted: ListFilter) -> None:
    def write() -> None:
        folder = controls.whole_path(_FOLDER, "~/Vault/Papers")
        saved = ReadingList(Workspace(workspace.library, workspace.profile, workspace.collection))
        report = saved.to_obsidian(saved.for_export(wanted), folder)
        workspace.prefer(_FOLDER, st.session_state[_FOLDER].strip(), is_common=True)
        st.session_state["obsidian report"] = wanted, str(report)

    line("Obsidian", "A note for each paper. Those that you edit there are left alone.")
    with st.container(horizontal=True, gap="small"):
        st.text_input(
            "A folder in your vault",
            workspace.common_preferences.get(_FOLDER, ""),
            placeholder="~/Vault/Papers",
            label_visibility="collapsed",
            key=_FOLDER,
        )
        controls.button("Write notes", write)
    reported_on, report = st.session_state.get("obsidian report", (None, ""))
    if reported_on == wanted:
        notice(report)
