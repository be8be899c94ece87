"""What one browser tab remembers between drawings of a page: nothing that the reader would miss."""

import gc
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from threadpoolctl import threadpool_limits

from recommender import home
from recommender.arrays import Floats, Ints
from recommender.library import Library, Method, Result, Workspace, staleness
from recommender.library.inbox import Inbox
from recommender.papers.identity import digest
from recommender.planning.schedule import Schedule
from recommender.topics.subtopics import Subtopic

PAGE_SIZE = 20
ON_MAP = "Your selection on the map"


@dataclass
class View:
    """One list of cards. A new `context` starts it afresh."""

    context: str = ""
    more: int = 0  # how many cards there were when the reader last asked for more
    extended: dict[int, int] = field(default_factory=dict)  # sections, with their new lengths
    opened: list[str] = field(default_factory=list)
    earlier_order: Ints | None = None  # texts' digests, when the screen last took over the order
    listed: list[str] = field(default_factory=list)  # for a list that keeps its order
    headings: list[str] = field(default_factory=list)  # and its sections' order
    drawn: set[str] = field(default_factory=set)  # all that the screen may still hold
    mutes: set[tuple[str, ...]] = field(default_factory=set)  # those that they were drawn under

    @property
    def length(self) -> int:
        return self.more + PAGE_SIZE


@dataclass
class DiscoverState:
    only: str = ""  # the key of the subject whose papers alone are shown
    search: str = ""
    searched_under: object = None  # the interests at that time, whose change ends the search
    fresh_starts: int = 0  # each ends a search, and shows the new order at once


@dataclass(frozen=True)
class Selection:
    """The papers that the Topics page lists."""

    name: str = ""
    rows: tuple[int, ...] = ()
    is_ringed: bool = False  # on the map


@dataclass
class TopicsState:
    context: object = None  # whose, and among which papers, since rows mean nothing elsewhere
    selection: Selection = Selection()
    # Every group that the screen has shown, since a like may change them under a click.
    offered: dict[str, Ints] = field(default_factory=dict)
    laid_out: tuple[object, Floats] = (None, np.zeros(0))  # a subject's groups, and their map

    def turn_to(self, context: object) -> None:
        if context != self.context:
            self.context, self.selection, self.offered = context, Selection(), {}

    def offer(self, groups: Iterable[Subtopic]) -> None:
        self.offered |= {group.name: group.rows for group in groups}

    def pick(self, name: str | None) -> None:
        rows = tuple(self.offered[name].tolist()) if name in self.offered else ()
        self.selection = Selection(name or "", rows, is_ringed=bool(rows))

    def select_on_map(self, rows: Sequence[int]) -> None:
        """Select papers. New rings cost the reader their zoom, so they only replace older ones."""
        before = self.selection
        is_ringed = before.is_ringed or len(before.rows) > len(rows) == 1
        self.selection = Selection(ON_MAP, tuple(sorted(set(rows))), is_ringed)


@dataclass(frozen=True)
class HeldInbox:
    """The inbox on the screen, with fingerprints of what it was made from."""

    inbox: Inbox
    basis: str  # a change makes a new one at once
    news: object  # a change does so only until the reader has begun
    marks: str  # a change means that they have
    made_at: float = field(default_factory=time.time)


@dataclass(frozen=True)
class HeldSchedule:
    """The schedule on the screen, and what it was made from."""

    schedule: Schedule
    result: Result
    basis: str  # a change makes a new one at once
    marks: str  # a change means that the reader has begun on it
    meaning_stage: int
    made_at: float = field(default_factory=time.time)


@dataclass
class Drawing:
    """One run of the whole page, and the runs of its fragments that follow."""

    is_whole_page: bool = False
    needs_redraw: bool = False
    is_offered_recovery: bool = False
    frame: str = ""  # the fingerprint of what stands around the fragments
    meaning_place: DeltaGenerator | None = None  # in the sidebar, filled once the page has ranked
    meaning_stage: int = 0  # how much meaning was ready before it ranked


