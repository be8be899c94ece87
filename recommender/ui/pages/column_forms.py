"""The Library page's choice of a file's columns and encoding, beside its first rows."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from recommender.formats.columns import FIELDS, NAMING_FIELDS, field_of
from recommender.formats.previews import Preview, previews
from recommender.formats.records import ReadOptions
from recommender.papers.labels import shorten
from recommender.ui.widgets.text import line, table

_NO_COLUMN = "(none)"
_MAIN_FIELDS = ("title", "abstract", "authors", "year", "venue", "doi")
_LABELS = {"doi": "DOI", "url": "Link", "pdf": "PDF link", "arxiv": "arXiv id", "isbn": "ISBN"}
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
class ColumnForm:
    """The controls that were drawn for one file."""

    name: str
    tables: list[Preview] = field(default_factory=list)
    is_asked: bool = False

    def choices(self) -> ReadOptions:
        """Return what the reader chose. A usual header that stands is no choice."""
        state, columns = st.session_state, dict[str, str]()
        for top in self.tables:
            shown = _first_like(top, self.tables)
            prefix = f"{top.tab}!" if top.tab else ""
            if state.get(_key("no papers", self.name, shown)):
                columns |= {prefix + name: "" for name in NAMING_FIELDS}
                continue
            for name in FIELDS:
                guess = shown.guess.get(name, _NO_COLUMN)
                header = state.get(_key(name, self.name, shown), guess)
                is_asked = (self.is_asked or top.is_unclear) and name in ("title", "abstract")
                is_suggested = header != _NO_COLUMN and field_of(header)[0] != name
                if header != guess or is_asked or is_suggested:
                    columns[prefix + name] = "" if header == _NO_COLUMN else header
        encoding = state.get(f"encoding of {self.name}", "")
        return ReadOptions(columns, encoding, state.get(f"repeats of {self.name}", False))


def tables_of(name: str, content: bytes, *, is_file: bool) -> list[Preview]:
    encoding = st.session_state.get(f"encoding of {name}", "") if is_file else "utf-8"
    known: dict[object, list[Preview]] = st.session_state.setdefault("previews", {})
    if (key := (hash(content), encoding)) not in known:
        known[key] = previews(content, encoding)
    return known[key]


def show(name: str, content: bytes, *, is_asked: bool, is_file: bool) -> ColumnForm:
    """Draw a file's form. Asked about a workbook, it has only the tabs that are unclear."""
    tables = tables_of(name, content, is_file=is_file)
    tables = [top for top in tables if top.is_unclear and is_asked] or tables
    with st.container(border=True, gap="small"):
        if not tables:
            line(name)
        for top in tables:
            if alike := [other.tab for other in tables if _first_like(other, tables) is top]:
                _table_form(name, top, ", ".join(alike))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if is_file and not content.startswith(b"PK"):  # a workbook has no encoding
                st.selectbox(
                    "Encoding",
                    list(_ENCODINGS),
                    format_func=_ENCODINGS.__getitem__,
                    key=f"encoding of {name}",
                    width=260,
                )
            if tables and is_asked:
                st.checkbox("The titles repeat, and are right", key=f"repeats of {name}")
    return ColumnForm(name, tables, is_asked)


def _first_like(top: Preview, tables: list[Preview]) -> Preview:
    """Find the first tab that looks the same, since one answer does for them all."""
    return next(t for t in tables if (t.headers, t.guess) == (top.headers, top.guess))


def _table_form(name: str, top: Preview, tabs: str) -> None:
    line(f"{name} › {shorten(tabs, 80)}" if tabs else name, "Which column is which?")
    is_one_of_several = top.tab or "/" in name
    cells = [[shorten(cell, 70) for cell in row] for row in top.rows]
    table([shorten(header, 60) for header in top.headers], cells, is_wide=True)
    if is_one_of_several and st.checkbox("Leave it out", key=_key("no papers", name, top)):
        return
    _pickers(name, top, _MAIN_FIELDS)
    with st.expander("Other fields"):
        _pickers(name, top, tuple(other for other in FIELDS if other not in _MAIN_FIELDS))


def _pickers(name: str, top: Preview, fields: tuple[str, ...]) -> None:
    options = [_NO_COLUMN, *top.headers]
    with st.container(horizontal=True):
        for wanted in fields:
            st.selectbox(
                f"{_LABELS.get(wanted, wanted.capitalize())} column",
                options,
                options.index(top.guess.get(wanted, _NO_COLUMN)),
                format_func=partial(shorten, length=60),
                key=_key(wanted, name, top),
                width=260,
            )


def _key(wanted: str, name: str, top: Preview) -> str:
    """Make an input's key, so that a file that was mended starts from its new guess."""
    return f"{wanted} of {name} {top.tab}, or {top.guess.get(wanted)}"
