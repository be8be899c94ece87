"""Show text from a paper or a reader, which Streamlit's own elements would read as Markdown."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Literal

import streamlit as st

from recommender.sources import Progress


def notice(text: str, kind: Literal["info", "warning", "error"] = "info") -> None:
    role = "alert" if kind == "error" else "status"
    st.html(f'<div class="notice {kind}" role="{role}">{escape(text)}</div>')


def line(strong: str = "", quiet: str = "") -> None:
    st.html(f'<div class="line"><b>{escape(strong)}</b> <span>{escape(quiet)}</span></div>')


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


@contextmanager
def showing_progress() -> Iterator[Progress]:
    place = st.empty()

    def show(doing: str, done: float | None) -> None:
        with place.container(gap="xsmall"):
            line(quiet=f"{doing}…")
            st.progress(0.05 if done is None else done)

    try:
        yield show
    finally:
        place.empty()
