"""Bring files and sources into the library, all or nothing, and each with a receipt."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from recommender import settings, sources
from recommender.errors import ShortlistError
from recommender.formats.reader import ReadResult, read_papers, with_distinct_ids
from recommender.formats.records import Problem
from recommender.papers.cleaning import tidy
from recommender.sources import Fetched, Progress, arxiv
from recommender.storage import collections, papers
from recommender.storage.collections import FILE_ORIGIN, Import
from recommender.storage.database import Connection, Database, set_state

SAMPLE = "Sample"
_NAME_LENGTH = 80


@dataclass(frozen=True)
class Delivery:
    """Papers, and where they go: among a profile's likes, or else into a collection."""

    fetched: Fetched
    into: str = ""  # by default, a collection named after them
    liked_by: int | None = None


@dataclass(frozen=True)
class Receipt:
    name: str
    collection: int | None  # None where the papers were added as liked
    place: str
    read: int
    new: int  # to the library as a whole
    title_only: int
    headings: int
    problems: list[Problem]
    warnings: list[str]
    is_complete: bool = True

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


def from_file(name: str, result: ReadResult) -> Fetched:
    require_papers(name, result)
    return Fetched(name, "", result)


def require_papers(name: str, result: ReadResult) -> None:
    if not result.records:
        problem = result.problems[0]
        where = f"{name}, line {problem.line}" if problem.line > 1 else name
        raise ShortlistError(f"{where}: {problem.message}")


def sample() -> Fetched:
    folder = settings.bundle_folder() / "seeds"
    records = [r for path in sorted(folder.glob("*.txt")) for r in read_papers(path).records]
    return Fetched(SAMPLE, "", ReadResult(with_distinct_ids(records)))


def deliveries(
    arrivals: Sequence[Fetched], profile: int, into: str, as_liked: bool
) -> list[Delivery]:
    """Files given together share a collection, and each source has its own."""
    of_files = next((_collection_name(f) for f in arrivals if not f.origin), "")
    return [
        Delivery(f, liked_by=profile)
        if as_liked or f.is_own_library
        else Delivery(f, into or ("" if f.origin else of_files))
        for f in arrivals
    ]


def _collection_name(fetched: Fetched) -> str:
    """A source's name, or a file's without its ending."""
    ending = r"(?<=.)(\.[a-z]{2,6})?(\.gz)?$"
    name = fetched.name if fetched.complete_until else re.sub(ending, "", fetched.name, count=1)
    return name[:_NAME_LENGTH]


def checked_name(name: str) -> str:
    name = tidy(name)
    if not 0 < len(name) <= _NAME_LENGTH:
        raise ShortlistError(f"A name needs between 1 and {_NAME_LENGTH} characters.")
    return name


def store(database: Database, batch: Sequence[Delivery], *, turn_to: bool = True) -> list[Receipt]:
    """In one transaction. With `turn_to`, the last collection added to becomes the current one."""
    for fetched in (delivery.fetched for delivery in batch):
        if not fetched.complete_until:  # a quiet day on arXiv is no fault
            require_papers(tidy(fetched.name), fetched.result)
    prepared = [(delivery, papers.prepare(delivery.fetched.result.records)) for delivery in batch]
    with database.writing() as db:
        receipts = [_store_one(db, delivery, incoming) for delivery, incoming in prepared]
        for receipt in receipts:
            if turn_to and receipt.collection:
                set_state(db, "collection", receipt.collection)
    return receipts


def _store_one(db: Connection, delivery: Delivery, incoming: papers.Incoming) -> Receipt:
    fetched, liked_by = delivery.fetched, delivery.liked_by
    result, name = fetched.result, tidy(fetched.name)
    place, collection = "your liked papers", None
    if not liked_by:
        place = checked_name(delivery.into or _collection_name(fetched))
        collection = collections.find_or_create(db, place)
    origin = fetched.origin or FILE_ORIGIN + incoming.digest
    import_id = collections.open_import(
        db, collection, liked_by, name, origin, fetched.complete_until
    )
    return Receipt(
        name,
        collection,
        place,
        read=len(result.records),
        new=papers.store(db, incoming, import_id)[1],
        title_only=sum(not record.abstract for record in result.records),
        headings=result.headings,
        problems=result.problems,
        warnings=result.warnings,
        is_complete=fetched.is_complete,
    )


def fetch_again(source: Import, progress: Progress) -> Fetched:
    if not arxiv.is_dated(source.origin):
        return sources.fetch(source.origin, progress)
    complete_until = date.fromisoformat(source.complete_until)
    since = complete_until - arxiv.ANNOUNCEMENT_LAG
    # After a long pause, each refresh catches up by as much as one fetch may cover.
    return sources.fetch(source.origin, progress, since, since + arxiv.LONGEST_RANGE)
