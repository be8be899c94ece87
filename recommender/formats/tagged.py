"""Formats with a tag before each field: MEDLINE (.nbib), RefWorks, EndNote (.enw) and Embase."""

import re
from collections.abc import Iterator

from recommender.formats.records import Item, Row
from recommender.formats.tags import Tagging, Tags, read_records
from recommender.papers import retractions
from recommender.papers.name_parts import Name

PUBMED_RETRACTED = "Retracted Publication"  # a publication type

_MEDLINE = Tagging(
    re.compile(r"([A-Z]{2,4}) {0,3}[-–—](?:\s|$)(.*)"),
    opener="PMID",
    titles=("TI",),
    prose=("AB", "OAB", "COIS", "CI"),
    exact=re.compile(r"[A-Z]{2}  -"),
)
_REFWORKS = Tagging(
    re.compile(
        r"(RT(?= [A-Z][\w ,/()]{0,40}\s*$)|SR|ID|A[1-6]|T[1-3]|JF|JO|YR|FD|VO|IS|SP|OP|K1|AB|NO|ED"
        r"|PB|PP|SN|AV|AD|AN|LA|CL|SF|OT|LK|DO|CN|DB|DS|IP|RD|ST|U\d|UL|SL|LL|CR|WT|WV|WP|OL)"
        r"(?:\s|$)(.*)"
    ),
    opener="RT",
    titles=("T1",),
    prose=("AB", "NO"),
)
_ENDNOTE = Tagging(
    re.compile(r"%([0-9A-Za-z!#$&()*+<=>?@[\]^~])(?:\s|$)(.*)"),
    opener="0",
    titles=("T",),
    prose=("X", "Z"),
)
_EMBASE = Tagging(
    re.compile(r"([A-Z][A-Z ()/,-]{1,60}?)((?<=^RECORD) \d+|)\s*$"),
    opener="RECORD",
    titles=("TITLE",),
    prose=("ABSTRACT",),
)
# Journal of Examples (2021) 4:2 (1-9). Date of Publication: 4 Mar 2021
_EMBASE_SOURCE = re.compile(
    r"(?P<venue>.+?) \((?P<year>\d{4})\)(?: (?P<volume>[\w-]+)(?::(?P<issue>[\w-]+))?)?"
    r"(?:[^(]{0,40}\((?P<pages>[\w-]+)\))?(?:.*Date of Publication: (?P<date>.*))?"
)


def is_medline(start: str) -> bool:
    return bool(re.search(r"^[ \t]*PMID ?[-–—] *\d+\s*\n\s*[A-Z]{2,4} *[-–—]", start, re.M))


def pubmed_page(pmid: str) -> str:
    return f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/" if pmid.isdigit() else ""


def pubmed_entry_type(title: str, book_title: str) -> str:
    if not book_title:
        return "article"
    return "incollection" if title else "book"


def read_medline(text: str) -> Iterator[Item]:
    return read_records(text, _MEDLINE, _medline_row)


def _medline_row(tags: Tags) -> Row:
    # Records from before 2002 have only the short form of each name.
    people = tags.items("FAU" if tags.first("FAU") else "AU", "CN")
    title, book = tags.first("TI"), tags.first("BTI")
    fields = {
        "id": tags.first("PMID"),
        "title": title or book or tags.first("TT"),
        "abstract": tags.whole("AB") or tags.first("OAB"),
        "authors": [Name(name) if tag == "CN" else name for tag, name in people],
        "editors": tags.all("FED"),
        "date": tags.first("DP"),
        "venue": tags.first("JT", "TA") or (book if title else ""),
        "volume": tags.first("VI"),
        "issue": tags.first("IP"),
        "pages": tags.first("PG"),
        "publisher": tags.first("PB"),
        "edition": tags.first("EN"),
        "place": tags.first("PL"),
        "isbn": tags.first("ISBN"),
        "entry type": pubmed_entry_type(title, book),
        "doi": [value for value in tags.all("AID", "LID") if value.endswith("[doi]")],
        "retracted": PUBMED_RETRACTED in tags.all("PT") or bool(tags.first("RIN")),
        "url": pubmed_page(tags.first("PMID")),
        "institutions": tags.all("AD"),
        "publication types": tags.all("PT"),
        "mesh terms": tags.all("MH"),
    }
    return Row(tags.line, fields)


