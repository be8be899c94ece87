"""RIS, and Web of Science's tagged text, which differs only in its punctuation."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import rispy

from recommender.formats.records import Entry, Item, Problem, Row
from recommender.papers.cleaning import tidy

_RIS_TAG = re.compile(r"\s*([A-Z][A-Z0-9])\s{1,3}[-–—](?:\s+|$)(.*)")
_WOS_TAG = re.compile(r"([A-Z][A-Z0-9])(?:\s|$)(.*)")
_TAGS = "TY TI T1 AB N2 AU A1 AF PY Y1 DA T2 JF JO SO UR L1 DO DI ID N1 M1 VL AN C8"
_PEOPLE = ("AU", "A1", "AF")
_DERIVED = "title derived from the abstract"


def recognises(start: str) -> bool:
    return _is_ris(start) or bool(re.search(r"^PT [A-Z]\w*\s*\n[A-Z][A-Z0-9] ", start, re.M))


def _is_ris(start: str) -> bool:
    return bool(re.search(r"^[ \t]*TY\s{1,3}[-–—] ", start, re.M))


def read(text: str) -> Iterator[Item]:
    """Records are cut out and respelled first, since rispy drops untidy ones without a word."""
    tag_line, opener = (_RIS_TAG, "TY") if _is_ris(text[:100_000]) else (_WOS_TAG, "PT")
    record: list[str] = []
    first_line = 0
    for number, line in enumerate([*text.split("\n"), "ER  - "], 1):
        found = tag_line.match(line)
        tag = found[1] if found else ""
        if record and tag in (opener, "ER"):
            yield _row(first_line, record)
            record = []
        if found and tag not in ("ER", "FN", "VR", "EF"):
            if not record:
                first_line, record = number, ["TY  - GEN"]
            record.append(f"{tag}  - {found[2]}")
        elif record and line.strip():
            record.append(f"   {line.strip()}")


def _row(line: int, record: list[str]) -> Item:
    tags = _TAGS.split()
    parser = rispy.RisParser(
        mapping={tag: tag for tag in tags},
        list_tags=tags[1:],
        delimiter_tags_mapping={},
        skip_unknown_tags=True,
    )
    parsed = parser.parse_lines(iter([*record, "ER  - "]))
    if not parsed:
        return Problem(line, "The record's tags cannot be read.")
    fields: dict[str, Any] = {
        tag: values if tag in _PEOPLE else " ".join(dict.fromkeys(values))
        for tag, values in parsed[0].items()
    }
    if any(entry.startswith("PT  - ") for entry in record[:2]):
        # In Web of Science these are keywords and the day of the download.
        fields |= {"ID": "", "DA": ""}
    return Row(line, fields | {"title_derived": fields.get("C8") == _DERIVED})


def write(entries: Sequence[Entry]) -> str:
    return "".join(map(_record, entries))


def _record(entry: Entry) -> str:
    paper = entry.paper
    tags = [
        ("TY", "CONF" if paper.presentation else "JOUR" if paper.venue else "GEN"),
        ("TI", paper.title),
        *(("AU", ", ".join(reversed(name.rsplit(" ", 1)))) for name in paper.authors),
        ("AB", paper.abstract),
        ("T2", paper.venue),
        ("PY", str(paper.year or "")),
        ("DA", paper.date.replace("-", "/")),
        ("DO", paper.doi),
        ("AN", paper.arxiv_id and f"arXiv:{paper.arxiv_id}"),
        *(("UR", link) for link in (paper.url, *paper.links)),
        ("L1", paper.pdf_url),
        ("C8", _DERIVED if paper.title_derived else ""),
        ("KW", entry.status),
        ("RN", entry.note),
    ]
    lines = [f"{tag}  - {tidy(value)}" for tag, value in tags if value]
    return "\r\n".join([*lines, "ER  - ", "", ""])
