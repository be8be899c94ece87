"""The formats that a list of papers can be written in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from recommender.formats import bibtex, jsonfile, plain, ris, table
from recommender.formats.records import Entry


@dataclass(frozen=True)
class Format:
    label: str
    extension: str
    media_type: str
    write: Callable[[Sequence[Entry]], str]


FORMATS = {
    "bibtex": Format("BibTeX", "bib", "application/x-bibtex", bibtex.write),
    "ris": Format("RIS", "ris", "application/x-research-info-systems", ris.write),
    "csv": Format("CSV", "csv", "text/csv", table.write),
    "markdown": Format("Markdown", "md", "text/markdown", plain.write),
    "json": Format("JSON", "json", "application/json", jsonfile.write),
}
