"""RIS, and Web of Science's tagged text, which differs mostly in its punctuation."""

import re
from collections.abc import Iterator, Sequence
from functools import partial, reduce

from recommender.formats import authors, entry_types
from recommender.formats.fields import with_subtitle
from recommender.formats.records import Entry, Item, Row
from recommender.formats.tags import Tagging, Tags, read_records
from recommender.papers import Paper, retractions
from recommender.papers.cleaning import lines_of, tidy
from recommender.papers.kinds import REVIEW_TYPE, code_link
from recommender.papers.venues import cited_venue, with_conference

_RIS = Tagging(
    re.compile(r"\s*([A-Z][A-Z0-9])\s{1,3}[-–—](?:\s+|$)(.*)"),
    opener="TY",
    titles=("TI", "T1"),
    prose=("AB", "N2", "N1", "RN"),
    closers=("ER",),
    exact=re.compile(r"\s*[A-Z][A-Z0-9]\s{2,3}[-–—]"),
    known=re.compile(
        r"[ACJLMNTUY]\d|A[BDNUV]|BT|C[ANPY]|D[ABOP]|E[DPRT]|F[UX]|I[DS]|J[AFO]|KW|L[ABK]|NV|OP"
        r"|P[BPUY]|R[INP]|S[ENPT]|T[AITY]|UR|V[LO]"
    ),
)
_WEB_OF_SCIENCE = Tagging(
    re.compile(r"([A-Z][A-Z0-9])(?:\s|$)(.*)"),
    opener="PT",
    titles=("TI",),
    prose=("AB", "FX"),
    closers=("ER", "EF", "FN", "VR"),
)
_DERIVED = "title derived from the abstract"
_CODE = "Code: "
_SHORTEST_LINE = len("RN  - ")


def recognises(start: str) -> bool:
    return _is_ris(start) or bool(re.search(r"^PT [A-Z]\w*\s*\n[A-Z][A-Z0-9] ", start, re.M))


def _is_ris(start: str) -> bool:
    return bool(re.search(r"^[ \t]*TY(?:\s{2,3}[-–—] |\s[-–—] +[A-Z])", start, re.M))


def read(text: str) -> Iterator[Item]:
    is_ris = _is_ris(text[:100_000])
    return read_records(text, _RIS if is_ris else _WEB_OF_SCIENCE, partial(_row, is_ris=is_ris))


def _row(tags: Tags, *, is_ris: bool) -> Row:
    # In Web of Science, these two are keywords and the day of the download.
    key, day = (tags.first("ID"), tags.first("DA")) if is_ris else ("", "")
    fields = {
        "entry type": tags.first("TY", "PT"),
        "document type": tags.first("DT"),
        "publication types": list(filter(REVIEW_TYPE.fullmatch, tags.all("M3"))),
        "institutions": tags.all("AD" if is_ris else "C3"),
        "id": key,
        "citation key": "" if key.isdigit() else key,
        "title": reduce(_with_part, tags.all("TI") or tags.all("T1"), ""),
        "abstract": tags.whole("AB", "N2"),
        "summary": tags.whole("N2"),  # where the other is only a placeholder
        "authors": tags.people("AF", "AU", "A1", one_a_line=not is_ris),
        "editors": tags.people("ED", "BE", "A2", one_a_line=not is_ris),
        "year": tags.first("PY", "Y1"),
        "date": day,
        "venue": tags.first("T2", "JF", "JO", "SO", "BT", "JA") or _proceedings(tags),
        "volume": tags.first("VL"),
        "issue": tags.first("IS"),
        "first page": tags.first("SP", "BP"),
        "last page": tags.first("EP"),
        "article number": tags.first("AR", "C7"),
        "publisher": tags.first("PB", "PU"),
        "edition": tags.first("ET"),
        "place": tags.first("CY" if is_ris else "PI"),
        "isbn": tags.all("SN", "BN"),
        "url": tags.all("UR"),
        "pdf": tags.all("L1"),
        "doi": tags.all("DO", "DI"),
        "doi link": tags.all("L3", "M3"),  # EBSCO and ProQuest keep it among links and notes
        "code": [extra for extra in tags.all("M2") if extra.startswith(_CODE)],
        **{tag: tags.whole(tag) for tag in ("N1", "M1", "AN")},
        "M2": " ".join(extra for extra in tags.all("M2") if not extra.startswith(_CODE)),
        "retracted": any(map(retractions.is_status, tags.all("DT", "M3", "N1"))),
        "title derived": tags.first("C8") == _DERIVED,
    }
    return Row(tags.line, fields)


