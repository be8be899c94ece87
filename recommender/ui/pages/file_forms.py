"""The Library page's forms for files and pasted text, and where their papers go."""

import io
from collections.abc import Mapping
from functools import partial

import streamlit as st

from recommender.errors import ShortlistError
from recommender.formats import folders
from recommender.formats.records import ReadOptions
from recommender.importing import placing
from recommender.importing.inputs import (
    PASTED,
    PDFS,
    Destination,
    File,
    Folder,
    Input,
    Pasted,
)
from recommender.importing.receipts import Receipt
from recommender.papers.cleaning import tidy
from recommender.papers.labels import shorten
from recommender.ui.pages import column_forms, source_forms
from recommender.ui.pages.column_forms import ColumnForm
from recommender.ui.tab import Tab
from recommender.ui.widgets import controls, jobs

Contents = list[tuple[str, bytes]]  # of each file, with its name

_AS_LIKED = "Papers I like"
_NOTHING_GIVEN = {
    "files": "Choose a file first. If one is listed, remove it and choose it again.",
    "folder": "Choose a folder first. If files are listed, remove them and choose it again.",
    "text": "Paste something first.",
}


def show_forms(tab: Tab) -> None:
    names = ["Files", "Folder", "Paste", *source_forms.FORMS]
    files, folder, pasted, *others = st.tabs(names, default=tab.first_form)
    with files:
        kinds = "PDFs, a sheet, text, or an export of any reference manager or database"
        st.file_uploader(kinds, accept_multiple_files=True, key="files")
        _content_form(tab, "files")
        source_forms.zotero_form(tab)
    with folder:
        kinds = "A folder of PDFs or exports, with its subfolders"
        st.file_uploader(kinds, accept_multiple_files="directory", key="folder")
        _content_form(tab, "folder")
    with pasted:
        kinds = (
            "References, abstracts, BibTeX, a table, a Scholar profile, DOIs, arXiv ids or links"
        )
        workspace = tab.workspace()
        box = partial(
            st.text_area,
            kinds,
            workspace.common_preferences.get("pasted", ""),
            height=160,
            persist_state="session",
        )
        # Not compared with the stored text, so that another tab's never replaces this one's.
        controls.setting("text", "", partial(workspace.prefer, "pasted", is_common=True), box)
        _content_form(tab, "text")
    for place, show in zip(others, source_forms.FORMS.values(), strict=True):
        with place:
            show(tab)


def _content_form(tab: Tab, kind: str) -> None:
    library, contents = tab.library, _contents(kind)
    forms = _folder_choices(contents) if kind == "folder" else _choices(tab, kind, contents)
    names = [_folder_name(contents)] if kind == "folder" and contents else [n for n, _ in contents]
    if len(names) > 1 and all(map(folders.is_pdf, names)):
        names.append(PDFS)
    collections = {collection.id: collection.name for collection in library.collections.all()}
    added_to = [
        source.collection
        for source in library.imports.all()
        if kind != "text" and source.collection in collections and not source.is_source
        if any(placing.same_file_name(source.name, name) for name in names)
    ]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kinds = ["Papers to rank", _AS_LIKED]
        as_liked = st.radio("Add as", kinds, horizontal=True, key=f"as {kind}") == _AS_LIKED
        # A file that was added before is most likely a correction, unless a new name is typed.
        is_named = _typed_name(kind) not in ("", *collections.values())
        suggested = list(collections).index(added_to[-1]) + 1 if added_to and not is_named else 0
        into = f"into {kind} {suggested}"
        places = [None, *collections.values()]
        # Typing is off, since a select box drops what was typed unless Enter follows.
        chosen = st.selectbox(
            "Into",
            places,
            suggested,
            lambda name: name or "A new collection",
            disabled=as_liked,
            filter_mode=None,
            key=into,
        )
        if not (chosen or as_liked):
            hint = "Optional" if kind == "text" else f"As the {kind.removesuffix('s')}"
            st.text_input("Named", placeholder=hint, key=f"name for {kind}")
        add = partial(_add, tab, kind, into, forms)
        controls.button(f"Add the {kind}", add, type="primary")


