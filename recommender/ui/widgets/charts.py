"""The look that all charts share, and the chart of what was learned.

Plotly reads tags in text, so every label is escaped.
"""

from collections.abc import Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from plotly.colors import qualitative

from recommender.explain.explanation import Part

ACCENT, WARM, GREY = "#14a394", "#d97706", "#94a3a8"
PALETTE = qualitative.Bold[:10] + qualitative.Pastel[:10]
LEGEND = {
    "orientation": "h",
    "x": 0,
    "y": 1,
    "yanchor": "bottom",
    "itemclick": False,
    "itemdoubleclick": False,
}
MARGIN = {"l": 0, "r": 0, "t": 30, "b": 0}


def ink() -> str:
    return "#e5e7eb" if st.context.theme.type == "dark" else "#1f2937"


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
    places = list(range(len(terms)))
    figure = go.Figure(bars).update_traces(y=places)
    figure.update_yaxes(
        tickvals=places,
        ticktext=[escape(term.name, quote=False) for term in terms],
        range=[len(terms) - 0.5, -0.5],
        fixedrange=True,
        showgrid=False,
        automargin=True,
    )
    title = "← lowers · raises →" if min(values) < 0 else "raises →"
    figure.update_xaxes(title=title, showticklabels=False, zeroline=True, fixedrange=True)
    return figure.update_layout(
        height=80 + 22 * len(terms), margin=MARGIN, dragmode=False, bargap=0.25
    )
