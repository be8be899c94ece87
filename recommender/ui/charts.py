"""Bar charts, and the look that all charts share.

Plotly reads tags in text, so every label is escaped.
"""

import textwrap
from collections.abc import Sequence
from html import escape
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from recommender.library import Part

ACCENT, WARM, _GREY = "#14a394", "#d97706", "#94a3a8"
LEGEND = {
    "orientation": "h",
    "x": 0,
    "y": 1,
    "yanchor": "bottom",
    "itemclick": False,
    "itemdoubleclick": False,
}
MARGIN = {"l": 0, "r": 0, "t": 30, "b": 0}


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
        marker_color=[ACCENT if v > 0 else WARM for v in values],
        hoverinfo="skip",
    )
    figure = _horizontal([bars], [term.name for term in terms], 22)
    return figure.update_xaxes(title="← lowers · raises →", showticklabels=False, zeroline=True)


def shares(groups: pd.DataFrame) -> go.Figure:
    """Each group's share of all papers, beside its share of the reader's best matches."""
    hover = "%{x:.0%}<extra></extra>"
    bars = [
        go.Bar(
            x=groups["of_all"],
            name="All papers",
            orientation="h",
            marker={"color": _GREY, "pattern_shape": "/", "pattern_size": 4},
            hovertemplate=hover,
        )
    ]
    if groups["of_best"].any():
        bars.append(
            go.Bar(
                x=groups["of_best"],
                name="Your best matches",
                orientation="h",
                marker_color=ACCENT,
                hovertemplate=hover,
            )
        )
    figure = _horizontal(bars, groups["name"].tolist(), 32).update_layout(
        showlegend=True, legend=LEGEND, clickmode="event+select"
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
        height=80 + row_height * len(names), margin=MARGIN, dragmode=False, bargap=0.25
    )


def _two_lines(name: str) -> str:
    """Long names are broken, so that a phone has room for the bars."""
    lines = textwrap.wrap(name, 28, max_lines=2, placeholder="…", break_on_hyphens=False)
    return "<br>".join(escape(line, quote=False) for line in lines)
