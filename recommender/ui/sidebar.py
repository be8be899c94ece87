"""The sidebar: whose interests, which papers, ranked how, and narrowed to what."""

import time
from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import Any, Literal

import streamlit as st

from recommender import settings
from recommender.library import Collection, Desk, Filters, Profile
from recommender.library.filters import choices
from recommender.library.shelf import Topics
from recommender.papers.identity import digest
from recommender.ranking.interests import Method
from recommender.ranking.ranker import Ranker
from recommender.ui import controls
from recommender.ui.tab import Tab
from recommender.ui.text import line, notice

_METHODS: dict[Method, str] = {"best": "Best", "bm25": "BM25", "tfidf": "TF-IDF"}
_METHOD_HELP = (
    "Best blends keywords with meaning. BM25 and TF-IDF are two ways to match keywords only."
)


def choose_profile_and_collection(tab: Tab) -> None:
    if tab.profile is None and "profile" not in st.query_params:
        tab.lost = time.time()
    with st.sidebar:
        st.header("Shortlist", anchor=False)
        _choose(tab, "profile", tab.library.profiles())
        _choose(tab, "collection", tab.library.collections())


def _choose(
    tab: Tab, kind: Literal["profile", "collection"], among: Sequence[Profile | Collection]
) -> None:
    """The choice is in the address too, so that each tab keeps its own over a reload."""
    names = {choice.id: choice.name for choice in among}
    if getattr(tab, kind) is None:
        setattr(tab, kind, next((i for i in names if str(i) == st.query_params.get(kind)), None))
    if getattr(tab, kind) not in names:
        current = getattr(tab.library, kind)()  # which an import may have made just now
        names[current.id] = current.name
        setattr(tab, kind, current.id)

    def store(chosen: int) -> None:
        if chosen in names:
            setattr(tab, kind, chosen)
            tab.library.make_current(kind, chosen)

    # A new key whenever the choice or its name changes, so that the box never shows a stale one.
    shown = getattr(tab, kind)
    position = list(names).index(shown)
    choose = partial(st.selectbox, kind.title(), list(names), position, names.__getitem__)
    controls.setting(f"{kind} {shown} {digest(names[shown])}", shown, store, choose)
    if st.query_params.get(kind) != str(shown):
        st.query_params[kind] = str(shown)


def ranking_controls(tab: Tab, desk: Desk) -> Ranker:
    """The method and the language model. Returns the ranker to use now."""
    with st.spinner("Opening the collection…"):
        desk.shelf  # noqa: B018
    with st.sidebar:
        tab.method = controls.preference(desk, "method", "best", _method_control)
        is_on = desk.library.uses_meaning()
        about = "A small language model, run on this computer, finds papers that use other words."
        is_locked = settings.is_model_off() or tab.method != "best"
        is_shown_on = is_on and not is_locked
        toggle = partial(st.toggle, "Match by meaning", is_shown_on, help=about, disabled=is_locked)
        controls.setting(f"meaning {is_shown_on}", is_shown_on, desk.library.use_meaning, toggle)
        ranker, status = desk.ranker()
        if status.state == "working" and tab.method == "best":
            _meaning_progress(tab)
        if status.state != "working":
            desk.prepare_topics(ranker)
        if status.state == "unavailable":
            notice(status.message, "warning")
            controls.button("Try again", partial(desk.library.semantics.switch, True))
    return ranker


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


@st.fragment(run_every=1.5)
def _meaning_progress(tab: Tab) -> None:
    status = tab.desk().ranker()[1]
    if status.state != "working":
        st.rerun()
    st.progress(status.done)
    line(quiet=f"{status.message} Keywords rank meanwhile.")


def filter_controls(desk: Desk, topics: Topics | None) -> Filters:
    """Only those that the collection has values for."""
    available = choices(desk.shelf)
    with st.sidebar:
        own_topics = _several(desk, "Topic", "topics", sorted(topics.labels) if topics else [])
        areas = _several(desk, "Area", "areas", sorted(available.areas, key=area_name))
        presentations = _several(desk, "Presentation", "presentations", available.presentations)
        sessions = _several(desk, "Session", "sessions", available.sessions)
        author = ""
        if available.has_authors:
            box = partial(st.text_input, "Author", placeholder="Anyone")
            author = controls.preference(desk, "author", "", box)
        days = _days(desk, available.days) if len(available.days) > 1 else ()
    return Filters(own_topics, areas, presentations, sessions, author.strip(), days)


def _several(desk: Desk, label: str, name: str, values: list[str]) -> tuple[str, ...]:
    if len(values) < 2:
        return ()
    stored = [value for value in desk.preferences.get(name, ()) if value in values]
    choose = partial(st.multiselect, label, values, stored, area_name, placeholder="Any")
    key = controls.preference_key(desk, name)
    return tuple(controls.setting(key, stored, partial(desk.prefer, name), choose))


def _days(desk: Desk, days: list[str]) -> tuple[date, ...]:
    def store(chosen: tuple[date, ...]) -> None:
        desk.prefer("days", [day.isoformat() for day in chosen])

    within = (min(max(day, days[0]), days[-1]) for day in desk.preferences.get("days", ()))
    stored = tuple(map(date.fromisoformat, within))
    first, last = date.fromisoformat(days[0]), date.fromisoformat(days[-1])
    choose = partial(st.date_input, "Published", stored, first, last, format="YYYY-MM-DD")
    return controls.setting(controls.preference_key(desk, "days"), stored, store, choose)


def area_name(area: str) -> str:
    """The narrower part first, since a narrow box cuts the end off."""
    broad, _, narrow = area.rpartition("->")
    return f"{narrow} ({broad})" if broad else narrow
