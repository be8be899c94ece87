"""Look papers up, whatever the profile: by the search box, or by the reader's name."""

from functools import partial
from typing import Literal

import streamlit as st

from recommender.explain.messages import search_notices, understood, why_unranked
from recommender.library import Result, Workspace, marking
from recommender.library.search import BY_TITLE, papers_by, search
from recommender.papers import Paper
from recommender.papers.identity import digest, plain_words
from recommender.papers.labels import counted, shorten
from recommender.papers.names import matching
from recommender.papers.retractions import marked_title
from recommender.ui.tab import Tab
from recommender.ui.widgets import controls
from recommender.ui.widgets.cards import plain_card, ranked_cards, show_cards
from recommender.ui.widgets.text import line, notice

_OWN_PAPERS = 100  # offered at most
_IN_VIEW = 4
_POPOVER = "own papers"


def search_box(tab: Tab, workspace: Workspace) -> str:
    """Draw the search box. New interests empty it, so that their list is seen."""
    state, asked = tab.discover, (tab.discover.fresh_starts, workspace.profile.interests)
    if state.searched_under != asked:
        state.searched_under, st.session_state["search"] = asked, ""
    st.session_state.setdefault("search", state.search)  # on the way back from "More like this"
    state.search = st.text_input(
        "Search",
        type="search",
        placeholder="Or find a paper by title, author or words, without changing your interests",
        label_visibility="collapsed",
        key="search",
    )
    return state.search.strip()


def search_results(tab: Tab, workspace: Workspace, own: Result, text: str) -> None:
    """Draw a search's papers. `own` is the profile's ranking, which gives each its place there."""
    view = tab.view("discover", "search", text)
    with st.spinner("Searching…"):
        found = search(tab.library, text, view.length, tab.method)
    result, rows = found.result, [hit.row for hit in found.hits if hit.row is not None]
    ranked = dict(
        zip(rows, ranked_cards(workspace, result, rows, names_subjects=False), strict=True)
    )
    authors = [subject.text for subject in result.query.subjects if subject.is_author]
    cards = []
    for place, (paper, _, row) in enumerate(found.hits, 1):
        card = plain_card(workspace, paper) | {"why": BY_TITLE} if row is None else ranked[row]
        # The author who was looked for may be too far down the list to be seen.
        named = [(name, "strong") for author in authors for name in matching(author, paper.authors)]
        badges = [*named, *card["badges"], *_place_in(workspace, own, paper)]
        cards.append(card | {"rank": place, "badges": badges})
    with st.container():
        if not cards:
            notice(" ".join(search_notices(result)), "warning")
    read_as = [] if len(rows) < len(cards) else understood(result)
    summary = " · ".join([f"{counted(found.total, 'paper')} in all collections", *read_as])
    more = found.total > len(cards) == view.length
    options = {"summary": summary, "more": more, "numbered": True, "impersonal": True}
    show_cards(tab, workspace, "discover", cards, result, **options)


def _place_in(workspace: Workspace, own: Result, paper: Paper) -> list[tuple[str, str]]:
    """Say a paper's place in the reader's own list, or why it has none."""
    if not own.is_guided:
        return []
    if not workspace.papers.has(paper.id):
        return [("in another collection", "")]
    if cause := why_unranked(own, paper):
        return [(f"not in your list: {cause}", "")]
    return [(f"no. {own.ranks[own.papers.rows_of([paper.id])[0]]:,} in your list", "")]


def own_papers_form(tab: Tab, workspace: Workspace, look: Literal["secondary", "tertiary"]) -> None:
    popover = st.popover("Start from my papers", type=look, on_change="rerun", key=_POPOVER)
    if not popover.open:
        return
    with popover, st.container(width=520):
        name = st.text_input("Your name, as your papers give it", key="own name").strip()
        if not name:
            line(quiet="It looks in every collection, and likes the papers that you confirm.")
        elif papers := papers_by(tab.library, name, _OWN_PAPERS):
            _confirm(tab, workspace, name, papers)
        else:
            notice(f"No paper is by “{name}”. Under Library, add yours as papers you like.")


def _confirm(tab: Tab, workspace: Workspace, name: str, papers: list[Paper]) -> None:
    label = f"All {len(papers)}. Others may share your name." if len(papers) > 1 else ""
    are_in_view = len(papers) <= _IN_VIEW  # none is ticked that the reader may not have seen
    every = st.checkbox(label, are_in_view, key=f"own all {digest(name)}") if label else True
    keys = {paper.id: f"own {digest(name)} {every} {paper.id}" for paper in papers}
    with st.container(height="content" if are_in_view else 300, gap="xsmall"):
        for paper in papers:
            title = marked_title(paper)
            with st.container(horizontal=True, gap="xsmall", wrap=False):
                label = " ".join(plain_words(title)) or "Untitled"  # a label is read as Markdown
                st.checkbox(label, every, key=keys[paper.id], label_visibility="collapsed")
                line(title, shorten(", ".join(paper.authors), 140))
    ticked = sum(bool(st.session_state[key]) for key in keys.values())
    label, like = f"Like {counted(ticked, 'paper')}", partial(_like, tab, workspace, keys)
    controls.button(label, like, key="like own", type="primary", disabled=not ticked)


def _like(tab: Tab, workspace: Workspace, keys: dict[str, str]) -> None:
    with workspace.changing():
        for paper, key in keys.items():
            if st.session_state.get(key):
                marking.rate(workspace, paper, 1)
    st.session_state[_POPOVER] = False
    tab.discover.fresh_starts += 1
    tab.turn_to(None)
