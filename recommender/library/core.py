"""The library as a whole: its profiles, its collections, and what goes in and out."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, TypeVar

from recommender import home, settings
from recommender.background import Progress, silently
from recommender.errors import ShortlistError
from recommender.library import adding, snapshots, undoing
from recommender.library.adding import Delivery, Receipt
from recommender.library.corpus import open_corpus
from recommender.library.embedder import Embedder
from recommender.library.indexing import catch_up, combined
from recommender.library.jobs import Finish, Jobs
from recommender.library.refreshing import Refresher
from recommender.library.stored_papers import StoredPapers
from recommender.library.topics import TopicFinder
from recommender.papers import Paper
from recommender.ranking.corpus import Collection as Rankable
from recommender.sources import Fetched
from recommender.storage import activity, changes, collections, merges, papers, profiles
from recommender.storage.cache import despite_loss
from recommender.storage.collections import Collection, Import
from recommender.storage.database import Connection, Damaged, Database, get_state, roomy, set_state
from recommender.storage.index import Index, Members
from recommender.storage.papers import Version
from recommender.storage.profiles import Profile

Named = TypeVar("Named", Profile, Collection)

FIRST_PROFILE = "My interests"
RESTORED_AT = "restored at"  # in the table of state
EVERYTHING = 0  # in place of a collection: the papers of all
_OPEN_KEPT = 4  # collections


@dataclass(frozen=True)
class Opened:
    """A collection as it was at one moment. Its papers never change."""

    papers: StoredPapers
    corpus: Rankable
    state: tuple[changes.Revision, int]  # of the database, and of the index


class Library:
    """One for each process, shared by its threads."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home.folder()
        home.make_private(self.folder)
        path = self.folder / home.DATABASE
        is_gone = not path.exists() and snapshots.exist(self.folder)
        if path.exists() and not path.stat().st_size and snapshots.exist(self.folder):
            raise Damaged(path)  # SQLite takes a file that was cut to nothing for a new one
        self.database = Database(path)
        self.snapshots = snapshots.Snapshots(self.database)
        if is_gone:
            self.snapshots.note_lost_library()
        self.cache_folder = self.folder / "cache"
        self.index = Index(self.cache_folder)
        self.jobs = Jobs(self.database, self.store)
        self.refresher = Refresher(self.database, self.store)
        self.embedder = Embedder(self.cache_folder)
        self.topics = TopicFinder(self.cache_folder)
        self._opened: dict[tuple[int, int], Opened] = {}  # by collection and size of sample
        self._opening = threading.Lock()
        self._papers: dict[tuple[int, int], dict[str, Paper]] = {}  # by revision and profile

    def profiles(self) -> list[Profile]:
        """There is always one."""
        with self.database.reading() as db:
            if found := profiles.all_profiles(db):
                return found
        with self.database.writing() as db:
            if not profiles.all_profiles(db):
                profiles.create(db, FIRST_PROFILE)
            return profiles.all_profiles(db)

    def collections(self) -> list[Collection]:
        """There is always one: at first, or when all are deleted, the sample."""
        with self.database.reading() as db:
            if found := collections.all_collections(db):
                return found
        self.store([Delivery(adding.sample())])
        return self.collections()

    def profile(self, name: str = "") -> Profile:
        """By name; by default, the current one."""
        return self._choose("profile", self.profiles(), name)

    def collection(self, name: str = "") -> Collection:
        return self._choose("collection", self.collections(), name)

    def _choose(self, kind: str, choices: list[Named], name: str) -> Named:
        if not name:
            with self.database.reading() as db:
                current = get_state(db, kind)
            return next((choice for choice in choices if choice.id == current), choices[-1])
        for choice in sorted(choices, key=lambda choice: choice.name != name):
            if choice.name.casefold() == name.casefold():
                return choice
        names = ", ".join(f"“{choice.name}”" for choice in choices)
        raise ShortlistError(f"There is no {kind} “{name}”, only {names}.")

    def make_current(self, kind: Literal["profile", "collection"], chosen: int) -> None:
        with self.database.writing() as db:
            set_state(db, kind, chosen)

    def uses_meaning(self) -> bool:
        with self.database.reading() as db:
            return bool(get_state(db, "meaning", 1)) and not settings.is_model_off()

    def use_meaning(self, wanted: bool) -> None:
        with self.database.writing() as db:
            set_state(db, "meaning", wanted)
        self.embedder.switch(wanted)

    def create_profile(self, name: str) -> int:
        self.profiles()
        with self.database.writing() as db:
            created = profiles.create(db, _free_profile_name(db, name))
            set_state(db, "profile", created)
            return created

    def rename_profile(self, profile: int, name: str) -> None:
        with self.database.writing() as db:
            profiles.rename(db, profile, _free_profile_name(db, name))

    def delete_profile(self, profile: int) -> None:
        with self.database.writing() as db:
            profiles.delete(db, profile)

    def rename_collection(self, collection: int, name: str) -> None:
        name = adding.checked_name(name)
        with self.database.writing() as db:
            for other in collections.all_collections(db):
                if other.id != collection and other.name.casefold() == name.casefold():
                    raise ShortlistError(f"There is already a collection “{other.name}”.")
            collections.rename(db, collection, name)

    def delete_collection(self, collection: int) -> None:
        with self.database.writing() as db:
            collections.delete(db, collection)
        self._shed_index()

    def collection_size(self, collection: int) -> int:
        with self.database.reading() as db:
            return collections.size(db, collection)

    def add(
        self,
        arrivals: Sequence[Fetched],
        profile: int,
        *,
        into: str = "",
        as_liked: bool = False,
        progress: Progress = silently,
    ) -> list[Receipt]:
        """All of them or none. `profile` gets those that are added as liked."""
        self.collections()  # the sample comes first, so that it is there to go back to
        return self.store(adding.deliveries(arrivals, profile, into, as_liked), progress)

    def store(
        self, batch: Sequence[Delivery], progress: Progress = silently, finish: Finish | None = None
    ) -> list[Receipt]:
        prepared = adding.prepare(self.database, batch)
        with self.database.writing() as db, roomy(db):
            receipts = [adding.store(db, *delivery, progress) for delivery in prepared]
            if finish:
                finish(receipts)
        self._shed_index()
        return receipts

    def restored_at(self) -> int:
        """When a backup last replaced it, or 0."""
        with self.database.reading() as db:
            return get_state(db, RESTORED_AT)

    def imports(self) -> list[Import]:
        with self.database.reading() as db:
            return collections.all_imports(db)

    def import_size(self, import_id: int) -> int:
        with self.database.reading() as db:
            return collections.count_papers(db, import_id)

    def only_in(self, source: Import) -> list[str]:
        """The papers that its collection or profile would lose with it."""
        with self.database.reading() as db:
            return collections.keys_only_in(db, source)

    def take_back(self, import_id: int) -> None:
        with self.database.writing() as db:
            collections.delete_import(db, import_id)
        self._shed_index()

    def undo(self, receipts: Sequence[Receipt]) -> None:
        with self.database.writing() as db:
            for receipt in reversed(receipts):
                if receipt.undo:
                    undoing.undo(db, receipt.undo)
        self._shed_index()

    def versions(self, keys: Iterable[str]) -> dict[str, list[list[Version]]]:
        """For each merged paper, what can be told apart in it, oldest first."""
        with self.database.reading() as db:
            found = papers.versions(db, merges.merged(db, keys))
        distinct = {key: _distinct(own) for key, own in found.items()}
        return {key: own for key, own in distinct.items() if len(own) > 1}

    def revision(self) -> int:
        """Changes whenever any paper does."""
        with self.database.reading() as db:
            return changes.latest(db).number

    def separate(self, records: Sequence[int], others: Sequence[int]) -> None:
        """Make a paper of its own of some records of a merged paper."""
        with self.database.writing() as db:
            merges.separate(db, records, others)

    def reunite(self, records: Sequence[int]) -> None:
        with self.database.writing() as db:
            merges.reunite(db, records)

    def once(self, event: str, change: Callable[[], None]) -> None:
        """Make a change unless this event has made it already, even before a restart."""
        with self.database.writing() as db:
            if activity.claim_event(db, event):
                change()

    def open(self, collection: int, progress: Progress = silently, sample: int = 0) -> Opened:
        """With `sample`, only so many of its papers."""
        key = collection, sample
        if collection == EVERYTHING:
            self.collections()  # so that there is one
        with self._opening:
            earlier = self._opened.pop(key, None)
            opened = despite_loss(lambda: self._open(collection, progress, sample, earlier))
            self._opened = dict([*self._opened.items(), (key, opened)][-_OPEN_KEPT:])
            return opened

    def _open(
        self, collection: int, progress: Progress, sample: int, earlier: Opened | None
    ) -> Opened:
        with self.database.reading() as db:
            state = changes.latest(db), self.index.database.losses
            if earlier and earlier.state == state:
                return earlier
            members_of = partial(catch_up, self.database, db, self.index, progress=progress)
            if collection == EVERYTHING:
                members = combined([members_of(c.id) for c in collections.all_collections(db)])
            else:
                members = members_of(collection)
        found = StoredPapers(self.database, self.index, collection, members)
        found = found.subset(found.sample(sample)) if sample else found
        known, name = earlier.corpus if earlier else None, f"collection-{collection}"
        return Opened(found, open_corpus(found, self.index, self.cache_folder, known, name), state)

    def open_some(self, members: Members, name: str) -> Opened:
        """Papers from any collections. Their weights are kept under `name`."""
        found = StoredPapers(self.database, self.index, EVERYTHING, members)
        corpus = open_corpus(found, self.index, self.cache_folder, None, name)
        return Opened(found, corpus, (changes.Revision(), self.index.database.losses))

    def members(self, collection: int, progress: Progress) -> Members:
        """Its papers as the index has them, which first catches up with what was added."""
        with self.database.reading() as db:
            return despite_loss(
                lambda: catch_up(self.database, db, self.index, collection, progress)
            )

    def _shed_index(self) -> None:
        """The index only grows, so it is made anew once most of it serves no paper."""
        with self.database.reading() as db:
            records = collections.count_all_records(db)
        if despite_loss(self.index.size) > 2 * records:
            with self._opening:
                self.index.database.delete()

    def papers(self, keys: Iterable[str], profile: int) -> list[Paper]:
        """From any collection. They are kept, since every thumb asks for the liked ones."""
        keys = list(keys)
        with self.database.reading() as db:
            state = (changes.latest(db).number, profile)
            known = self._papers.get(state, {})
            unknown = (key for key in keys if key not in known)
            known |= {paper.id: paper for paper in papers.by_keys(db, unknown, profile)}
        self._papers = {state: known}
        return [known[key] for key in keys if key in known]


def _distinct(versions: Sequence[Version]) -> list[list[Version]]:
    """An import's repeats count as one. A kept record counts only if its title is its own."""
    titles = {version.paper.title for version in versions if not version.is_kept}
    alike = defaultdict(list)
    for version in sorted(versions, key=lambda version: version.record):
        paper = version.paper
        if not version.is_kept or (titles and paper.title not in titles):
            about = (paper.title, paper.authors, paper.year, paper.venue, paper.doi, paper.url)
            alike[version.source, version.collection, about].append(version)
    return list(alike.values())


def _free_profile_name(db: Connection, name: str) -> str:
    name = adding.checked_name(name)
    if any(profile.name == name for profile in profiles.all_profiles(db)):
        raise ShortlistError(f"There is already a profile “{name}”.")
    return name
