"""The map of a collection or a subject, on which similar papers lie close."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from recommender.arrays import Floats, Ints
from recommender.library import Result, Workspace
from recommender.papers.cleaning import without_math
from recommender.papers.labels import shorten
from recommender.topics import subtopics
from recommender.topics.finder import Topics
from recommender.topics.subtopics import Subtopic
from recommender.ui.tab import Tab
from recommender.ui.widgets import charts
from recommender.ui.widgets.charts import ACCENT, GREY, LEGEND, MARGIN, PALETTE, WARM, ink
from recommender.ui.widgets.text import line

_RIM = {"width": 1, "color": "white"}
_PHONE_PIXELS, _LAPTOP_PIXELS = 300, 800
_PHONE_LABELS = 20
_MOST_RINGS = 2000
_FEW = 500  # points, which are drawn larger
_HINT = "Similar papers lie close. Click a name or a point, or draw around some."


class Label(NamedTuple):
    x: float
    y: float
    text: str
    group: str = ""


def of_collection(
    tab: Tab, workspace: Workspace, topics: Topics, groups: Sequence[Subtopic], best: Ints
) -> list[str]:
    """Draw all topics. `groups` are those to name, the most wanted first."""
    assert topics.places is not None
    shade = topics.of_paper[topics.mapped] % len(PALETTE)
    tinted = {colour: topics.mapped[shade == number] for number, colour in enumerate(PALETTE)}
    is_sample = workspace.sample or len(topics.mapped) < len(topics.places)
    line(quiet=(f"A sample of {len(topics.mapped):,} papers. " if is_sample else "") + _HINT)
    return _show(tab, workspace, topics.places, tinted, groups, best)


def of_subject(
    tab: Tab, workspace: Workspace, result: Result, rows: Ints, groups: Sequence[Subtopic]
) -> list[str]:
    """Draw a subject's papers alone, each group in its own colour."""
    state, features, waiting = tab.topics, result.text.features, st.container()
    basis = [rows.tolist(), *(group.rows.tolist() for group in groups)]
    if state.laid_out[0] != basis:  # it takes a second or two
        places = np.full((len(workspace.papers), 2), np.nan, np.float32)
        with waiting, st.spinner("Laying out the map…"):
            places[rows] = subtopics.places(features, rows, groups)
        state.laid_out = basis, places
    tinted = {colour: group.rows for colour, group in zip(PALETTE, groups, strict=False)}
    tinted[GREY] = np.setdiff1d(rows, np.concatenate([*tinted.values()]))
    line(quiet=_HINT)
    return _show(tab, workspace, state.laid_out[1], tinted, groups, rows[:0])


def _show(
    tab: Tab,
    workspace: Workspace,
    places: Floats,
    tinted: Mapping[str, Ints],
    groups: Sequence[Subtopic],
    best: Ints,
) -> list[str]:
    """Draw the papers that have a place, and return each name's group. Points carry their rows."""
    papers, places, selection = workspace.papers, places.round(2), tab.topics.selection
    is_placed = ~np.isnan(places[:, 0])
    liked = np.flatnonzero(is_placed & papers.mask_of(workspace.marks.rated(1)))
    ringed = np.array(selection.rows[:_MOST_RINGS] if selection.is_ringed else (), int)
    frame = _around(places[is_placed])
    labels = _fitting(_labels(places, groups), frame, places[np.concatenate([liked, best])])

    # Not WebGL, which leaves the map blank on machines without a graphics driver.
    def points(rows: Ints, name: str = "", **marker: Any) -> go.Scatter:
        titles = (shorten(without_math(paper.title), 70) for paper in papers.at(rows))
        return go.Scatter(
            x=places[rows, 0],
            y=places[rows, 1],
            customdata=rows.tolist(),
            text=[escape(title, quote=False) for title in titles],
            mode="markers",
            marker=marker,
            name=name,
            showlegend=bool(name),
            hovertemplate="%{text}<extra></extra>",
        )

    dot, opacity, height = (5, 0.45, 560) if is_placed.sum() > _FEW else (10, 0.8, 460)
    traces = [  # the reader's own papers come after the names, so that none can cover them
        *(points(rows, size=dot, opacity=opacity, color=colour) for colour, rows in tinted.items()),
        _names(labels),
        points(best, "Your best matches", size=dot + 4, symbol="diamond", color=ACCENT, line=_RIM),
        points(liked, "Liked", size=dot + 12, symbol="star", color=WARM, line=_RIM),
        points(ringed, "Listed below", size=dot + 3, symbol="circle-open", color=ink()),
    ]
    figure = go.Figure(traces)
    figure.update_xaxes(visible=False, range=frame[:, 0])
    figure.update_yaxes(visible=False, range=frame[:, 1])
    figure.update_layout(height=height, margin=MARGIN, dragmode="lasso", legend=LEGEND)
    tab.topics.offer(groups)
    with st.container(key="topic-map"):
        charts.show(figure, tools=True, key="map")
    return [label.group for label in labels]


