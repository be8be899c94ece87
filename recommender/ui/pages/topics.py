"""Topics: what lies within the reader's subjects or the whole collection, and what has changed.

The groups or bars, the map and the list are all drawn from one `Selection`.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from recommender.arrays import Ints
from recommender.explain.messages import why_unranked
from recommender.library import Result, Subject, Workspace, trends
from recommender.library.topics import groups_of, mappable, prepare_topics, topics_of
from recommender.library.trends import Comparison
from recommender.papers.identity import digest
from recommender.papers.labels import counted
from recommender.topics.finder import Topics
from recommender.topics.subtopics import Subtopic
from recommender.ui.pages import topic_bars, topic_groups, topic_map
from recommender.ui.tab import ON_MAP, Selection, Tab
from recommender.ui.widgets import components, controls, sidebar
from recommender.ui.widgets.cards import plain_card, ranked_cards, show_cards
from recommender.ui.widgets.components import fragment
from recommender.ui.widgets.text import notice

_WHOLE, _ALL_SUBJECTS = "whole", "all subjects"  # to look into
_NOTHING, _EARLIER = "", "\tearlier"  # to compare with; no collection has such a name
_BEST = 60

Clickable = tuple[list[str], list[str]]  # the groups of the bars, and of the names on the map


@dataclass(frozen=True, eq=False)
class Shown:
    """What the page was drawn with, for the fragment that a thumb draws again."""

    comparison: Comparison | None
    selection: Selection
    subject: str  # the key of the one that is looked into, if any
    place: DeltaGenerator
    rows: Ints | None  # of the subjects, if their `groups` are shown in that place
    groups: list[Subtopic]


def show() -> None:
    tab = Tab.current()
    whole = tab.workspace()
    sidebar.ranking_controls(tab, whole)
    st.header("Topics", anchor=False)
    if not whole.papers:
        notice("This collection has no papers yet.")
        return
    with st.container(horizontal=True):
        for_scope, comparison = st.container(width=340), _choose_comparison(whole)
    workspace = _among(whole, comparison)
    result = workspace.rank(workspace.request(), tab.method)
    with for_scope:
        scope, subjects = _choose_scope(whole, result)
    tab.topics.turn_to(
        (tab.profile, workspace.papers.fingerprint, scope, comparison and comparison.names)
    )

    place = st.container()
    with st.container():
        if subjects:
            with st.container(), st.spinner("Grouping the papers…"):
                rows, groups = groups_of(workspace, result, subjects)
            bars, names = _of_subjects(tab, workspace, result, comparison, rows, groups)
        else:
            rows, groups = None, []
            bars, names = _of_collection(tab, workspace, result, comparison)
    components.mount(tab, "chart-clicks", "chart-clicks", {"names": names, "bars": bars})
    key = subjects[0].key if len(subjects) == 1 else ""
    as_groups = None if comparison else rows
    _papers(tab, Shown(comparison, tab.topics.selection, key, place, as_groups, groups))


def _of_subjects(
    tab: Tab,
    workspace: Workspace,
    result: Result,
    comparison: Comparison | None,
    rows: Ints,
    groups: list[Subtopic],
) -> Clickable:
    if comparison:
        return topic_bars.show_trends(tab, comparison, groups, rows), []
    if groups:
        return [], topic_map.of_subject(tab, workspace, result, rows, groups)
    if not tab.topics.selection.rows:  # so few are simply listed
        tab.topics.offer([Subtopic(topic_groups.ALL, rows)])
        tab.topics.pick(topic_groups.ALL)
    return [], []


def _of_collection(
    tab: Tab, workspace: Workspace, result: Result, comparison: Comparison | None
) -> Clickable:
    prepare_topics(workspace, awaited=True)
    if not (topics := topics_of(workspace)):
        _wait(tab, comparison, topics)
        return [], []
    if comparison:
        return topic_bars.show_trends(tab, comparison, topics.groups, None), []
    best = result.top(min(_BEST, max(3, len(workspace.papers) // 5)) if result.is_guided else 0)
    best = best[result.matches[best]]
    bars = topic_bars.show_shares(tab, workspace, topics.groups, best)
    if topics.places is None:
        _wait(tab, comparison, topics)
        return bars, []
    return bars, topic_map.of_collection(
        tab, workspace, topics, topic_bars.in_order(topics.groups, best), best
    )


def _among(whole: Workspace, comparison: Comparison | None) -> Workspace:
    joined = comparison.workspace.joined if comparison else None
    return mappable(Workspace(whole.library, whole.profile, whole.collection, joined=joined))


@st.fragment(run_every=1)
def _wait(tab: Tab, comparison: Comparison | None, so_far: Topics | None) -> None:
    workspace = _among(tab.workspace(), comparison)
    prepare_topics(workspace, awaited=True)
    if topics_of(workspace) is not so_far:
        st.rerun()
    st.progress(0.6 if so_far else 0.15, "Laying out the map…" if so_far else "Finding the topics…")


def _choose_scope(workspace: Workspace, result: Result) -> tuple[str, list[Subject]]:
    """Let the reader choose what to look into. No subjects stand for the whole collection."""
    scopes = {digest(subject.key): (subject.name, [subject]) for subject in result.subjects}
    if len(scopes) > 1:
        scopes[_ALL_SUBJECTS] = "All my subjects", result.subjects
    scopes[_WHOLE] = "Whole collection", []
    names = {key: name for key, (name, _) in scopes.items()}
    chosen = _stored_choice(workspace, "Look into", "looked_into", names)
    return chosen, scopes[chosen][1]


def _choose_comparison(workspace: Workspace) -> Comparison | None:
    every = workspace.library.collections.all()
    others = {c.name: c for c in every if c.id != workspace.collection.id and not c.is_sample}
    names = {_NOTHING: "Nothing"} | {name: name for name in others}
    if by_date := trends.recent(workspace):
        names[_EARLIER] = "Its own earlier papers"
    if len(names) == 1:
        return None
    with st.container(width=280):
        chosen = _stored_choice(workspace, "Compare with", "compared_with", names)
    if chosen in others:
        with st.spinner("Opening both collections…"):
            return trends.against(workspace, others[chosen])
    return by_date if chosen == _EARLIER else None


def _stored_choice(workspace: Workspace, label: str, preference: str, names: dict[str, str]) -> str:
    """Draw a select box whose choice outlives a reload. One that is gone gives way to the first."""
    keys, stored = list(names), workspace.preferences.get(preference)
    shown = stored if stored in names else keys[0]
    box = partial(st.selectbox, label, keys, keys.index(shown), names.__getitem__)
    key = controls.preference_key(workspace, preference)
    return controls.setting(key, shown, partial(workspace.prefer, preference), box)


@fragment
def _papers(tab: Tab, shown: Shown) -> None:
    """Draw a subject's groups with the list, since a thumb there changes how much is seen."""
    if (selection := tab.topics.selection) is not shown.selection:
        st.rerun()  # the map rings it
    workspace = _among(tab.workspace(), shown.comparison)
    rows = _one_side(shown.comparison, selection) if selection.rows else []
    others = ~np.isin(np.arange(len(workspace.papers)), rows)
    result = workspace.rank(workspace.request(filtered_out={"not selected": others}), tab.method)
    subject = result.subject_with(shown.subject)
    if shown.rows is not None:
        with shown.place:
            topic_groups.show(tab, workspace, subject, shown.rows, shown.groups)
    if selection.rows:
        _cards(tab, workspace, result, rows, subject if selection.name != ON_MAP else None)


