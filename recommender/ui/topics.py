"""Topics: what the collection holds, and where the reader's interests lie in it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from recommender.arrays import Ints
from recommender.library import Topics, Workspace, mapping
from recommender.papers.labels import counted
from recommender.ui import charts, sidebar
from recommender.ui.cards import plain_card, ranked_cards, show_cards
from recommender.ui.fragments import fragment
from recommender.ui.tab import Tab
from recommender.ui.text import line, notice
from recommender.ui.topic_map import topic_map

_BARS_AT_FIRST = 10


@dataclass(frozen=True)
class Selection:
    collection: str  # its fingerprint, since rows mean nothing in another
    name: str
    rows: list[int]


def show() -> None:
    tab = Tab.current()
    workspace = tab.workspace()
    sidebar.ranking_controls(tab, workspace)
    size, workspace = len(workspace.papers), mapping.mappable(workspace)
    papers = workspace.papers
    st.header("Topics", anchor=False)
    if not papers:
        notice("This collection has no papers yet.")
        return
    mapping.prepare_topics(workspace, awaited=True)
    topics = mapping.topics_of(workspace)
    if not topics or topics.places is None:
        _wait(tab, topics)
    if not topics:
        return

    if "bars" not in st.session_state:  # back from another page, where the charts forgot theirs
        st.session_state.pop("selection", None)
    result = workspace.rank(workspace.request(), tab.method)
    best = result.top(min(60, max(3, len(papers) // 5)) if result.is_guided else 0)
    best = best[result.matches[best]]
    if topics.places is not None:
        _map(workspace, topics, best, size)
    _bars(workspace, topics, best)
    _selected_papers(tab)


@st.fragment(run_every=1)
def _wait(tab: Tab, so_far: Topics | None) -> None:
    workspace = mapping.mappable(tab.workspace())
    mapping.prepare_topics(workspace, awaited=True)
    if mapping.topics_of(workspace) is not so_far:
        st.rerun()
    st.progress(0.6 if so_far else 0.15, "Laying out the map…" if so_far else "Finding the topics…")


def _map(workspace: Workspace, topics: Topics, best: Ints, size: int) -> None:
    liked = np.array(workspace.papers.rows_of(workspace.marks.rated(1)), int)
    shown = f"A sample of {len(topics.mapped):,} papers. " if len(topics.mapped) < size else ""
    line(quiet=f"{shown}Similar papers lie close. To list some, draw around them or click a bar.")

    def select() -> None:
        points = st.session_state["map"]["selection"]["points"]
        _select(
            workspace,
            "Your selection on the map",
            sorted({int(np.ravel(p["customdata"])[0]) for p in points}),
        )

    named = _shares(topics.labels, topics.of_paper, best).index.tolist()
    figure = topic_map(workspace.papers, topics, best, liked, named)
    charts.show(figure, tools=True, key="map", on_select=select, selection_mode=["points", "lasso"])


def _bars(workspace: Workspace, topics: Topics, best: Ints) -> None:
    names, groups = topics.labels, topics.of_paper
    papers = workspace.papers
    own_areas = [papers.labels[number].area or "(no area)" for number in papers.members["labels"]]
    areas, of_area = np.unique(own_areas, return_inverse=True)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(
            "Where your best matches lie" if len(best) else "The largest topics",
            anchor=False,
            width="stretch",
        )
        if len(areas) > 1 and st.toggle("The source's own areas"):
            names, groups = [sidebar.area_name(area) for area in areas.tolist()], of_area
        show_all = len(names) > _BARS_AT_FIRST and st.toggle(f"All {len(names)}", key="all bars")
    shares = _shares(names, groups, best)

    def choose(group: int | None) -> None:
        rows = [] if group is None else np.flatnonzero(groups == group).tolist()
        _select(workspace, "" if group is None else names[group], rows)

    def on_bar() -> None:
        points = st.session_state["bars"]["selection"]["points"]
        choose(shares.index[points[0]["point_index"]] if points else None)

    figure = charts.shares(shares if show_all else shares.head(_BARS_AT_FIRST))
    charts.show(figure, key="bars", on_select=on_bar, selection_mode="points")
    key = f"topic {topics.name} {len(names)}"
    st.selectbox(
        "List a topic's papers",  # the same as a click on a bar, for the keyboard
        shares.index.tolist(),
        None,
        names.__getitem__,
        key,
        on_change=lambda: choose(st.session_state[key]),
    )


def _shares(names: list[str], groups: Ints, best: Ints) -> pd.DataFrame:
    """Each group's share of all papers and of the best matches. The reader's groups come first."""
    of_paper = pd.Series(groups)
    shares = pd.DataFrame(
        {
            "name": pd.Series(names),
            "of_all": of_paper.value_counts(normalize=True),
            "of_best": of_paper[best].value_counts(normalize=True),
        }
    )
    return shares.fillna(0).sort_values(["of_best", "of_all"], ascending=False)


def _select(workspace: Workspace, name: str, rows: list[int]) -> None:
    st.session_state["selection"] = Selection(workspace.papers.fingerprint, name, rows)


@fragment
def _selected_papers(tab: Tab) -> None:
    workspace = mapping.mappable(tab.workspace())
    selection: Selection | None = st.session_state.get("selection")
    if not selection or not selection.rows or selection.collection != workspace.papers.fingerprint:
        return
    view = tab.view("topics", selection, workspace.library.uses_meaning())
    within = np.isin(np.arange(len(workspace.papers)), selection.rows)
    result = workspace.rank(workspace.request(within=within), tab.method)
    if len(rows := result.top(view.length).tolist()) and result.is_guided:
        cards = ranked_cards(workspace, result, rows, view)
    else:
        rows = np.flatnonzero(result.listed)[: view.length].tolist()
        cards = [plain_card(workspace, workspace.papers[row]) for row in rows]
    total = int(result.listed.sum())
    summary = f"{selection.name}: {counted(total, 'unrated paper')}"
    show_cards(
        tab,
        workspace,
        "topics",
        cards,
        result,
        summary=summary,
        more=total > len(rows),
        numbered=True,
        reveal=True,
    )
