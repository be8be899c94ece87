"""Make a Paper from a record's fields, whatever its exporter calls them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import quote

from recommender.formats.dates import read_day, read_moment
from recommender.formats.records import MAX_FIELD_LENGTH, Unreadable
from recommender.papers import Paper, Slot, identity
from recommender.papers.cleaning import clean, tidy
from recommender.papers.labels import derive_label

# Header spellings without case, spaces or punctuation, the most trusted first.
_SYNONYMS = {
    "title": "title papertitle articletitle documenttitle primarytitle ti t1 titles titel titre"
    " titulo título 标题 题目 论文标题 篇名 papername name paper",
    "abstract": "abstract abstractnote paperabstract abstracttext abstracts ab n2 notesabstract"
    " summary résumé resumen zusammenfassung 摘要 description",
    "id": "id paperid key uid citationkey recordid",
    "authors": "authors author af authorfullnames au a1 creators creator authornames"
    " speakersauthors 作者",
    "year": "year publicationyear py pubyear y1 年份",
    "date": "date published publicationdate issued da",
    "venue": "venue journal journaltitle booktitle containertitle publicationtitle sourcetitle"
    " proceedingstitle conference conferencename t2 jf jo so source",
    "url": "url paperurl link ur articleurl html virtualsiteurl links oralurl",
    "pdf": "pdfurl pdf pdflink paperpdfurl l1",
    "doi": "doi do di doilink",
    "arxiv": "arxivid arxiv eprint archiveid",
    "remarks": "extra note notes n1 volume vl number howpublished m1 an",
    "openreview": "openreviewid forum",
    "topic": "topic primaryarea area category",
    "decision": "decision",
    "presentation": "presentation eventtype type",
    "session": "session postersession",
    "room": "room roomname",
    "board": "posterposition board",
    "start": "starttime start",
    "end": "endtime end",
    "oral session": "oralsession",
    "oral room": "oralroom",
    "oral start": "oralstarttime",
    "oral end": "oralendtime",
    "derived": "titlederived",
    "poster": "poster",
    "oral": "oral",
}
_MEANINGS = {
    spelling: (field, trust)
    for field, spellings in _SYNONYMS.items()
    for trust, spelling in enumerate(spellings.split())
}
_OF_SLOTS = frozenset(
    {"poster", "oral", "session", "room", "board", "start", "end"}
    | {"oral session", "oral room", "oral start", "oral end"}
)
_PRESENTATIONS = ("oral", "spotlight", "poster")
_PLAIN_NAME = re.compile(r"(?!No )[A-Z][a-z]{1,40}(?: [A-Z][a-z]{0,40}\.?){1,4}")
_BLANK = re.compile(r"\[?(?:n/?a|nan|null|none|-+|no abstract(?: is)?(?: available)?\.?)\]?", re.I)
# Exporters state a paper's own arXiv id alone, or among Zotero's "Label: value" items. An id
# within a sentence cites another paper.
_OWN_PREPRINT = re.compile(
    r"(?:(?:citation key|doi|pmc?id|is[bs]n|version|number|issue|zscc|type|tex\.\w+): \S+ ){0,9}"
    r"((?:arxiv(?:\.org/abs/| preprint arxiv:| id:|:) ?|abs/)[\w./-]+)(?: \[[\w., -]+\])?"
    r"(?=[.,;]?$|,? (?:[\w.]+ )?[\w.]+: |, \d{4}\.?$)",
    re.I,
)


@lru_cache(maxsize=4096)
def meaning(header: str) -> tuple[str, int]:
    """The field that a header names and how far down its list of spellings; ("", 0) if none."""
    return _MEANINGS.get(re.sub(r"\(s\)|[\W_]", "", header[:200].casefold()), ("", 0))


class _Fields:
    """A record's values by meaning. Several headers may mean the same; the most trusted leads."""

    def __init__(self, record: Mapping[str, Any]) -> None:
        self._values: dict[str, list[Any]] = {}
        for header in sorted(record, key=meaning):
            if (field := meaning(header)[0]) and record[header] not in (None, "", []):
                self._values.setdefault(field, []).append(record[header])

    def raw(self, field: str) -> Any:
        return self._values.get(field, [None])[0]

    def all(self, field: str) -> list[str]:
        if field not in self._values:
            return []
        texts = (_text(value, field) for value in self._values[field])
        return [text for text in texts if text and not _BLANK.fullmatch(text)]

    def first(self, field: str) -> str:
        return next(iter(self.all(field)), "") if field in self._values else ""

    def has_any(self, fields: frozenset[str]) -> bool:
        return not fields.isdisjoint(self._values)


