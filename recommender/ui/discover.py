"""Discover: say what you want, and refine the ranking with thumbs."""

from dataclasses import replace
from functools import partial

import streamlit as st

from recommender import picking
from recommender.library import Desk, Filters
from recommender.library.adding import SAMPLE
from recommender.library.finding import authors_named
from recommender.papers.cleaning import without_math
from recommender.papers.identity import digest
from recommender.papers.labels import counted
from recommender.ranking.notices import notices
from recommender.ranking.outcome import Outcome
from recommender.ranking.reasons import Reasons
from recommender.ui import charts, components, controls, importing, sidebar
from recommender.ui.cards import plain_card, ranked_cards, show_cards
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
    desk = tab.desk()
    ranker = sidebar.ranking_controls(tab, desk)
    topics = desk.topics(ranker)
    filters = sidebar.filter_controls(desk, topics)

    with st.container():
        if desk.collection.name == SAMPLE:
            importing.offer_conference(tab)
    components.interest_box(tab, desk, _HELP, _EXAMPLES)
    with st.container(horizontal=True, vertical_alignment="center"):
        search = st.text_input(
            "Find a paper",
            placeholder="Find a paper by title or author",
            label_visibility="collapsed",
            icon=":material/search:",
            key=f"find {desk.collection.id}",
        ).strip()
        learned = st.popover(
            "What it learned", icon=":material/insights:", on_change="rerun", key="learned"
        )
        filters = replace(filters, arrived_after=_keeping_up(tab, desk))

    within = None if search else filters.mask(desk.shelf, topics)
    outcome = desk.rank(ranker, tab.method, within)
    if learned.open:
        with learned:
            _what_it_learned(desk, outcome)
    if search:
        _found(tab, desk, outcome, search)
    else:
        _ranking(tab, desk, outcome, filters)


def _keeping_up(tab: Tab, desk: Desk) -> float | None:
    """For a collection that grows: a refresh button, and the time after which papers are shown."""
    shelf, key = desk.shelf, f"visit {desk.profile.id} {desk.collection.id}"
    if st.session_state.get(key, (None,))[0] != shelf.latest_arrival:
        st.session_state[key] = (shelf.latest_arrival, desk.visit())
    seen_before: float = st.session_state[key][1]
    sources = desk.sources()
    if not sources and not (shelf.arrivals < shelf.latest_arrival).any():
        return None
    is_new = shelf.arrivals > seen_before
    rated = (shelf.row_of.get(key) for key in desk.marks.library | desk.marks.ratings)
    is_new[[row for row in rated if row is not None]] = False
    label = f"Only new ({is_new.sum():,})"
    toggle = partial(st.toggle, label, help="Unrated papers that arrived since your last visit")
    only_new = controls.preference(desk, "only_new", False, toggle)
    if sources:
        controls.button(
            "Refresh", partial(importing.refresh, tab, sources), icon=":material/refresh:"
        )
    return seen_before if only_new else None


def _what_it_learned(desk: Desk, outcome: Outcome) -> None:
    terms = Reasons(outcome).profile_terms(12)
    if terms:
        charts.show(charts.learned_terms(terms), width=420)
    else:
        line(quiet="Nothing yet. Write an interest or give a thumb.")
    muted = desk.marks.muted

    def store(chosen: list[str]) -> None:
        for words in set(chosen) ^ set(muted):
            desk.mute(words, words in chosen)

    choose = partial(
        st.multiselect,
        "Muted terms",
        list(dict.fromkeys([*muted, *(term.name for term in terms)])),
        muted,
        placeholder="Choose or type a term to ignore",
        help="A muted phrase takes its words with it, unless your interests use them elsewhere.",
        accept_new_options=True,
    )
    controls.setting(f"muted {desk.profile.id} {digest(repr(muted))}", muted, store, choose)


def _found(tab: Tab, desk: Desk, outcome: Outcome, search: str) -> None:
    view = tab.view("discover", "find", search)
    rows = sorted(desk.shelf.finder.find(search), key=lambda row: outcome.ranks[row])
    shown = rows[: view.length]
    if len(outcome.top(1)):
        cards = ranked_cards(desk, outcome, shown)
    else:
        cards = [plain_card(desk, desk.shelf.papers[row]) for row in shown]
    for card, row in zip(cards, shown, strict=True):
        # The author who was looked for may be too far down the list to be seen.
        named = authors_named(desk.shelf.papers[row], search)
        card["badges"][:0] = [(name, "strong") for name in named]
    summary = f"{counted(len(rows), 'paper')} with those words in the title or authors"
    summary += f", ranked among {outcome.listed.sum():,}" * bool(rows and len(outcome.top(1)))
    show_cards(tab, desk, "discover", cards, outcome, summary=summary, more=len(rows) > len(shown))


def _ranking(tab: Tab, desk: Desk, outcome: Outcome, filters: Filters) -> None:
    asked = (desk.profile.interests, filters, desk.library.uses_meaning())
    view = tab.view("discover", asked, desk.shelf.fingerprint)
    total = int(outcome.listed.sum())
    is_ranked = outcome.is_guided and len(outcome.top(1)) > 0
    with st.container(gap="small"):
        if not desk.shelf.papers or (
            filters.arrived_after is not None
            and not (desk.shelf.arrivals > filters.arrived_after).any()
        ):
            notice(desk.why_nothing_is_new("your last visit"))
        elif (outcome.is_guided or not total) and (remarks := notices(outcome)):
            notice(" ".join(remarks), "info" if is_ranked else "warning")
        _already_in_library(desk)

    if is_ranked:
        matching = int((outcome.listed & outcome.matches).sum())
        rows = outcome.top(min(view.length, matching)).tolist()
        cards = ranked_cards(desk, outcome, rows, view)
        summary = (
            f"{matching:,} of {counted(total, 'paper')} match"
            if matching < total
            else f"{counted(total, 'paper')}, best first"
        )
        has_more = matching > len(rows)
    else:
        rows = picking.varied(outcome, view.length).tolist()
        cards = [plain_card(desk, desk.shelf.papers[row]) for row in rows]
        summary = f"Not ranked: a varied few of {counted(total, 'paper')} to rate" if total else ""
        has_more = total > len(rows) == view.length
    show_cards(tab, desk, "discover", cards, outcome, summary=summary, more=has_more, numbered=True)


def _already_in_library(desk: Desk) -> None:
    known = [key for key in desk.marks.library if key in desk.shelf.row_of]
    if known:
        with st.expander(
            f"Already in your library, and so not recommended: {counted(len(known), 'paper')}"
        ):
            titles = [without_math(paper.title) for paper in desk.papers(known[:_TITLES_LISTED])]
            if len(known) > len(titles):
                titles.append(f"and {len(known) - len(titles):,} more")
            st.text("\n".join(titles))