def _one_side(comparison: Comparison | None, selection: Selection) -> list[int]:
    """Keep the selected papers of one side of a comparison, which the reader chooses."""
    rows = np.array(selection.rows)
    if not comparison:
        return list(selection.rows)
    sides = [rows[comparison.now[rows]].tolist(), rows[comparison.before[rows]].tolist()]
    labels = [f"Now: {len(sides[0]):,}", f"Before: {len(sides[1]):,}"]
    chosen = st.segmented_control(
        "Papers",
        [0, 1],
        default=0 if sides[0] else 1,
        required=True,
        format_func=labels.__getitem__,
        key=f"side {digest(repr(selection))}",
        label_visibility="collapsed",
    )
    return list(sides[chosen])


def _cards(
    tab: Tab, workspace: Workspace, result: Result, selected: list[int], subject: Subject | None
) -> None:
    """List the best first, and the rated ones last. Thumbs count under the `subject`, if any."""
    view = tab.ranked_view("topics", workspace, selected)
    rows = result.top(view.length).tolist() if result.is_guided else []
    others = sorted(set(selected) - set(rows), key=lambda row: (not result.listed[row], row))
    cards = ranked_cards(workspace, result, rows, view)
    for paper in workspace.papers.at(others[: view.length - len(rows)]):
        cause = why_unranked(result, paper) if result.is_guided else ""
        cards.append(plain_card(workspace, paper) | {"why": cause and f"No rank: {cause}"})
    if subject:
        cards = [card | {"subject": subject.name, "subjectKey": subject.key} for card in cards]
    total, rated = len(selected), int((~result.unrated[selected]).sum())
    summary = f"{tab.topics.selection.name}: {counted(total, 'paper')}"
    summary += f", {rated:,} rated" if rated else ""
    options = {"summary": summary, "more": total > len(cards), "numbered": True, "reveal": True}
    show_cards(tab, workspace, "topics", cards, result, **options)