def _with_part(title: str, part: str) -> str:
    """Add the text of a repeated tag to a title: a subtitle, or the rest of a wrapped line."""
    return f"{title} {part}".strip() if part[0].islower() else with_subtitle(title, part)


def _proceedings(tags: Tags) -> str:
    return tags.first("C3") if entry_types.entry_type(tags.first("TY")) == "inproceedings" else ""


def write(entries: Sequence[Entry]) -> str:
    return "".join(map(_record, entries))


def _record(entry: Entry) -> str:
    paper = with_conference(entry.paper)
    kind, venue = entry_types.for_ris(paper), cited_venue(paper)
    first_page, _, last_page = paper.pages.partition("-")
    tags = [
        ("TY", kind),
        ("ID", paper.citation_key),
        ("TI", paper.title),
        *(("AU", authors.written(paper.parts_of(name))) for name in paper.authors),
        # JabRef takes A2 for more authors.
        *(("ED", authors.written(paper.parts_of(name))) for name in paper.editors),
        ("AB", paper.abstract),
        ("T2", venue),
        ("C3", venue if kind == "CONF" else ""),  # Zotero's title of the proceedings
        ("BT", venue if kind in ("CONF", "CHAP") else ""),  # JabRef's
        ("VL", paper.volume),
        ("IS", paper.issue),
        ("SP", first_page),
        ("EP", last_page),
        ("PB", paper.publisher),
        ("ET", paper.edition),
        ("CY", paper.place),
        ("SN", paper.isbn),
        ("PY", str(paper.year or "")),
        ("DA", paper.date.replace("-", "/")),
        ("DO", paper.doi),
        *_links(paper),
        ("N1", "Retracted" if paper.retracted else ""),
        ("C8", _DERIVED if paper.title_derived else ""),
        ("LB", entry.subject),
        *(("KW", keyword) for keyword in (entry.status, entry.rating, *entry.tags)),
    ]
    lines = [f"{tag}  - {tidy(value)}" for tag, value in tags if value]
    return "\r\n".join([*lines, *_note(entry.note), "ER  - ", "", ""])


def _links(paper: Paper) -> list[tuple[str, str]]:
    """Tag a paper's links. Zotero keeps the first UR and JabRef the last, so its own is both."""
    links = [paper.url, *paper.links, paper.url if paper.links else ""]
    preprint = paper.arxiv_id and f"arXiv: {paper.arxiv_id}"
    code = code_link(paper)
    return [
        *(("UR", link) for link in links),
        ("L1", paper.pdf_link),
        ("M2", preprint),  # Zotero's Extra
        ("M2", code and f"{_CODE}{code}"),
        ("N1", "" if paper.arxiv_id in paper.url else preprint),  # for programs that lack that
    ]


def _note(note: str) -> list[str]:
    """Write a note under one tag, with its further lines such that no program ends it early.

    One that looks like a tag is indented. JabRef also stops at a short one, and at "    - ".
    """
    first, *others = lines_of(note) or [""]
    indented = (f" {n}" if _RIS.line.match(n) or n[2:6] == "  - " else n for n in others)
    return [f"RN  - {first}", *(line.ljust(_SHORTEST_LINE) for line in indented)] if first else []
