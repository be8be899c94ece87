"""What an import did, and how to take back just that."""

from dataclasses import dataclass, field

from recommender.errors import ShortlistError
from recommender.formats.records import PdfReading, Problem
from recommender.papers import Paper
from recommender.storage import collections, records
from recommender.storage.collections import Import
from recommender.storage.database import Connection
from recommender.storage.records import Correction, Merge


@dataclass(frozen=True)
class Undo:
    import_id: int
    updated_at: float  # of the import, as the receipt left it
    origin: str = ""  # the earlier one, where a file was added again
    correction: Correction | None = None  # what that changed

    def is_possible(self, source: Import) -> bool:
        """Tell whether an import can be undone: not after a refresh or a correction."""
        return source.updated_at == self.updated_at


def undo(db: Connection, step: Undo) -> None:
    """Take back an import or a correction. A collection goes with its last import."""
    imports = collections.all_imports(db)
    if not (own := next((found for found in imports if found.id == step.import_id), None)):
        return
    if not step.is_possible(own):
        raise ShortlistError(
            f"Nothing was undone, because “{own.name}” has been brought up to date since."
            " To lose all of it, remove it under Library."
        )
    if step.correction:
        records.take_back_correction(db, step.correction)
        collections.update_import(db, own.id, step.origin)
    elif own.collection and sum(found.collection == own.collection for found in imports) == 1:
        collections.delete(db, own.collection)
    else:
        collections.delete_import(db, own.id)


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
    pdfs: list[PdfReading] = field(default_factory=list)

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
