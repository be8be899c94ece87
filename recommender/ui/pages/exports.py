"""The ways out of the reading list: files, Zotero, Obsidian and a folder of PDFs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import streamlit as st

from recommender.background import Progress
from recommender.export import files, pages, related_work
from recommender.formats.records import Entry
from recommender.formats.registry import FORMATS
from recommender.library import Workspace, pdf_folder, to_zotero
from recommender.library.reading_list import ListFilter, ReadingList, without_notes
from recommender.papers.labels import counted
from recommender.papers.retractions import marked_title
from recommender.ui.tab import Tab
from recommender.ui.widgets import components, controls
from recommender.ui.widgets.components import Download
from recommender.ui.widgets.text import Tone, line, links, notice, progress_bar

_BIBTEX_NOTES, _VAULT, _PDFS = "notes in bibtex", "obsidian folder", "pdf folder"
_USUAL_FOLDERS = {_PDFS: "~/Papers"}
_SENDING, _FETCHING = "Sending to Zotero", "Getting the PDFs"  # the tasks' keys and titles


@dataclass(frozen=True)
class Listed:
    """The papers that the filters leave, in the order of `keys`."""

    drawn_for: Workspace
    wanted: ListFilter
    keys: list[str]

    def entries(self, *, with_notes: bool = True, format: str = "") -> list[Entry]:
        """Read them anew, with whatever was typed since the page was drawn."""
        unordered = replace(self.wanted, order="saved", is_grouped=False)  # which ranks nothing
        found = ReadingList(self.drawn_for.afresh()).for_export(unordered)
        by_key = {entry.paper.id: entry for entry in found}
        entries = [by_key[key] for key in self.keys if key in by_key]
        return entries if with_notes else without_notes(entries, format)


def buttons(tab: Tab, listed: Listed) -> None:
    def send(progress: Progress) -> to_zotero.Report:
        return to_zotero.send(listed.drawn_for.afresh(), listed.entries(), progress)

    controls.button(
        "Send to Zotero",
        partial(tab.library.background.start, _SENDING, send),
        icon=":material/send:",
        disabled=not listed.keys,
    )
    menu = st.popover("Export", icon=":material/download:", disabled=not listed.keys, key="export")
    with menu, st.container(width=490, gap="small"):
        _downloads(tab, listed)
        _pdfs(tab, listed)
        _obsidian(listed)


def _downloads(tab: Tab, listed: Listed) -> None:
    def written(format: str) -> str:
        with_notes = format != "bibtex" or st.session_state[_BIBTEX_NOTES]
        return FORMATS[format].write(listed.entries(with_notes=with_notes, format=format))

    def page(with_notes: bool) -> str:
        wanted, entries = listed.wanted, listed.entries(with_notes=with_notes)
        title = ", ".join(wanted.tags) or wanted.subject or "Reading list"
        return pages.list_page(title, entries, is_grouped=wanted.is_grouped)

    formats = {
        f.label: Download(f"reading-list.{f.extension}", f.media_type, partial(written, name))
        for name, f in FORMATS.items()
    }
    to_read = {
        "Related work": Download(
            "related-work.md", "text/markdown", lambda: related_work.skeleton(listed.entries())
        ),
        "Page without notes": Download("reading-list.html", "text/html", partial(page, False)),
        "Page with my notes": Download("reading-list.html", "text/html", partial(page, True)),
    }
    line(f"{counted(len(listed.keys), 'paper')}, as listed")
    above = st.container()
    st.checkbox("BibTeX with my notes, ratings and statuses", key=_BIBTEX_NOTES)
    with above:
        components.downloads(tab, "exports", formats)
    line("To write from, or to send")
    components.downloads(tab, "pages", to_read)


def _pdfs(tab: Tab, listed: Listed) -> None:
    def start(folder: Path) -> None:
        files.make_folder(folder)
        papers = [entry.paper for entry in listed.entries()]
        tab.library.background.start(_FETCHING, partial(pdf_folder.save, papers, folder))

    line("PDFs", "From arXiv, PMLR and ACL. The others are listed as links.")
    _folder_form(listed, _PDFS, "A folder for the PDFs", "~/Papers", "Get the PDFs", start)


def _obsidian(listed: Listed) -> None:
    def write(folder: Path) -> None:
        report = ReadingList(listed.drawn_for).to_obsidian(listed.entries(), folder)
        st.session_state["obsidian report"] = listed.wanted, str(report)

    line("Obsidian", "A note for each paper. Those that you edit there are left alone.")
    _folder_form(listed, _VAULT, "A folder in your vault", "~/Vault/Papers", "Write notes", write)
    reported_on, report = st.session_state.get("obsidian report", (None, ""))
    if reported_on == listed.wanted:
        notice(report)


def _folder_form(
    listed: Listed, key: str, label: str, example: str, verb: str, act: Callable[[Path], None]
) -> None:
    """Draw a box for a folder, which is remembered once `act` has used it."""
    workspace = listed.drawn_for

    def use() -> None:
        act(controls.whole_path(key, example))
        workspace.prefer(key, st.session_state[key].strip(), is_common=True)

    with st.container(horizontal=True, gap="small"):
        stored = workspace.common_preferences.get(key, _USUAL_FOLDERS.get(key, ""))
        st.text_input(label, stored, placeholder=example, label_visibility="collapsed", key=key)
        controls.button(verb, use, width=130)


def under_way(tab: Tab) -> None:
    """Draw the progress of each task, and then its report until that is dismissed."""
    background = tab.library.background
    for title in (_SENDING, _FETCHING):
        if not (task := background.latest(title)):
            continue
        if task.is_running:
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                with st.container():
                    _progress(tab, title)
                controls.button("Cancel", task.cancel, f"cancel {title}")
            continue
        report, dismiss = task.result, partial(background.forget, title)
        is_well = isinstance(report, pdf_folder.Report | to_zotero.Report) and report.is_complete
        tone: Tone = "info" if is_well else "warning"
        controls.dismissible(task.fault or str(report), tone, dismiss, key=f"dismiss {title}")
        if isinstance(report, pdf_folder.Report) and report.missing:
            found = [(marked_title(own.paper), own.link, own.cause) for own in report.missing]
            links("PDFs to open in the browser", found)


@st.fragment(run_every=0.7)
def _progress(tab: Tab, title: str) -> None:
    task = tab.library.background.latest(title)
    if not task or not task.is_running:
        st.rerun()
    progress_bar(title, "Stopping" if task.is_cancelled else task.doing, task.done)
