"""Show text from a paper or a reader, which Streamlit's own elements would read as Markdown."""

from collections.abc import Sequence
from html import escape
from typing import Literal

import streamlit as st

_ROWS_SHOWN = 2000


def notice(text: str, kind: Literal["info", "warning", "error"] = "info") -> None:
    role = "alert" if kind == "error" else "status"
    st.html(f'<div class="notice {kind}" role="{role}">{escape(text)}</div>')


def line(strong: str = "", quiet: str = "") -> None:
    st.html(f'<div class="line"><b>{escape(strong)}</b> <span>{escape(quiet)}</span></div>')


def table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Its cells wrap, which those of Streamlit's grid do not."""

    def row(tag: str, cells: Sequence[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    body = "".join(row("td", cells) for cells in rows[:_ROWS_SHOWN])
    st.html(f'<div class="rows" tabindex="0"><table>{row("th", headers)}{body}</table></div>')
    if len(rows) > _ROWS_SHOWN:
        line(quiet=f"These are the first {_ROWS_SHOWN:,}.")
