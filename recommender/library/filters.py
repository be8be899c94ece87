"""Narrow a collection down by what its papers carry."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

import numpy as np

from recommender.library.shelf import Shelf, Topics
from recommender.papers import Paper
from recommender.ranking.arrays import Mask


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

    def mask(self, shelf: Shelf, topics: Topics | None) -> Mask | None:
        if self == Filters():
            return None
        passes = np.array([self._admits(paper) for paper in shelf.papers], bool)
        if self.author:
            passes &= shelf.by_author(self.author)
        if self.topics and topics:
            passes &= np.isin(topics.labels, self.topics)[topics.of_paper]
        if self.arrived_after is not None:
            passes &= shelf.arrivals > self.arrived_after
        return passes

    def _admits(self, paper: Paper) -> bool:
        return (
            (not self.areas or paper.topic in self.areas)
            and (not self.presentations or paper.presentation in self.presentations)
            and (not self.sessions or any(s in self.sessions for s in paper.sessions))
            and (not self.days or str(self.days[0]) <= paper.date <= str(self.days[-1]))
        )


@dataclass(frozen=True)
class Choices:
    """What a collection can be filtered by."""

    areas: list[str]
    presentations: list[str]
    sessions: list[str]
    days: list[str]
    has_authors: bool


@lru_cache(maxsize=2)
def choices(shelf: Shelf) -> Choices:
    def distinct(values: Iterable[str]) -> list[str]:
        return sorted(set(values) - {""})

    papers = shelf.papers
    return Choices(
        areas=distinct(paper.topic for paper in papers),
        presentations=distinct(paper.presentation for paper in papers),
        sessions=distinct(session for paper in papers for session in paper.sessions),
        days=distinct(paper.date for paper in papers),
        has_authors=any(paper.authors for paper in papers),
    )
