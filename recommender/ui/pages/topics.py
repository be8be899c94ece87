"""Topics: what lies within each of the reader's subjects, and in the whole collection.

The bars, the select box, the map and the list are all drawn from one `Selection`.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from recommender.arrays import Ints
from recommender.explain.messages import why_unranked
from recommender.library import Result, Subject, Workspace
from recommender.library.topics import mappable, prepare_topics, topics_of
from recommender.papers.labels import counted
from recommender.topics.finder import Topics
from recommender.topics.subtopics import Subtopic, core_of, subtopics
from recommender.ui.pages.topic_charts import how_much_seen, shares, topic_map
from recommender.ui.tab import ON_MAP, Selection, Tab
from recommender.ui.widgets import charts, chips, components, sidebar
from recommender.ui.widgets.cards import plain_card, ranked_cards, show_cards
from recommender.ui.widgets.components import fragment
from recommender.ui.widgets.text import line, notice

_BARS_AT_FIRST = 10
_WHOLE = ""  # the scope that is no subject


@dataclass(frozen=True, eq=False)
class Bars:
    subject: str  # its key, or _WHOLE
    shown: list[Subtopic]
    best: Ints  # the reader's best matches
    place: DeltaGenerator


def show() -> None:
    tab = Tab.current()
    workspace = tab.workspace()
    sidebar.ranking_controls(tab, workspace)
    size, workspace = len(workspace.papers), mappable(workspace)
    papers = workspace.papers
    st.header("Topics", anchor=False)
    if not papers:
        notice("This collection has no papers yet.")
        return
    prepare_topics(workspace, awaited=True)
    topics = topics_of(workspace)
    with st.container():
        if not topics or topics.places is None:
            _wait(tab, topics)
    if not topics:
        return

    if tab.topics.selection.context != (tab.profile, topics.name):
        tab.topics.selection = Selection((tab.profile, topics.name))
    result = workspace.rank(workspace.request(), tab.method)
    best = result.top(min(60, max(3, len(papers) // 5)) if result.is_guided else 0)
    best = best[result.matches[best]]
    _follow_clicked_name(tab, topics)
    subject = _scope(tab, result)
    beside, for_map = st.columns([2, 3], gap="medium")
    with beside:
        if subject is None:
            bars = _whole_collection(tab, workspace, topics, best)
        else:
            bars = _within_subject(tab, workspace, result, subject, best)
    with for_map:
        of_names = [] if topics.places is None else _map(tab, workspace, topics, best, size)
        clickable = {"topics": of_names, "bars": [bar.name for bar in bars.shown]}
        components.mount(tab, "chart-clicks", "chart-clicks", clickable)
    _bars_and_papers(tab, bars)


@st.fragment(run_every=1)
def _wait(tab: Tab, so_far: Topics | None) -> None:
    workspace = mappable(tab.workspace())
    prepare_topics(workspace, awaited=True)
    if topics_of(workspace) is not so_far:
        st.rerun()
    st.progress(0.6 if so_far else 0.15, "Laying out the map…" if so_far else "Finding the topics…")


def _follow_clicked_name(tab: Tab, topics: Topics) -> None:
    topic, tab.topics.clicked_topic = tab.topics.clicked_topic, None
    if topic is not None and topic < len(topics.labels):
        tab.topics.scope, st.session_state["own areas"] = _WHOLE, False
        tab.topics.select(topics.labels[topic], np.flatnonzero(topics.of_paper == topic))


def _scope(tab: Tab, result: Result) -> Subject | None:
    """Let the reader choose a subject to look into. None stands for the whole collection."""
    names = {subject.key: subject.name for subject in result.subjects}
    names[_WHOLE] = "Whole collection"
    if tab.topics.scope not in names:
        tab.topics.scope = None
    st.session_state["scope"] = key = (
        next(iter(names)) if tab.topics.scope is None else tab.topics.scope
    )

    def choose() -> None:
        tab.topics.scope = st.session_state["scope"]
        tab.topics.select()

    if result.subjects:
        st.selectbox("Look into", names, 0, names.__getitem__, "scope", on_change=choose, width=420)
    return result.subject_with(key)


def _within_subject(
    tab: Tab, workspace: Workspace, result: Result, subject: Subject, best: Ints
) -> Bars:
    rows, terminology = core_of(result, subject), workspace.opened.terminology
    found = [
        Subtopic("All of the subject", rows),
        *subtopics(result.corpus, terminology, rows, subject.name),
    ]
    place = st.container()
    _select_box(tab, "List a subtopic's papers", found)
    if len(found) == 1:
        line(quiet="Too few of its papers share a name to tell subtopics apart.")
    return Bars(subject.key, found, best, place)


def _whole_collection(tab: Tab, workspace: Workspace, topics: Topics, best: Ints) -> Bars:
    papers, names, groups = workspace.papers, topics.labels, topics.of_paper
    own_areas = [papers.labels[number].area or "(no area)" for number in papers.members["labels"]]
    areas, of_area = np.unique(own_areas, return_inverse=True)
    line(quiet="Where your best matches lie" if len(best) else "The largest topics")
    place, for_box = st.container(), st.container()
    with st.container(horizontal=True):
        label = "The source's own areas"
        if len(areas) > 1 and st.toggle(label, key="own areas", on_change=tab.topics.select):
            names, groups = [sidebar.area_name(area) for area in areas.tolist()], of_area
        show_all = len(names) > _BARS_AT_FIRST and st.toggle(f"All {len(names)}", key="all bars")
    found = [Subtopic(names[n], np.flatnonzero(groups == n)) for n in _in_order(groups, best)]
    with for_box:
        _select_box(tab, "List a topic's papers", found)
    shown = [
        topic
        for place, topic in enumerate(found)
        if show_all or place < _BARS_AT_FIRST or topic.name == tab.topics.selection.name
    ]
    return Bars(_WHOLE, shown, best, place)


def _in_order(groups: Ints, best: Ints) -> list[int]:
    """Order the groups by how many of the reader's best matches they have, and then by size."""
    of_paper = pd.Series(groups)
    counts = pd.DataFrame({"best": of_paper[best].value_counts(), "all": of_paper.value_counts()})
    return list(counts.fillna(0).sort_values(["best", "all"], ascending=False).index)


