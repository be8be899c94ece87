"""The plotly charts. Plotly reads tags in text, so every label is escaped."""

import textwrap
from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from plotly.colors import qualitative

from recommender.library.shelf import Topics
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.labels import shorten
from recommender.ranking.arrays import Floats, Ints
from recommender.ranking.explanation import Part

Label = tuple[float, float, str]

_ACCENT, _WARM, _GREY = "#14a394", "#d97706", "#94a3a8"
_LEGEND = {
    "orientation": "h",
    "x": 0,
    "y": 1,
    "yanchor": "bottom",
    "itemclick": False,
    "itemdoubleclick": False,
}
_MARGIN = {"l": 0, "r": 0, "t": 30, "b": 0}


def show(figure: go.Figure, *, tools: bool = False, **options: Any) -> None:
    config = {
        "displayModeBar": tools,
        "displaylogo": False,
        "modeBarButtons": [["lasso2d", "zoom2d", "resetScale2d"]],
    }
    st.plotly_chart(figure, config=config, **options)


def learned_terms(terms: Sequence[Part]) -> go.Figure:
    values = [term.value for term in terms]
    bars = go.Bar(
        x=values,
        orientation="h",
        marker_color=[_ACCENT if v > 0 else _WARM for v in values],
        hoverinfo="skip",
    )
    figure = _horizontal([bars], [term.name for term in terms], 22)
    return figure.update_xaxes(title="← lowers · raises →", showticklabels=False, zeroline=True)


def shares(names: Sequence[str], of_all: Floats, of_best: Floats | None) -> go.Figure:
    """Each group's share of all papers, beside its share of the reader's best matches."""
    hover = "%{x:.0%}<extra></extra>"
    bars = [
        go.Bar(
            x=of_all,
            name="All papers",
            orientation="h",
            marker={"color": _GREY, "pattern_shape": "/", "pattern_size": 4},
            hovertemplate=hover,
        )
    ]
    if of_best is not None:
        bars.append(
            go.Bar(
                x=of_best,
                name="Your best matches",
                orientation="h",
                marker_color=_ACCENT,
                hovertemplate=hover,
            )
        )
    figure = _horizontal(bars, names, 32).update_layout(
        showlegend=True, legend=_LEGEND, clickmode="event+select"
    )
    return figure.update_xaxes(tickformat=".0%", showgrid=True)


def _horizontal(bars: list[go.Bar], names: Sequence[str], row_height: int) -> go.Figure:
    figure = go.Figure(bars).update_traces(y=list(range(len(names))))
    ticks = [_two_lines(name) if row_height > 30 else escape(name, quote=False) for name in names]
    figure.update_yaxes(
        tickvals=list(range(len(names))),
        ticktext=ticks,
        range=[len(names) - 0.5, -0.5],
        fixedrange=True,
        showgrid=False,
        automargin=True,
    )
    figure.update_xaxes(fixedrange=True)
    return figure.update_layout(
        height=80 + row_height * len(names), margin=_MARGIN, dragmode=False, bargap=0.25
    )


def _two_lines(name: str) -> str:
    """Long names are broken, so that a phone has room for the bars."""
    lines = textwrap.wrap(name, 28, max_lines=2, placeholder="…", break_on_hyphens=False)
    return "<br>".join(escape(line, quote=False) for line in lines)


def topic_map(
    papers: Sequence[Paper], topics: Topics, best: Ints, liked: Ints, named: Sequence[int]
) -> go.Figure:
    """`named` are the topics to label, the most wanted first. Points carry their rows."""
    assert topics.places is not None
    places, of_point = topics.places, topics.of_paper[topics.mapped]
    palette = qualitative.Bold[:10] + qualitative.Pastel[:10]

    def points(rows: Ints, name: str, **marker: Any) -> go.Scattergl:
        shown = np.flatnonzero(np.isin(topics.mapped, rows))
        titles = [
            escape(shorten(without_math(papers[row].title), 70), quote=False)
            for row in topics.mapped[shown]
        ]
        return go.Scattergl(
            x=places[shown, 0],
            y=places[shown, 1],
            customdata=topics.mapped[shown].tolist(),
            text=titles,
            mode="markers",
            marker=marker,
            name=name,
            showlegend=bool(name),
            hovertemplate="%{text}<extra></extra>",
        )

    size = 5 if len(places) > 500 else 11
    colours = [[n / (len(palette) - 1), colour] for n, colour in enumerate(palette)]
    figure = go.Figure(
        [
            points(
                topics.mapped,
                "",
                size=size,
                opacity=0.45,
                color=of_point % len(palette),
                colorscale=colours,
                cmin=0,
                cmax=len(palette) - 1,
            ),
            points(
                best,
                "Your best matches",
                size=size + 4,
                symbol="diamond",
                color=_ACCENT,
                line={"width": 1, "color": "white"},
            ),
            points(
                liked,
                "Liked",
                size=size + 12,
                symbol="star",
                color=_WARM,
                line={"width": 1, "color": "white"},
            ),
        ]
    )
    backing = "rgba(18,24,26,0.75)" if st.context.theme.type == "dark" else "rgba(255,255,255,0.6)"
    # The server cannot know the page's width, so a style hides what a phone has no room for.
    on_phone = _uncrowded(topics, named, 250, [])
    hidden = f".annotation:nth-child(n + {len(on_phone) + 1} of .annotation) {{ display: none }}"
    st.html(f"<style>@media (max-width: 900px) {{ {hidden} }}</style>")
    for x, y, label in _uncrowded(topics, named, 800, on_phone):
        figure.add_annotation(
            x=x,
            y=y,
            text=f"<b>{escape(label, quote=False)}</b>",
            showarrow=False,
            font_size=11,
            bgcolor=backing,
            borderpad=0,
            yshift=14,
        )
    figure.update_xaxes(visible=False).update_yaxes(visible=False)
    return figure.update_layout(
        height=600 if len(places) > 500 else 380, margin=_MARGIN, dragmode="lasso", legend=_LEGEND
    )


def _uncrowded(
    topics: Topics, named: Sequence[int], pixels: int, placed: list[Label]
) -> list[Label]:
    """Adds labels, just above their topics or nudged aside, that cover no other at this width."""
    assert topics.places is not None
    width, height = np.ptp(topics.places, axis=0)
    first_names = [label.split(" · ")[0] for label in topics.labels]
    placed = list(placed)
    for topic in named:
        members = topics.places[topics.of_paper[topics.mapped] == topic]
        names = topics.labels[topic].split(" · ")
        label = names[0] if first_names.count(names[0]) == 1 else names[-1]
        if not len(members) or any(label == other for _, _, other in placed):
            continue
        x, top = float(np.median(members[:, 0])), float(np.quantile(members[:, 1], 0.8))
        for y in (top, top + height / 28, top - height / 28):
            if all(
                abs(y - other_y) > height / 29
                or abs(x - other_x) > width * 3.3 * (len(label) + len(other)) / pixels
                for other_x, other_y, other in placed
            ):
                placed.append((x, y, label))
                break
    return placed
