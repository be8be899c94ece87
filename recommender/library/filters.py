"""Narrow a collection down by what its papers carry."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import reduce

import numpy as np

from recommender.arrays import Mask
from recommender.library.stored_papers import StoredPapers
from recommender.library.topics import Topics
from recommender.ranking.unlisted import Obstacles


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

    @property
    def chosen(self) -> list[str]:
        """The values that are set."""
        days = " to ".join(map(str, self.days))
        values = *self.topics, *self.areas, *self.presentations, *self.sessions, self.author, days
        only_new = "" if self.arrived_after is None else "only new"
        return [value for value in (*values, only_new) if value]

    def obstacles(self, papers: StoredPapers, topics: Topics | None) -> dict[str, Mask]:
        """The papers that each filter keeps out, by words that describe them."""
        passes: dict[str, Mask] = {}
        if self.topics and topics:
            passes["Topic"] = np.isin(topics.labels, self.topics)[topics.of_paper]
        if self.areas:
            passes["Area"] = papers.having(lambda own: own.area in self.areas)
        if kinds := self.presentations:
            passes["Presentation"] = papers.having(lambda own: own.presentation in kinds)
        if sessions := set(self.sessions):
            passes["Session"] = papers.having(lambda own: not sessions.isdisjoint(own.sessions))
        if self.author:
            passes["Author"] = np.isin(np.arange(len(papers)), papers.by_author(self.author))
        if self.days:
            days, (first, last) = papers.members["day"], np.array(self.days, "M8[D]")[[0, -1]]
            passes["Published"] = (days >= first) & (days <= last)
        if self.arrived_after is not None:
            passes["“Only new”"] = papers.arrivals > self.arrived_after
        return {f"left out by the {name} filter": ~mask for name, mask in passes.items()}


def passing(obstacles: Obstacles) -> Mask | None:
    """The papers that none of them keeps out, or None if there are none to pass."""
    return ~reduce(np.logical_or, obstacles.values()) if obstacles else None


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
