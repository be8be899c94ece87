"""XML as PubMed, EndNote and EBSCOhost export it, and what all XML readers share."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from recommender.formats import dialects, tagged
from recommender.formats.records import Item, Problem, Row
from recommender.papers import retractions
from recommender.papers.cleaning import with_powers
from recommender.papers.name_parts import Name

_PUBMED_RECORD = "PubmedArticle|PubmedBookArticle"


def xml_rows(text: str, tag: str, fields: Callable[[Element], dict[str, object]]) -> Iterator[Item]:
    """Read each record alone, so that a broken one costs no other. `tag` is a pattern."""
    starts = [found.start() for found in re.finditer(rf"<(?:{tag})[\s>]", text)]
    closing, line, counted = re.compile(rf"</(?:{tag})\s*>"), 1, 0
    for start, following in pairwise([*starts, len(text)]):
        line, counted = line + text.count("\n", counted, start), start
        end = closing.search(text, start, following)
        try:
            record = ElementTree.fromstring(
                with_powers(text[start : end.end() if end else following])
            )
        except ElementTree.ParseError:
            yield Problem(line, "The record's XML is broken or cut short.")
        else:
            yield Row(line, fields(record))


def start_lines(text: str, opening: str) -> Iterator[int]:
    """Yield the line of each match of this pattern, which a parser does not tell."""
    line, counted = 1, 0
    for found in re.finditer(opening, text):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        yield line


def texts(parent: Element, path: str) -> list[str]:
    """Return the text of each element at a path, with that of any markup inside it."""
    return ["".join(element.itertext()).strip() for element in parent.iterfind(path)]


def first(parent: Element, *paths: str) -> str:
    return next((text for path in paths for text in texts(parent, path) if text), "")


def is_pubmed(start: str) -> bool:
    return start.lstrip().startswith("<") and bool(re.search(rf"<(?:{_PUBMED_RECORD})", start))


def read_pubmed(text: str) -> Iterator[Item]:
    return xml_rows(text, _PUBMED_RECORD, _pubmed_fields)


def _pubmed_fields(record: Element) -> dict[str, object]:
    # Paths are exact, since a record also has the ids of the papers that it cites.
    article = next(iter(record.findall("*/Article") + record.findall("BookDocument")), record)
    pmid, title = first(record, "*/PMID"), first(article, "ArticleTitle", "VernacularTitle")
    book, types = first(article, "Book/BookTitle"), texts(article, ".//PublicationType")
    people = article.findall("AuthorList/Author") or article.findall(
        "Book/AuthorList[@Type='authors']/Author"
    )
    return {
        "id": pmid,
        "title": title or book,
        "abstract": " ".join(map(_abstract_section, article.iterfind("Abstract/AbstractText"))),
        "authors": [_pubmed_author(person) for person in people if person.get("ValidYN") != "N"],
        "editors": list(
            map(_pubmed_author, article.iterfind("Book/AuthorList[@Type='editors']/Author"))
        ),
        "date": _pubmed_date(texts(article, ".//PubDate/*")),
        "venue": first(article, "Journal/Title", "Journal/ISOAbbreviation") or (title and book),
        "volume": first(article, "Journal/JournalIssue/Volume"),
        "issue": first(article, "Journal/JournalIssue/Issue"),
        "pages": first(article, "Pagination/MedlinePgn"),
        "first page": first(article, "Pagination/StartPage"),
        "last page": first(article, "Pagination/EndPage"),
        "publisher": first(article, "Book/Publisher/PublisherName"),
        "edition": first(article, "Book/Edition"),
        "place": first(article, "Book/Publisher/PublisherLocation"),
        "isbn": first(article, "Book/Isbn"),
        "entry type": tagged.pubmed_entry_type(title, book),
        "doi": first(record, "*/ArticleIdList/ArticleId[@IdType='doi']")
        or first(article, "ELocationID[@EIdType='doi']"),
        "retracted": tagged.PUBMED_RETRACTED in types
        or record.find("*/*/CommentsCorrections[@RefType='RetractionIn']") is not None,
        "url": tagged.pubmed_page(pmid),
        "institutions": texts(article, "AuthorList/Author/AffiliationInfo/Affiliation"),
        "publication types": types,
        "mesh terms": texts(record, "*/MeshHeadingList/MeshHeading/DescriptorName"),
    }


def _abstract_section(part: Element) -> str:
    label, text = part.get("Label", ""), "".join(part.itertext())
    return f"{label}: {text}" if label not in ("", "UNLABELLED") else text


def _pubmed_author(person: Element) -> Name:
    return Name(
        first(person, "LastName", "CollectiveName"),
        first(person, "ForeName", "Initials"),
        first(person, "Suffix"),
    )


def _pubmed_date(parts: list[str]) -> str:
    """Read a PubMed date, whose month is a number or a name."""
    return ("-" if all(map(str.isdigit, parts)) else " ").join(parts)


def is_endnote(start: str) -> bool:
    has_records = start.lstrip().startswith("<") and re.search(r"<record[\s>]", start)
    return bool(has_records and re.search(r"<(?:ref-type|titles>\s*<title)[\s>]", start))


def read_endnote(text: str) -> Iterator[Item]:
    return xml_rows(text, "record", _endnote_fields)


def _endnote_fields(record: Element) -> dict[str, object]:
    kind = record.find("ref-type")
    return {
        "entry type": "" if kind is None else kind.get("name"),
        "id": first(record, "rec-number"),
        "citation key": first(record, "label"),
        "title": first(record, "titles/title"),
        "abstract": first(record, "abstract"),
        "authors": texts(record, "contributors/authors/author"),
        "editors": texts(record, "contributors/secondary-authors/author"),
        "year": first(record, "dates/year"),
        "date": first(record, "dates/pub-dates/date"),
        "venue": first(record, "titles/secondary-title", "periodical/full-title"),
        "volume": first(record, "volume"),
        "issue": first(record, "number", "issue"),
        "pages": first(record, "pages"),
        "publisher": first(record, "publisher"),
        "edition": first(record, "edition"),
        "place": first(record, "pub-location"),
        "isbn": first(record, "isbn"),
        "doi": first(record, "electronic-resource-num"),
        "url": texts(record, "urls/related-urls/url") + texts(record, "urls/web-urls/url"),
        "pdf": texts(record, "urls/pdf-urls/url"),
        "note": first(record, "notes", "accession-num"),
        "institutions": texts(record, "auth-address"),
        "document type": first(record, "work-type"),
        "retracted": retractions.is_status(first(record, "work-type")),
    }


def is_ebsco(start: str) -> bool:
    return start.lstrip().startswith("<") and bool(re.search(r"<rec[\s>].*<artinfo>", start, re.S))


def read_ebsco(text: str) -> Iterator[Item]:
    return xml_rows(text, "rec", _ebsco_fields)


def _ebsco_fields(record: Element) -> dict[str, object]:
    date = record.find(".//pubinfo/dt")
    first_page = first(record, ".//artinfo/ppf")
    return {
        "entry type": first(record, ".//artinfo/doctype"),
        "title": first(record, ".//artinfo/tig/atl"),
        "abstract": first(record, ".//artinfo/ab"),
        "authors": texts(record, ".//artinfo/aug/au"),
        "year": "" if date is None else date.get("year", date.text),
        "venue": first(record, ".//jinfo/jtl", ".//bkinfo/btl"),
        "volume": first(record, ".//pubinfo/vid"),
        "issue": first(record, ".//pubinfo/iid"),
        "first page": first_page,
        "last page": dialects.last_page(first_page, first(record, ".//artinfo/ppct")),
        "doi": first(record, ".//artinfo/ui[@type='doi']"),
        "url": first(record, ".//pLink/url"),
    }
