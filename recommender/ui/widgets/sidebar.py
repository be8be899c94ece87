"""The sidebar: whose interests, which papers, ranked how, and narrowed to what."""

import time
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any, Literal

import streamlit as st

from recommender import settings
from recommender.library import Method, Workspace, filters
from recommender.library.filters import Filters, choices
from recommender.library.repositories import Collections, Profiles
from recommender.library.topics import prepare_topics
from recommender.papers.identity import digest
from recommender.papers.kinds import NAMES
from recommender.topics.finder import Topics
from recommender.ui.tab import Tab
from recommender.ui.widgets import controls
from recommender.ui.widgets.text import line, notice

_METHODS: dict[Method, str] = {"best": "Best", "bm25": "BM25", "tfidf": "TF-IDF"}
_METHOD_HELP = (
    "Best blends keywords with meaning. BM25 and TF-IDF are two ways to match keywords only."
)


def choose_profile_and_collection(tab: Tab) -> None:
    if tab.profile is None and "profile" not in st.query_params:
        tab.lost = time.time()
    with st.sidebar:
        st.header("Shortlist", anchor=False)
        _choose(tab, "profile", tab.library.profiles)
        _choose(tab, "collection", tab.library.collections)


def _choose(
    tab: Tab, kind: Literal["profile", "collection"], among: Profiles | Collections
) -> None:
    """Draw the box for one of the two. The address has the choice too, so a reload keeps it."""
    names = {choice.id: choice.name for choice in among.all()}
    if getattr(tab, kind) is None:
        setattr(tab, kind, next((i for i in names if str(i) == st.query_params.get(kind)), None))
    if getattr(tab, kind) not in names:
        current = among.get()  # which an import may have made just now
        names[current.id] = current.name
        setattr(tab, kind, current.id)

    def store(chosen: int) -> None:
        # A box that is being replaced may report its old choice once more.
        if chosen in names and chosen != shown:
            setattr(tab, kind, chosen)
            among.make_current(chosen)

    # A new key whenever the choice or its name changes, so that the box never shows a stale one.
    shown = getattr(tab, kind)
    position = list(names).index(shown)
    choose = partial(st.selectbox, kind.title(), list(names), position, names.__getitem__)
    controls.setting(f"{kind} {shown} {digest(names[shown])}", shown, store, choose)
    if st.query_params.get(kind) != str(shown):
        st.query_params[kind] = str(shown)


def ranking_controls(tab: Tab, workspace: Workspace) -> None:
    """Draw the choice of method, and the language model's switch."""
    with st.spinner("Opening the collection…"):
        workspace.opened  # noqa: B018
    with st.sidebar.expander("Ranking"):
        tab.method = controls.preference(workspace, "method", "best", _method_control)
        is_on = workspace.library.uses_meaning()
        about = "A small language model, run on this computer, finds papers that use other words."
        is_locked = settings.is_model_off() or tab.method != "best"
        is_shown_on = is_on and not is_locked
        toggle = partial(st.toggle, "Match by meaning", is_shown_on, help=about, disabled=is_locked)
        controls.setting(
            f"meaning {is_shown_on}", is_shown_on, workspace.library.use_meaning, toggle
        )
    tab.drawing.meaning_place = st.sidebar.container()
    tab.drawing.meaning_stage = workspace.meaning_status().stage


def meaning_status(tab: Tab) -> None:
    """Show the model's progress, after the page, whose ranking decides what is embedded first."""
    if tab.drawing.meaning_place is None:
        return
    workspace = tab.workspace()
    status = workspace.meaning_status()
    with tab.drawing.meaning_place:
        is_behind = status.state == "working" or status.stage != tab.drawing.meaning_stage
        if status.state == "unavailable":
            notice(status.message, "warning")
            controls.button("Try again", partial(workspace.library.embedder.switch, True))
        elif is_behind and tab.method == "best":
            _meaning_progress(tab)
    if status.state != "working":
        prepare_topics(workspace)


