"""Every format that is read or written. To add one, write its module and list it here."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from recommender.formats import (
    dialects,
    jsonfile,
    plain,
    ris,
    rss,
    separators,
    table,
    tagged,
    unknown,
    workbook,
    xml_exports,
    xml_feeds,
)
from recommender.formats.bibtex import reading as bibtex
from recommender.formats.bibtex.writing import write as write_bibtex
from recommender.formats.pasted import identifiers, references, scholar_profile
from recommender.formats.pdf import reading as pdf
from recommender.formats.records import Entry, Item

Content = TypeVar("Content", bytes, str)
# Who named the fields: the format, whoever wrote the JSON, or whoever made the sheet.
Naming = Literal["format", "keys", "headers"]


@dataclass(frozen=True)
class Reader(Generic[Content]):
    recognises: Callable[[Content], bool]  # of a text, it gets only the start
    read: Callable[[Content], Iterator[Item]]
    naming: Naming = "format"


@dataclass(frozen=True)
class Format:
    label: str
    extension: str
    media_type: str
    write: Callable[[Sequence[Entry]], str]


# The first that recognises a file reads it.
BINARY_READERS: list[Reader[bytes]] = [
    Reader(pdf.recognises, pdf.read),
    Reader(workbook.recognises, workbook.read, "headers"),
]
TEXT_READERS: list[Reader[str]] = [
    Reader(unknown.is_backup, unknown.read),
    Reader(unknown.is_marks, unknown.read),
    Reader(jsonfile.recognises, jsonfile.read, "keys"),
    Reader(xml_exports.is_pubmed, xml_exports.read_pubmed),
    Reader(xml_exports.is_endnote, xml_exports.read_endnote),
    Reader(xml_exports.is_ebsco, xml_exports.read_ebsco),
    Reader(xml_feeds.is_oai, xml_feeds.read_oai),
    Reader(xml_feeds.is_acl, xml_feeds.read_acl),
    Reader(xml_feeds.is_atom, xml_feeds.read_atom),
    Reader(rss.recognises, rss.read_saved),
    Reader(unknown.is_markup, unknown.read),
    Reader(scholar_profile.recognises, scholar_profile.read),
    Reader(bibtex.starts_with_entry, bibtex.read),
    Reader(
        separators.starts_with_header, table.read, "headers"
    ),  # its cells may hold any of the rest
    Reader(tagged.is_medline, tagged.read_medline),
    Reader(ris.recognises, ris.read),
    Reader(tagged.is_refworks, tagged.read_refworks),
    Reader(tagged.is_endnote, tagged.read_endnote),
    Reader(tagged.is_embase, tagged.read_embase),
    Reader(bibtex.recognises, bibtex.read),
    Reader(separators.has_header, table.read, "headers"),
    Reader(separators.is_plainly_a_sheet, table.read, "headers"),
    Reader(identifiers.recognises, identifiers.read),
    Reader(unknown.recognises, unknown.read),
    Reader(references.recognises, references.read),
    Reader(separators.is_a_sheet, table.read, "headers"),
]
PLAIN_TEXT = Reader(bool, plain.read)
# The first that recognises a record of a sheet or of JSON adds its fields.
DIALECTS = [
    (dialects.is_arxiv_snapshot, dialects.arxiv_snapshot_fields),
    (dialects.is_conference_site, dialects.conference_site_fields),
    (dialects.is_openalex, dialects.openalex_fields),
    (dialects.is_semantic_scholar, dialects.semantic_scholar_fields),
    (dialects.is_springer, dialects.springer_fields),
    (dialects.is_ebsco_sheet, dialects.ebsco_sheet_fields),
    (dialects.has_numbered_authors, dialects.numbered_authors_fields),
]
# Of the files that are read in a folder. Beside PDFs, text is most likely the reader's notes.
NOTE_ENDINGS = {"txt", "md"}
ENDINGS = NOTE_ENDINGS | {
    *("pdf", "bib", "ris", "nbib", "enw", "ciw", "xml", "atom", "rss"),
    *("csv", "tsv", "xlsx", "json", "jsonl", "ndjson"),
}

FORMATS = {
    "bibtex": Format("BibTeX", "bib", "application/x-bibtex", write_bibtex),
    "ris": Format("RIS", "ris", "application/x-research-info-systems", ris.write),
    "csv": Format("CSV", "csv", "text/csv", table.write),
    "markdown": Format("Markdown", "md", "text/markdown", plain.write),
    "json": Format("JSON", "json", "application/json", jsonfile.write),
}
