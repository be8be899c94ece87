"""Bring files and sources into the library, each in one transaction and with a receipt."""

import re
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
from recommender.storage.database import Database, set_state

SAMPLE = "Sample"
_NAME_LENGTH = 80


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


def store(
    database: Database,
    fetched: Fetched,
    *,
    into: str = "",
    liked_by: int | None = None,
    turn_to: bool = True,
) -> Receipt:
    """Add papers to the collection `into`, by default one named after them, or as liked."""
    result, name = fetched.result, tidy(fetched.name)
    if not result.records and not fetched.complete_until:  # a quiet day on arXiv is no fault
        require_papers(name, result)
    place = "your liked papers" if liked_by else checked_name(into or collection_name(fetched))
    incoming = papers.prepare(result.records)
    origin = fetched.origin or FILE_ORIGIN + incoming.digest
    with database.writing() as db:
        collection = None if liked_by else collections.find_or_create(db, place)
        import_id = collections.open_import(
            db, collection, liked_by, name, origin, fetched.complete_until
        )
        new = papers.store(db, incoming, import_id)[1]
        if collection and turn_to:
            set_state(db, "collection", collection)
    title_only = sum(not record.abstract for record in result.records)
    return Receipt(
        name,
        collection,
        place,
        len(result.records),
        new,
        title_only,
        result.headings,
        result.problems,
        result.warnings,
        fetched.is_complete,
    )


def fetch_again(source: Import, progress: Progress) -> Fetched:
    if not arxiv.is_dated(source.origin):
        return sources.fetch(source.origin, progress)
    complete_until = date.fromisoformat(source.complete_until)
    since = complete_until - arxiv.ANNOUNCEMENT_LAG
    # After a long pause, each refresh catches up by as much as one fetch may cover.
    return sources.fetch(source.origin, progress, since, since + arxiv.LONGEST_RANGE)
