"""Show text from a paper or a reader, which Streamlit's own elements would read as Markdown."""

from collections.abc import Sequence
from html import escape
from typing import Literal

import streamlit as st

from recommender.papers import Paper
from recommender.papers.labels import glance

Tone = Literal["info", "warning", "error"]

_ROWS_SHOWN = 2000


def notice(text: str, kind: Tone = "info") -> None:
    role = "alert" if kind == "error" else "status"
    st.html(f'<div class="notice {kind}" role="{role}">{escape(text)}</div>')


def line(strong: str = "", quiet: str = "") -> None:
    st.html(f'<div class="line"><b>{escape(strong)}</b> <span>{escape(quiet)}</span></div>')


def glances(papers: Sequence[Paper], *, file: str = "", doubt: str = "") -> None:
    """Draw papers in small print, to check how they were read."""
    origin = f'<div class="doubt">{escape(file)}: {escape(doubt)}</div>' if doubt else ""
    items = "".join(
        f"<li><b>{escape(title)}</b> <span>{escape(citation)}</span>"
        f"<div>{escape(start or 'No abstract')}</div>{origin}</li>"
        for title, citation, start in map(glance, papers)
    )
    st.html(f'<ul class="glances" aria-label="Papers as they were read">{items}</ul>')


def table(headers: Sequence[str], rows: Sequence[Sequence[str]], *, is_wide: bool = False) -> None:
    """Draw a table whose cells wrap, unlike Streamlit's grid. A wide one scrolls sideways."""

    def row(tag: str, cells: Sequence[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    body = "".join(row("td", cells) for cells in rows[:_ROWS_SHOWN])
    kind = "rows wide" if is_wide else "rows"
    st.html(f'<div class="{kind}" tabindex="0"><table>{row("th", headers)}{body}</table></div>')
    if len(rows) > _ROWS_SHOWN:
        line(quiet=f"These are the first {_ROWS_SHOWN:,}.")
