"""One profile at work on one collection: what it has stored, and the ranking that it asks for."""

import math
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from recommender.embedding.embedder import MeaningStatus, Waiting
from recommender.errors import ShortlistError
from recommender.index.opener import Opened
from recommender.index.stored_papers import StoredPapers
from recommender.library.library import Library
from recommender.papers import Paper
from recommender.papers.duplicates.merging import as_known
from recommender.ranking.config import Method
from recommender.ranking.query.facets import Edit
from recommender.ranking.result import FilteredOut, Request, Result
from recommender.ranking.subjects import History
from recommender.storage import collections, marks, papers, profiles
from recommender.storage.collections import Collection
from recommender.storage.database import Connection
from recommender.storage.marks import Marks, Place
from recommender.storage.profiles import Profile


class Workspace:
    """A profile on a collection. It lasts for one command or one drawing, so it is never stale."""

    def __init__(
        self,
        library: Library,
        profile: Profile,
        collection: Collection,
        sample: int = 0,
        joined: Collection | None = None,
    ) -> None:
        """Open a profile on a collection and any `joined` one; with `sample`, on so many papers."""
        self.library, self.profile, self.collection = library, profile, collection
        self.sample, self.joined = sample, joined

    def afresh(self) -> "Workspace":
        """Make another, for work that is done after this one's drawing or in another thread."""
        return Workspace(self.library, self.profile, self.collection)

    @cached_property
    def opened(self) -> Opened:
        joined = self.joined.id if self.joined else 0
        return self.library.opener.open(self.collection.id, sample=self.sample, joined=joined)

    @property
    def papers(self) -> StoredPapers:
        return self.opened.papers

    @cached_property
    def marks(self) -> Marks:
        with self.library.database.reading() as db:
            return marks.read(db, self.profile.id)

    @cached_property
    def tags(self) -> dict[str, list[str]]:
        """Each paper's tags. They are apart from the marks, which every thumb reads."""
        with self.library.database.reading() as db:
            return marks.tags(db, self.profile.id)

    @property
    def is_guided(self) -> bool:
        """Whether the profile says what it wants."""
        return bool(self.profile.interests.strip() or self.marks.rated(1))

    @cached_property
    def preferences(self) -> dict[str, Any]:
        """This profile's settings for this collection. Backups hold those in `Preferences`."""
        with self.library.database.reading() as db:
            return profiles.preferences(db, self.profile.id, self.collection.name)

    @contextmanager
    def changing(self) -> Iterator[Connection]:
        """Open one transaction, in and after which this workspace reads afresh."""
        self._forget()
        try:
            with self.library.database.writing() as db:
                yield db
        finally:
            self._forget()

    def _forget(self) -> None:
        """Drop all that was read, but for the papers, whose rows a caller may hold."""
        for name, member in vars(Workspace).items():
            if isinstance(member, cached_property) and name != "opened":
                self.__dict__.pop(name, None)

    @cached_property
    def common_preferences(self) -> dict[str, Any]:
        """This profile's settings for all collections, such as the text that was left in a box."""
        with self.library.database.reading() as db:
            return profiles.preferences(db, self.profile.id, "")

    def prefer(self, name: str, value: object, *, is_common: bool = False) -> None:
        collection = "" if is_common else self.collection.name
        with self.changing() as db:
            profiles.prefer(db, self.profile.id, collection, name, value)

    @property
    def edits(self) -> list[Edit]:
        """List the reader's changes to what is read from their interests."""
        return [Edit(*edit) for edit in self.marks.edits]

    def place(self, db: Connection, name: str) -> Place:
        """Find where a mark goes. `name` is any id that the paper has ever had."""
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

    def paper_named(self, name: str) -> Paper:
        with self.library.database.reading() as db:
            return self.papers_of([self.place(db, name).key])[0]

    def anywhere(self, keys: Iterable[str]) -> list[Paper]:
        """Read papers as the profile knows them, whatever their collection."""
        return self.library.papers(keys, self.profile.id)

    def papers_of(self, keys: Sequence[str]) -> list[Paper]:
        """Read papers as this collection has them, and after those the ones from elsewhere."""
        outside = self.anywhere(key for key in keys if not self.papers.has(key))
        return self.papers.at(self.papers.rows_of(keys)) + outside

    def request(
        self,
        interest: str | None = None,
        liked: Sequence[Paper] = (),
        disliked: Sequence[Paper] = (),
        filtered_out: FilteredOut | None = None,
        ignoring: Container[str] = (),
    ) -> Request:
        """Gather what the profile asks for, but for the ratings of the papers in `ignoring`.

        `interest` stands in for its text, and papers from files add to its ratings.
        """

        def rated(value: int, from_files: Sequence[Paper]) -> list[Paper]:
            keys = [key for key in self.marks.rated(value) if key not in ignoring]
            return self.papers_of(keys) + [self._as_stored(paper) for paper in from_files]

        text = self.profile.interests if interest is None else interest
        edits = self.edits if text == self.profile.interests else []
        thumbs = rated(1, liked), rated(-1, disliked)
        return Request(
            text, *thumbs, self.marks.muted, filtered_out or {}, edits, self._history(text)
        )

    def _history(self, text: str) -> History:
        own, profile = self.marks, self.profile
        written_at = profile.interests_changed_at if text == profile.interests else math.inf
        return History(
            own.filed_under,
            order=[key for key in own.ratings if self.papers.has(key)],
            older_than_text={
                k for k in own.imported_likes | own.ratings if own.rated_at.get(k, 0) < written_at
            },
            removed=own.removed_groups,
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
        """Rank the collection. Without `waiting`, meaning joins when it is ready."""
        by_meaning &= self.library.uses_meaning()
        return self.opened.rank(request, method, by_meaning=by_meaning, waiting=waiting)

    def meaning_status(self) -> MeaningStatus:
        """Say how far the papers are embedded, and start whatever is lacking."""
        return (
            self.opened.prepare_meaning() if self.library.uses_meaning() else MeaningStatus("off")
        )
