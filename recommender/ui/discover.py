"""Discover: say what you want, and refine the ranking with thumbs."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from recommender.library import Filters, Result, Workspace, mapping, notices
from recommender.library.adding import SAMPLE
from recommender.library.finding import authors_named
from recommender.papers.cleaning import without_math
from recommender.papers.identity import digest
from recommender.papers.labels import counted
from recommender.planning.picks import varied
from recommender.ui import charts, components, controls, importing, sidebar
from recommender.ui.cards import plain_card, ranked_cards, show_cards
from recommender.ui.fragments import fragment
from recommender.ui.tab import Tab
from recommender.ui.text import line, notice

_EXAMPLES = {
    "Fast LLM inference": "efficient LLM inference, KV cache, speculative decoding",
    "Agents": "computer-use agents, tool use and benchmarks for agents",
    "Three interests at once": "text-to-image generation\nmachine unlearning\nrobotic manipulation",
}
_HELP = (
    "Put each interest on its own line. +word requires a word, -word excludes it,"
    " and “not interested in …” lowers a subject."
)
_TITLES_LISTED = 200


def show() -> None:
    tab = Tab.current()
    workspace = tab.workspace()
    sidebar.ranking_controls(tab, workspace)
    filters = sidebar.filter_controls(workspace, mapping.topics_of(workspace))

    with st.container():
        if workspace.collection.name == SAMPLE:
            importing.offer_conference(tab)
    components.interest_box(tab, workspace, _HELP, _EXAMPLES)
    with st.container(horizontal=True, vertical_alignment="center"):
        search = st.text_input(
            "Find a paper",
            placeholder="Find a paper by title or author",
            label_visibility="collapsed",
            icon=":material/search:",
            key=f"find {workspace.collection.id}",
        ).strip()
        learned = st.popover(
            "What it learned", icon=":material/insights:", on_change="rerun", key="learned"
        )
        filters = replace(filters, arrived_after=_keeping_up(tab, workspace))

    if learned.open:
        tab.frame = None  # each thumb changes it, so each draws the whole page
        with learned:
            _what_it_learned(workspace, workspace.rank(workspace.request(), tab.method))
    _papers(tab, filters, search)


@fragment
def _papers(tab: Tab, filters: Filters, search: str) -> None:
    workspace = tab.workspace()
    within = None if search else filters.mask(workspace.papers, mapping.topics_of(workspace))
    result = workspace.rank(workspace.request(within=within), tab.method)
    if search:
        _found(tab, workspace, result, search)
    else:
        _ranking(tab, workspace, result, filters)


def _keeping_up(tab: Tab, workspace: Workspace) -> float | None:
    """For a collection that grows: a refresh button, and the time after which papers are shown."""
    papers, key = workspace.papers, f"visit {workspace.profile.id} {workspace.collection.id}"
    if st.session_state.get(key, (None,))[0] != papers.latest_arrival:
        st.session_state[key] = (papers.latest_arrival, workspace.visit())
    seen_before: float = st.session_state[key][1]
    sources = workspace.sources()
    if not sources and not (papers.arrivals < papers.latest_arrival).any():
        return None
    tab.frame = None  # each thumb changes the count, so each draws the whole page
    is_new = papers.arrivals > seen_before
    is_new[papers.rows_of(workspace.marks.library | workspace.marks.ratings)] = False
    label = f"Only new ({is_new.sum():,})"
    toggle = partial(st.toggle, label, help="Unrated papers that arrived since your last visit")
    only_new = controls.preference(workspace, "only_new", False, toggle)
    if sources:
        controls.button(
            "Refresh", partial(importing.refresh, tab, sources), icon=":material/refresh:"
        )
    return seen_before if only_new else None


def _what_it_learned(workspace: Workspace, result: Result) -> None:
    terms = result.explainer.profile_terms(12)
    if terms:
        charts.show(charts.learned_terms(terms), width=420)
    else:
        line(quiet="Nothing yet. Write an interest or give a thumb.")
    muted = workspace.marks.muted

    def store(chosen: list[str]) -> None:
        for words in set(chosen) ^ set(muted):
            workspace.mute(words, words in chosen)

    choose = partial(
        st.multiselect,
        "Muted terms",
        list(dict.fromkeys([*muted, *(term.name for term in terms)])),
        muted,
        placeholder="Choose or type a term to ignore",
        help="A muted phrase takes its words with it, unless your interests use them elsewhere.",
        accept_new_options=True,
    )
    controls.setting(f"muted {workspace.profile.id} {digest(repr(muted))}", muted, store, choose)


def _found(tab: Tab, workspace: Workspace, result: Result, search: str) -> None:
    view = tab.view("discover", "find", search)
    with st.spinner("Looking…"):
        found = np.array(workspace.papers.finder.find(search), int)
    rank_of = dict(zip(result.papers.digests.tolist(), result.ranks.tolist(), strict=True))
    ranks = [
        rank_of.get(digest, len(rank_of)) for digest in workspace.papers.digests[found].tolist()
    ]
    shown = workspace.papers.at(found[np.argsort(ranks, kind="stable")][: view.length])
    is_ranked = len(result.top(1)) > 0
    rows = result.papers.rows_of(paper.id for paper in shown) if is_ranked else []
    ranked = {card["id"]: card for card in ranked_cards(workspace, result, rows)}
    cards = [ranked.get(paper.id) or plain_card(workspace, paper) for paper in shown]
    for card, paper in zip(cards, shown, strict=True):
        # The author who was looked for may be too far down the list to be seen.
        card["badges"][:0] = [(name, "strong") for name in authors_named(paper, search)]
    summary = f"{counted(len(found), 'paper')} with those words in the title or authors"
    if len(found) and is_ranked:
        summary += f", ranked among {result.listed.sum():,}"
    more = len(found) > len(shown)
    show_cards(tab, workspace, "discover", cards, result, summary=summary, more=more)


def _ranking(tab: Tab, workspace: Workspace, result: Result, filters: Filters) -> None:
    asked = (workspace.profile.interests, filters, workspace.library.uses_meaning())
    view = tab.view("discover", asked, workspace.papers.fingerprint)
    total = int(result.listed.sum())
    size = len(workspace.papers) if result.request.within is None else result.request.within.sum()
    is_part = size > result.scores.chosen.sum()
    is_ranked = result.is_guided and len(result.top(1)) > 0
    with st.container(gap="small"):
        if not workspace.papers or (
            filters.arrived_after is not None
            and not (workspace.papers.arrivals > filters.arrived_after).any()
        ):
            notice(workspace.why_nothing_is_new("your last visit"))
        elif (result.is_guided or not total) and (remarks := notices(result)):
            notice(" ".join(remarks), "info" if is_ranked else "warning")
        _already_in_library(workspace)

    if is_ranked:
        matching = int((result.listed & result.matches).sum())
        rows = result.top(min(view.length, matching)).tolist()
        cards = ranked_cards(workspace, result, rows, view)
        summary = (
            f"{matching:,} of {counted(total, 'paper')} match"
            if matching < total
            else f"{counted(total, 'paper')}, best first"
        )
        if is_part:
            summary = f"The best {matching:,} of {size:,} papers"
        has_more = matching > len(rows)
    else:
        rows = varied(result, view.length).tolist()
        cards = [plain_card(workspace, paper) for paper in result.papers.at(rows)]
        among = counted(int(size) if is_part else total, "paper")
        summary = f"Not ranked: a varied few of {among} to rate" if total else ""
        has_more = total > len(rows) == view.length
    show_cards(
        tab, workspace, "discover", cards, result, summary=summary, more=has_more, numbered=True
    )


def _already_in_library(workspace: Workspace) -> None:
    known = [key for key in workspace.marks.library if workspace.papers.has(key)]
    if known:
        with st.expander(
            f"Already in your library, and so not recommended: {counted(len(known), 'paper')}"
        ):
            titles = [
                without_math(paper.title) for paper in workspace.papers_of(known[:_TITLES_LISTED])
            ]
            if len(known) > len(titles):
                titles.append(f"and {len(known) - len(titles):,} more")
            st.text("\n".join(titles))