def is_refworks(start: str) -> bool:
    has_opener = re.search(r"^[ \t]*RT [A-Z].*\n\s*[A-Z][A-Z0-9] ", start, re.M)
    return bool(has_opener and re.search(r"^[ \t]*T1 ", start, re.M))


def read_refworks(text: str) -> Iterator[Item]:
    return read_records(text, _REFWORKS, _refworks_row)


def _refworks_row(tags: Tags) -> Row:
    fields = {
        "entry type": tags.first("RT"),
        "id": tags.first("ID"),
        "title": tags.first("T1"),
        "abstract": tags.whole("AB"),
        "authors": tags.people("A1"),
        "editors": tags.people("A2"),
        "year": tags.first("YR"),
        "date": tags.first("FD"),
        "venue": tags.first("JF", "T2", "JO"),
        "volume": tags.first("VO"),
        "issue": tags.first("IS"),
        "first page": tags.first("SP"),
        "last page": tags.first("OP"),
        "publisher": tags.first("PB"),
        "edition": tags.first("ED"),
        "place": tags.first("PP"),
        "isbn": tags.all("SN"),
        "doi": tags.first("DO"),
        "url": tags.all("LK", "UL"),
        "note": tags.first("NO"),
        "institutions": tags.all("AD"),
    }
    return Row(tags.line, fields)


def is_endnote(start: str) -> bool:
    return bool(re.search(r"^[ \t]*%0 \w.*\n\s*%\S\s", start, re.M))


def read_endnote(text: str) -> Iterator[Item]:
    return read_records(text, _ENDNOTE, _endnote_row)


def _endnote_row(tags: Tags) -> Row:
    fields = {
        "entry type": tags.first("0"),
        "citation key": tags.first("F"),
        "title": tags.first("T"),
        "abstract": tags.whole("X"),
        "authors": tags.people("A"),
        "editors": tags.people("E"),
        "year": tags.first("D"),
        "date": tags.first("8"),
        "venue": tags.first("J", "B"),
        "volume": tags.first("V"),
        "issue": tags.first("N"),
        "pages": tags.first("P"),
        "publisher": tags.first("I"),
        "edition": tags.first("7"),
        "place": tags.first("C"),
        "isbn": tags.all("@"),
        "doi": tags.first("R"),
        "url": tags.all("U"),
        "pdf": tags.all(">"),
        "note": tags.first("Z", "M"),
        "institutions": tags.all("+"),
        "document type": tags.all("9"),
        "retracted": any(map(retractions.is_status, tags.all("9"))),
    }
    return Row(tags.line, fields)


def is_embase(start: str) -> bool:
    has_opener = re.search(r"^[ \t]*RECORD \d+\s*\n\s*[A-Z ]+$", start, re.M)
    return bool(has_opener and re.search(r"^[ \t]*TITLE\s*$", start, re.M))


def read_embase(text: str) -> Iterator[Item]:
    return read_records(text, _EMBASE, _embase_row)


def _embase_row(tags: Tags) -> Row:
    source = _EMBASE_SOURCE.match(tags.first("SOURCE")[:1000])
    stated = {
        "entry type": tags.first("PUBLICATION TYPE"),
        "title": tags.first("TITLE", "ORIGINAL TITLE"),
        "abstract": tags.first("ABSTRACT"),
        "authors": tags.first("AUTHOR NAMES"),
        "year": tags.first("PUBLICATION YEAR"),
        "date": tags.first("DATE OF PUBLICATION"),
        "venue": tags.first("SOURCE TITLE"),
        "volume": tags.first("VOLUME"),
        "issue": tags.first("ISSUE"),
        "pages": "",
        "first page": tags.first("FIRST PAGE"),
        "last page": tags.first("LAST PAGE"),
        "doi": tags.first("DOI"),
        "url": tags.first("FULL TEXT LINK", "FULL RECORD ENTRY LINK", "EMBASE LINK"),
        "institutions": tags.all("AUTHOR ADDRESSES"),
    }
    implied = source.groupdict() if source else {"venue": tags.first("SOURCE")}
    return Row(tags.line, stated | {n: value for n, value in implied.items() if not stated[n]})
