"""The bars on the Topics page: a subject's subtopics, or the whole collection's topics."""

from collections.abc import Sequence
from html import escape

import numpy as np
import plotly.graph_objects as go

from recommender.arrays import Ints, Mask
from recommender.papers.labels import shorten
from recommender.topics.subtopics import Subtopic
from recommender.ui.widgets.charts import ACCENT, GREY, LEGEND, MARGIN, WARM, ink

_ROW = 42  # pixels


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
    return _rows(parts, bars, remarks, max(1, sizes.max()), chosen)


def shares(bars: Sequence[Subtopic], papers: int, best: Ints, chosen: int | None) -> go.Figure:
    """Each one's share of all papers, beside its share of the reader's best matches."""
    of_all = [len(bar.rows) / papers for bar in bars]
    of_best = [np.isin(best, bar.rows).sum() / max(1, len(best)) for bar in bars]
    parts = [go.Bar(x=of_all, name="All papers", marker_color=GREY, offset=0.22, width=0.16)]
    if len(best):
        look = {"marker_color": ACCENT, "offset": 0.04, "width": 0.16}
        parts.append(go.Bar(x=of_best, name="Your best matches", **look))
    remarks = [f"{len(bar.rows):,}" for bar in bars]
    return _rows(parts, bars, remarks, max(of_all + of_best), chosen)


def _rows(
    parts: list[go.Bar],
    bars: Sequence[Subtopic],
    remarks: Sequence[str],
    longest: float,
    chosen: int | None,
) -> go.Figure:
    """The last bars are as wide as the rows: they mark the chosen one, and say where a click is."""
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
