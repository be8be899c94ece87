"""The charts of the Topics page: bars for topics or subtopics, and the map of a collection."""

from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from plotly.colors import qualitative

from recommender.arrays import Floats, Ints, Mask
from recommender.papers.cleaning import without_math
from recommender.papers.labels import shorten
from recommender.papers.lists import Papers
from recommender.topics.finder import Topics
from recommender.topics.subtopics import Subtopic
from recommender.ui.widgets.charts import ACCENT, GREY, LEGEND, MARGIN, WARM, ink

_ROW = 42  # pixels


_PALETTE = qualitative.Bold[:10] + qualitative.Pastel[:10]
_OUTLINE = {"width": 1, "color": "white"}
_PHONE_PIXELS, _LAPTOP_PIXELS = 220, 500
_PHONE_LABELS = 30
_MOST_RINGS = 2000
_MARKS_KEPT_CLEAR = 30  # of labels; more would leave no room for any


def how_much_seen(
    bars: Sequence[Subtopic], liked: Mask, seen: Mask, chosen: int | None
) -> go.Figure:
    sizes = np.array([len(bar.rows) for bar in bars])
    likes, marked = (np.array([mask[bar.rows].sum() for bar in bars]) for mask in (liked, seen))
    remarks = [f"{done:,} of {size:,} seen" for done, size in zip(marked, sizes, strict=True)]
    if len(bars) > 1:  # the whole subject comes first, and its bar would dwarf the others
        sizes[0] = likes[0] = marked[0] = 0
    parts = [
        go.Bar(x=likes, name="Liked", marker_color=WARM),
        go.Bar(x=marked - likes, base=likes, name="Seen", marker_color=ACCENT),
        go.Bar(x=sizes - marked, base=marked, name="Not yet", marker_color=GREY),
    ]
    for part in parts:
        part.update(offset=0.08, width=0.26)
    return _bar_rows(parts, bars, remarks, max(1, sizes.max()), chosen)


def shares(bars: Sequence[Subtopic], papers: int, best: Ints, chosen: int | None) -> go.Figure:
    """Chart each group's share of all papers, beside its share of the reader's best matches."""
    of_all = [len(bar.rows) / papers for bar in bars]
    of_best = [np.isin(best, bar.rows).sum() / max(1, len(best)) for bar in bars]
    parts = [go.Bar(x=of_all, name="All papers", marker_color=GREY, offset=0.22, width=0.16)]
    if len(best):
        look = {"marker_color": ACCENT, "offset": 0.04, "width": 0.16}
        parts.append(go.Bar(x=of_best, name="Your best matches", **look))
    remarks = [f"{len(bar.rows):,}" for bar in bars]
    return _bar_rows(parts, bars, remarks, max(of_all + of_best), chosen)


def _bar_rows(
    parts: list[go.Bar],
    bars: Sequence[Subtopic],
    remarks: Sequence[str],
    longest: float,
    chosen: int | None,
) -> go.Figure:
    """Draw rows of bars.

    The last bars are as wide as the rows: they mark the chosen one, and say where a click is.
    """
    places = list(range(len(bars)))
    figure = go.Figure(parts)
    figure.add_bar(
        x=[longest] * len(bars),
        marker_color=["rgba(20,163,148,0.16)" if n == chosen else "rgba(0,0,0,0)" for n in places],
        width=0.96,
        showlegend=False,
    )
    figure.update_traces(y=places, orientation="h")
    for place, bar, remark in zip(places, bars, remarks, strict=True):
        at = {"y": place - 0.2, "showarrow": False}
        name = escape(shorten(bar.name, 56 - len(remark)), quote=False)
        figure.add_annotation(x=0, xanchor="left", text=name, font_size=13, font_color=ink(), **at)
        figure.add_annotation(x=longest, xanchor="right", text=remark, font_size=11, **at)
    figure.update_xaxes(visible=False, fixedrange=True, range=[0, longest])
    figure.update_yaxes(visible=False, fixedrange=True, range=[len(bars) - 0.5, -0.5])
    return figure.update_layout(
        height=MARGIN["t"] + _ROW * len(bars),
        margin=MARGIN,
        legend=LEGEND,
        showlegend=True,
        barmode="overlay",
    )


class Label(NamedTuple):
    x: float
    y: float
    text: str
    topic: int = -1


