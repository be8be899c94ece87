"""One profile at work on one collection: rating, saving, ranking and planning."""

import time
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from recommender import schedule
from recommender.errors import ShortlistError
from recommender.formats.records import MAX_FIELD_LENGTH, Entry
from recommender.library.core import Library
from recommender.library.semantics import MeaningStatus
from recommender.library.shelf import Shelf, Topics
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.labels import shorten
from recommender.ranking.arrays import Mask
from recommender.ranking.interests import Method
from recommender.ranking.outcome import Outcome
from recommender.ranking.ranker import Ranker, check_interest
from recommender.sources import Progress, arxiv
from recommender.storage import collections, marks, papers, printed, profiles
from recommender.storage.collections import Collection, Import
from recommender.storage.database import Connection, StorageError
from recommender.storage.marks import Marks, Place
from recommender.storage.profiles import Profile

_DAY = 24 * 3600


class StaleEdit(ShortlistError):
    """The text was changed elsewhere after this edit of it began."""

    def __init__(self, what: str, stored: str) -> None:
        super().__init__(f"{what} changed elsewhere meanwhile, so your text is not stored yet.")
        self.stored = stored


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
            return marks.read(db, self.profile.id)

    @cached_property
    def preferences(self) -> dict[str, Any]:
        """This profile's for this collection; `backup_format.Preferences` lists them."""
        with self.library.database.reading() as db:
            return profiles.preferences(db, self.profile.id, self.collection.name)

    @contextmanager
    def changing(self) -> Iterator[Connection]:
        """One transaction, in and after which this desk reads afresh."""
        self._forget()
        try:
            with self.library.database.writing() as db:
                yield db
        finally:
            self._forget()

    def _forget(self) -> None:
        for name in ("marks", "preferences"):
            self.__dict__.pop(name, None)

    def prefer(self, name: str, value: object) -> None:
        with self.changing() as db:
            profiles.prefer(db, self.profile.id, self.collection.name, name, value)

    def pasted_text(self) -> str:
        """What stands in the Paste box and is not added yet, whatever the collection."""
        with self.library.database.reading() as db:
            return str(profiles.preferences(db, self.profile.id, "").get("pasted", ""))

    def keep_pasted_text(self, text: str) -> None:
        with self.changing() as db:
            profiles.prefer(db, self.profile.id, "", "pasted", text)

    def set_interests(self, text: str, replacing: str | None = None) -> None:
        """With `replacing`, only if that is still the stored text."""
        check_interest(text)
        with self.changing() as db:
            stored = (p.interests for p in profiles.all_profiles(db) if p.id == self.profile.id)
            _check_edit("Your interests were", next(stored, text), replacing, text)
            profiles.set_interests(db, self.profile.id, text, time.time())
        self.profile = replace(self.profile, interests=text)

    def rate(self, name: str, value: int | None) -> Paper:
        """Set a thumb to 1 or -1. 0 clears it, and an imported like too; None leaves that like."""
        with self.changing() as db:
            place = self.place(db, name)
            marks.rate(db, place, value)
            return papers.by_keys(db, [place.key], self.profile.id)[0]

    def save(self, names: Iterable[str], saved: bool = True) -> None:
        with self.changing() as db:
            for name in names:
                marks.change_listing(db, self.place(db, name), saved=saved)

    def annotate(
        self,
        name: str,
        *,
        status: str | None = None,
        note: str | None = None,
        replacing: str | None = None,
    ) -> None:
        """With `replacing`, only if that is still the stored note."""
        if note and len(note) > MAX_FIELD_LENGTH:
            raise ShortlistError(
                f"The note is longer than the limit of {MAX_FIELD_LENGTH:,} characters."
            )
        with self.changing() as db:
            place = self.place(db, name)
            if note is not None and (listing := self.marks.listings.get(place.key)):
                _check_edit("This note was", listing.note, replacing, note)
            marks.change_listing(db, place, None, status, note)

    def mute(self, words: str, muted: bool = True) -> None:
        with self.changing() as db:
            profiles.set_muted(db, self.profile.id, words, muted)

    def place(self, db: Connection, name: str) -> Place:
        """Where a mark goes. `name` is any id that the paper has ever had."""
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
        return Place(self.profile.id, keys[0], papers.record_seen(db, keys[0], self.collection.id))

    def meant_by(self, name: str) -> str:
        """An id from the command line. If `rank FILE` printed it, it means the paper printed."""
        if not (shown := printed.under(self.library.folder / "cache", name.strip())):
            return name
        with self.library.database.reading() as db:
            meant = {
                min(keys) if len(keys := papers.matching(db, paper)) == 1 else "": paper
                for paper in shown
            }
        if len(meant) == 1 and "" not in meant:
            return next(iter(meant))
        choices = " and ".join(
            f"“{shorten(without_math(paper.title), 50)}” "
            + (f"(use {key})" if key else "(add its file first)")
            for key, paper in meant.items()
        )
        raise ShortlistError(
            f"Nothing was rated: the id “{name}” was printed for {choices}."
            " The ids that rank prints for a stored collection are never in doubt."
        )

    def anywhere(self, keys: Iterable[str]) -> list[Paper]:
        """Papers as the profile knows them, whatever their collection."""
        return self.library.papers(keys, self.profile.id)

    def papers(self, keys: Sequence[str]) -> list[Paper]:
        """The shelf's own objects where it has them, so that the ranking knows them at once."""
        shelf = self.shelf
        outside = self.anywhere(key for key in keys if key not in shelf.row_of)
        return [shelf.papers[shelf.row_of[key]] for key in keys if key in shelf.row_of] + outside

    def ranker(
        self, waiting: Progress | None = None, also: Sequence[Paper] = ()
    ) -> tuple[Ranker, MeaningStatus]:
        """With `waiting`, meaning is waited for; otherwise it joins when it is ready."""
        shelf, semantics = self.shelf, self.library.semantics
        if not self.library.uses_meaning():
            return shelf.by_keywords, MeaningStatus("off")
        rated = (key for key in self.marks.library | self.marks.ratings if key not in shelf.row_of)
        outside = [*self.anywhere(rated), *also]
        return semantics.now(shelf, outside, waiting) if waiting else semantics.soon(shelf, outside)

    def rank(
        self,
        ranker: Ranker,
        method: Method = "best",
        within: Mask | None = None,
        ignoring: Container[str] = (),
    ) -> Outcome:
        """The ratings of the papers in `ignoring` do not count."""
        liked, disliked = (
            self.papers([key for key in self.marks.rated(value) if key not in ignoring])
            for value in (1, -1)
        )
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

    def passed_rows(self) -> set[int]:
        """The papers that are not to be picked: the saved ones, and those swapped out."""
        row_of = self.shelf.row_of
        return {row_of[key] for key in (*self.marks.saved, *self.marks.swapped) if key in row_of}

    def unsaved_likes(self) -> list[str]:
        """This collection's papers that have a thumb up but are not on the reading list."""
        marks = self.marks
        liked = (key for key, value in marks.ratings.items() if value == 1)
        return [key for key in liked if key in self.shelf.row_of and not marks.is_saved(key)]

    def reading_list(self) -> list[Entry]:
        listings = self.marks.listings
        saved = self.anywhere(self.marks.saved)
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
        fact = f"No papers have arrived since {since}."
        if not (sources := self.sources()):
            return fact
        refreshed = max(source.updated_at for source in sources)
        if time.time() - refreshed > _DAY:
            day = datetime.fromtimestamp(refreshed, UTC).astimezone()
            return f"{fact} The last refresh was on {day:%Y-%m-%d}."
        causes = (arxiv.why_quiet(s.origin) for s in sources if arxiv.is_dated(s.origin))
        return " ".join([fact, *dict.fromkeys(causes)])

    def time_zone(self) -> str:
        chosen: str = self.collection.time_zone or self.preferences.get("time_zone", "")
        return chosen or schedule.venue_zone(self.shelf.papers)

    def set_time_zone(self, zone: str) -> None:
        schedule.check_zone(zone)
        with self.changing() as db:
            collections.set_time_zone(db, self.collection.id, zone)

    def plan(self, outcome: Outcome, zone: str, visits_per_session: int) -> schedule.Schedule:
        shelf, marks = self.shelf, self.marks
        saved, passed = self.papers(marks.saved), {*marks.saved, *marks.swapped}
        ranked = [shelf.papers[row] for row in outcome.top() if outcome.matches[row]]
        liked = self.papers([key for key in marks.rated(1) if key in shelf.row_of])
        return schedule.plan(
            self.collection.name,
            zone,
            [paper for paper in saved if paper.id in shelf.row_of],
            (p for p in liked + ranked * outcome.is_guided if p.id not in passed),
            visits_per_session,
            elsewhere=[paper for paper in saved if paper.id not in shelf.row_of],
        )


def _check_edit(what: str, stored: str, replacing: str | None, text: str) -> None:
    if replacing is not None and stored not in (replacing, text):
        raise StaleEdit(what, stored)
