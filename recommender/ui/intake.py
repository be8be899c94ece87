"""The Library page's forms for adding files, pasted text and sources."""

import io
from dataclasses import replace
from datetime import timedelta
from functools import partial

import streamlit as st

from recommender.errors import ShortlistError
from recommender.formats.fields import meaning
from recommender.library import Fetched, adding, fetching
from recommender.library.adding import Delivery
from recommender.library.reading import read_to_add
from recommender.papers.cleaning import without_math
from recommender.papers.labels import shorten
from recommender.progress import Progress
from recommender.ui import controls, importing, jobs
from recommender.ui.tab import Tab

_NO_COLUMN = "(none)"
_AS_LIKED = "Papers I like"
_PASTED = "Pasted papers"
_OTHER_SOURCES = [
    (
        "Zotero on this computer, as papers I like",
        "A collection's name, or nothing for all",
        "Read Zotero",
        "zotero:",
    ),
    ("PMLR volume", "267", "Get the volume", "pmlr:"),
    ("Web address of a file", "https://…", "Get the file", ""),
]


def show_forms(tab: Tab) -> None:
    files, pasted, conference, feed, other = st.tabs(
        ["Files", "Paste", "Conference", "arXiv", "Zotero, PMLR, link"]
    )
    with files:
        kinds = "BibTeX, RIS, CSV, Excel, JSON, arXiv Atom, text or Markdown, gzipped or not"
        uploads = st.file_uploader(kinds, accept_multiple_files=True, key="files")
        _content_form(tab, "files", [upload.name for upload in uploads])
    with pasted:
        kinds = "Abstracts, titles, BibTeX, a table, or arXiv ids and links"
        workspace = tab.workspace()
        box = partial(
            st.text_area, kinds, workspace.pasted_text(), height=160, persist_state="session"
        )
        # Not compared with the stored text, so that another tab's never replaces this one's.
        controls.setting("text", "", workspace.keep_pasted_text, box)
        _content_form(tab, "text", [_PASTED])
    with conference:
        importing.conference_picker(tab)
    with feed, st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Categories", "cs.LG, stat.ML", key="categories")
        week = (fetching.arxiv_today() - timedelta(days=6), fetching.arxiv_today())
        st.date_input(
            "Submitted", week, max_value=fetching.arxiv_today(), format="YYYY-MM-DD", key="days"
        )
        controls.button("Get from arXiv", partial(_get_from_arxiv, tab), type="primary")
    with other:
        for label, hint, action, prefix in _OTHER_SOURCES:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                st.text_input(label, placeholder=hint, key=label)
                controls.button(action, partial(_get_other, tab, label, prefix), width=140)


def _get_from_arxiv(tab: Tab) -> None:
    categories, days = st.session_state["categories"], st.session_state["days"]
    importing.fetch(tab, f"arxiv:{categories}", f"arXiv {categories}", days)


def _get_other(tab: Tab, label: str, prefix: str) -> None:
    source = prefix + st.session_state[label].strip()
    importing.fetch(tab, source, source.rstrip(":") or label)


def _content_form(tab: Tab, kind: str, names: list[str]) -> None:
    library = tab.library
    asked = {job.unclear_file: job.headers for job in library.jobs.all() if job.headers}
    # Each file is asked about in turn, and the earlier answers stay in view.
    unclear: dict[str, list[str]] = st.session_state.setdefault(f"unclear {kind}", {})
    unclear |= asked
    with st.container():
        for name in set(unclear) - set(names):
            del unclear[name]
        for name, headers in unclear.items():
            _pick_columns(name, headers)

    collections = {collection.id: collection.name for collection in library.collections()}
    added_to = [
        source.collection
        for source in library.imports()
        if kind == "files" and source.collection in collections and not source.is_source
        if any(adding.same_file_name(source.name, name) for name in names)
    ]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kinds = ["Papers to rank", _AS_LIKED]
        as_liked = st.radio("Add as", kinds, horizontal=True, key=f"as {kind}") == _AS_LIKED
        # A file that was added before is most likely a correction.
        suggested = list(collections).index(added_to[-1]) if added_to else None
        into = f"into {kind} {suggested}"
        st.selectbox(
            "Into",
            list(collections.values()),
            suggested,
            placeholder="A new collection",
            accept_new_options=True,
            disabled=as_liked,
            key=into,
        )
        add = partial(_add, tab, kind, into, list(unclear))
        controls.button(f"Add the {kind}", add, type="primary")


def _pick_columns(name: str, headers: list[str]) -> None:
    st.text(f"The columns of {name}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for field in ("title", "abstract"):
            guess = next((h for h in headers if meaning(h)[0] == field), _NO_COLUMN)
            options = [_NO_COLUMN, *headers]
            st.selectbox(
                f"{field.title()} column", options, options.index(guess), key=f"{field} of {name}"
            )
        st.checkbox("The titles repeat, and are right", key=f"repeats of {name}")


def _add(tab: Tab, kind: str, into_key: str, unclear: list[str]) -> None:
    state, library, workspace = st.session_state, tab.library, tab.workspace()
    contents = _contents(kind)
    into, as_liked = state[into_key] or "", state[f"as {kind}"] == _AS_LIKED
    chosen = {
        name: {field: state[f"{field} of {name}"] for field in ("title", "abstract")}
        for name in unclear
    }
    may_repeat = {name for name in unclear if state[f"repeats of {name}"]}

    def read(name: str, content: bytes, progress: Progress) -> Fetched:
        if kind == "text" and fetching.arxiv_ids_in(text := content.decode()):
            return fetching.fetch_from_arxiv(text, progress, None, None)
        columns = {f: "" if h == _NO_COLUMN else h for f, h in chosen.get(name, {}).items()}
        result = read_to_add(io.BytesIO(content), columns, library.folder, progress)
        return adding.from_file(name, result, titles_may_repeat=name in may_repeat)

    def get(progress: Progress) -> list[Delivery]:
        arrivals = [read(name, content, progress) for name, content in contents]
        taken = {collection.name for collection in library.collections()}
        place = into or adding.free_name(adding.collection_name(arrivals[0]), taken)
        if kind == "text":
            arrivals = [_named_by_first_title(arrivals[0])]
            workspace.keep_pasted_text("")
        return adding.deliveries(arrivals, workspace.profile.id, place, as_liked)

    request = (hash(tuple(contents)), into, as_liked, repr(chosen))
    jobs.start(tab, shorten(", ".join(name for name, _ in contents), 100), get, request)


def _named_by_first_title(pasted: Fetched) -> Fetched:
    """So that one paste can be told from another, on the page and as a correction."""
    if not pasted.result.records:
        return pasted
    title = shorten(without_math(pasted.result.records[0].title), 50)
    return replace(pasted, name=f"Pasted “{title}”")


def _contents(kind: str) -> list[tuple[str, bytes]]:
    given = st.session_state[kind]
    if kind == "text":
        if not given.strip():
            raise ShortlistError("Paste something first.")
        return [(_PASTED, given.encode(errors="replace"))]
    # After a restart the browser still shows files that the server no longer has.
    if not given or not all(hasattr(upload, "getvalue") for upload in given):
        raise ShortlistError(
            "Choose a file first. If one is listed, remove it and choose it again."
        )
    return [(upload.name, upload.getvalue()) for upload in given]