def _select_box(tab: Tab, label: str, found: list[Subtopic]) -> None:
    """Draw a box that does what a click on a bar does, for the keyboard."""
    rows = {subtopic.name: subtopic.rows for subtopic in found}
    clicked, tab.topics.clicked_bar = tab.topics.clicked_bar, ""
    if clicked in rows:
        tab.topics.select(clicked, rows[clicked])
    if tab.topics.selection.name not in (*rows, ON_MAP):
        tab.topics.select()
    st.session_state[label] = (
        tab.topics.selection.name if tab.topics.selection.name in rows else None
    )

    def choose() -> None:
        name = st.session_state[label]
        tab.topics.select(name or "", rows.get(name, ()))

    st.selectbox(label, rows, None, key=label, on_change=choose)


def _map(tab: Tab, workspace: Workspace, topics: Topics, best: Ints, size: int) -> list[int]:
    """Draw the map, and return the topic of each name on it."""
    liked = np.array(workspace.papers.rows_of(workspace.marks.rated(1)), int)
    shown = f"A sample of {len(topics.mapped):,} papers. " if len(topics.mapped) < size else ""
    line(quiet=f"{shown}Similar papers lie close. Click a name or a point, or draw around some.")

    def select() -> None:
        if points := st.session_state["map"]["selection"]["points"]:
            tab.topics.select_on_map(
                sorted({int(np.ravel(point["customdata"])[0]) for point in points})
            )

    ringed = np.array(tab.topics.selection.rows if tab.topics.selection.is_ringed else (), int)
    named = _in_order(topics.of_paper, best)
    figure, of_names = topic_map(workspace.papers, topics, best, liked, ringed, named)
    with st.container(key="topic-map"):
        charts.show(figure, tools=True, key="map", on_select=select, selection_mode="lasso")
    return of_names


@fragment
def _bars_and_papers(tab: Tab, bars: Bars) -> None:
    """Draw the bars with the list, since a thumb there changes how much is seen."""
    workspace = mappable(tab.workspace())
    others = ~np.isin(np.arange(len(workspace.papers)), tab.topics.selection.rows)
    result = workspace.rank(workspace.request(filtered_out={"not selected": others}), tab.method)
    names, subject = [bar.name for bar in bars.shown], result.subject_with(bars.subject)
    chosen = names.index(tab.topics.selection.name) if tab.topics.selection.name in names else None
    with bars.place:
        if subject:
            marks = workspace.marks
            line(quiet=f"{subject.progress}. {chips.hint(subject)}")
            liked, seen = marks.rated(1), [*marks.ratings, *marks.imported_likes, *marks.saved]
            masks = workspace.papers.mask_of(liked), workspace.papers.mask_of(seen)
            figure = how_much_seen(bars.shown, *masks, chosen)
        else:
            figure = shares(bars.shown, len(workspace.papers), bars.best, chosen)
        st.plotly_chart(figure, key="bars", config={"staticPlot": True})
    if tab.topics.selection.rows:
        is_within = tab.topics.selection.name != ON_MAP
        _papers(tab, workspace, result, tab.topics.selection, subject if is_within else None)


def _papers(
    tab: Tab, workspace: Workspace, result: Result, selection: Selection, subject: Subject | None
) -> None:
    """List the best first, and the rated ones last. Thumbs count under the `subject`, if any."""
    view = tab.ranked_view("topics", workspace, selection)
    rows = result.top(view.length).tolist() if result.is_guided else []
    others = sorted(set(selection.rows) - set(rows), key=lambda row: (not result.listed[row], row))
    cards = ranked_cards(workspace, result, rows, view)
    for paper in workspace.papers.at(others[: view.length - len(rows)]):
        cause = why_unranked(result, paper) if result.is_guided else ""
        cards.append(plain_card(workspace, paper) | {"why": cause and f"No rank: {cause}"})
    if subject:
        cards = [card | {"subject": subject.name, "subjectKey": subject.key} for card in cards]
    total, rated = len(selection.rows), int((~result.unrated[list(selection.rows)]).sum())
    summary = f"{selection.name}: {counted(total, 'paper')}" + (
        f", {rated:,} rated" if rated else ""
    )
    options = {"summary": summary, "more": total > len(cards), "numbered": True, "reveal": True}
    show_cards(tab, workspace, "topics", cards, result, **options)
