"""List and manage what a library holds: profiles, collections, imports and merged papers."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

from recommender.errors import ShortlistError
from recommender.importing import receipts
from recommender.index.opener import Opener
from recommender.papers import Paper
from recommender.papers.labels import checked_name
from recommender.storage import collections, merges, papers, profiles, records
from recommender.storage.collections import Collection, Import
from recommender.storage.database import Connection, Database, get_state, set_state
from recommender.storage.papers import Version
from recommender.storage.profiles import Profile

Named = TypeVar("Named", Profile, Collection)

FIRST_PROFILE = "My interests"


class _Choice(ABC, Generic[Named]):
    """Things of which there is always at least one, and of which one is the current one."""

    def __init__(self, database: Database, kind: str) -> None:
        self._database, self._kind = database, kind

    @abstractmethod
    def all(self) -> list[Named]: ...

    def get(self, name: str = "") -> Named:
        """Find one by its name; by default, the current one."""
        choices = self.all()
        if not name:
            with self._database.reading() as db:
                current = get_state(db, self._kind)
            return next((choice for choice in choices if choice.id == current), choices[-1])
        for choice in sorted(choices, key=lambda choice: choice.name != name):
            if choice.name.casefold() == name.casefold():
                return choice
        names = ", ".join(f"“{choice.name}”" for choice in choices)
        raise ShortlistError(f"There is no {self._kind} “{name}”, only {names}.")

    def with_id(self, number: int | None) -> Named | None:
        return next((choice for choice in self.all() if choice.id == number), None)

    def make_current(self, number: int) -> None:
        with self._database.writing() as db:
            set_state(db, self._kind, number)


class Profiles(_Choice[Profile]):
    def __init__(self, database: Database) -> None:
        super().__init__(database, "profile")

    def all(self) -> list[Profile]:
        with self._database.reading() as db:
            if found := profiles.all_profiles(db):
                return found
        with self._database.writing() as db:
            if not profiles.all_profiles(db):
                profiles.create(db, FIRST_PROFILE)
            return profiles.all_profiles(db)

    def create(self, name: str) -> int:
        self.all()
        with self._database.writing() as db:
            self.make_current(created := profiles.create(db, _free_profile_name(db, name)))
            return created

    def rename(self, profile: int, name: str) -> None:
        with self._database.writing() as db:
            profiles.rename(db, profile, _free_profile_name(db, name))

    def delete(self, profile: int) -> None:
        with self._database.writing() as db:
            profiles.delete(db, profile)


class Collections(_Choice[Collection]):
    def __init__(self, database: Database, opener: Opener, add_sample: Callable[[], None]) -> None:
        super().__init__(database, "collection")
        self._opener, self._add_sample = opener, add_sample

    def all(self) -> list[Collection]:
        """List them. At first, and when all are deleted, the sample is added."""
        with self._database.reading() as db:
            if found := collections.all_collections(db):
                return found
        self._add_sample()
        return self.all()

    def size(self, collection: int) -> int:
        with self._database.reading() as db:
            return collections.size(db, collection)

    def rename(self, collection: int, name: str) -> None:
        name = checked_name(name)
        with self._database.writing() as db:
            for other in collections.all_collections(db):
                if other.id != collection and other.name.casefold() == name.casefold():
                    raise ShortlistError(f"There is already a collection “{other.name}”.")
            collections.rename(db, collection, name)

    def delete(self, collection: int) -> None:
        with self._database.writing() as db:
            collections.delete(db, collection)
        self._opener.shed()


class Imports:
    def __init__(self, database: Database, opener: Opener) -> None:
        self._database, self._opener = database, opener

    def all(self) -> list[Import]:
        with self._database.reading() as db:
            return collections.all_imports(db)

    def sources_of(self, collection: int) -> list[Import]:
        return [found for found in self.all() if found.collection == collection and found.is_source]

    def size(self, import_id: int) -> int:
        with self._database.reading() as db:
            return collections.count_papers(db, import_id)

    def only_in(self, source: Import) -> list[str]:
        """List the papers that an import's collection or profile would lose with it."""
        with self._database.reading() as db:
            return collections.keys_only_in(db, source)

    def stated(self, import_id: int, own_ids: Iterable[str]) -> dict[str, Paper]:
        """Return what an import now says under these of its own ids."""
        with self._database.reading() as db:
            found = records.by_own_id(db, import_id, own_ids)
        return {own_id: paper for own_id, (_, paper) in found.items()}

    def stop_following(self, import_id: int) -> None:
        with self._database.writing() as db:
            collections.stop_following(db, import_id)

    def remove(self, import_id: int) -> None:
        with self._database.writing() as db:
            collections.delete_import(db, import_id)
        self._opener.shed()

    def undo(self, done: Sequence[receipts.Receipt]) -> None:
        """Take back what these receipts report, and nothing that was added before or after."""
        with self._database.writing() as db:
            for receipt in reversed(done):
                if receipt.undo:
                    receipts.undo(db, receipt.undo)
        self._opener.shed()


class Merges:
    def __init__(self, database: Database) -> None:
        self._database = database

    def versions(self, keys: Iterable[str]) -> dict[str, list[list[Version]]]:
        """List, for each merged paper, the records that can be told apart in it, oldest first."""
        with self._database.reading() as db:
            found = papers.versions(db, merges.merged(db, keys))
        distinct = {key: _distinct(own) for key, own in found.items()}
        return {key: own for key, own in distinct.items() if len(own) > 1}

    def separate(self, records: Sequence[int], others: Sequence[int]) -> None:
        """Make a paper of its own of some records of a merged paper."""
        with self._database.writing() as db:
            merges.separate(db, records, others)

    def reunite(self, records: Sequence[int]) -> None:
        with self._database.writing() as db:
            merges.reunite(db, records)


def _distinct(versions: Sequence[Version]) -> list[list[Version]]:
    """Group an import's repeats. A kept record counts only if its title is its own."""
    titles = {version.paper.title for version in versions if not version.is_kept}
    alike = defaultdict(list)
    for version in sorted(versions, key=lambda version: version.record):
        paper = version.paper
        if not version.is_kept or (titles and paper.title not in titles):
            about = (paper.title, paper.authors, paper.year, paper.venue, paper.doi, paper.url)
            alike[version.source, version.collection, about].append(version)
    return list(alike.values())


def _free_profile_name(db: Connection, name: str) -> str:
    name = checked_name(name)
    if any(profile.name == name for profile in profiles.all_profiles(db)):
        raise ShortlistError(f"There is already a profile “{name}”.")
    return name
