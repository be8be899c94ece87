"""Narrow a collection down by what its papers carry."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

import numpy as np

from recommender.arrays import Mask
from recommender.library.indexing import Labels
from recommender.library.stored_papers import StoredPapers
from recommender.library.topics import Topics


@dataclass(frozen=True)
class Filters:
    """A paper must pass every filter that is set, by any one of its values."""

    topics: tuple[str, ...] = ()  # Shortlist's own labels
    areas: tuple[str, ...] = ()  # the source's
    presentations: tuple[str, ...] = ()
    sessions: tuple[str, ...] = ()
    author: str = ""
    days: tuple[date, ...] = ()  # the first and the last
    arrived_after: float | None = None

    def mask(self, papers: StoredPapers, topics: Topics | None) -> Mask | None:
        if self == Filters():
            return None
        passes = papers.having(self._admits)
        if self.author:
            passes &= np.isin(np.arange(len(papers)), papers.by_author(self.author))
        if self.days:
            days, (first, last) = papers.members["day"], np.array(self.days, "M8[D]")[[0, -1]]
            passes &= (days >= first) & (days <= last)
        if self.topics and topics:
            passes &= np.isin(topics.labels, self.topics)[topics.of_paper]
        if self.arrived_after is not None:
            passes &= papers.arrivals > self.arrived_after
        return passes

    def _admits(self, labels: Labels) -> bool:
        return (
            (not self.areas or labels.area in self.areas)
            and (not self.presentations or labels.presentation in self.presentations)
            and (not self.sessions or any(s in self.sessions for s in labels.sessions))
        )


@dataclass(frozen=True)
class Choices:
    """What a collection can be filtered by."""

    areas: list[str]
    presentations: list[str]
    sessions: list[str]
    days: list[str]  # the first and the last
    has_authors: bool


def choices(papers: StoredPapers) -> Choices:
    def distinct(values: Iterable[str]) -> list[str]:
        return sorted(set(values) - {""})

    every = papers.labels.values()
    return Choices(
        areas=distinct(labels.area for labels in every),
        presentations=distinct(labels.presentation for labels in every),
        sessions=distinct(session for labels in every for session in labels.sessions),
        days=papers.days,
        has_authors=any(labels.has_authors for labels in every),
    )
