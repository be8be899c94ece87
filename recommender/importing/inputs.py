"""What can be added to the library, and where it can go."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, BinaryIO, Union

from recommender.errors import ShortlistError
from recommender.formats.records import ReadOptions
from recommender.papers import Paper
from recommender.storage.collections import Import

if TYPE_CHECKING:  # the readers are slow to load, and ranking needs none
    from recommender.formats.folders import NamedFile
    from recommender.formats.reader import Batch, Question

PASTED, ABSTRACTS = "Pasted papers", "Abstracts from OpenAlex"  # the names of those imports
PDFS, PUBLISHED = "PDFs", "Publishers' records"


@dataclass(frozen=True)
class File:
    name: str
    open: Callable[[], BinaryIO]
    options: ReadOptions = field(default_factory=ReadOptions)


@dataclass(frozen=True)
class Folder:
    name: str
    files: Sequence["NamedFile"]
    options: ReadOptions = field(default_factory=ReadOptions)


@dataclass(frozen=True)
class Pasted:
    text: str
    options: ReadOptions = field(default_factory=ReadOptions)


@dataclass(frozen=True)
class Source:
    name: str  # such as "icml-2026" or "arxiv:cs.LG"
    since: date | None = None
    until: date | None = None


@dataclass(frozen=True)
class Refresh:
    source: Import


@dataclass(frozen=True)
class MissingAbstracts:
    papers: Sequence[Paper]


@dataclass(frozen=True)
class PublishedRecords:
    """Asks for the publishers' records of papers that were read from PDFs."""

    import_id: int
    papers: Sequence[Paper]


# A batch has been read already.
Input = Union[File, Folder, Pasted, Source, Refresh, MissingAbstracts, PublishedRecords, "Batch"]


@dataclass(frozen=True)
class Destination:
    """Where papers go. By default, files given together share a collection, and sources do not."""

    profile: int | None = None  # gets the papers that are added as liked
    as_liked: bool = False
    into: str = ""  # the collection that the reader named
    is_new: bool = False  # without a name, they get a new collection even if theirs is taken


class UnclearColumns(ShortlistError):
    """The reader has to say which of a file's columns holds what."""

    def __init__(self, name: str, question: "Question", is_readable: bool) -> None:
        super().__init__(f"{name}: {question.message}")
        self.name, self.is_readable = name, is_readable
        self.headers, self.tab = question.headers, question.tab
