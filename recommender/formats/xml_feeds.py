"""XML as services publish it: arXiv's Atom and OAI-PMH replies, and the ACL Anthology's files."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from email.utils import parsedate_to_datetime
from html import unescape
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from recommender.formats import xml_exports
from recommender.formats.records import MAX_NESTING, Item, Problem, Row, Unreadable, too_deep
from recommender.formats.xml_exports import first, start_lines, texts
from recommender.papers import retractions
from recommender.papers.kinds import find_code
from recommender.papers.name_parts import Name

_ATOM = "{http://www.w3.org/2005/Atom}"
_ARXIV = "{http://arxiv.org/schemas/atom}"
_CREATOR = "{http://purl.org/dc/elements/1.1/}creator"

ARXIV_LABEL = re.compile(r"^arXiv:\S+ Announce Type: \S+\s+Abstract: ")  # in its daily feeds
_AFFILIATION = re.compile(r"\((?:[^()]|\([^()]*\))*\)")


def is_atom(start: str) -> bool:
    return start.lstrip().startswith("<") and "<feed" in start[:5000]


def read_atom(text: str) -> Iterator[Item]:
    if not is_atom(text):
        raise Unreadable("This is not an arXiv feed.")
    lines, line, depth = start_lines(text, r"<entry[\s>/]"), 1, 0
    try:
        for event, element in ElementTree.iterparse(io.StringIO(text.lstrip()), ("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > MAX_NESTING:
                raise too_deep()
            if event == "end" and element.tag == f"{_ATOM}entry":
                line = next(lines, line)
                yield _atom_entry(line, element)
                element.clear()
    except ElementTree.ParseError as error:
        yield Problem(error.position[0], "The XML is broken or cut short from here on.")
    except ValueError:
        raise Unreadable("The XML declares entities, which no arXiv feed does.") from None


def _atom_entry(line: int, entry: Element) -> Item:
    def text(tag: str) -> str:
        found = entry.find(tag)
        return "" if found is None else "".join(found.itertext()).strip()

    address, summary = text(f"{_ATOM}id"), text(f"{_ATOM}summary")
    if "/api/errors" in address:
        return Problem(line, f"arXiv reported an error: {summary}.")
    links = {link.get("title"): link.get("href") for link in entry.findall(f"{_ATOM}link")}
    categories = entry.findall(f"{_ARXIV}primary_category") + entry.findall(f"{_ATOM}category")
    names = [name.text for name in entry.findall(f"{_ATOM}author/{_ATOM}name")]
    fields = {
        "id": address,
        "title": text(f"{_ATOM}title"),
        "abstract": ARXIV_LABEL.sub("", summary),
        "authors": names or text(_CREATOR).split(","),
        "date": text(f"{_ATOM}published"),
        "url": links.get(None),
        "pdf": links.get("pdf"),
        "doi": text(f"{_ARXIV}doi"),
        "retracted": retractions.is_in_comment(text(f"{_ARXIV}comment")),
        "topic": categories[0].get("term") if categories else "",
        "code": find_code(text(f"{_ARXIV}comment")),
        "institutions": texts(entry, f"{_ATOM}author/{_ARXIV}affiliation"),
    }
    return Row(line, fields)


@dataclass(frozen=True)
class OaiPage:
    items: list[Item]
    token: str  # that asks for the next page
    answered_on: date | None


def is_oai(start: str) -> bool:
    return start.lstrip().startswith("<") and "<OAI-PMH" in start and "arXivRaw" in start


def read_oai(text: str) -> Iterator[Item]:
    return xml_exports.xml_rows(text, "arXivRaw", _oai_fields)


def oai_page(text: str) -> OaiPage:
    """Read a page of an OAI-PMH reply. Errors come as ordinary replies, and so does a quiet day."""
    if "</OAI-PMH>" not in text:
        sent = "only a part" if "<OAI-PMH" in text else "a web page in place"
        raise Unreadable(f"arXiv sent {sent} of its list.")
    error = re.search(r"<error\s+code=.(\w+).[^>]*>([^<]{0,200})", text)
    if error and error[1] not in ("noRecordsMatch", "idDoesNotExist"):
        raise Unreadable(f"arXiv reported an error ({error[1]}): {unescape(error[2]).strip()}")
    token = re.search(r"<resumptionToken[^>]*>([^<]*)", text)
    day = re.search(r"<responseDate>\s*(20\d\d-[01]\d-[0-3]\d)", text)
    return OaiPage(
        list(read_oai(text)),
        unescape(token[1]).strip() if token else "",
        date.fromisoformat(day[1]) if day else None,
    )


def _oai_fields(record: Element) -> dict[str, object]:
    name, versions = first(record, "{*}id"), texts(record, "{*}version/{*}date")
    submitted = ""
    with suppress(ValueError, IndexError):
        submitted = min(map(parsedate_to_datetime, versions)).date().isoformat()
    return {
        "id": name,
        "arxiv": name,
        "title": first(record, "{*}title"),
        "abstract": first(record, "{*}abstract"),
        "authors": " ".join(_AFFILIATION.sub("", first(record, "{*}authors")).split()),
        "date": submitted,
        "url": f"https://arxiv.org/abs/{name}",
        "doi": first(record, "{*}doi"),
        "topic": first(record, "{*}categories").partition(" ")[0],
        "preprint version": len(versions),
        "code": find_code(first(record, "{*}comments")),
        # A withdrawal is a version without a file.
        "retracted": texts(record, "{*}version/{*}size")[-1:] == ["0kb"]
        or retractions.is_in_comment(first(record, "{*}comments")),
    }


def is_acl(start: str) -> bool:
    return start.lstrip().startswith("<") and bool(
        re.search(r"<collection id=.*?>\s*<volume", start)
    )


def read_acl(text: str, only_volume: str = "") -> Iterator[Item]:
    try:
        collection = ElementTree.fromstring(text.lstrip())
    except (ElementTree.ParseError, ValueError):
        raise Unreadable("The Anthology's XML is broken or cut short.") from None
    for formula in collection.iter("tex-math"):
        formula.text = f"${formula.text or ''}$"
    for paragraph_break in collection.iter("par"):
        paragraph_break.tail = f" {paragraph_break.tail or ''}"
    lines, line = start_lines(text, r"<paper[\s>]"), 1
    for volume in collection.iterfind("volume"):
        for paper in volume.iterfind("paper"):
            line = next(lines, line)
            if only_volume in ("", volume.get("id")) and paper.find("removed") is None:
                name = f"{collection.get('id')}-{volume.get('id')}.{paper.get('id')}"
                yield Row(line, _acl_fields(name, volume, paper))


def _acl_fields(name: str, volume: Element, paper: Element) -> dict[str, object]:
    # Volumes from before 2020 have ids of another kind, which the paper's own `url` gives.
    name = name if name[0].isdigit() else first(paper, "url") or name
    return {
        "id": name,
        "title": first(paper, "title"),
        "abstract": first(paper, "abstract"),
        "authors": [Name(first(a, "last"), first(a, "first")) for a in paper.iterfind("author")],
        "year": first(volume, "meta/year"),
        "venue": first(volume, "meta/booktitle"),
        "publisher": first(volume, "meta/publisher"),
        "entry type": "article" if volume.get("type") == "journal" else "inproceedings",
        "citation key": first(paper, "bibkey"),
        "pages": first(paper, "pages"),
        "institutions": texts(paper, "author/affiliation"),
        "code": [code.get("url") for code in paper.iterfind("pwccode")],
        "doi": first(paper, "doi"),
        "retracted": paper.find("retracted") is not None,
        "url": f"https://aclanthology.org/{name}/",
        "pdf": f"https://aclanthology.org/{name}.pdf",
    }