def to_paper(record: Mapping[str, Any], warnings: list[str]) -> Paper:
    """Raises Unreadable if this is no paper; lesser faults are added to `warnings`."""
    fields = _Fields(record)
    title, abstract = clean(fields.first("title")), clean(fields.first("abstract"))
    if fields.first("derived").lower() in ("true", "yes") and abstract:
        title = ""
    if not any(character.isalnum() for character in title + abstract):
        raise Unreadable("The record has neither a title nor an abstract.")
    if "\ufffd" in title + abstract:
        warnings.append("Some characters were already damaged in the file and show as \ufffd.")

    links, pdfs = _links(fields.all("url")), _links(fields.all("pdf"))
    doi_texts = fields.all("doi") + [link for link in links if "doi.org/" in link]
    doi = next(filter(None, map(identity.find_doi, doi_texts)), "")
    arxiv_id = _arxiv_id(fields, [doi, *links, *pdfs])
    forum = _openreview_id(fields, links + pdfs)
    if forum and not links:
        links = [f"https://openreview.net/forum?id={forum}"]
    day = read_day(fields.first("date"), warnings)
    year = re.search(
        r"\b(1[5-9]|20)\d\d\b", f"{fields.first('year')} {day or fields.first('date')}"
    )
    kinds = re.findall(r"\w+", f"{fields.first('presentation')} {fields.first('decision')}".lower())
    poster, oral = _slots(fields, warnings) if fields.has_any(_OF_SLOTS) else (None, None)
    return Paper(
        id=fields.first("id") or identity.digest(f"{title}\n{abstract}", 12),
        title=title or derive_label(abstract),
        title_derived=not title,
        abstract=abstract,
        authors=_authors(fields.raw("authors")),
        year=int(year[0]) if year else None,
        date=day,
        venue=clean(fields.first("venue")),
        url=links[0] if links else "",
        pdf_url=pdfs[0] if pdfs else "",
        links=tuple(links[1:]),
        doi="" if doi.startswith("10.48550/arxiv.") else doi,
        arxiv_id=arxiv_id,
        openreview_id=forum,
        topic=clean(fields.first("topic")),
        decision=clean(fields.first("decision")),
        presentation=next((kind for kind in _PRESENTATIONS if kind in kinds), ""),
        poster=poster,
        oral=oral,
    )


def _text(value: Any, field: str) -> str:
    if isinstance(value, list):
        value = " ".join(_text(part, field) for part in value)
    elif isinstance(value, dict):  # a CSL date, or a named thing
        parts = value.get("date-parts")
        if isinstance(parts, list) and parts and isinstance(parts[0], list):
            return "-".join(f"{_text(part, field):0>2}" for part in parts[0])
        return _text(value.get("name") or value.get("raw") or value.get("literal"), field)
    text = "" if value is None else str(value)
    if len(text) > MAX_FIELD_LENGTH and field != "remarks":
        raise Unreadable(
            f"The {field} is longer than the limit of {MAX_FIELD_LENGTH:,} characters."
        )
    return tidy(text[:MAX_FIELD_LENGTH])


def _links(texts: list[str]) -> list[str]:
    """Web addresses only: any other scheme could run a script when clicked."""
    found = re.findall(r"(?<![^\s;,])https?://\S+?(?=[;,]?(?:\s|$)|[;,]http)", " ".join(texts))
    return list(dict.fromkeys(quote(link, safe="%/:?#@!$&'*+,;=~") for link in found))


def _arxiv_id(fields: _Fields, addresses: list[str]) -> str:
    for text in fields.all("arxiv"):
        if found := identity.find_arxiv_id(text, bare=True):
            return found
    stated = (own[1] for own in map(_OWN_PREPRINT.match, fields.all("remarks")) if own)
    mentions = [*addresses, *fields.all("venue"), *fields.all("id"), *stated]
    return next(filter(None, map(identity.find_arxiv_id, mentions)), "")


def _openreview_id(fields: _Fields, addresses: list[str]) -> str:
    linked, forum = identity.find_openreview_id(" ".join(addresses)), fields.first("openreview")
    is_own = forum == fields.first("id") and re.fullmatch(r"[\w-]{6,40}", forum, re.ASCII)
    return linked or (forum if is_own or identity.is_openreview_id(forum) else "")


def _authors(value: Any) -> tuple[str, ...]:
    people = value if isinstance(value, list) else _split_names(_text(value, "author list"))
    return tuple(filter(None, map(_name, people)))


def _split_names(text: str) -> list[str]:
    if text.startswith("['") or text.startswith('["'):  # a Python list, as pandas writes it
        return [single or double for single, double in re.findall(r"'(.*?)'|\"(.*?)\"", text)]
    text = clean(text)
    if re.search("[;；、|]", text):
        return re.split("[;；、|]", text)
    names: list[str] = []
    for group in re.split(r",? (?:and|&) ", text):
        parts = group.split(",")
        is_surname_first = len(parts) == 2 and min(len(part.split()) for part in parts) < 2
        names += [group] if is_surname_first else parts
    return names


def _name(person: Any) -> str:
    if isinstance(person, dict):
        if person.get("creatorType", "author") != "author":
            return ""
        parts = ("given", "firstName", "non-dropping-particle", "family", "lastName")
        whole = person.get("fullname") or person.get("name") or person.get("literal")
        person = whole or [person.get(part) for part in parts]
    elif isinstance(person, str) and _PLAIN_NAME.fullmatch(person):
        return person
    name = re.sub(r" \(\d{6,}\)", "", clean(_text(person, "author")))  # Scopus adds an id
    surname, _, given = name.partition(",")
    if re.fullmatch(r" ?(Jr|Sr|II|III|Inc|Ltd)\.?", given):
        surname, given = given, surname
    return tidy(f"{given} {surname}".replace(",", " ")) if not _BLANK.fullmatch(name) else ""


def _slots(fields: _Fields, warnings: list[str]) -> tuple[Slot | None, Slot | None]:
    """The poster's slot and the talk's, from flat columns or from nested objects."""

    def slot(source: _Fields, prefix: str = "") -> Slot | None:
        session, room, board = (source.first(prefix + n) for n in ("session", "room", "board"))
        start, end = (read_moment(source.first(prefix + n), warnings) for n in ("start", "end"))
        found = Slot(clean(session), clean(room), board, start, end)
        return found if found != Slot() else None

    poster, oral = (
        slot(_Fields(nested)) if isinstance(nested := fields.raw(kind), dict) else None
        for kind in ("poster", "oral")
    )
    main, oral = poster or slot(fields), oral or slot(fields, "oral ")
    is_talk = main and not (poster or oral or main.board) and "poster" not in main.session.lower()
    if is_talk and fields.first("presentation").lower() == "oral":
        return None, main
    return main, oral
