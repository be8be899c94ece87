"""The map of a collection: a point for each paper, and labels that do not cover each other."""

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
from recommender.ranking.arrays import Ints
from recommender.ui.charts import ACCENT, LEGEND, MARGIN, WARM

Label = tuple[float, float, str]

_PALETTE = qualitative.Bold[:10] + qualitative.Pastel[:10]
_OUTLINE = {"width": 1, "color": "white"}
_PHONE_PIXELS, _LAPTOP_PIXELS = 250, 800


def topic_map(
    papers: Sequence[Paper], topics: Topics, best: Ints, liked: Ints, named: Sequence[int]
) -> go.Figure:
    """`named` are the topics to label, the most wanted first. Points carry their rows."""
    assert topics.places is not None
    places = topics.places.round(2)

    # Not WebGL, which leaves the map blank on machines without a graphics driver.
    def points(rows: Ints, name: str = "", **marker: Any) -> go.Scatter:
        shown = np.flatnonzero(np.isin(topics.mapped, rows))
        titles = (shorten(without_math(papers[row].title), 70) for row in topics.mapped[shown])
        return go.Scatter(
            x=places[shown, 0],
            y=places[shown, 1],
            customdata=topics.mapped[shown].tolist(),
            text=[escape(title, quote=False) for title in titles],
            mode="markers",
            marker=marker,
            name=name,
            showlegend=bool(name),
            hovertemplate="%{text}<extra></extra>",
        )

    is_large = len(places) > 500
    size, shade = 5 if is_large else 11, topics.of_paper % len(_PALETTE)
    figure = go.Figure(
        [
            *(
                points(np.flatnonzero(shade == number), size=size, opacity=0.45, color=colour)
                for number, colour in enumerate(_PALETTE)
            ),
            points(
                best,
                "Your best matches",
                size=size + 4,
                symbol="diamond",
                color=ACCENT,
                line=_OUTLINE,
            ),
            points(liked, "Liked", size=size + 12, symbol="star", color=WARM, line=_OUTLINE),
        ]
    )
    figure.update_xaxes(visible=False).update_yaxes(visible=False)
    return figure.update_layout(
        annotations=_annotations(topics, named),
        height=600 if is_large else 380,
        margin=MARGIN,
        dragmode="lasso",
        legend=LEGEND,
    )


def _annotations(topics: Topics, named: Sequence[int]) -> list[dict[str, Any]]:
    # The server cannot know the page's width, so a style hides what a phone has no room for.
    on_phone = _uncrowded(topics, named, _PHONE_PIXELS, [])
    hidden = f".annotation:nth-child(n + {len(on_phone) + 1} of .annotation) {{ display: none }}"
    st.html(f"<style>@media (max-width: 900px) {{ {hidden} }}</style>")
    backing = "rgba(18,24,26,0.75)" if st.context.theme.type == "dark" else "rgba(255,255,255,0.6)"
    look = {"showarrow": False, "font_size": 11, "bgcolor": backing, "borderpad": 0, "yshift": 14}
    return [
        look | {"x": x, "y": y, "text": f"<b>{escape(label, quote=False)}</b>"}
        for x, y, label in _uncrowded(topics, named, _LAPTOP_PIXELS, on_phone)
    ]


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
