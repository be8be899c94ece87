"""Library: add files and sources, and manage collections and profiles."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

import streamlit as st

from recommender.errors import ShortlistError
from recommender.formats.fields import meaning
from recommender.formats.reader import read_bytes
from recommender.library import Collection, Desk, Import, adding, backups
from recommender.sources import Fetched, Progress, arxiv
from recommender.ui import importing
from recommender.ui.tab import Tab
from recommender.ui.text import counted, line, notice

_NO_COLUMN = "(none)"
_KEPT = "Your thumbs, notes and saved papers stay."


def show() -> None:
    tab = Tab.current()
    desk = tab.desk()
    st.header("Add papers", anchor=False)
    importing.show_receipts(tab)
    with st.container(border=True):
        _add_papers(tab)
    st.header("Collections", anchor=False)
    for collection in desk.library.collections():
        _collection(tab, collection)
    st.header("Profile", anchor=False)
    _profile(tab, desk)


def _add_papers(tab: Tab) -> None:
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


def _collection(tab: Tab, collection: Collection) -> None:
    library = tab.library
    size = counted(library.collection_size(collection.id), "paper")
    imports = [found for found in library.imports() if found.collection == collection.id]
    with st.container(border=True, gap="small"):
        with st.container(horizontal=True, vertical_alignment="center"):
            line(collection.name, size)
            due = [found for found in imports if found.is_source]
            wants_refresh = due and st.button(
                "Refresh", key=f"refresh {collection.id}", icon=":material/refresh:"
            )
            if st.button("Delete", key=f"delete {collection.id}", icon=":material/delete:"):
                _confirm(
                    f"“{collection.name}” goes, with its {size} and its sources. {_KEPT}",
                    lambda: library.delete_collection(collection.id),
                )
        for found in imports:
            _import(tab, found, removable=len(imports) > 1)
        if wants_refresh:
            importing.refresh(tab, due)


def _import(tab: Tab, found: Import, *, removable: bool) -> None:
    size = counted(tab.library.import_size(found.id), "paper")
    when = datetime.fromtimestamp(found.updated_at, UTC).astimezone()
    with st.container(horizontal=True, vertical_alignment="center"):
        kind = "Liked" if found.profile else "From"
        line(quiet=f"{kind}: {found.name}, {size}, {when:%Y-%m-%d %H:%M}")
        if removable and st.button("Remove", key=f"remove {found.id}", type="tertiary"):
            effect = "no longer count as liked" if found.profile else "leave this collection"
            _confirm(
                f"The {size} from “{found.name}” {effect}. {_KEPT}",
                lambda: tab.library.take_back(found.id),
            )


def _profile(tab: Tab, desk: Desk) -> None:
    library, profile, marks = desk.library, desk.profile, desk.marks
    holdings = (
        f"{counted(len(marks.ratings), 'rating')}, {counted(len(marks.saved), 'saved paper')}"
    )
    with st.container(border=True, gap="small"):
        with st.container(horizontal=True, vertical_alignment="center"):
            line(profile.name, holdings)
            _name_form(
                "Rename", profile.name, lambda name: library.rename_profile(profile.id, name)
            )
            st.download_button(
                "Back up",
                lambda: backups.back_up(Desk(library, profile, desk.collection)),
                "shortlist-profile.json",
                "application/json",
                icon=":material/download:",
                on_click="ignore",
            )
            if st.button("Delete", key="delete profile", icon=":material/delete:"):
                _confirm(
                    f"“{profile.name}” goes for good, with its interests, {holdings},"
                    f" its notes and {counted(len(marks.library), 'imported like')}."
                    " Collections stay.",
                    lambda: library.delete_profile(profile.id),
                )
        for found in library.imports():
            if found.profile == profile.id:
                _import(tab, found, removable=True)
    with st.container(horizontal=True):
        _name_form(
            "New profile", "", lambda name: setattr(tab, "profile", library.create_profile(name))
        )
        with st.popover("Restore a backup", key=f"restore {profile.id}"):
            backup = st.file_uploader(
                "A file made by “Back up”. It becomes a new profile.", key=f"backup {profile.id}"
            )
            if backup and st.button("Restore", type="primary"):
                _attempt(lambda: _restore(tab, backup.getvalue()))


def _restore(tab: Tab, backup: bytes) -> None:
    tab.profile = tab.library.profile(backups.restore(tab.library, backup)).id
    st.toast("Restored as a new profile, which is now in use.")


def _name_form(label: str, name: str, action: Callable[[str], None]) -> None:
    with (
        st.popover(label, key=f"{label} {Tab.current().profile} {name}"),
        st.form(label, border=False),
    ):
        typed = st.text_input("Name", name, key=f"name for {label} {name}")
        if st.form_submit_button("Done", type="primary"):
            _attempt(lambda: action(typed))


@st.dialog("Are you sure?")
def _confirm(consequence: str, action: Callable[[], None]) -> None:
    notice(consequence, "warning")
    with st.container(horizontal=True):
        if st.button("Keep it"):
            st.rerun()
        if st.button("Yes, delete", type="primary"):
            _attempt(action)


def _attempt(action: Callable[[], None]) -> None:
    try:
        action()
    except ShortlistError as error:
        notice(str(error), "error")
    else:
        st.rerun()
