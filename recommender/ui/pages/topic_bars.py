"""The Topics page's bars: each topic's share of the papers, and how the shares have changed."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from recommender.arrays import Ints
from recommender.library import Workspace
from recommender.library.trends import Comparison
from recommender.papers.labels import shorten
from recommender.topics.subtopics import Subtopic
from recommender.topics.trends import Trend
from recommender.ui.tab import Tab
from recommender.ui.widgets import sidebar
from recommender.ui.widgets.charts import ACCENT, GREY, LEGEND, MARGIN, ink
from recommender.ui.widgets.text import line

_ROW = 54  # pixels
_AT_FIRST = 8  # rows
_NOISE = "within noise"


def show_shares(tab: Tab, workspace: Workspace, groups: list[Subtopic], best: Ints) -> list[str]:
    """Chart each topic's share of all papers and of the best matches. Returns the bars' names."""
    line(quiet="Where your best matches lie" if len(best) else "The largest topics")
    place, areas = st.container(), _areas(workspace)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for_box = st.container(width=340)
        if len(areas) > 1 and st.toggle("The source's own areas", key="own areas"):
            groups = areas
        groups = in_order(groups, best)
        shown = _shown(tab, for_box, groups, groups[:_AT_FIRST])
    shares = {"All papers": [len(group.rows) / len(workspace.papers) for group in shown]}
    if len(best):
        shares = {"Your best matches": [np.isin(best, g.rows).mean() for g in shown]} | shares
    with place:
        return _bars(tab, shown, shares, [f"{len(group.rows):,} papers" for group in shown])


def in_order(groups: Sequence[Subtopic], best: Ints) -> list[Subtopic]:
    """Order the groups by how many of the reader's best matches they have, and then by size."""
    counts = pd.DataFrame([(np.isin(best, group.rows).sum(), len(group.rows)) for group in groups])
    return [groups[number] for number in counts.sort_values([0, 1], ascending=False).index]


def _areas(workspace: Workspace) -> list[Subtopic]:
    papers = workspace.papers
    own = [papers.labels[number].area or "(no area)" for number in papers.members["labels"]]
    areas, of_paper = np.unique(own, return_inverse=True)
    names = map(sidebar.area_name, areas.tolist())
    return [Subtopic(name, np.flatnonzero(of_paper == n)) for n, name in enumerate(names)]


def show_trends(
    tab: Tab, comparison: Comparison, groups: list[Subtopic], within: Ints | None
) -> list[str]:
    """Chart the topics that rose and fell most, or a subject's. Returns the bars' names."""
    if within is not None:
        (whole,) = comparison.of([subject := Subtopic("All of the subject", within)])
        sizes = f"{len(whole.rows):,} papers now, and {len(whole.rows_before):,} before."
        line(f"Its share of all papers: {_change(whole)}.", sizes)
        groups = groups or [subject]
    found = {trend.name: trend for trend in comparison.of(groups, within)}
    groups = sorted(groups, key=lambda group: list(found).index(group.name))
    rose, fell = ([g for g in groups if found[g.name].change == c] for c in ("rose", "fell"))
    if within is None:
        steady = len(groups) - len(rose) - len(fell)
        line(f"{len(rose)} rose and {len(fell)} fell.", f"{steady} changed by no more than chance.")
    half = _AT_FIRST // 2 + 1
    first = groups if within is not None else rose[:half] + fell[-half:] or groups[:_AT_FIRST]
    place = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown = _shown(tab, st.container(width=340), groups, first)
    now, before = comparison.names
    own = [found[group.name] for group in shown]
    shares = {now: [trend.share for trend in own], before: [trend.share_before for trend in own]}
    remarks = list(map(_change if within is None else _counts, own))
    with place:
        return _bars(tab, shown, shares, remarks)


def _change(trend: Trend) -> str:
    return f"{trend.share_before:.1%} → {trend.share:.1%}, {trend.change or _NOISE}"


def _counts(trend: Trend) -> str:
    """Count the papers, since within a subject a large share may be one paper of four."""
    change = f"its share {trend.change}" if trend.change else _NOISE
    return f"{len(trend.rows_before):,} → {len(trend.rows):,}, {change}"


def _shown(
    tab: Tab, for_box: DeltaGenerator, groups: list[Subtopic], first: list[Subtopic]
) -> list[Subtopic]:
    """Draw a box that does what a click on a bar does, and a switch for all of the bars."""
    tab.topics.offer(groups)
    names, chosen, label = (
        [g.name for g in groups],
        tab.topics.selection.name,
        "List a topic's papers",
    )
    st.session_state[label] = chosen if chosen in names else None
    with for_box:
        st.selectbox(
            label,
            names,
            None,
            key=label,
            on_change=lambda: tab.topics.pick(st.session_state[label]),
        )
    shows_all = len(groups) > len(first) and st.toggle(f"All {len(groups)}", key="all bars")
    return [group for group in groups if shows_all or group in first or group.name == chosen]


def _bars(
    tab: Tab, groups: list[Subtopic], shares: Mapping[str, Sequence[float]], remarks: Sequence[str]
) -> list[str]:
    """Draw a row for each group, with a bar for each of its shares.

    The last bars are as wide as the rows: they mark the chosen one, and say where a click is.
    """
    names, chosen = [group.name for group in groups], tab.topics.selection.name
    longest = 1.6 * max(max(values) for values in shares.values()) or 1  # and room for the remarks
    looks = [{"marker_color": ACCENT, "offset": -0.02}, {"marker_color": GREY, "offset": 0.16}]
    figure = go.Figure()
    for (name, values), look in zip(shares.items(), looks, strict=False):
        figure.add_bar(x=values, name=escape(shorten(name, 40), quote=False), width=0.16, **look)
    tints = ["rgba(20,163,148,0.16)" if name == chosen else "rgba(0,0,0,0)" for name in names]
    figure.add_bar(x=[longest] * len(names), marker_color=tints, width=0.96, showlegend=False)
    figure.update_traces(y=list(range(len(names))), orientation="h")
    for place, (name, remark) in enumerate(zip(names, remarks, strict=True)):
        text = escape(name, quote=False)
        look = {"showarrow": False, "font": {"size": 13, "color": ink()}}
        figure.add_annotation(x=0, y=place - 0.24, xanchor="left", text=text, **look)
        look = {"showarrow": False, "font": {"size": 11, "color": ink()}}
        figure.add_annotation(x=longest, y=place + 0.15, xanchor="right", text=remark, **look)
    figure.update_xaxes(visible=False, fixedrange=True, range=[0, longest])
    figure.update_yaxes(visible=False, fixedrange=True, range=[len(names) - 0.5, -0.5])
    height = MARGIN["t"] + _ROW * len(names)
    figure.update_layout(
        height=height, margin=MARGIN, legend=LEGEND, showlegend=True, barmode="overlay"
    )
    st.plotly_chart(figure, key="bars", config={"staticPlot": True})
    return names
