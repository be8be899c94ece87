"""Show text from a paper or a reader, which Streamlit's own elements would read as Markdown."""

from collections.abc import Sequence
from html import escape
from itertools import starmap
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


def links(label: str, items: Sequence[tuple[str, str, str]]) -> None:
    """Draw a list of texts, each with its address and a remark, either of which may be empty."""

    def item(text: str, url: str, remark: str) -> str:
        opens = f'href="{escape(url)}" target="_blank" rel="noopener noreferrer"'
        name = f"<a {opens}>{escape(text)}</a>" if url else escape(text)
        return f"<li>{name} <span>{escape(remark)}</span></li>"

    listed = (
        f'<ul class="glances" aria-label="{escape(label)}">{"".join(starmap(item, items))}</ul>'
    )
    st.html(f'<div class="rows" tabindex="0">{listed}</div>')


def progress_bar(title: str, doing: str, done: float | None) -> None:
    with st.container(gap="xsmall"):
        line(title, f"{doing}…")
        st.progress(0.05 if done is None else done)
