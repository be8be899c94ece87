"""Bring files and sources into the library, all or nothing, and each with a receipt."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from recommender import settings, sources
from recommender.background import Progress
from recommender.errors import ShortlistError
from recommender.formats.folders import File, read_papers, read_together
from recommender.formats.reader import ReadResult, with_distinct_ids
from recommender.formats.records import Problem
from recommender.library import revisions
from recommender.library.undoing import Undo
from recommender.papers import Paper
from recommender.papers.cleaning import tidy
from recommender.papers.labels import counted
from recommender.sources import Days, Fetched
from recommender.storage import collections, records
from recommender.storage.collections import FILE_ORIGIN, SAMPLE_ORIGIN, Import
from recommender.storage.database import Connection, Database, set_state
from recommender.storage.records import Merge
from recommender.storage.staging import StagedRecords

SAMPLE = "Sample"
_NAME_LENGTH = 80
_PAPERS_SHOWN = 3
_DOWNLOAD_NUMBER = re.compile(r" ?\(\d+\)(?=\.\w+$)")  # a browser's, as in "export (2).bib"


class Question(ShortlistError):
    """The reader has to say which of a file's columns holds what."""

    def __init__(self, name: str, doubt: str, headers: Sequence[str]) -> None:
        super().__init__(f"{name}: {doubt}")
        self.name, self.headers = name, list(headers)


@dataclass(frozen=True)
class Delivery:
    """Papers, and where they go: among a profile's likes, or else into a collection."""

    fetched: Fetched
    into: str = ""  # the collection that the reader named
    liked_by: int | None = None
    refreshes: int | None = None  # the import that it was fetched for
    usual_name: str = ""  # of its collection if the reader named none; by default, its own


@dataclass(frozen=True)
class Receipt:
    name: str
    collection: int | None  # None where the papers were added as liked
    place: str
    import_id: int
    read: int
    new: int  # to the library as a whole
    title_only: int
    headings: int
    problems: list[Problem]
    warnings: list[str]
    merges: list[Merge]  # those with differing titles first
    is_complete: bool = True
    first_papers: list[Paper] = field(default_factory=list)  # as they were understood
    undo: Undo | None = None

    @property
    def counts(self) -> dict[str, int]:
        return {
            "read": self.read,
            "new": self.new,
            "merged": self.read - self.new,
            "title-only": self.title_only,
            "skipped as headings": self.headings,
            "failed": len(self.problems),
        }

    @property
    def headline(self) -> str:
        return self.name if self.name == self.place else f"{self.name} → {self.place}"

    def __str__(self) -> str:
        counts = ", ".join(f"{count:,} {label}" for label, count in self.counts.items())
        return f"{self.headline}: {counts}."


def from_file(name: str, result: ReadResult, *, titles_may_repeat: bool = False) -> Fetched:
    if result.headers:
        raise Question(name, result.problems[0].message, result.headers)
    if result.doubt and not titles_may_repeat:
        raise Question(name, result.doubt.message, result.doubt.headers)
    require_papers(name, result)
    return Fetched(name, "", result)


def require_papers(name: str, result: ReadResult) -> None:
    if not result.records:
        problem = result.problems[0]
        if not problem.file:
            where = f"{name}, line {problem.line}" if problem.line > 1 else name
            raise ShortlistError(f"{where}: {problem.message}")
        raise ShortlistError(" ".join(f"{p.place}: {p.message}" for p in result.problems[:20]))


def with_pdfs(files: list[Fetched], pdfs: Sequence[File], progress: Progress) -> list[Fetched]:
    """PDFs that are given together make one import. If all fail, that costs no other file."""
    if not pdfs:
        return files
    result = read_together(pdfs, {}, "", progress)
    if result.records or not files:
        return [*files, from_file(pdfs[0].name if len(pdfs) == 1 else "PDFs", result)]
    last = files[-1].result
    failed = replace(last, problems=[*last.problems, *result.problems])
    return [*files[:-1], replace(files[-1], result=failed)]


def sample() -> Fetched:
    folder = settings.bundle_folder() / "seeds"
    records = [r for path in sorted(folder.glob("*.txt")) for r in read_papers(path).records]
    return Fetched(SAMPLE, SAMPLE_ORIGIN, ReadResult(with_distinct_ids(records)))


def deliveries(
    arrivals: Sequence[Fetched], profile: int, into: str, as_liked: bool
) -> list[Delivery]:
    """Files given together share a collection, and each source has its own."""
    of_files = next((collection_name(f) for f in arrivals if not f.origin), "")
    return [
        Delivery(f, liked_by=profile)
        if as_liked or f.is_own_library
        else Delivery(f, into, usual_name="" if f.origin else of_files)
        for f in arrivals
    ]


def collection_name(fetched: Fetched) -> str:
    """A source's name, or a file's without its ending."""
    ending = r"(?<=.)(\.[a-z]{2,6})?(\.gz)?$"
    name = fetched.name if fetched.complete_until else re.sub(ending, "", fetched.name, count=1)
    return name[:_NAME_LENGTH]


def checked_name(name: str) -> str:
    name = tidy(name)
    if not 0 < len(name) <= _NAME_LENGTH:
        raise ShortlistError(f"A name needs between 1 and {_NAME_LENGTH} characters.")
    return name


def free_name(wanted: str, taken: Iterable[str]) -> str:
    folded = {name.casefold() for name in taken}
    names = (f"{wanted[: _NAME_LENGTH - 10]} ({n})" if n > 1 else wanted for n in count(1))
    return next(name for name in names if name.casefold() not in folded)


