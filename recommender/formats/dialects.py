"""Sheets and JSON whose exporter needs more than its header spellings in `columns`.

For each, `is_NAME` tells its records by their keys, and `NAME_fields` adds fields under the usual
names.
"""

import re
from collections.abc import Mapping
from itertools import pairwise, zip_longest
from typing import Any

from recommender.formats.records import MAX_FIELD_LENGTH
from recommender.papers import retractions
from recommender.papers.kinds import find_code
from recommender.papers.name_parts import Name
from recommender.papers.venues import CONFERENCE_SITES

_OPENALEX_PATHS = {
    "title": "display_name",
    "authors": "authorships.author.display_name",
    "venue": "primary_location.source.display_name",
    "volume": "biblio.volume",
    "issue": "biblio.issue",
    "first page": "biblio.first_page",
    "last page": "biblio.last_page",
    "url": "primary_location.landing_page_url",
    "pdf": "primary_location.pdf_url",
    "topic": "primary_topic.display_name",
    "institutions": "authorships.institutions.display_name",
    "mesh terms": "mesh.descriptor_name",
}
_OPENALEX_KEYS = {
    "authorships",
    "abstract_inverted_index",
    _OPENALEX_PATHS["authors"],
    _OPENALEX_PATHS["venue"],
}

_SEMANTIC_SCHOLAR_KINDS = {
    "Conference": "inproceedings",
    "BookSection": "incollection",
    "JournalArticle": "article",
}

_HONOURS = re.compile(r"(?:(?:Prof|Dr|Assoc|Asst|Univ)\.(?:-?(?:Ing|Prof)\.)? ?)+")
_SURNAME_PREFIX = re.compile(r"(?:^|[\s-])(?:Ma?c|De|Di|Da|Du|La|Le|Van|Fitz|Al|El)$")

_KEPT_AS_TEXT = re.compile(r'="(.*)"')  # from Excel, which would make a date or number of it


def value_at(record: Mapping[str, Any], path: str) -> Any:
    """Follow a path into a record. A list on the way gives a list, and a dead end None."""
    if path in record:
        return record[path]
    key, _, rest = path.partition(".")
    inner = record.get(key)
    if isinstance(inner, list):
        return [value_at(element, rest) for element in inner if isinstance(element, dict)]
    return value_at(inner, rest) if isinstance(inner, dict) else None


def is_arxiv_snapshot(record: Mapping[str, Any]) -> bool:
    return "categories" in record and any(
        key in record for key in ("versions", "update_date", "authors_parsed", "submitter")
    )


def arxiv_snapshot_fields(record: Mapping[str, Any]) -> dict[str, Any]:
    dates, people = value_at(record, "versions.created"), record.get("authors_parsed")
    found = {
        "arxiv": record.get("id"),
        "date": dates[0] if isinstance(dates, list) and dates else None,  # of the first version
        "preprint version": len(dates) if isinstance(dates, list) else None,
        "retracted": retractions.is_in_comment(str(record.get("comments") or "")),
        "code": find_code(str(record.get("comments") or "")),
        "topic": str(record["categories"] or "").partition(" ")[0],
        "authors": list(map(_arxiv_author, people)) if isinstance(people, list) else None,
    }
    return {field: value for field, value in found.items() if value}


def _arxiv_author(parts: Any) -> Name | str:
    """Read arXiv's surname, given names and suffix, and drop the affiliations that follow."""
    return Name(*map(str, parts[:3])) if isinstance(parts, list) and parts else ""


def is_conference_site(record: Mapping[str, Any]) -> bool:
    return str(record.get("virtualsite_url")).startswith("/")


def conference_site_fields(record: Mapping[str, Any]) -> dict[str, Any]:
    source = re.search("|".join(CONFERENCE_SITES), str(record.get("sourceurl")))
    return conference_fields(record, f"https://{CONFERENCE_SITES[source[0]]}" if source else "")


def conference_fields(record: Mapping[str, Any], site: str) -> dict[str, Any]:
    """Gather a paper's track and links, its own first: a row's `url` may be a project page."""
    page = record.get("virtualsite_url")
    page = site + page if isinstance(page, str) and page.startswith("/") else page
    return {"url": None, "virtualsite_url": page, "links": record.get("url")} | _track(record)


def _track(record: Mapping[str, Any]) -> dict[str, str]:
    """Read a row's track from its OpenReview group, such as ICML.cc/2026/Position_Paper_Track."""
    group = re.search(r"/20\d\d/([\w/]+)$", str(record.get("sourceurl")))
    return {"track": re.sub("[_/]", " ", group[1]).replace("Conference", "main")} if group else {}


