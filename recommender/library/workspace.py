"""One profile at work on one collection: rating, saving, ranking and planning."""

import math
import time
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any

from recommender.arrays import Mask
from recommender.errors import ShortlistError
from recommender.formats.records import MAX_FIELD_LENGTH, Entry
from recommender.library.core import Library, Opened
from recommender.library.embedder import Embedder, MeaningStatus, Waiting
from recommender.library.meaning import rank_with_meaning
from recommender.library.refreshing import why_quiet
from recommender.library.stored_papers import StoredPapers
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.duplicates.merging import as_known
from recommender.papers.labels import shorten
from recommender.planning import schedule
from recommender.ranking.config import PRESETS, Method
from recommender.ranking.pipeline import Request, Result
from recommender.ranking.query.facets import PART_OF, Edit
from recommender.ranking.query.parser import check
from recommender.ranking.subjects import History
from recommender.storage import cache, collections, marks, papers, profiles
from recommender.storage.collections import Collection, Import
from recommender.storage.database import Connection, StorageError
from recommender.storage.marks import Marks, Place
from recommender.storage.profiles import Profile


class StaleEdit(ShortlistError):
    """The text was changed elsewhere after this edit of it began."""

    def __init__(self, what: str, stored: str) -> None:
        super().__init__(f"{what} changed elsewhere meanwhile, so your text is not stored yet.")
        self.stored = stored


