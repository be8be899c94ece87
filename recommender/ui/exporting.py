"""The reading list's Export menu."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import streamlit as st

from recommender.errors import ShortlistError
from recommender.export import pages
from recommender.formats.records import Entry
from recommender.formats.registry import FORMATS
from recommender.library import Workspace
from recommender.library.reading_list import ReadingList, Selection
from recommender.papers.labels import counted
from recommender.ui import components, controls
from recommender.ui.components import Download
from recommender.ui.tab import Tab
from recommender.ui.text import line, notice

_FOLDER = "obsidian folder"


def menu(tab: Tab, workspace: Workspace, wanted: Selection, count: int) -> None:
    """It exports the papers that the filters leave."""

    def written(write: Callable[[Sequence[Entry]], str]) -> str:
        return write(ReadingList(workspace).for_export(wanted))

    def page(with_notes: bool, entries: Sequence[Entry]) -> str:
        title = ", ".join(wanted.tags) or wanted.subject or "Reading list"
        return pages.list_page(title, [e if with_notes else replace(e, note="") for e in entries])

    formats = {
        f.label: Download(f"reading-list.{f.extension}", f.media_type, partial(written, f.write))
        for f in FORMATS.values()
    }
    to_send = {
        label: Download("reading-list.html", "text/html", partial(written, partial(page, notes)))
        for label, notes in (("Page without notes", False), ("Page with my notes", True))
    }
    popover = st.popover("Export", icon=":material/download:", disabled=not count, key="export")
    with popover, st.container(width=490, gap="small"):
        line(f"{counted(count, 'paper')}, as listed")
        components.downloads(tab, "exports", formats)
        line("To send to others", "One HTML file")
        components.downloads(tab, "pages", to_send)
        _obsidian(workspace, wanted)


def _obsidian(workspace: Workspace, wanted: Selection) -> None:
    def write() -> None:
        typed = st.session_state[_FOLDER].strip().strip("\"'")  # Windows copies a path in quotes
        if not typed or not Path(typed).expanduser().is_absolute():
            raise ShortlistError("Give the folder's whole path, such as ~/Vault/Papers.")
        saved = ReadingList(Workspace(workspace.library, workspace.profile, workspace.collection))
        report = saved.to_obsidian(saved.for_export(wanted), Path(typed))
        workspace.keep_typed(_FOLDER, typed)
        st.session_state["obsidian report"] = wanted, str(report)

    line("Obsidian", "A note for each paper. Those that you edit there are left alone.")
    with st.container(horizontal=True, gap="small"):
        st.text_input(
            "A folder in your vault",
            workspace.typed(_FOLDER),
            placeholder="~/Vault/Papers",
            label_visibility="collapsed",
            key=_FOLDER,
        )
        controls.button("Write notes", write)
    reported_on, report = st.session_state.get("obsidian report", (None, ""))
    if reported_on == wanted:
        notice(report)
