"""Every format that is read or written. To add one, write its module and list it here."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from recommender.formats import (
    acl_xml,
    arxiv_oai,
    atom,
    bibtex,
    ebsco_xml,
    embase,
    endnote_tagged,
    endnote_xml,
    excel,
    jsonfile,
    medline,
    plain,
    pubmed_xml,
    refworks,
    ris,
    table,
    unknown,
)
from recommender.formats.exporters import (
    arxiv_snapshot,
    conference_site,
    ebsco,
    openalex,
    semantic_scholar,
    springer,
)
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
    Reader(excel.recognises, excel.read, "headers"),
]
TEXT_READERS: list[Reader[str]] = [
    Reader(unknown.is_backup, unknown.read),
    Reader(jsonfile.recognises, jsonfile.read, "keys"),
    Reader(pubmed_xml.recognises, pubmed_xml.read),
    Reader(endnote_xml.recognises, endnote_xml.read),
    Reader(ebsco_xml.recognises, ebsco_xml.read),
    Reader(arxiv_oai.recognises, arxiv_oai.read),
    Reader(acl_xml.recognises, acl_xml.read),
    Reader(atom.recognises, atom.read),
    Reader(unknown.is_markup, unknown.read),
    Reader(scholar_profile.recognises, scholar_profile.read),
    Reader(table.starts_with_header, table.read, "headers"),  # its cells may hold any of the rest
    Reader(medline.recognises, medline.read),
    Reader(ris.recognises, ris.read),
    Reader(refworks.recognises, refworks.read),
    Reader(endnote_tagged.recognises, endnote_tagged.read),
    Reader(embase.recognises, embase.read),
    Reader(bibtex.recognises, bibtex.read),
    Reader(table.has_header, table.read, "headers"),
    Reader(identifiers.recognises, identifiers.read),
    Reader(unknown.recognises, unknown.read),
    Reader(references.recognises, references.read),
    Reader(table.recognises, table.read, "headers"),
]
PLAIN_TEXT = Reader(bool, plain.read)
EXPORTERS = [arxiv_snapshot, conference_site, openalex, semantic_scholar, springer, ebsco]
# Of the files that are read in a folder. Beside PDFs, text is most likely the reader's notes.
NOTE_ENDINGS = {"txt", "md"}
ENDINGS = NOTE_ENDINGS | {
    *("pdf", "bib", "ris", "nbib", "enw", "ciw", "xml", "atom"),
    *("csv", "tsv", "xlsx", "json", "jsonl", "ndjson"),
}

FORMATS = {
    "bibtex": Format("BibTeX", "bib", "application/x-bibtex", bibtex.write),
    "ris": Format("RIS", "ris", "application/x-research-info-systems", ris.write),
    "csv": Format("CSV", "csv", "text/csv", table.write),
    "markdown": Format("Markdown", "md", "text/markdown", plain.write),
    "json": Format("JSON", "json", "application/json", jsonfile.write),
}
