"""Narrow a collection down by what its papers carry."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from recommender.arrays import Mask
from recommender.index.stored_papers import StoredPapers
from recommender.library.refresher import why_quiet
from recommender.library.workspace import Workspace
from recommender.papers.kinds import NAMES, in_families, named
from recommender.ranking.query.facets import Facet
from recommender.storage import profiles
from recommender.storage.database import StorageError
from recommender.topics.finder import Topics


@dataclass(frozen=True)
class Filters:
    """The sidebar's filters. A paper must pass each that is set."""

    topics: tuple[str, ...] = ()  # Shortlist's own labels
    areas: tuple[str, ...] = ()  # the source's
    kinds: tuple[str, ...] = ()
    sessions: tuple[str, ...] = ()
    author: str = ""
    institution: str = ""
    days: tuple[date, ...] = ()  # the first and the last
    arrived_after: float | None = None
    shows_saved: bool = False

    @property
    def chosen(self) -> list[str]:
        """The values that are set."""
        days = " to ".join(map(str, self.days))
        kinds = map(named, in_families(self.kinds))
        values = *self.topics, *self.areas, *kinds, *self.sessions, self.author, self.institution
        only_new = "" if self.arrived_after is None else "only new"
        return [value for value in (*values, days, only_new) if value]

    def filtered_out(self, workspace: Workspace, topics: Topics | None) -> dict[str, Mask]:
        """Mark the papers that each filter keeps out, under words that describe them."""
        papers = workspace.papers
        passes: dict[str, Mask] = {}
        if self.topics and topics:
            passes["Topic"] = np.isin(topics.labels, self.topics)[topics.of_paper]
        if self.areas:
            passes["Area"] = papers.with_labels(lambda own: own.area in self.areas)
        if self.kinds:
            passes["Kind"] = np.logical_and.reduce([*map(papers.of_kind, in_families(self.kinds))])
        if sessions := set(self.sessions):
            passes["Session"] = papers.with_labels(
                lambda own: not sessions.isdisjoint(own.sessions)
            )
        if self.author:
            passes["Author"] = np.isin(np.arange(len(papers)), papers.by_author(self.author))
        if self.institution:
            passes["Institution"] = papers.from_institution(self.institution)
        if self.days:
            days, (first, last) = papers.members["day"], np.array(self.days, "M8[D]")[[0, -1]]
            passes["Published"] = (days >= first) & (days <= last)
        if self.arrived_after is not None:
            passes["“Only new”"] = papers.arrivals > self.arrived_after
        left_out = {f"left out by the {name} filter": ~mask for name, mask in passes.items()}
        if not self.shows_saved and (is_saved := papers.mask_of(workspace.marks.saved)).any():
            left_out["already saved"] = is_saved
        return left_out


@dataclass(frozen=True)
class FilterChoices:
    """What a collection can be filtered by."""

    areas: list[str]
    kinds: list[str]
    sessions: list[str]
    days: list[str]  # the first and the last
    has_authors: bool
    has_institutions: bool


def choices(papers: StoredPapers) -> FilterChoices:
    def distinct(values: Iterable[str]) -> list[str]:
        return sorted(set(values) - {""})

    every = papers.labels.values()
    return FilterChoices(
        areas=distinct(labels.area for labels in every),
        kinds=[kind for kind in NAMES if any(kind in labels.kinds for labels in every)],
        sessions=distinct(session for labels in every for session in labels.sessions),
        days=papers.days,
        has_authors=any(labels.has_authors for labels in every),
        has_institutions=any(labels.has_institutions for labels in every),
    )


def visit(workspace: Workspace) -> float:
    """Note that the reader is here. Papers that arrived after the result are new to them."""
    latest = workspace.papers.latest_arrival
    try:
        with workspace.library.database.writing() as db:
            return profiles.visit(db, workspace.profile.id, workspace.collection.id, latest)
    except StorageError:  # a full disk need not keep anyone from looking
        return 0.0


def why_nothing_is_new(workspace: Workspace) -> str:
    sources = workspace.library.imports.sources_of(workspace.collection.id)
    return f"No papers have arrived since your last visit. {why_quiet(sources)}".strip()


def constraints(
    kinds: Sequence[str] | None, institutions: Sequence[str] | None = None
) -> list[Facet]:
    """Make the filters that a command or a tool is given. Unlike wishes, none is ever ignored."""
    places = (Facet("filter", name, name, is_institution=True) for name in institutions or ())
    return [*(Facet("filter", kind, kind) for kind in kinds or ()), *places]
