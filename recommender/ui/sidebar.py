"""The sidebar: whose interests, which papers, ranked how, and narrowed to what."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

import streamlit as st

from recommender import settings
from recommender.library import Collection, Desk, Filters, Profile
from recommender.library.filters import choices
from recommender.library.shelf import Topics
from recommender.ranking.interests import Method
from recommender.ranking.ranker import Ranker
from recommender.ui.tab import Tab
from recommender.ui.text import line, notice

_METHODS: dict[Method, str] = {"best": "Best", "bm25": "BM25", "tfidf": "TF-IDF"}
_METHOD_HELP = (
    "Best blends keywords with meaning. BM25 and TF-IDF are two ways to match keywords only."
)


def choose_profile_and_collection(tab: Tab) -> None:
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
        setattr(tab, kind, getattr(tab.library, kind)().id)

    # A new key whenever the choice or the names change, so that the box never shows a stale one.
    shown = getattr(tab, kind)
    key = f"{kind} {shown} {hash(tuple(names.items()))}"
    chosen = st.selectbox(
        kind.title(), list(names), list(names).index(shown), names.__getitem__, key
    )
    if chosen != shown:
        setattr(tab, kind, chosen)
        tab.library.make_current(kind, chosen)
        st.rerun()
    if st.query_params.get(kind) != str(chosen):
        st.query_params[kind] = str(chosen)


def ranking_controls(tab: Tab, desk: Desk) -> Ranker:
    """The method and the language model. Returns the ranker to use now."""
    with st.spinner("Opening the collection…"):
        desk.shelf  # noqa: B018
    with st.sidebar:
        tab.method = st.segmented_control(
            "Method",
            _METHODS,
            default=next(iter(_METHODS)),
            required=True,
            format_func=_METHODS.__getitem__,
            help=_METHOD_HELP,
            key="method",
            persist_state="session",
            width="stretch",
        )
        is_on = desk.library.uses_meaning()
        is_locked = settings.is_model_off()
        about = "A small language model, run on this computer, finds papers that use other words."
        if (
            st.toggle("Match by meaning", is_on, f"meaning {is_on}", about, disabled=is_locked)
            != is_on
        ):
            desk.library.use_meaning(not is_on)
            st.rerun()
        ranker, status = desk.ranker()
        if status.state == "working":
            _meaning_progress(tab)
        else:
            desk.prepare_topics(ranker)
        if status.state == "unavailable":
            notice(status.message, "warning")
            st.button("Try again", on_click=desk.library.semantics.switch, args=(True,))
    return ranker


@st.fragment(run_every=1.5)
def _meaning_progress(tab: Tab) -> None:
    status = tab.desk().ranker()[1]
    if status.state != "working":
        st.rerun()
    st.progress(status.done)
    line(quiet=f"{status.message} Keywords rank meanwhile.")


def filter_controls(desk: Desk, topics: Topics | None) -> Filters:
    """Only those that the collection has values for."""
    available, scope = choices(desk.shelf), (desk.profile.id, desk.collection.id)

    def several(label: str, values: list[str]) -> tuple[str, ...]:
        if len(values) < 2:
            return ()
        key = f"{label} {scope}"
        return tuple(
            st.multiselect(
                label,
                values,
                format_func=area_name,
                placeholder="Any",
                key=key,
                persist_state="session",
            )
        )

    with st.sidebar:
        own_topics = several("Topic", sorted(topics.labels) if topics else [])
        areas = several("Area", sorted(available.areas, key=area_name))
        presentations = several("Presentation", available.presentations)
        sessions = several("Session", available.sessions)
        author = ""
        if available.has_authors:
            author = st.text_input(
                "Author",
                placeholder="Anyone",
                key=f"author {scope}",
                persist_state="session",
            )
        days: tuple[date, ...] = ()
        if len(available.days) > 1:
            first, last = (date.fromisoformat(available.days[end]) for end in (0, -1))
            days = tuple(
                st.date_input("Published", [], first, last, f"days {scope}", format="YYYY-MM-DD")
            )
    return Filters(own_topics, areas, presentations, sessions, author.strip(), days)


def area_name(area: str) -> str:
    """The narrower part first, since a narrow box cuts the end off."""
    broad, _, narrow = area.rpartition("->")
    return f"{narrow} ({broad})" if broad else narrow