def is_openalex(record: Mapping[str, Any]) -> bool:
    is_named = "display_name" in record and "publication_year" in record
    return is_named or not _OPENALEX_KEYS.isdisjoint(record)


def openalex_fields(record: Mapping[str, Any]) -> dict[str, Any]:
    found = {
        field: record.get(field) or value_at(record, path)
        for field, path in _OPENALEX_PATHS.items()
    }
    found["venue"] = found["venue"] or value_at(record, "primary_location.raw_source_name")
    if value_at(record, "primary_location.source.type") == "conference":
        found["entry type"] = "inproceedings"
    if isinstance(names := found["authors"], list):  # an author may be unknown but for the name
        raw = value_at(record, "authorships.raw_author_name") or []
        found["authors"] = [name or other for name, other in zip_longest(names, raw)]
    abstract = record.get("abstract") or _words_in_order(record.get("abstract_inverted_index"))
    return found | {"abstract": abstract}


def _words_in_order(index: Any) -> str:
    """Rebuild an abstract, which OpenAlex gives as the positions of each of its words."""
    places = [
        (float(position), word)
        for word, positions in (index.items() if isinstance(index, dict) else ())
        for position in (positions if isinstance(positions, list) else ())
        if re.fullmatch(r"[0-9]+(?:\.0)?", str(position))
    ]
    return " ".join(word for _, word in sorted(places))


def is_semantic_scholar(record: Mapping[str, Any]) -> bool:
    return any(key in record for key in ("paperId", "externalIds", "externalids"))


def semantic_scholar_fields(record: Mapping[str, Any]) -> dict[str, Any]:
    def external(name: str) -> Any:
        return value_at(record, f"externalIds.{name}") or value_at(record, f"externalids.{name}")

    kinds = str(record.get("publicationTypes") or record.get("publicationtypes"))
    found = {
        "doi": external("DOI"),
        "arxiv": external("ArXiv"),
        "journal name": value_at(record, "journal.name"),
        "volume": value_at(record, "journal.volume"),
        "pages": value_at(record, "journal.pages"),
        "pdf": value_at(record, "openAccessPdf.url"),
        "entry type": next(
            (kind for name, kind in _SEMANTIC_SCHOLAR_KINDS.items() if name in kinds), ""
        ),
    }
    return {field: value for field, value in found.items() if value}


def is_springer(record: Mapping[str, Any]) -> bool:
    return "Item Title" in record and isinstance(record.get("Authors"), str)


def springer_fields(record: Mapping[str, Any]) -> dict[str, Any]:
    names = _springer_authors(_HONOURS.sub("", record["Authors"][:MAX_FIELD_LENGTH]))
    return {"Authors": "; ".join(names)}


def _springer_authors(text: str) -> list[str]:
    """Split names that have nothing between them: "Mara QuellIvo McBrandt" is two people."""
    names = [text[:1]]
    for before, letter in pairwise(text):
        name = names[-1][-100:]
        is_end = before.islower() or name.endswith(("Jr.", "Sr."))
        if letter.isupper() and is_end and " " in name.strip() and not _SURNAME_PREFIX.search(name):
            names.append("")
        names[-1] += letter
    return names


def has_numbered_authors(record: Mapping[str, Any]) -> bool:
    return any(key in record for key in ("Author 1", "Author1", "author 1", "author1", "author_1"))


def numbered_authors_fields(record: Mapping[str, Any]) -> dict[str, Any]:
    names = (str(v) for key, v in record.items() if v and re.fullmatch(r"(?i)author[ _]?\d+", key))
    return {"authors": record.get("authors") or "; ".join(names)}


def is_ebsco_sheet(record: Mapping[str, Any]) -> bool:
    return any(key in record for key in ("PLink", "plink", "Doctype"))


def ebsco_sheet_fields(record: Mapping[str, Any]) -> dict[str, Any]:
    found = {
        header: text[1]
        for header, value in record.items()
        if isinstance(value, str) and (text := _KEPT_AS_TEXT.fullmatch(value))
    }
    first, count = (str(found.get(h, record.get(h))) for h in ("First Page", "Page Count"))
    return found | {"last page": last_page(first, count)}


def last_page(first: str, count: str) -> str:
    are_numbers = re.fullmatch(r"[1-9]\d{0,8} [1-9]\d{0,4}", f"{first} {count}")
    return str(int(first) + int(count) - 1) if are_numbers else ""