def topic_map(
    papers: Papers, topics: Topics, best: Ints, liked: Ints, ringed: Ints, named: Sequence[int]
) -> tuple[go.Figure, list[int]]:
    """Draw the map, and list each name's topic. `named` are those to label, the most wanted first.

    Points carry their rows.
    """
    assert topics.places is not None
    places = topics.places.round(2)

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

    is_large = len(places) > 500
    size, shade = 5 if is_large else 11, topics.of_paper[topics.mapped] % len(_PALETTE)
    figure = go.Figure(
        [
            *(
                points(topics.mapped[shade == number], size=size, opacity=0.45, color=colour)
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
            points(
                ringed[:_MOST_RINGS],
                "Listed below",
                size=size + 1,
                symbol="circle-open",
                color=ink(),
            ),
        ]
    )
    figure.update_xaxes(visible=False).update_yaxes(visible=False)
    marked = (liked if is_large else np.concatenate([liked, best]))[:_MARKS_KEPT_CLEAR]
    labels = _fitting(_labels(papers, topics, named, best), places, marked)
    figure.update_layout(
        annotations=_annotations(labels),
        height=520 if is_large else 440,
        margin=MARGIN,
        dragmode="lasso",
        legend=LEGEND,
    )
    return figure, [label.topic for label in labels]


def _labels(papers: Papers, topics: Topics, named: Sequence[int], best: Ints) -> list[Label]:
    """Place each name in a topic's label at the papers that use it: two names may lie apart."""
    assert topics.places is not None
    # A second name waits for all the first ones, unless its topic is one of the reader's.
    names = sorted(
        (part > 0 and topic not in topics.of_paper[best], place, part, topic, name)
        for place, topic in enumerate(named)
        for part, name in enumerate(topics.labels[topic].split(" · "))
    )
    spots: dict[str, Label] = {}
    for *_, topic, name in names:
        members = topics.mapped[topics.of_paper[topics.mapped] == topic]
        using = [
            m
            for m, paper in zip(members, papers.at(members), strict=True)
            if name.lower() in paper.text.lower()
        ]
        if len(members):
            x, y = topics.places[using or members].T
            spots.setdefault(
                name, Label(float(np.median(x)), float(np.quantile(y, 0.7)), name, topic)
            )
    return list(spots.values())


def _fitting(labels: list[Label], places: Floats, marked: Ints) -> list[Label]:
    # The server cannot know the page's width, so a style hides what a phone has no room for.
    on_phone = _uncrowded(labels[:_PHONE_LABELS], places, marked, _PHONE_PIXELS, [])
    surplus = f".st-key-topic-map .annotation:nth-child(n + {len(on_phone) + 1} of .annotation)"
    st.html(f"<style>@media (max-width: 1200px) {{ {surplus} {{ display: none }} }}</style>")
    return _uncrowded(labels, places, marked, _LAPTOP_PIXELS, on_phone)


def _annotations(labels: list[Label]) -> list[dict[str, Any]]:
    backing = "rgba(18,24,26,0.85)" if st.context.theme.type == "dark" else "rgba(255,255,255,0.75)"
    look = {
        "showarrow": False,
        "font": {"size": 11, "color": ink()},
        "bgcolor": backing,
        "borderpad": 0,
    }
    return [
        look
        | {"x": x, "y": y, "text": f"<b>{escape(text, quote=False)}</b>", "captureevents": True}
        for x, y, text, _ in labels
    ]


def _uncrowded(
    labels: list[Label], places: Floats, marked: Ints, pixels: int, placed: list[Label]
) -> list[Label]:
    """Add the labels that, nudged if need be, cover no other label and no mark at this width."""
    width, height = np.ptp(places, axis=0)
    half_letter, line = 3.3 * width / pixels, height / 25
    placed, marks = list(placed), [Label(x, y, "*") for x, y in places[marked].tolist()]
    for label in labels:
        if any(label.text == other.text for other in placed):
            continue
        for y in label.y + 1.02 * line * np.array([1, 0, 2, -1]):
            if all(
                abs(y - other.y) > line
                or abs(label.x - other.x) > half_letter * len(label.text + other.text)
                for other in placed + marks
            ):
                placed.append(label._replace(y=float(y)))
                break
    return placed
