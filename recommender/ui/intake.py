"""The Library page's forms for adding files, pasted text and sources."""

from datetime import timedelta

import streamlit as st

from recommender.errors import ShortlistError
from recommender.formats.fields import meaning
from recommender.formats.reader import read_bytes
from recommender.library import adding
from recommender.sources import Fetched, Progress, arxiv
from recommender.ui import importing
from recommender.ui.tab import Tab
from recommender.ui.text import notice

_NO_COLUMN = "(none)"


def show_forms(tab: Tab) -> None:
    files, pasted, conference, feed, other = st.tabs(
        ["Files", "Paste", "Conference", "arXiv", "Zotero, PMLR, link"]
    )
    with files:
        uploads = st.file_uploader(
            "BibTeX, RIS, CSV, Excel, JSON, arXiv Atom, text or Markdown, gzipped or not",
            accept_multiple_files=True,
        )
        _add_content(tab, "files", {upload.name: upload.getvalue() for upload in uploads})
    with pasted:
        text = st.text_area(
            "Abstracts, titles, BibTeX, a table, or arXiv ids and links", height=160
        )
        _add_content(
            tab, "text", {"Pasted papers": text.encode(errors="replace")} if text.strip() else {}
        )
    with conference:
        if source := importing.conference_picker():
            importing.fetch(tab, source)
    with feed:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            categories = st.text_input("Categories", "cs.LG, stat.ML")
            week = (arxiv.today() - timedelta(days=6), arxiv.today())
            days = st.date_input("Submitted", week, max_value=arxiv.today(), format="YYYY-MM-DD")
            pressed = st.button("Get from arXiv", type="primary")
        if pressed:
            importing.fetch(tab, f"arxiv:{categories}", days=days)
    with other:
        _other_sources(tab)


def _add_content(tab: Tab, kind: str, contents: dict[str, bytes]) -> None:
    asked: dict[str, tuple[str, list[str]]] = st.session_state.setdefault(f"unclear {kind}", {})
    columns = {name: _pick_columns(name, *asked[name]) for name in contents if name in asked}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        as_liked = (
            st.radio(
                "Add as", ["Papers to rank", "Papers I like"], horizontal=True, key=f"as {kind}"
            )
            == "Papers I like"
        )
        into = st.selectbox(
            "Into",
            [collection.name for collection in tab.library.collections()],
            None,
            placeholder="A new collection",
            accept_new_options=True,
            disabled=as_liked,
            key=f"into {kind}",
        )
        pressed = st.button(f"Add the {kind}", type="primary")

    def read(progress: Progress) -> list[Fetched]:
        if not contents:
            raise ShortlistError(
                "Choose a file first." if kind == "files" else "Paste something first."
            )
        arrivals = []
        for name, content in contents.items():
            if kind == "text" and arxiv.ids_in(text := content.decode()):
                return [arxiv.fetch(text, progress, None, None)]
            progress(f"Reading {name}", 0.15)
            result = read_bytes(content, columns.get(name))
            if result.headers and asked.get(name, ("", []))[1] != result.headers:
                asked[name] = (result.problems[0].message, result.headers)
                st.rerun()
            arrivals.append(adding.from_file(name, result))
        asked.clear()
        return arrivals

    if pressed:
        importing.add(tab, read, into=into or "", as_liked=as_liked)


def _pick_columns(name: str, question: str, headers: list[str]) -> dict[str, str]:
    notice(f"{name}: {question}", "warning")
    chosen = {}
    with st.container(horizontal=True):
        for position, field in enumerate(["title", "abstract"]):
            guess = next((h for h in headers if meaning(h)[0] == field), _NO_COLUMN)
            options = [_NO_COLUMN, *headers]
            header = st.selectbox(
                f"{field.title()} column", options, options.index(guess), key=f"{name} {position}"
            )
            chosen[field] = "" if header == _NO_COLUMN else header
    return chosen


def _other_sources(tab: Tab) -> None:
    for label, hint, action, prefix in [
        (
            "Zotero on this computer, as papers I like",
            "A collection's name, or nothing for all",
            "Read Zotero",
            "zotero:",
        ),
        ("PMLR volume", "267", "Get the volume", "pmlr:"),
        ("Web address of a file", "https://…", "Get the file", ""),
    ]:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            value = st.text_input(label, placeholder=hint)
            pressed = st.button(action, width=140)
        if pressed:
            importing.fetch(tab, prefix + value.strip())
