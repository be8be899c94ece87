"""The reading list: its entries, finding some among them, and changing many at once."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

from recommender.embedding.embedder import Waiting
from recommender.errors import ShortlistError
from recommender.export import obsidian
from recommender.formats.citation_keys import with_keys
from recommender.formats.records import Entry
from recommender.library import relevance
from recommender.library.search import has_words
from recommender.library.workspace import Workspace
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.identity import plain_words
from recommender.papers.venues import at_venue
from recommender.ranking.config import BEST
from recommender.ranking.corpus import Corpus
from recommender.ranking.cutoff import worth_a_look
from recommender.ranking.query.facets import Edit
from recommender.ranking.ranker import Ranker
from recommender.ranking.result import Request
from recommender.storage import collections

Order = Literal["saved", "changed", "relevance", "title", "author", "year", "venue"]
ORDERS: dict[Order, str] = {
    "changed": "Latest first",
    "saved": "First saved first",
    "relevance": "By relevance",
    "title": "By title",
    "author": "By first author",
    "year": "By year",
    "venue": "By venue",
}


@dataclass(frozen=True)
class ListFilter:
    """Which saved papers to show, and in what order. A paper must pass all that is set."""

    search: str = ""
    tags: Sequence[str] = ()
    status: str = ""
    subject: str = ""
    collection: int | None = None
    order: Order = "saved"
    is_grouped: bool = False  # by subject, with that order in each


class ReadingList:
    """The saved papers, as they are during one command or one drawing of a page."""

    def __init__(self, workspace: Workspace, waiting: Waiting | None = None) -> None:
        self._workspace, self._marks, self._waiting = workspace, workspace.marks, waiting
        self.entries = _entries(workspace)

    @property
    def tags(self) -> list[str]:
        return sorted({tag for entry in self.entries for tag in entry.tags}, key=str.casefold)

    @cached_property
    def subjects(self) -> dict[str, str]:
        """Each paper's subject: the one it was saved under, or else the interest it is on."""
        own, workspace = self._marks, self._workspace
        stated = {key: own.listings[key].subject for key in own.saved}
        if all(stated.values()):
            return stated
        listed = tuple(workspace.anywhere(own.listings))  # taking one off the list changes nothing
        found = _subjects(listed, workspace.profile.interests, tuple(workspace.edits))
        return {key: subject or found.get(key, "") for key, subject in stated.items()}

    @cached_property
    def collections(self) -> dict[str, set[int]]:
        with self._workspace.library.database.reading() as db:
            return collections.holding(db, self._marks.saved)

    @cached_property
    def _relevance(self) -> dict[str, float]:
        return relevance.scores(self._workspace, self._marks.saved, self._waiting)

    def select(self, wanted: ListFilter) -> list[Entry]:
        tags, subject = {tag.casefold() for tag in wanted.tags}, wanted.subject.casefold()
        chosen = [
            entry
            for entry in self.entries
            if wanted.status in ("", entry.status)
            and tags <= {tag.casefold() for tag in entry.tags}
            and (not subject or subject == self.subjects[entry.paper.id].casefold())
            and (not wanted.collection or wanted.collection in self.collections[entry.paper.id])
            and has_words(wanted.search, _searched(entry))
        ]
        chosen.sort(key=self._sort_key(wanted.order))
        if wanted.is_grouped:
            names = [self.subjects[entry.paper.id] for entry in chosen]
            places = {name: names.index(name) if name else len(names) for name in set(names)}
            chosen.sort(key=lambda entry: places[self.subjects[entry.paper.id]])
        return chosen

    def _sort_key(self, order: Order) -> Callable[[Entry], Any]:
        keys: dict[Order, Callable[[Entry], Any]] = {
            "saved": lambda entry: 0,
            "changed": lambda entry: -self._marks.listings[entry.paper.id].changed_at,
            "relevance": lambda entry: -self._relevance.get(entry.paper.id, -math.inf),
            "title": lambda entry: plain_words(without_math(entry.paper.title)),
            "author": lambda entry: (not entry.paper.authors, _first_surname(entry.paper)),
            "year": lambda entry: -(entry.paper.year or 0),
            "venue": lambda entry: (not entry.paper.venue, plain_words(entry.paper.venue)),
        }
        return keys[order]

    def for_export(self, wanted: ListFilter) -> list[Entry]:
        """List the entries to export, with their subjects and the venue's session times.

        Citation keys are made for the whole list, so that every part of it has the same.
        """
        zones = {
            c.id: c.time_zone for c in self._workspace.library.collections.all() if c.time_zone
        }

        def completed(entry: Entry) -> Entry:
            key = entry.paper.id
            chosen = (zones[c] for c in sorted(self.collections[key]) if c in zones)
            paper = at_venue(entry.paper, next(chosen, ""))
            return replace(entry, paper=paper, subject=self.subjects[key])

        keyed = {entry.paper.id: entry for entry in with_keys(self.entries)}
        return [completed(keyed[entry.paper.id]) for entry in self.select(wanted)]

    def to_obsidian(self, entries: Sequence[Entry], folder: Path) -> obsidian.Report:
        try:
            return obsidian.export(entries, folder, self._workspace.library.current_id)
        except OSError as error:
            cause = (error.strerror or "it cannot be written to").lower()
            raise ShortlistError(f"Cannot use {error.filename or folder}: {cause}.") from None


def _entries(workspace: Workspace) -> list[Entry]:
    """List the saved papers, in the order in which they were saved."""
    own = workspace.marks
    ratings = dict.fromkeys(own.rated(1), "liked") | dict.fromkeys(own.rated(-1), "disliked")
    return [
        Entry(
            paper,
            own.listings[paper.id].status,
            own.listings[paper.id].note,
            tags=tuple(workspace.tags.get(paper.id, ())),
            rating=ratings.get(paper.id, ""),
        )
        for paper in workspace.anywhere(own.saved)
    ]


def without_notes(entries: Sequence[Entry], format: str) -> list[Entry]:
    """Drop the notes from entries.

    BibTeX goes to co-authors and publishers, so it also loses ratings and statuses.
    """
    if format == "bibtex":
        return [replace(entry, note="", rating="", status="") for entry in entries]
    return [replace(entry, note="") for entry in entries]


def _searched(entry: Entry) -> tuple[str, ...]:
    paper = entry.paper
    return (
        paper.title,
        " ".join(paper.authors),
        paper.venue,
        entry.note,
        *entry.tags,
        paper.abstract,
    )


def _first_surname(paper: Paper) -> list[str]:
    return plain_words(paper.parts_of(paper.authors[0]).family) if paper.authors else []


@lru_cache(maxsize=2)
def _subjects(papers: tuple[Paper, ...], interests: str, edits: tuple[Edit, ...]) -> dict[str, str]:
    if not interests.strip():
        return {}
    config = replace(BEST, least_score=BEST.on_subject)  # here no paper needs to stand out
    result = Ranker(Corpus.of(papers)).rank(Request(interests, edits=edits), config)
    return {papers[row].id: s.name for s, rows in worth_a_look(result).items() for row in rows}
