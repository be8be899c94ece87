"""Which topics rose and fell between two sets of papers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from recommender.arrays import Ints, Mask
from recommender.topics.subtopics import Subtopic

_FALSE_DISCOVERIES = 0.05  # the share of the reported changes that may be chance


@dataclass(frozen=True, eq=False)
class Trend:
    name: str
    rows: Ints
    rows_before: Ints
    share: float
    share_before: float
    change: Literal["rose", "fell", ""]  # nothing, if it is within noise


def trends(topics: Sequence[Subtopic], now: Mask, before: Mask) -> list[Trend]:
    """Compare each topic's share of two sets of papers. Rises come first, and falls last.

    A change counts by Fisher's exact test, corrected for the number of topics (Benjamini and
    Hochberg 1995).
    """
    from scipy.stats import false_discovery_control, fisher_exact  # slow to load

    totals = int(now.sum()), int(before.sum())
    parts = [(topic.rows[now[topic.rows]], topic.rows[before[topic.rows]]) for topic in topics]
    tables = (
        [(len(rows), total - len(rows)) for rows, total in zip(p, totals, strict=True)]
        for p in parts
    )
    chances = false_discovery_control(
        np.clip([fisher_exact(table).pvalue for table in tables], 0, 1)
    )
    found = []
    for topic, (rows, earlier), chance in zip(topics, parts, chances, strict=True):
        share, share_before = len(rows) / max(1, totals[0]), len(earlier) / max(1, totals[1])
        change: Literal["rose", "fell", ""] = ""
        if chance < _FALSE_DISCOVERIES:
            change = "rose" if share > share_before else "fell"
        found.append(Trend(topic.name, rows, earlier, share, share_before, change))
    order = ("rose", "", "fell")
    return sorted(found, key=lambda t: (order.index(t.change), t.share_before - t.share))
