"""The library as a whole: the parts that every front end shares, and the way in."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from recommender import home, settings
from recommender.background import Background, Progress, silently
from recommender.embedding.embedder import Embedder
from recommender.importing.inputs import Destination, Input
from recommender.importing.receipts import Receipt
from recommender.index.opener import Opener
from recommender.library import snapshots
from recommender.library.jobs import Jobs
from recommender.library.refresher import Refresher
from recommender.library.repositories import Collections, Imports, Merges, Profiles
from recommender.papers import Paper
from recommender.storage import activity, changes, papers
from recommender.storage.database import Damaged, Database, get_state, set_state
from recommender.topics.finder import TopicFinder

RESTORED_AT = "restored at"  # in the table of state


class Library:
    """The library and its parts. A process has one, which its threads share."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home.folder()
        self.cache_folder = self.folder / "cache"
        home.make_private(self.folder)
        path = self.folder / home.DATABASE
        is_gone = not path.exists() and snapshots.exist(self.folder)
        if path.exists() and not path.stat().st_size and snapshots.exist(self.folder):
            raise Damaged(path)  # SQLite takes a file that was cut to nothing for a new one
        self.database = Database(path)

        self.background = Background()
        self.snapshots = snapshots.Snapshots(self.database, self.background)
        self.embedder = Embedder(self.cache_folder, self.background)
        self.topics = TopicFinder(self.cache_folder, self.background)
        self.jobs = Jobs(self.database, self.background, self.add)
        self.refresher = Refresher(self.background, self.add)

        self.opener = Opener(self.database, self.cache_folder, self.embedder)
        self.profiles = Profiles(self.database)
        self.collections = Collections(self.database, self.opener, self._add_sample)
        self.imports = Imports(self.database, self.opener)
        self.merges = Merges(self.database)
        self._papers: dict[tuple[int, int], dict[str, Paper]] = {}  # by revision and profile
        if is_gone:
            self.snapshots.note_lost_library()

    def add(
        self,
        inputs: Sequence[Input],
        destination: Destination = Destination(),  # noqa: B008
        progress: Progress = silently,
        on_stored: Callable[[list[Receipt]], None] = lambda _: None,
    ) -> list[Receipt]:
        """Add all of the inputs or none. `on_stored` runs in the transaction that stores them."""
        from recommender.importing import pipeline  # slow to load, and ranking never needs it

        self.collections.all()  # the sample comes first, so that it is there to go back to
        return pipeline.add(self.database, self.opener, inputs, destination, progress, on_stored)

    def _add_sample(self) -> None:
        from recommender.importing import pipeline, sample

        pipeline.store(self.database, [sample.sample()], Destination())

    def papers(self, keys: Iterable[str], profile: int) -> list[Paper]:
        """Read papers from any collection. They are kept, since every thumb asks for the liked."""
        keys = list(keys)
        with self.database.reading() as db:
            state = (changes.latest(db).number, profile)
            known = self._papers.get(state, {})
            unknown = (key for key in keys if key not in known)
            known |= {paper.id: paper for paper in papers.by_keys(db, unknown, profile)}
        self._papers = {state: known}
        return [known[key] for key in keys if key in known]

    def current_id(self, name: str) -> str:
        """Give the id that a paper has now, which a merge or a restored backup may have changed."""
        with self.database.reading() as db:
            return next(iter(papers.resolve(db, name)), name)

    def once(self, event: str, change: Callable[[], None]) -> None:
        """Make a change unless this event has made it already, even before a restart."""
        with self.database.writing() as db:
            if activity.claim_event(db, event):
                change()

    def uses_meaning(self) -> bool:
        with self.database.reading() as db:
            return bool(get_state(db, "meaning", 1)) and not settings.is_model_off()

    def use_meaning(self, wanted: bool) -> None:
        with self.database.writing() as db:
            set_state(db, "meaning", wanted)
        self.embedder.switch(wanted)

    def revision(self) -> int:
        """Give a number that changes whenever any paper does."""
        with self.database.reading() as db:
            return changes.latest(db).number

    def restored_at(self) -> int:
        """Give the time at which a backup last replaced the library, or 0."""
        with self.database.reading() as db:
            return get_state(db, RESTORED_AT)