def _around(places: Floats) -> Floats:
    """Give the lower and the upper corner of a frame around some places."""
    margin = np.ptp(places, axis=0) * 0.07 + 1e-2
    return np.array([places.min(axis=0) - margin, places.max(axis=0) + margin])


def _labels(places: Floats, groups: Sequence[Subtopic]) -> list[Label]:
    """Put each group's first name at its most central paper. A mean might lie among others."""
    labels = []
    for group in groups:
        own = places[group.rows]
        x, y = own[np.abs(own - np.median(own, axis=0)).sum(axis=1).argmin()].tolist()
        labels.append(Label(x, y, group.name.partition(" · ")[0], group.name))
    return labels


def _fitting(labels: list[Label], frame: Floats, marks: Floats) -> list[Label]:
    # The server cannot know the page's width, so a style hides what a phone has no room for.
    on_phone = _uncrowded(labels[:_PHONE_LABELS], frame, marks, _PHONE_PIXELS, [])
    surplus = f".st-key-topic-map .textpoint:nth-child(n + {len(on_phone) + 1})"
    backing = "#12181a" if st.context.theme.type == "dark" else "#fff"
    st.html(
        f"<style>.st-key-topic-map .textpoint text {{ stroke: {backing} }}"
        f" @media (max-width: 1100px) {{ {surplus} {{ display: none }} }}</style>"
    )
    return _uncrowded(labels, frame, marks, _LAPTOP_PIXELS, on_phone)


def _names(labels: list[Label]) -> go.Scatter:
    return go.Scatter(
        x=[label.x for label in labels],
        y=[label.y for label in labels],
        text=[escape(label.text, quote=False) for label in labels],
        mode="text",
        textfont={"size": 12, "color": ink(), "weight": 600},
        hoverinfo="skip",
        showlegend=False,
    )


def _uncrowded(
    labels: list[Label], frame: Floats, marks: Floats, pixels: int, placed: list[Label]
) -> list[Label]:
    """Add the labels that, nudged if need be, meet no other label and no mark at this width."""
    (left, bottom), (right, top) = frame.tolist()
    half_letter, row = 3.3 * (right - left) / pixels, (top - bottom) / 24
    placed, own = list(placed), [Label(x, y, "*") for x, y in marks.tolist()]
    for label in labels:
        half = half_letter * len(label.text)
        x = min(max(label.x, left + half), right - half)
        is_astray = abs(x - label.x) > (right - left) / 15
        if is_astray or any(label.group == other.group for other in placed):
            continue
        for y in label.y + 1.02 * row * np.array([0.7, -0.7, 1.7, -1.7, 2.7]):
            if y < top - row / 2 and all(
                abs(y - other.y) > row / (1 if other.group else 1.5)
                or abs(x - other.x) > half_letter * len(label.text + other.text)
                for other in placed + own
            ):
                placed.append(label._replace(x=x, y=float(y)))
                break
    return placed
