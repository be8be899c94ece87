"""One profile at work on one collection: rating, saving, ranking and planning."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

import numpy as np

from recommender import schedule
from recommender.errors import ShortlistError
from recommender.formats.records import MAX_FIELD_LENGTH, Entry
from recommender.library.core import Library
from recommender.library.semantics import MeaningStatus
from recommender.library.shelf import Shelf, Topics
from recommender.papers import Paper
from recommender.ranking.arrays import Mask
from recommender.ranking.interests import Method
from recommender.ranking.outcome import Outcome
from recommender.ranking.ranker import Ranker, check_interest
from recommender.sources import Progress, arxiv
from recommender.storage import collections, papers, profiles
from recommender.storage.collections import Collection, Import
from recommender.storage.database import Connection, StorageError
from recommender.storage.profiles import Marks, Profile


class Desk:
    """Made for one command or one drawing of a page, so what it reads is never stale for long."""

    def __init__(self, library: Library, profile: Profile, collection: Collection) -> None:
        self.library, self.profile, self.collection = library, profile, collection

    @cached_property
    def shelf(self) -> Shelf:
        return self.library.shelf(self.collection.id)

    @cached_property
    def marks(self) -> Marks:
        with self.library.database.reading() as db:
            return profiles.marks(db, self.profile.id)

    @contextmanager
    def _changing(self) -> Iterator[Connection]:
        self.__dict__.pop("marks", None)
        with self.library.database.writing() as db:
            yield db

    def set_interests(self, text: str) -> None:
        check_interest(text)
        with self._changing() as db:
            profiles.set_interests(db, self.profile.id, text)
        self.profile = replace(self.profile, interests=text)

    def rate(self, name: str, value: int) -> Paper:
        """Set a thumb: 1, -1, or 0 for none. `name` is any id that the paper has ever had."""
        with self._changing() as db:
            key = self._key(db, name)
            profiles.rate(db, self.profile.id, key, value)
            return papers.by_keys(db, [key])[0]

    def save(self, names: Iterable[str], saved: bool = True) -> None:
        with self._changing() as db:
            for name in names:
                profiles.change_listing(db, self.profile.id, self._key(db, name), saved=saved)

    def annotate(self, name: str, *, status: str | None = None, note: str | None = None) -> None:
        if note and len(note) > MAX_FIELD_LENGTH:
            raise ShortlistError(
                f"The note is longer than the limit of {MAX_FIELD_LENGTH:,} characters."
            )
        with self._changing() as db:
            profiles.change_listing(db, self.profile.id, self._key(db, name), None, status, note)

    def mute(self, words: str, muted: bool = True) -> None:
        with self._changing() as db:
            profiles.set_muted(db, self.profile.id, words, muted)

    def _key(self, db: Connection, name: str) -> str:
        keys = papers.resolve(db, name.strip())
        if len(keys) > 1:  # files count their rows alike; the collection at hand settles it
            keys = [k for k in keys if collections.holds(db, self.collection.id, k)] or keys
        if not keys:
            raise ShortlistError(
                f"No paper in the library has the id “{name}”; add its file first."
            )
        if len(keys) > 1:
            raise ShortlistError(
                f"Several papers have the id “{name}”; use one of {', '.join(keys[:5])}."
            )
        return keys[0]

    def papers(self, keys: Sequence[str]) -> list[Paper]:
        """The shelf's own objects where it has them, so that the ranking knows them at once."""
        shelf = self.shelf
        outside = self.library.papers(key for key in keys if key not in shelf.row_of)
        return [shelf.papers[shelf.row_of[key]] for key in keys if key in shelf.row_of] + outside

    def ranker(
        self, waiting: Progress | None = None, also: Sequence[Paper] = ()
    ) -> tuple[Ranker, MeaningStatus]:
        """With `waiting`, meaning is waited for; otherwise it joins when it is ready."""
        shelf, semantics = self.shelf, self.library.semantics
        if not self.library.uses_meaning():
            return shelf.by_keywords, MeaningStatus("off")
        rated = (key for key in self.marks.library | self.marks.ratings if key not in shelf.row_of)
        outside = [*self.library.papers(rated), *also]
        return semantics.now(shelf, outside, waiting) if waiting else semantics.soon(shelf, outside)

    def rank(self, ranker: Ranker, method: Method = "best", within: Mask | None = None) -> Outcome:
        liked, disliked = (self.papers(self.marks.rated(value)) for value in (1, -1))
        return Outcome(
            ranker, self.profile.interests, liked, disliked, method, self.marks.muted, within
        )

    def topics(self, ranker: Ranker) -> Topics | None:
        """As far as they are worked out."""
        return self.shelf.topics(ranker.meaning is not None)

    def prepare_topics(self, ranker: Ranker, *, awaited: bool = False) -> None:
        """Have topics and map worked out in the background; if `awaited`, before other work."""
        shelf, with_meaning, worker = self.shelf, ranker.meaning is not None, self.library.worker
        topics, job = self.topics(ranker), ("topics", id(shelf), with_meaning)
        if awaited and worker.has_failed(job):
            raise ShortlistError("The topics of this collection could not be worked out.")
        if shelf.papers and (not topics or topics.places is None):
            worker.request(job, lambda: shelf.work_out_topics(with_meaning), urgent=awaited)

    def saved_rows(self) -> set[int]:
        return {self.shelf.row_of[key] for key in self.marks.saved if key in self.shelf.row_of}

    def unsaved_likes(self) -> list[str]:
        """This collection's papers that have a thumb up but are not on the reading list."""
        marks = self.marks
        liked = (key for key, value in marks.ratings.items() if value == 1)
        return [key for key in liked if key in self.shelf.row_of and not marks.is_saved(key)]

    def reading_list(self) -> list[Entry]:
        listings = self.marks.listings
        saved = self.library.papers(self.marks.saved)
        return [Entry(paper, listings[paper.id].status, listings[paper.id].note) for paper in saved]

    def sources(self) -> list[Import]:
        return [
            i for i in self.library.imports() if i.collection == self.collection.id and i.is_source
        ]

    def visit(self) -> float:
        """Note that the reader is here. Papers that arrived after the result are new to them."""
        latest = self.shelf.latest_arrival
        try:
            with self.library.database.writing() as db:
                return profiles.visit(db, self.profile.id, self.collection.id, latest)
        except StorageError:  # a full disk need not keep anyone from looking
            return 0.0

    def why_nothing_is_new(self, since: str) -> str:
        is_arxiv = any(arxiv.is_dated(source.origin) for source in self.sources())
        return f"No papers have arrived since {since}." + f" {arxiv.QUIET_DAYS}" * is_arxiv

    def undigested(self) -> Mask:
        """Papers that arrived since the last digest, and that no digest has named."""
        with self.library.database.reading() as db:
            covered, named = profiles.digested(db, self.profile.id, self.collection.id)
        is_unnamed = np.array([paper.id not in named for paper in self.shelf.papers], bool)
        return np.asarray((self.shelf.arrivals > covered) & is_unnamed)

    def note_digest(self, keys: Iterable[str]) -> None:
        latest = self.shelf.latest_arrival
        with self._changing() as db:
            profiles.note_digest(db, self.profile.id, self.collection.id, latest, keys)

    def time_zone(self) -> str:
        return self.collection.time_zone or schedule.venue_zone(self.shelf.papers)

    def set_time_zone(self, zone: str) -> None:
        schedule.check_zone(zone)
        with self._changing() as db:
            collections.set_time_zone(db, self.collection.id, zone)

    def plan(self, outcome: Outcome, zone: str, visits_per_session: int) -> schedule.Schedule:
        shelf, marks = self.shelf, self.marks
        saved = self.papers(marks.saved)
        ranked = [shelf.papers[row] for row in outcome.top() if outcome.matches[row]]
        liked = self.papers([key for key in marks.rated(1) if key in shelf.row_of])
        return schedule.plan(
            self.collection.name,
            zone,
            [paper for paper in saved if paper.id in shelf.row_of],
            (p for p in liked + ranked * outcome.is_guided if not marks.is_saved(p.id)),
            visits_per_session,
            elsewhere=[paper for paper in saved if paper.id not in shelf.row_of],
        )
