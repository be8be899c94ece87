"""What one browser tab remembers between drawings of a page."""

import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import streamlit as st
from threadpoolctl import threadpool_limits

from recommender import settings
from recommender.library import Desk, Library, Receipt
from recommender.papers.identity import digest
from recommender.ranking.arrays import Ints
from recommender.ranking.interests import Method

PAGE_SIZE = 20


@dataclass
class View:
    """One list of cards. A new `context` starts it afresh."""

    context: str = ""
    length: int = PAGE_SIZE
    opened: list[str] = field(default_factory=list)
    earlier_ranks: Ints | None = None  # when the order on the screen was last taken over
    swaps: list[str] = field(default_factory=list)
    listed: list[str] = field(default_factory=list)  # for a list that keeps its order


@dataclass
class Tab:
    """A plain object, since Streamlit may stop a run wherever it touches the session state."""

    profile: int | None = None
    collection: int | None = None
    method: Method = "best"
    views: dict[str, View] = field(default_factory=dict)
    applied: dict[str, int] = field(default_factory=dict)  # the last event of each card list
    fault: str = ""  # why the last event was not stored
    receipts: list[Receipt] = field(default_factory=list)
    receipts_for: tuple[int | None, int | None] = (None, None)  # profile and collection
    pages: dict[str, Any] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)

    @classmethod
    def current(cls) -> Self:
        tab: Self = st.session_state.setdefault("tab", cls())
        return tab

    @property
    def library(self) -> Library:
        return _library(settings.data_folder())

    def desk(self) -> Desk:
        """As things stand now. A deleted profile or collection gives way to the current one."""
        library = self.library
        profile = next((p for p in library.profiles() if p.id == self.profile), None)
        collection = next((c for c in library.collections() if c.id == self.collection), None)
        desk = Desk(library, profile or library.profile(), collection or library.collection())
        self.profile, self.collection = desk.profile.id, desk.collection.id
        return desk

    def view(self, name: str, *context: object) -> View:
        signature = digest(repr((self.profile, self.collection, self.method, context)))
        if self.views.get(name, View()).context != signature:
            self.views[name] = View(signature)
        return self.views[name]

    def go_to(self, page: str) -> None:
        st.switch_page(self.pages[page])


@st.cache_resource(show_spinner=False)
def _library(folder: Path) -> Library:
    threadpool_limits(1, "blas")  # more threads spin while idle, on a core that the browser needs
    return Library(folder)
