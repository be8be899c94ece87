"""RIS, and Web of Science's tagged text, which differs only in its punctuation."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import rispy

from recommender.formats import authors, entry_types
from recommender.formats.records import Entry, Item, Problem, Row
from recommender.papers import retractions
from recommender.papers.cleaning import lines_of, tidy
from recommender.papers.venues import with_conference

_RIS_TAG = re.compile(r"\s*([A-Z][A-Z0-9])\s{1,3}[-–—](?:\s+|$)(.*)")
_WOS_TAG = re.compile(r"([A-Z][A-Z0-9])(?:\s|$)(.*)")
_TAGS = (
    "TY PT DT TI T1 AB N2 AU A1 AF A2 ED BE PY Y1 DA T2 JF JO JA BT SO VL IS SP BP EP AR C7 PB PU"
    " UR L1 DO DI L3 M3 ID N1 M1 AN C8"
)
_PEOPLE = ("AU", "A1", "AF", "A2", "ED", "BE")
_DERIVED = "title derived from the abstract"


def recognises(start: str) -> bool:
    return _is_ris(start) or bool(re.search(r"^PT [A-Z]\w*\s*\n[A-Z][A-Z0-9] ", start, re.M))


def _is_ris(start: str) -> bool:
    return bool(re.search(r"^[ \t]*TY\s{1,3}[-–—] ", start, re.M))


def read(text: str) -> Iterator[Item]:
    """Read RIS. Records are cut out and respelled first, since rispy drops untidy ones silently."""
    tag_line, opener = (_RIS_TAG, "TY") if _is_ris(text[:100_000]) else (_WOS_TAG, "PT")
    record: list[str] = []
    first_line = 0
    for number, line in enumerate([*text.split("\n"), "ER  - "], 1):
        found = tag_line.match(line)
        tag = found[1] if found else ""
        if record and tag in (opener, "ER"):
            yield _row(first_line, record, is_ris=opener == "TY")
            record = []
        if found and tag not in ("ER", "FN", "VR", "EF"):
            if not record:
                first_line, record = number, ["TY  - GEN"]
            record.append(f"{'PT' if tag == 'TY' else tag}  - {found[2]}")
        elif record and line.strip():
            record.append(f"   {line.strip()}")


def _row(line: int, record: list[str], *, is_ris: bool) -> Item:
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
    if not is_ris:  # in Web of Science these are keywords and the day of the download
        fields |= {"ID": "", "DA": ""}
    statuses = (value for tag in ("DT", "M3", "N1") for value in parsed[0].get(tag, ()))
    return Row(
        line,
        fields
        | {
            "entry type": parsed[0].get("PT", [""])[0],
            "editors": fields.get("ED") or fields.get("BE") or fields.get("A2"),
            "citation key": "" if fields.get("ID", "").isdigit() else fields.get("ID"),
            "venue": next(filter(None, map(fields.get, ("T2", "JF", "JO", "SO", "BT", "JA"))), ""),
            # EBSCO and ProQuest keep the DOI among links and notes.
            "doi link": " ".join(fields.get(tag, "") for tag in ("L3", "M3")),
            "retracted": any(map(retractions.is_status, statuses)),
            "title_derived": fields.get("C8") == _DERIVED,
        },
    )


def write(entries: Sequence[Entry]) -> str:
    return "".join(map(_record, entries))


def _record(entry: Entry) -> str:
    paper = with_conference(entry.paper)
    first_page, _, last_page = paper.pages.partition("-")
    tags = [
        ("TY", entry_types.for_ris(paper)),
        ("ID", paper.citation_key),
        ("TI", paper.title),
        *(("AU", authors.written(paper.parts_of(name))) for name in paper.authors),
        *(("A2", authors.written(paper.parts_of(name))) for name in paper.editors),
        ("AB", paper.abstract),
        ("T2", paper.venue),
        ("VL", paper.volume),
        ("IS", paper.issue),
        ("SP", first_page),
        ("EP", last_page),
        ("PB", paper.publisher),
        ("PY", str(paper.year or "")),
        ("DA", paper.date.replace("-", "/")),
        ("DO", paper.doi),
        ("AN", paper.arxiv_id and f"arXiv:{paper.arxiv_id}"),
        *(("UR", link) for link in (paper.url, *paper.links)),
        ("L1", paper.pdf_url),
        ("N1", "Retracted" if paper.retracted else ""),
        ("C8", _DERIVED if paper.title_derived else ""),
        *(("KW", keyword) for keyword in (entry.status, entry.rating, *entry.tags)),
    ]
    lines = [f"{tag}  - {tidy(value)}" for tag, value in tags if value]
    # A note runs on over its lines, but one that looks like a tag needs a tag of its own.
    for number, line in enumerate(lines_of(entry.note)):
        lines.append(f"RN  - {line}" if not number or _RIS_TAG.match(line) else line)
    return "\r\n".join([*lines, "ER  - ", "", ""])