def _typed_name(kind: str) -> str:
    return tidy(st.session_state.get(f"name for {kind}", ""))


def _choices(tab: Tab, kind: str, contents: Contents) -> list[ColumnForm]:
    """Ask about each file's columns in turn, with the earlier answers in view."""
    asked: set[str] = st.session_state.setdefault(f"unclear {kind}", set())
    asked |= {job.unclear_file for job in tab.library.jobs.all() if job.headers}
    asked &= {name for name, _ in contents}
    texts = [(name, content) for name, content in contents if not folders.is_pdf(name)]
    with st.container():
        label = "Choose columns or encoding" if kind == "files" else "Choose columns"
        can_choose = any(
            name not in asked
            and (kind == "files" or column_forms.tables_of(name, content, is_file=False))
            for name, content in texts
        )
        wants_all = can_choose and st.toggle(label, key=f"choose for {kind}")
        return [
            column_forms.show(name, content, is_asked=name in asked, is_file=kind == "files")
            for name, content in dict(texts).items()
            if wants_all or name in asked
        ]


def _folder_choices(contents: Contents) -> list[ColumnForm]:
    """Ask at once about a folder's unclear sheets, since they will not hold up its other files."""
    with st.container():
        return [
            column_forms.show(path, content, is_asked=True, is_file=True)
            for path, content in dict(contents).items()
            if folders.is_sheet(path)
            if any(top.is_unclear for top in column_forms.tables_of(path, content, is_file=True))
        ]


def _add(tab: Tab, kind: str, into_key: str, forms: list[ColumnForm]) -> None:
    state, library, workspace = st.session_state, tab.library, tab.workspace()
    if not (contents := _contents(kind)):
        raise ShortlistError(_NOTHING_GIVEN[kind])
    into, as_liked = state[into_key] or _typed_name(kind), state[f"as {kind}"] == _AS_LIKED
    is_taken = into.casefold() in (other.name.casefold() for other in library.collections.all())
    if is_taken and not (state[into_key] or as_liked):
        raise ShortlistError(f"There is already a collection “{into}”; choose it under Into.")
    choices = {form.name: form.choices() for form in forms}
    destination = Destination(workspace.profile.id, as_liked, into, is_new=True)

    def empty_the_box(receipts: list[Receipt]) -> None:
        with workspace.changing():
            is_same = workspace.common_preferences.get("pasted") == contents[0][1].decode()
            if is_same and not receipts[0].problems:
                workspace.prefer("pasted", "", is_common=True)

    title = _folder_name(contents) if kind == "folder" else ", ".join(n for n, _ in contents)
    inputs, request = (
        _inputs(kind, contents, choices),
        (hash(tuple(contents)), destination, repr(choices)),
    )
    on_stored = empty_the_box if kind == "text" else lambda _: None
    jobs.start(tab, shorten(title, 100), inputs, destination, request, on_stored=on_stored)


def _inputs(kind: str, contents: Contents, choices: Mapping[str, ReadOptions]) -> list[Input]:
    if kind == "text":
        return [Pasted(contents[0][1].decode(), choices.get(PASTED, ReadOptions()))]
    if kind == "folder":
        files = [
            folders.NamedFile(
                path.partition("/")[2] or path,
                partial(io.BytesIO, content),
                choices.get(path),
            )
            for path, content in sorted(contents)
        ]
        return [Folder(_folder_name(contents), files)]
    return [
        File(name, partial(io.BytesIO, content), choices.get(name, ReadOptions()))
        for name, content in contents
    ]


def _folder_name(contents: Contents) -> str:
    """Name the chosen folder, with which the browser starts each file's path."""
    folder, slash, _ = contents[0][0].partition("/")
    return folder if slash else "Folder"


def _contents(kind: str) -> Contents:
    given = st.session_state[kind]
    if kind == "text":
        return [(PASTED, given.encode(errors="replace"))] if given.strip() else []
    # After a restart the browser still shows files that the server no longer has.
    if not all(hasattr(upload, "getvalue") for upload in given):
        return []
    return [(upload.name, upload.getvalue()) for upload in given]