def same_file_name(first: str, second: str) -> bool:
    return _DOWNLOAD_NUMBER.sub("", tidy(first)) == _DOWNLOAD_NUMBER.sub("", tidy(second))


def prepare(database: Database, batch: Sequence[Delivery]) -> list[tuple[Delivery, StagedRecords]]:
    """The slow part of adding, which needs no lock."""
    batch = [
        replace(d, fetched=revisions.with_stored_revisions(database, d.fetched)) for d in batch
    ]
    for fetched in (delivery.fetched for delivery in batch):
        if not fetched.complete_until:  # a quiet week is no fault
            require_papers(tidy(fetched.name), fetched.result)
    return [(delivery, StagedRecords.of(delivery.fetched.result.records)) for delivery in batch]


def store(
    db: Connection, delivery: Delivery, incoming: StagedRecords, progress: Progress
) -> Receipt:
    """Unless this is a refresh, its collection becomes the current one."""
    fetched, result = delivery.fetched, delivery.fetched.result
    collection, place = _place(db, delivery)
    if collection and not (delivery.refreshes or fetched.is_supplement):
        set_state(db, "collection", collection)
    origins = {found.id: found.origin for found in collections.all_imports(db)}
    import_id, earlier = _import(db, delivery, incoming, collection)
    missing = collections.count_records(db, import_id) - len(earlier)
    stored = records.store(db, incoming, import_id, earlier, progress)

    is_file = not fetched.origin or fetched.origin.startswith("http")  # and so may be misread
    undo = None
    (updated_at,) = (i.updated_at for i in collections.all_imports(db) if i.id == import_id)
    if import_id not in origins:
        undo = Undo(import_id, updated_at)
    elif stored.correction and not fetched.origin:  # a source's next refresh would redo it
        undo = Undo(import_id, updated_at, origins[import_id], stored.correction)

    warnings = list(result.warnings)
    if stored.corrected:
        warnings.append(f"Corrected what it said before of {counted(stored.corrected, 'paper')}.")
    if missing and not fetched.complete_until:
        warnings.append(f"Kept {counted(missing, 'paper')} that it listed before and now does not.")
    return Receipt(
        tidy(fetched.name),
        collection,
        place,
        import_id,
        read=len(result.records),
        new=stored.new,
        title_only=stored.title_only,
        headings=result.headings,
        problems=result.problems,
        warnings=warnings,
        merges=[]
        if fetched.is_supplement
        else sorted(stored.merges, key=lambda m: m.title == m.other_title),
        is_complete=fetched.is_complete,
        first_papers=incoming[:_PAPERS_SHOWN] if is_file and not delivery.refreshes else [],
        undo=undo,
    )


def _place(db: Connection, delivery: Delivery) -> tuple[int | None, str]:
    """The collection, if any, and what to call it."""
    imports = collections.all_imports(db)
    names: dict[int | None, str] = {c.id: c.name for c in collections.all_collections(db)}
    if delivery.refreshes:
        source = next((i for i in imports if i.id == delivery.refreshes), None)
        if not source:
            raise ShortlistError("Nothing was stored, because that source was removed meanwhile.")
        if source.collection:
            return source.collection, names[source.collection]
    if delivery.liked_by:
        return None, "your liked papers"
    same = (i for i in imports if i.origin == delivery.fetched.origin and i.collection)
    if not delivery.into and (source := next(same, None)):  # whatever that is called by now
        return source.collection, names[source.collection]
    name = checked_name(delivery.into or delivery.usual_name or collection_name(delivery.fetched))
    if not delivery.into:
        # A name that is the same by chance joins no source to another, nor files to the sample.
        closed = {i.collection for i in imports if i.origin.startswith(("http", SAMPLE_ORIGIN))}
        taken = (
            own for number, own in names.items() if delivery.fetched.origin or number in closed
        )
        name = free_name(name, taken)
    for number, own in sorted(names.items(), key=lambda item: item[1] != name):
        if own.casefold() == name.casefold():
            return number, own
    return collections.create(db, name), name


def _import(
    db: Connection, delivery: Delivery, incoming: StagedRecords, collection: int | None
) -> tuple[int, dict[int, int]]:
    """The import that this delivery repeats, or a new one, and the records that it replaces."""
    fetched, place = delivery.fetched, (collection, delivery.liked_by)
    name, origin = tidy(fetched.name), fetched.origin or FILE_ORIGIN + incoming.digest
    here = [i for i in collections.all_imports(db) if (i.collection, i.profile) == place][::-1]
    if same := next((i for i in here if i.origin == origin), None):
        if same.is_source or same.is_partial:
            collections.update_import(db, same.id, origin, fetched.complete_until)
        return same.id, records.predecessors(db, incoming, same.id)
    for other in here:
        is_file = not (other.is_source or fetched.origin or fetched.is_supplement)
        if is_file and same_file_name(other.name, name):
            # Exports are all named alike, so the name alone does not make it the same file.
            earlier = records.predecessors(db, incoming, other.id)
            has_most = 2 * len(earlier) > collections.count_records(db, other.id)
            if has_most and 2 * records.count_recognised(db, incoming, earlier) >= len(earlier):
                collections.update_import(db, other.id, origin, "")
                return other.id, earlier
    return collections.create_import(db, *place, name, origin, fetched.complete_until), {}


def fetch_again(database: Database, source: Import, progress: Progress) -> Delivery:
    days = Days.after(source.complete_until) if source.complete_until else None
    fetched = sources.fetch(source.origin, progress, days)
    fetched = revisions.with_pubmed_retractions(database, source, fetched, progress)
    return Delivery(fetched, liked_by=source.profile, refreshes=source.id)
