"""What every format's reader yields and every writer takes, and the limits they share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from recommender.errors import ShortlistError
from recommender.papers import Paper

MAX_MEGABYTES = 300  # packed or unpacked; ICML 2026 takes 13
MAX_STREAMED_GIGABYTES = 8  # JSON Lines; arXiv's snapshot of 3 million records takes 5
MAX_LINES = 5_000_000
MAX_RECORDS = 300_000  # read at once, which JSON Lines are not
MAX_COLUMNS = 1000
MAX_GROWTH = 100  # times its size that a file may unpack to; real ones take 3 to 20
MAX_NESTING = 100
MAX_FIELD_LENGTH = 100_000
MAX_PDF_MEGABYTES = 100
MAX_PDF_SECONDS = 20

BACKUP_FORMAT = "shortlist-profile"  # the first value in a profile backup
MARKS_HEADING = "Shortlist marks"  # the first line of what a phone's sheet gives back
MARKS_START = r"\W+".join(MARKS_HEADING.split()) + r"\W*?\("  # however a mail has wrapped it
NO_SUBJECT = "Other papers"

MAX_BYTES = MAX_MEGABYTES * 2**20


class Unreadable(ShortlistError):
    """The file as a whole, or one record in it, cannot be read."""


@dataclass(frozen=True)
class ReadOptions:
    """What the reader said about a file."""

    columns: Mapping[str, str] = field(default_factory=dict)  # a header, by field
    encoding: str = ""
    titles_may_repeat: bool = False


@dataclass(frozen=True, slots=True)
class Problem:
    line: int
    message: str
    file: str = ""  # where several were read as one, as in a folder

    @property
    def place(self) -> str:
        if self.file and self.line == 1:
            return self.file
        return ", ".join(filter(None, (self.file, f"line {self.line}")))


@dataclass(frozen=True, slots=True)
class Row:
    """One record's fields, under the names that its file uses."""

    line: int
    fields: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Heading:
    """A line that organises a file and is no paper."""

    line: int


@dataclass(frozen=True, slots=True)
class Notice:
    """A warning about a record that is read all the same."""

    message: str


@dataclass(frozen=True, slots=True)
class Tab:
    """The start of one of a workbook's tables, each of which has its own columns."""

    name: str


Item = Row | Heading | Problem | Notice | Tab


@dataclass(frozen=True, slots=True)
class PdfReading:
    """What a PDF was taken to say, for the reader to check."""

    file: str
    id: str  # of its record
    digest: str  # of that record as it was read, so that a mended one can be told
    doubt: str = ""


@dataclass(frozen=True, slots=True)
class Entry:
    """A paper on its way out, with what the reader or the ranking had to say about it."""

    paper: Paper
    status: str = ""
    note: str = ""
    score: float | None = None
    why: str = ""
    subject: str = ""  # that it is listed for
    tags: tuple[str, ...] = ()
    rating: str = ""  # "liked" or "disliked"
    citation_key: str = ""  # the same in every export of a reading list


def by_subject(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """Group entries under headings, in the order in which their subjects first come."""
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.subject or NO_SUBJECT, []).append(entry)
    return groups


def untitled(line: int) -> Notice:
    return Notice(f"The record at line {line} has no title, and got one from its abstract.")


def run_together(line: int) -> Notice:
    return Notice(f"The record at line {line} has two titles or abstracts, and may be two papers.")


def too_deep() -> Unreadable:
    return Unreadable(f"The file nests deeper than the limit of {MAX_NESTING} levels.")


def too_big(what: str = "The file is") -> Unreadable:
    return Unreadable(f"{what} larger than the limit of {MAX_MEGABYTES} MB.")


def most_unpacked(size: int) -> int:
    """Return how large a packed or abbreviated file's content may be. A tiny one gets slack."""
    return MAX_GROWTH * size + MAX_FIELD_LENGTH


def too_packed(what: str = "Unpacked, the file is") -> Unreadable:
    return Unreadable(f"{what} more than the limit of {MAX_GROWTH} times its own size.")


def too_wide() -> Unreadable:
    return Unreadable(f"The table has more than the limit of {MAX_COLUMNS:,} columns.")


def too_long() -> Unreadable:
    return Unreadable(f"The file has more than the limit of {MAX_LINES:,} lines.")


def too_many() -> Unreadable:
    return Unreadable(f"The file has more than the limit of {MAX_RECORDS:,} records.")
