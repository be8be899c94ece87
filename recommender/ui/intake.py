"""The Library page's forms for adding files and pasted text, beside those for sources."""

import io
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import streamlit as st

from recommender.background import Progress
from recommender.errors import ShortlistError
from recommender.formats import folders
from recommender.library import Fetched, Receipt, adding, fetching, looking_up
from recommender.library.adding import Delivery
from recommender.library.reading import read_to_add
from recommender.papers.cleaning import tidy, without_math
from recommender.papers.labels import shorten
from recommender.ui import controls, file_choices, jobs, source_forms
from recommender.ui.file_choices import Choices, Form
from recommender.ui.tab import Tab

Contents = list[tuple[str, bytes]]  # of each file, with its name

_AS_LIKED = "Papers I like"
_PASTED = "Pasted papers"
_NOTHING_GIVEN = {
    "files": "Choose a file first. If one is listed, remove it and choose it again.",
    "folder": "Choose a folder first. If files are listed, remove them and choose it again.",
    "text": "Paste something first.",
}


def show_forms(tab: Tab) -> None:
    files, folder, pasted, *others = st.tabs(["Files", "Folder", "Paste", *source_forms.FORMS])
    with files:
        kinds = "PDFs, a sheet, text, or an export of any reference manager or database"
        st.file_uploader(kinds, accept_multiple_files=True, key="files")
        _content_form(tab, "files")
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
            st.text_area, kinds, workspace.typed("pasted"), height=160, persist_state="session"
        )
        # Not compared with the stored text, so that another tab's never replaces this one's.
        controls.setting("text", "", partial(workspace.keep_typed, "pasted"), box)
        _content_form(tab, "text")
    for place, show in zip(others, source_forms.FORMS.values(), strict=True):
        with place:
            show(tab)


def _content_form(tab: Tab, kind: str) -> None:
    library, contents = tab.library, _contents(kind)
    forms = _choices(tab, kind, contents) if kind != "folder" else []
    names = [_folder_name(contents)] if kind == "folder" and contents else [n for n, _ in contents]
    collections = {collection.id: collection.name for collection in library.collections()}
    added_to = [
        source.collection
        for source in library.imports()
        if kind != "text" and source.collection in collections and not source.is_source
        if any(adding.same_file_name(source.name, name) for name in names)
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


def _choices(tab: Tab, kind: str, contents: Contents) -> list[Form]:
    """Each file is asked about in turn, and the earlier answers stay in view."""
    asked: set[str] = st.session_state.setdefault(f"unclear {kind}", set())
    asked |= {job.unclear_file for job in tab.library.jobs.all() if job.headers}
    asked &= {name for name, _ in contents}
    texts = [(name, content) for name, content in contents if not folders.is_pdf(name)]
    with st.container():
        label = "Choose columns or encoding" if kind == "files" else "Choose columns"
        can_choose = any(
            name not in asked and (kind == "files" or file_choices.has_columns(content))
            for name, content in texts
        )
        wants_all = can_choose and st.toggle(label, key=f"choose for {kind}")
        return [
            file_choices.show(name, content, is_asked=name in asked, is_file=kind == "files")
            for name, content in dict(texts).items()
            if wants_all or name in asked
        ]


def _add(tab: Tab, kind: str, into_key: str, forms: list[Form]) -> None:
    state, library, workspace = st.session_state, tab.library, tab.workspace()
    if not (contents := _contents(kind)):
        raise ShortlistError(_NOTHING_GIVEN[kind])
    into, as_liked = state[into_key] or _typed_name(kind), state[f"as {kind}"] == _AS_LIKED
    is_taken = into.casefold() in (other.name.casefold() for other in library.collections())
    if is_taken and not (state[into_key] or as_liked):
        raise ShortlistError(f"There is already a collection “{into}”; choose it under Into.")
    choices = {form.name: form.choices() for form in forms}
    read = {"files": _read_files, "folder": _read_folder, "text": _read_text}[kind]

    def get(progress: Progress) -> list[Delivery]:
        arrivals = read(contents, choices, library.folder, progress)
        taken = {collection.name for collection in library.collections()}
        place = into or adding.free_name(adding.collection_name(arrivals[0]), taken)
        if kind == "text":
            arrivals = [_named_by_first_title(arrivals[0])]
        return adding.deliveries(arrivals, workspace.profile.id, place, as_liked)

    def finish(receipts: list[Receipt]) -> None:
        if kind == "text" and not receipts[0].problems:
            workspace.forget_typed("pasted", contents[0][1].decode())

    title = _folder_name(contents) if kind == "folder" else ", ".join(n for n, _ in contents)
    request = (hash(tuple(contents)), into, as_liked, repr(choices))
    jobs.start(tab, shorten(title, 100), get, request, finish=finish)


def _read_files(
    contents: Contents, choices: Mapping[str, Choices], scratch: Path, progress: Progress
) -> list[Fetched]:
    arrivals, pdfs = [], []
    for name, content in contents:
        if folders.is_pdf(name):
            pdfs.append(folders.File(name, partial(io.BytesIO, content)))
            continue
        chosen = choices.get(name, Choices({}))
        file = io.BytesIO(content)
        result = read_to_add(file, chosen.columns, scratch, progress, chosen.encoding)
        arrivals.append(adding.from_file(name, result, titles_may_repeat=chosen.titles_may_repeat))
    return adding.with_pdfs(arrivals, pdfs, progress)


def _read_folder(
    contents: Contents, choices: Mapping[str, Choices], scratch: Path, progress: Progress
) -> list[Fetched]:
    files = [
        folders.File(path.partition("/")[2] or path, partial(io.BytesIO, content))
        for path, content in sorted(contents)
    ]
    return [adding.from_file(_folder_name(contents), folders.read_folder(files, {}, "", progress))]


def _read_text(
    contents: Contents, choices: Mapping[str, Choices], scratch: Path, progress: Progress
) -> list[Fetched]:
    if fetching.arxiv_ids_in(text := contents[0][1].decode()):
        return [fetching.fetch(text, progress)]
    chosen = replace(choices.get(_PASTED, Choices({})), encoding="utf-8")
    (pasted,) = _read_files(contents, {_PASTED: chosen}, scratch, progress)
    return [looking_up.with_text(pasted, progress)]


def _folder_name(contents: Contents) -> str:
    """The browser gives each file's path from the chosen folder on."""
    folder, slash, _ = contents[0][0].partition("/")
    return folder if slash else "Folder"


def _named_by_first_title(pasted: Fetched) -> Fetched:
    """So that one paste can be told from another, on the page and as a correction."""
    if not pasted.result.records:
        return pasted
    title = shorten(without_math(pasted.result.records[0].title), 50)
    return replace(pasted, name=f"Pasted “{title}”")


def _contents(kind: str) -> Contents:
    given = st.session_state[kind]
    if kind == "text":
        return [(_PASTED, given.encode(errors="replace"))] if given.strip() else []
    # After a restart the browser still shows files that the server no longer has.
    if not all(hasattr(upload, "getvalue") for upload in given):
        return []
    return [(upload.name, upload.getvalue()) for upload in given]
