"""Journals' RSS and Atom feeds, whose descriptions mix the abstract with lines of citation."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from recommender.formats import authors, xml_feeds
from recommender.formats.records import MAX_FIELD_LENGTH, Item, Problem, Row
from recommender.formats.unknown import is_web_page
from recommender.papers.boilerplate import without_boilerplate
from recommender.papers.cleaning import clean
from recommender.papers.identity import digest, find_doi

OPENING = rb"<(?:rss|feed|rdf:RDF)[\s>]"
_CLOSING = re.compile(rb"</(?:rss|feed|rdf:RDF)\s*>")
_BREAK = re.compile(r"</?(?:p|br|div|h\d|li|tr)\b[^<>]*>", re.I)
_IMAGE_OR_LINK = re.compile(r"</?(?:img|a|figure)\b[^<>]*>", re.I)
_AUTHORS = re.compile(r"Authors?(?:\(s\))?: ?(.*)", re.I)
_CITATION = re.compile(
    r"\b(?:vol(?:ume|\.)?|issue|pages?) [A-Z]?\d|\bdoi\b|\b(?-i:Published)\b.{0,30}\d"
    r"|\bpublished online|\bpublication date:|^source:"
    r"|\bahead of print|\bearly ?view\b|\bonline ?first\b|\baccepted article\b",
    re.I,
)
_WORDS_OF_A_SENTENCE = 3  # long ones in lower case; a citation is names and numbers
# In a publisher's link: the kind of page, or the publisher's own number and a title, and a query.
_AFTER_DOI = re.compile(
    r"(?:/(?:full|abstract|meta|pdf|html)"
    r"|(?<!/10\.\d{4})(?<!/10\.\d{5})/\d{5,}(?:/[\w-]+)?)?(?:[?#].*)?$"
)

Entry = dict[str, Any]


@dataclass(frozen=True)
class Feed:
    title: str
    rows: list[Item]
    is_cut: bool


def is_journal_feed(data: bytes) -> bool:
    """Tell a feed from a file. The replies of arXiv's search are Atom too, but lists."""
    start = data[:5000]
    is_xml = start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
    return is_xml and bool(re.search(OPENING, start)) and b"totalResults" not in start


def read(data: bytes, url: str) -> Feed | None:
    parsed = _parsed(data, url)
    if not parsed.get("version"):
        return None
    is_cut = bool(parsed.bozo) and not _CLOSING.search(data)
    entries = parsed.entries[:-1] if is_cut else parsed.entries  # the last may be a part
    rows: list[Item]
    if parsed.version.startswith("atom") and "arxiv" in parsed.namespaces and not parsed.bozo:
        rows = list(xml_feeds.read_atom(data.decode(parsed.encoding)))  # with versions and topics
    else:
        rows = [Row(line, _fields(entry)) for line, entry in enumerate(entries, 1)]
    return Feed(clean(parsed.feed.get("title", "")), rows, is_cut)


def recognises(start: str) -> bool:
    return start.lstrip().startswith("<") and bool(
        re.search(r"<(?:rss|channel)[\s>]", start[:5000])
    )


def read_saved(text: str) -> Iterator[Item]:
    """Read an RSS feed that was saved as a file. It is text by now, whatever it declares."""
    feed = read(re.sub(r"^\s*<\?xml[^>]*>", "", text).encode(errors="replace"), "")
    yield from feed.rows if feed else ()
    if not feed or feed.is_cut:
        yield Problem(text.rstrip().count("\n") + 1, "The feed is broken or cut short.")


def offered_by(page: bytes, url: str) -> str:
    """Find the address of the feed that a web page names in its head."""
    if not is_web_page(page):
        return ""
    links = _parsed(page[:MAX_FIELD_LENGTH], url).feed.get("links", ())
    feeds = (link.get("href", "") for link in links if re.search("rss|atom", link.get("type", "")))
    return next(feeds, "")


def _parsed(data: bytes, url: str) -> Any:
    import feedparser  # slow to load, and most files need none

    # Given bare bytes, feedparser would try them as a file's name.
    headers = {"content-location": url, "content-type": "application/xml"}
    return feedparser.parse(io.BytesIO(data), response_headers=headers)


def _fields(entry: Entry) -> dict[str, object]:
    link = entry.get("link", "")
    texts = [
        *(part.get("value", "") for part in entry.get("content", ())),
        entry.get("summary", ""),
    ]
    parted = [_paragraphs(text) for text in texts]
    bylines = (found[1] for own in parted for line in own if (found := _AUTHORS.fullmatch(line)))
    named = [person.get("name", "") for person in entry.get("authors", ())]
    people = [name for text in filter(None, named) for name in authors.split_list(text)]
    abstract = max((" ".join(filter(_is_prose, own)) for own in parted), key=len)
    ids = [entry.get(key, "") for key in ("prism_doi", "dc_identifier", "id")]
    doi = next(filter(None, map(_doi, [*ids, link])), "")
    own_id = digest(f"{entry.get('id') or link} {entry.get('title')}", 12)  # some reuse theirs
    day = next(filter(None, (dict.get(entry, f"{k}_parsed") for k in ("published", "updated"))), ())
    return {
        "id": doi or own_id,
        "title": entry.get("title"),
        "abstract": xml_feeds.ARXIV_LABEL.sub("", abstract),
        "authors": people or next(bylines, ""),
        "date": date(*day[:3]).isoformat() if day else entry.get("prism_coverdate"),
        "url": link,
        "doi": doi,
        "venue": entry.get("prism_publicationname"),
        "volume": entry.get("prism_volume"),
        "issue": entry.get("prism_number"),
        "first page": entry.get("prism_startingpage"),
        "last page": entry.get("prism_endingpage"),
    }


def _paragraphs(html: str) -> list[str]:
    return list(filter(None, map(clean, _BREAK.split(_IMAGE_OR_LINK.sub("", html)))))


def _is_prose(paragraph: str) -> bool:
    words = [w for w in paragraph.split() if len(w) > 3 and w.isalpha() and w.islower()]
    is_citation = len(words) < _WORDS_OF_A_SENTENCE and _CITATION.search(paragraph)
    is_byline = _AUTHORS.fullmatch(paragraph)
    return bool(without_boilerplate(paragraph)) and not (is_citation or is_byline)


def _doi(text: str) -> str:
    is_publishers_link = "://" in text and "doi.org/" not in text
    return find_doi(_AFTER_DOI.sub("", text) if is_publishers_link else text)