@dataclass
class EventLog:
    """The events from our own components, and their answers."""

    components: set[str] = field(default_factory=set)
    sent: list[str] = field(default_factory=list)
    answers: dict[str, dict[str, str] | None] = field(default_factory=dict)
    stamp: float = 0.0  # when they were last applied


@dataclass
class ControlQueue:
    """Streamlit's own buttons and inputs, and the actions that they have asked for."""

    drawn: dict[str, object] = field(default_factory=dict)  # with the value that was stored
    queue: dict[str, Callable[[], object]] = field(default_factory=dict)
    acted_at: dict[str, float] = field(default_factory=dict)
    fault: dict[str, Any] | None = None  # why the last action failed


@dataclass
class Reports:
    """What is said above every page."""

    awaited: dict[int, tuple[str, int | None]] = field(default_factory=dict)  # page, collection
    seen: dict[int, str] = field(default_factory=dict)  # jobs, with the page that first had each
    recovery: str = ""  # from damage, until it is dismissed


@dataclass
class Tab:
    """A tab's memory: a plain object, as Streamlit may stop a run that touches its own state."""

    profile: int | None = None
    collection: int | None = None
    lost: float = 0.0  # when the address did not name them, so the current ones were taken
    method: Method = "best"
    page: str = ""
    next_page: str = ""
    first_form: str | None = None  # of the Library page

    views: dict[str, View] = field(default_factory=dict)
    discover: DiscoverState = field(default_factory=DiscoverState)
    topics: TopicsState = field(default_factory=TopicsState)
    inbox: HeldInbox | None = None
    schedule: HeldSchedule | None = None

    drawing: Drawing = field(default_factory=Drawing)
    events: EventLog = field(default_factory=EventLog)
    controls: ControlQueue = field(default_factory=ControlQueue)
    reports: Reports = field(default_factory=Reports)
    lock: threading.Lock = field(default_factory=threading.Lock)
    _library: Library | None = None

    @classmethod
    def current(cls) -> Self:
        tab: Self = st.session_state.setdefault("tab", cls())
        return tab

    @property
    def library(self) -> Library:
        if not self._library or self._library.database.was_replaced:
            self._library = _shared_library(home.folder())
        return self._library

    def release_library(self) -> None:
        if self._library:
            self._library.database.close()

    def start_afresh(self) -> None:
        """Forget what was shown of a library that another has replaced."""
        self.profile = self.library.profiles.get().id
        self.collection = self.library.collections.get().id
        self.views, self.discover = {}, DiscoverState()
        self.inbox = self.schedule = None
        self.reports = Reports(recovery=self.reports.recovery)

    def workspace(self) -> Workspace:
        """Make a workspace. A deleted profile or collection gives way to the current one."""
        library = self.library
        profile = library.profiles.with_id(self.profile) or library.profiles.get()
        collection = library.collections.with_id(self.collection) or library.collections.get()
        self.profile, self.collection = profile.id, collection.id
        return Workspace(library, profile, collection)

    def view(self, name: str, *context: object) -> View:
        """Find the list of cards with this name, or start it afresh if its context has changed."""
        signature = digest(repr((self.profile, self.collection, self.method, context)))
        if self.views.get(name, View()).context != signature:
            self.views[name] = View(signature)
        return self.views[name]

    def ranked_view(self, name: str, workspace: Workspace, *context: object) -> View:
        """Find a ranked list, which also starts afresh when the profile asks for something else."""
        asked = staleness.of_profile(workspace, ignoring=staleness.CARD_ACTIONS)
        return self.view(name, asked, workspace.papers.fingerprint, context)

    def open_form(self, form: str) -> None:
        self.next_page, self.first_form = "library", form

    def turn_to(self, collection: int | None) -> None:
        """Go to Discover, and to that collection if there is one."""
        self.collection, self.next_page = collection or self.collection, "discover"


@st.cache_resource(show_spinner=False, validate=lambda library: not library.database.was_replaced)
def _shared_library(folder: Path) -> Library:
    threadpool_limits(1, "blas")  # more threads spin while idle, on a core that the browser needs
    gc.set_threshold(50_000)  # a drawing makes many objects and few cycles
    library = Library(folder)
    library.snapshots.start_in_background()
    return library