class Workspace:
    """Made for one command or one drawing of a page, so what it reads is never stale for long."""

    def __init__(
        self, library: Library, profile: Profile, collection: Collection, sample: int = 0
    ) -> None:
        """With `sample`, it sees only so many of the collection's papers."""
        self.library, self.profile, self.collection = library, profile, collection
        self.sample = sample

    @cached_property
    def opened(self) -> Opened:
        return self.library.open(self.collection.id, sample=self.sample)

    @property
    def papers(self) -> StoredPapers:
        return self.opened.papers

    @cached_property
    def marks(self) -> Marks:
        with self.library.database.reading() as db:
            return marks.read(db, self.profile.id)

    @cached_property
    def tags(self) -> dict[str, list[str]]:
        """Each paper's. They are apart from the marks, which every thumb reads."""
        with self.library.database.reading() as db:
            return marks.tags(db, self.profile.id)

    @property
    def is_guided(self) -> bool:
        """Whether the profile says what it wants."""
        return bool(self.profile.interests.strip() or self.marks.rated(1))

    @cached_property
    def preferences(self) -> dict[str, Any]:
        """This profile's for this collection; `backup_format.Preferences` lists them."""
        with self.library.database.reading() as db:
            return profiles.preferences(db, self.profile.id, self.collection.name)

    @contextmanager
    def changing(self) -> Iterator[Connection]:
        """One transaction, in and after which this workspace reads afresh."""
        self._forget()
        try:
            with self.library.database.writing() as db:
                yield db
        finally:
            self._forget()

    def _forget(self) -> None:
        for name in ("marks", "tags", "preferences", "edits", "removed_groups"):
            self.__dict__.pop(name, None)

    def prefer(self, name: str, value: object) -> None:
        with self.changing() as db:
            profiles.prefer(db, self.profile.id, self.collection.name, name, value)

    def typed(self, box: str) -> str:
        """What was left in a box whose text is stored nowhere else, whatever the collection."""
        with self.library.database.reading() as db:
            return str(profiles.preferences(db, self.profile.id, "").get(box, ""))

    def keep_typed(self, box: str, text: str) -> None:
        with self.changing() as db:
            profiles.prefer(db, self.profile.id, "", box, text)

    def forget_typed(self, box: str, text: str) -> None:
        """Empty the box, unless other text has been typed there since."""
        with self.changing():
            if self.typed(box) == text:
                self.keep_typed(box, "")

    def set_interests(self, text: str, replacing: str | None = None) -> None:
        """With `replacing`, only if that is still the stored text."""
        check(text)
        with self.changing() as db:
            own = (p.interests for p in profiles.all_profiles(db) if p.id == self.profile.id)
            _check_edit("Your interests were", stored := next(own, text), replacing, text)
            profiles.set_interests(db, self.profile.id, text, now := time.time())
            for edit in self.edits:
                if not edit.outlasts(stored, text):
                    profiles.edit_subject(db, self.profile.id, edit.key, None)
        self.profile = replace(self.profile, interests=text, interests_changed_at=now)

    @cached_property
    def edits(self) -> list[Edit]:
        """The reader's changes to what is read from their interests."""
        with self.library.database.reading() as db:
            return [Edit(*row) for row in profiles.subject_edits(db, self.profile.id)]

    def edit(self, key: str, wording: str | None) -> None:
        """Reword a facet, remove it with an empty wording, or with None read it as at first."""
        check(wording or "")
        with self.changing() as db:
            for part in (edit.key for edit in self.edits if edit.key.startswith(key + PART_OF)):
                profiles.edit_subject(db, self.profile.id, part, None)
            profiles.edit_subject(db, self.profile.id, key, wording and wording.strip())

    @cached_property
    def removed_groups(self) -> list[str]:
        """The keys of the subjects that came from likes, and that the reader does not want."""
        with self.library.database.reading() as db:
            return profiles.removed_groups(db, self.profile.id)

    def remove_group(self, key: str, removed: bool = True) -> None:
        """Its likes stay, and steer nothing."""
        with self.changing() as db:
            profiles.remove_group(db, self.profile.id, key, removed)

    def rate(self, name: str, value: int | None, subject: str = "") -> Paper:
        """Set a thumb to 1 or -1. 0 clears it, and an imported like too; None leaves that like."""
        with self.changing() as db:
            place = self.place(db, name)
            marks.rate(db, place, value, subject)
            return papers.by_keys(db, [place.key], self.profile.id)[0]

    def save(
        self, names: Iterable[str], saved: bool = True, subjects: Mapping[str, str] | None = None
    ) -> None:
        """`subjects` has the names of those that the papers were listed for."""
        with self.changing() as db:
            now = time.time()
            for name in names:
                subject = (subjects or {}).get(name, "")
                marks.change_listing(db, self.place(db, name), now, saved=saved, subject=subject)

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
            marks.change_listing(db, place, time.time(), status=status, note=note)

    def add_to_note(self, name: str, text: str) -> None:
        """Put a paragraph below the note, unless the note already has that paragraph."""
        with self.changing() as db:
            listing = self.marks.listings.get(self.place(db, name).key)
            note, text = listing.note if listing else "", text.strip()
            if text and f"\n\n{text}\n\n" not in f"\n\n{note.strip()}\n\n":
                self.annotate(name, note=f"{note.rstrip()}\n\n{text}" if note else text)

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
        if not (shown := cache.printed_under(self.library.cache_folder, name.strip())):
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
            f"Nothing was changed: the id “{name}” was printed for {choices}."
            " The ids that rank prints for a stored collection are never in doubt."
        )

    def anywhere(self, keys: Iterable[str]) -> list[Paper]:
        """Papers as the profile knows them, whatever their collection."""
        return self.library.papers(keys, self.profile.id)

    def papers_of(self, keys: Sequence[str]) -> list[Paper]:
        """As this collection has them; after those, the ones from elsewhere."""
        outside = self.anywhere(key for key in keys if not self.papers.has(key))
        return self.papers.at(self.papers.rows_of(keys)) + outside

    def request(
        self,
        interest: str | None = None,
        liked: Sequence[Paper] = (),
        disliked: Sequence[Paper] = (),
        within: Mask | None = None,
        ignoring: Container[str] = (),
    ) -> Request:
        """What the profile asks for, but for the ratings of the papers in `ignoring`.

        `interest` stands in for its text, and papers from files add to its ratings.
        """

        def rated(value: int, from_files: Sequence[Paper]) -> list[Paper]:
            keys = [key for key in self.marks.rated(value) if key not in ignoring]
            return self.papers_of(keys) + [self._as_stored(paper) for paper in from_files]

        text = self.profile.interests if interest is None else interest
        edits = self.edits if text == self.profile.interests else []
        thumbs = rated(1, liked), rated(-1, disliked)
        return Request(text, *thumbs, self.marks.muted, within, edits, self._history(text))

    def _history(self, text: str) -> History:
        own, profile = self.marks, self.profile
        written_at = profile.interests_changed_at if text == profile.interests else math.inf
        return History(
            own.filed_under,
            order=[key for key in own.ratings if self.papers.has(key)],
            older_than_text={
                k for k in own.library | own.ratings if own.rated_at.get(k, 0) < written_at
            },
            removed=self.removed_groups,
        )

    def _as_stored(self, paper: Paper) -> Paper:
        with self.library.database.reading() as db:
            rows = self.papers.rows_of(papers.matching(db, paper))
        return as_known([paper], self.papers.at(rows))[0]

    def rank(
        self,
        request: Request,
        method: Method = "best",
        *,
        by_meaning: bool = True,
        waiting: Waiting | None = None,
    ) -> Result:
        """Without `waiting`, meaning joins when it is ready."""
        embedder = self.embedder if by_meaning and self.library.uses_meaning() else None
        return rank_with_meaning(self.opened.corpus, request, PRESETS[method], embedder, waiting)

    @property
    def embedder(self) -> Embedder:
        return self.library.embedder

    def meaning_status(self) -> MeaningStatus:
        """Starts whatever is lacking."""
        if not self.library.uses_meaning():
            return MeaningStatus("off")
        self.embedder.prepare(self.opened.corpus)
        return self.embedder.status(self.papers)

    def passed_over(self) -> list[str]:
        """The papers that are not to be picked: the saved ones, and those swapped out."""
        return [*self.marks.saved, *self.marks.swapped]

    def unsaved_likes(self) -> list[str]:
        """This collection's papers that have a thumb up but are not on the reading list."""
        liked = (key for key, value in self.marks.ratings.items() if value == 1)
        return [key for key in self._proposable(liked) if not self.marks.is_saved(key)]

    def _proposable(self, keys: Iterable[str]) -> list[str]:
        """Those that are in this collection, and not retracted."""
        rows = ((key, self.papers.row_of(key)) for key in keys)
        return [key for key, row in rows if row is not None and not self.papers.retracted[row]]

    def reading_list(self) -> list[Entry]:
        """In the order in which they were saved."""
        own = self.marks
        ratings = dict.fromkeys(own.rated(1), "liked") | dict.fromkeys(own.rated(-1), "disliked")
        return [
            Entry(
                paper,
                own.listings[paper.id].status,
                own.listings[paper.id].note,
                tags=tuple(self.tags.get(paper.id, ())),
                rating=ratings.get(paper.id, ""),
            )
            for paper in self.anywhere(own.saved)
        ]

    def sources(self) -> list[Import]:
        return [
            i for i in self.library.imports() if i.collection == self.collection.id and i.is_source
        ]

    def visit(self) -> float:
        """Note that the reader is here. Papers that arrived after the result are new to them."""
        latest = self.papers.latest_arrival
        try:
            with self.library.database.writing() as db:
                return profiles.visit(db, self.profile.id, self.collection.id, latest)
        except StorageError:  # a full disk need not keep anyone from looking
            return 0.0

    def why_nothing_is_new(self, since: str) -> str:
        return f"No papers have arrived since {since}. {why_quiet(self.sources())}".strip()

    def time_zone(self) -> str:
        chosen: str = self.collection.time_zone or self.preferences.get("time_zone", "")
        return chosen or self.papers.venue_zone

    def set_time_zone(self, zone: str) -> None:
        schedule.check_zone(zone)
        with self.changing() as db:
            collections.set_time_zone(db, self.collection.id, zone)

    def city(self, zone: str) -> str:
        """Where a conference meets in several cities, the time zone says which the reader is in."""
        return next((city for city, own in self.papers.cities.items() if own == zone), "")

    def plan(self, result: Result, zone: str, visits_per_session: int) -> schedule.Schedule:
        own, passed = self.papers, set(self.passed_over())
        saved = self.papers_of(self.marks.saved)
        suggested = own.at(own.rows_of(self._proposable(self.marks.rated(1))))
        if result.is_guided:
            suggested += result.papers.at(row for row in result.top() if result.matches[row])
        return schedule.plan(
            self.collection.name,
            zone,
            [paper for paper in saved if own.has(paper.id)],
            (paper for paper in suggested if paper.id not in passed),
            visits_per_session,
            elsewhere=[paper for paper in saved if not own.has(paper.id)],
            city=self.city(zone),
        )


def _check_edit(what: str, stored: str, replacing: str | None, text: str) -> None:
    if replacing is not None and stored not in (replacing, text):
        raise StaleEdit(what, stored)