def _method_control(stored: Method, **options: Any) -> Any:
    return st.segmented_control(
        "Method",
        _METHODS,
        default=stored,
        required=True,
        format_func=_METHODS.__getitem__,
        help=_METHOD_HELP,
        width="stretch",
        **options,
    )


@st.fragment(run_every=1)
def _meaning_progress(tab: Tab) -> None:
    status = tab.workspace().meaning_status()
    if status.state != "working" or status.stage != tab.drawing.meaning_stage:
        st.rerun()
    st.progress(status.done)
    line(quiet=status.message)


def filter_controls(workspace: Workspace, topics: Topics | None) -> Filters:
    """Draw the filters that the collection has values for."""
    available = choices(workspace.papers)
    with st.sidebar.expander("Filters"):
        kinds = _several(
            workspace, "Kind", "presentations", available.kinds, NAMES.__getitem__, least=1
        )
        own_topics = _several(workspace, "Topic", "topics", sorted(topics.labels) if topics else [])
        areas = _several(workspace, "Area", "areas", sorted(available.areas, key=area_name))
        sessions = _several(workspace, "Session", "sessions", available.sessions)
        author = _typed(workspace, "Author", "Anyone") if available.has_authors else ""
        place = _typed(workspace, "Institution", "Anywhere") if available.has_institutions else ""
        days = _days(workspace, available.days) if len(available.days) > 1 else ()
        arrived_after = _only_new(workspace)
        toggle = partial(
            st.toggle, "Show saved", help="Saved papers leave the list, as rated ones do."
        )
        saved = controls.preference(workspace, "show_saved", False, toggle)
    return Filters(own_topics, areas, kinds, sessions, author, place, days, arrived_after, saved)


def _typed(workspace: Workspace, label: str, placeholder: str) -> str:
    box = partial(st.text_input, label, placeholder=placeholder)
    return controls.preference(workspace, label.lower(), "", box).strip()


def _several(
    workspace: Workspace,
    label: str,
    name: str,
    values: list[str],
    shown_as: Callable[[str], str] | None = None,
    least: int = 2,
) -> tuple[str, ...]:
    if len(values) < least:
        return ()
    stored = [value for value in workspace.preferences.get(name, ()) if value in values]
    choose = partial(
        st.multiselect, label, values, stored, shown_as or area_name, placeholder="Any"
    )
    key = controls.preference_key(workspace, name)
    return tuple(controls.setting(key, stored, partial(workspace.prefer, name), choose))


def _days(workspace: Workspace, days: list[str]) -> tuple[date, ...]:
    def store(chosen: tuple[date, ...]) -> None:
        workspace.prefer("days", [day.isoformat() for day in chosen])

    within = (min(max(day, days[0]), days[-1]) for day in workspace.preferences.get("days", ()))
    stored = tuple(map(date.fromisoformat, within))
    first, last = date.fromisoformat(days[0]), date.fromisoformat(days[-1])
    choose = partial(st.date_input, "Published", stored, first, last, format="YYYY-MM-DD")
    return controls.setting(controls.preference_key(workspace, "days"), stored, store, choose)


def _only_new(workspace: Workspace) -> float | None:
    """Offer only a growing collection's new papers, and return the time since when, if asked."""
    papers, key = workspace.papers, f"visit {workspace.profile.id} {workspace.collection.id}"
    if st.session_state.get(key, (None,))[0] != papers.latest_arrival:
        st.session_state[key] = (papers.latest_arrival, filters.visit(workspace))
    seen_before: float = st.session_state[key][1]
    if (
        not workspace.library.imports.sources_of(workspace.collection.id)
        and not (papers.arrivals < papers.latest_arrival).any()
    ):
        return None
    label = f"Only new ({(papers.arrivals > seen_before).sum():,})"
    toggle = partial(st.toggle, label, help="Papers that arrived since your last visit")
    return seen_before if controls.preference(workspace, "only_new", False, toggle) else None


def area_name(area: str) -> str:
    """Name an area with its narrower part first, since a narrow box cuts the end off."""
    broad, _, narrow = area.rpartition("->")
    return f"{narrow} ({broad})" if broad else narrow
