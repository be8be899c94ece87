"""Say how a file is to be read: which column is which, and in what encoding."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from recommender.formats.columns import FIELDS, Columns
from recommender.formats.reader import Preview, preview
from recommender.papers.labels import shorten
from recommender.ui.text import line, table

_NO_COLUMN = "(none)"
_MAIN_FIELDS = ("title", "abstract", "authors", "year", "venue", "doi")
_LABELS = {"doi": "DOI", "url": "Link", "pdf": "PDF link", "arxiv": "arXiv id"}
_ENCODINGS = {
    "": "Detect it",
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "windows-1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac Roman)",
    "windows-1250": "Central European (Windows-1250)",
    "iso-8859-2": "Central European (ISO 8859-2)",
    "windows-1257": "Baltic (Windows-1257)",
    "windows-1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "windows-1253": "Greek (Windows-1253)",
    "windows-1254": "Turkish (Windows-1254)",
    "windows-1255": "Hebrew (Windows-1255)",
    "windows-1256": "Arabic (Windows-1256)",
    "gb18030": "Chinese, simplified (GB18030)",
    "big5": "Chinese, traditional (Big5)",
    "cp932": "Japanese (Shift-JIS)",
    "euc-jp": "Japanese (EUC-JP)",
    "cp949": "Korean (EUC-KR)",
    "cp874": "Thai (Windows-874)",
    "windows-1258": "Vietnamese (Windows-1258)",
}


@dataclass(frozen=True)
class Choices:
    columns: Columns
    encoding: str = ""
    titles_may_repeat: bool = False


@dataclass(frozen=True)
class Form:
    """The controls that were drawn for one file."""

    name: str
    guess: Columns | None  # None where it has no columns
    is_asked: bool

    def choices(self) -> Choices:
        """A guess that stands is no choice, except in answer to a question."""
        state, columns = st.session_state, {}
        for field in FIELDS if self.guess is not None else ():
            guess = (self.guess or {}).get(field, _NO_COLUMN)
            header = state.get(_key(field, self.name, guess), guess)
            if header != guess or (self.is_asked and field in ("title", "abstract")):
                columns[field] = "" if header == _NO_COLUMN else header
        encoding = state.get(f"encoding of {self.name}", "")
        return Choices(columns, encoding, state.get(f"repeats of {self.name}", False))


def has_columns(pasted: bytes) -> bool:
    return bool(_preview(pasted, "utf-8").headers)


def show(name: str, content: bytes, *, is_asked: bool, is_file: bool) -> Form:
    top = _preview(content, st.session_state.get(f"encoding of {name}", "") if is_file else "utf-8")
    with st.container(border=True, gap="small"):
        line(name, "Which column is which?" if top.headers else "")
        if top.headers:
            cells = [[shorten(cell, 70) for cell in row] for row in top.rows]
            table([shorten(header, 60) for header in top.headers], cells, is_wide=True)
            _pickers(name, top, _MAIN_FIELDS)
            with st.expander("Other fields"):
                _pickers(name, top, tuple(f for f in FIELDS if f not in _MAIN_FIELDS))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if is_file:
                st.selectbox(
                    "Encoding",
                    list(_ENCODINGS),
                    format_func=_ENCODINGS.__getitem__,
                    key=f"encoding of {name}",
                    width=260,
                )
            if top.headers and is_asked:
                st.checkbox("The titles repeat, and are right", key=f"repeats of {name}")
    return Form(name, top.guess if top.headers else None, is_asked)


def _pickers(name: str, top: Preview, fields: tuple[str, ...]) -> None:
    options = [_NO_COLUMN, *top.headers]
    with st.container(horizontal=True):
        for field in fields:
            guess = top.guess.get(field, _NO_COLUMN)
            st.selectbox(
                f"{_LABELS.get(field, field.capitalize())} column",
                options,
                options.index(guess),
                format_func=partial(shorten, length=60),
                key=_key(field, name, guess),
                width=260,
            )


def _key(field: str, name: str, guess: str) -> str:
    """A file that was mended and chosen again starts from its new guess."""
    return f"{field} of {name}, or {guess}"


def _preview(content: bytes, encoding: str) -> Preview:
    known: dict[object, Preview] = st.session_state.setdefault("previews", {})
    if (key := (hash(content), encoding)) not in known:
        known[key] = preview(content, encoding)
    return known[key]
