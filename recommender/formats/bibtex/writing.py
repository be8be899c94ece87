"""Write BibTeX that LaTeX can print and reference managers can import."""

import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import quote

from recommender.formats import entry_types
from recommender.formats.bibtex import latex
from recommender.formats.citation_keys import with_keys
from recommender.formats.records import Entry
from recommender.papers import Paper
from recommender.papers.cleaning import lines_of
from recommender.papers.kinds import code_link
from recommender.papers.name_parts import Name, is_east_asian
from recommender.papers.venues import cited_venue, with_conference

_PUBLISHER_FIELDS = {
    "phdthesis": "school",
    "mastersthesis": "school",
    "thesis": "institution",
    "techreport": "institution",
    "report": "institution",
}
# BibTeX abbreviates a name to its first byte. Greek and Cyrillic need biber, which does not.
_FRAGILE_INITIAL = re.compile(r"(?:^|[ -])[^A-Za-z{]*[^\x00-\x7f\u0370-\u04ff]")


def write(entries: Sequence[Entry]) -> str:
    entries = [replace(entry, paper=with_conference(entry.paper)) for entry in entries]
    papers = [entry.paper for entry in entries]
    texts = [text for paper in papers for text in _printed(paper)]
    preamble = latex.preamble(texts, [f"{paper.doi} {paper.url}" for paper in papers])
    blocks = [f'@preamble{{"{preamble}"}}\n'] if preamble else []
    return "\n".join([*blocks, *map(_entry, with_keys(entries))])


def _printed(paper: Paper) -> list[str]:
    source = [paper.venue, paper.volume, paper.issue, paper.pages]
    imprint = [paper.publisher, paper.edition, paper.place]
    return [paper.title, *paper.authors, *paper.editors, *source, *imprint]


def _entry(entry: Entry) -> str:
    paper, key = entry.paper, entry.citation_key
    kind, venue = entry_types.for_bibtex(paper), cited_venue(paper)
    if kind == "misc" and paper.arxiv_id and not venue:  # Zotero would make it a "Document"
        kind, venue = "article", latex.as_journal(paper.arxiv_id)
    is_in_book = kind.startswith("in") or kind == "conference"
    note = "\n".join(latex.write(line, is_printed=False) for line in lines_of(entry.note))
    fields = {
        "title": f"{{{latex.write(paper.title)}}}",
        "author": " and ".join(_written(paper.parts_of(name)) for name in paper.authors),
        "editor": " and ".join(_written(paper.parts_of(name)) for name in paper.editors),
        "booktitle": f"{{{latex.write(venue)}}}" if is_in_book and venue else "",
        "journal": "" if is_in_book else latex.write(venue),
        "volume": latex.write(paper.volume),
        "number": latex.write(paper.issue),
        "pages": latex.write(paper.pages).replace("-", "--"),
        "edition": latex.write(paper.edition),
        _PUBLISHER_FIELDS.get(kind, "publisher"): latex.write(paper.publisher),
        "address": latex.write(paper.place),
        "year": str(paper.year or ""),
        "date": paper.date,
        "type": "Dataset" if kind == "dataset" else "",
        "note": "Retracted" if paper.retracted else "",  # which styles print
        "isbn": latex.write(paper.isbn),
        "doi": _address(paper.doi),
        "eprint": paper.arxiv_id,
        "eprinttype": "arXiv" if paper.arxiv_id else "",  # for Zotero
        "archiveprefix": "arXiv" if paper.arxiv_id else "",  # for BibTeX's styles
        "url": paper.url,
        "pdf": paper.pdf_link,
        "code": code_link(paper),
        "links": " ".join(map(_address, paper.links)),
        "abstract": latex.write(paper.abstract, is_printed=False),
        "titlederived": "true" if paper.title_derived else "",
        "subject": latex.write(entry.subject, is_printed=False),
        "status": entry.status,
        "rating": entry.rating,
        "keywords": latex.write(", ".join(entry.tags), is_printed=False),
        # Some parsers take a line that starts with @ for the next entry.
        "annote": re.sub(r"(?m)^( *)@", r"\1{@}", note),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{'misc' if kind == 'dataset' else kind}{{{key},\n{lines}}}\n"  # Zotero drops @dataset


def _address(text: str) -> str:
    """Make a DOI or link safe for styles, which print it without escaping it."""
    return re.sub(r"[\\{}^$]", lambda sign: quote(sign[0]), text)


def _written(name: Name) -> str:
    """Write a name in its parts, or whole where a style would turn it round or break a letter."""
    family, given, suffix = map(latex.write_name, name)
    if not given or _FRAGILE_INITIAL.search(given) or is_east_asian(str(name)):
        whole = latex.write_name(str(name))
        return f"{{{whole}}}" if re.search("[ ,]", str(name)) or not whole.isascii() else whole
    parts = filter(None, (family, suffix, given))
    return ", ".join(f"{{{part}}}" if re.search(",| and ", part) else part for part in parts)
