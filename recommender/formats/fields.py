"""Make a Paper from a record's fields, whatever its exporter calls them."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import Any
from urllib.parse import quote

from recommender.formats import authors
from recommender.formats.columns import field_of
from recommender.formats.dates import read_day, read_moment
from recommender.formats.entry_types import entry_type
from recommender.formats.records import MAX_FIELD_LENGTH, Unreadable
from recommender.papers import Paper, Slot, identity, retractions
from recommender.papers.boilerplate import without_boilerplate
from recommender.papers.cleaning import clean, tidy
from recommender.papers.kinds import REVIEW_TYPE, code_link
from recommender.papers.labels import derive_label, shorten
from recommender.papers.name_parts import Name
from recommender.papers.venues import with_conference, with_short_venue

CITATION_KEY = re.compile(r"""[^\s,{}\\%#~"$^=@]{1,200}""")  # what BibTeX and LaTeX can take

_OF_SLOTS = frozenset(
    {"poster", "oral", "session", "room", "board", "start", "end"}
    | {"oral session", "oral room", "oral start", "oral end"}
)
_PRESENTATIONS = ("oral", "spotlight", "poster")
_BLANK = re.compile(r"\[?(?:n/?a|nan|null|none|-+|no title available)\]?", re.I)
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_WORDS_OF_A_DATE = 7
_MOST_INSTITUTIONS = 50
_OF_A_PERSON = ("institution", "affiliation", "affiliations")
_CONTACT = re.compile(r"(?:Electronic address: |E-?mail: )?(?<!\S)\S+@\S+\.\w+", re.I)
_ISBN = re.compile(r"(?<![\d-])(?:97[89][- ]?)?(?:\d-?){9}[\dXx](?![\d-])")
_TAGGED_HEADING = re.compile(r"^<(jats:title|h\d)>Abstract</\1>", re.I)  # as in Crossref
_ONLY_LINKS = (
    "Papers given only by a DOI or a link have no text to rank by."
    " They get it when their abstracts are looked up, or a fuller record of them is added."
)
# Exporters state a paper's own arXiv id alone, or among Zotero's "Label: value" items. An id
# within a sentence cites another paper.
_OWN_PREPRINT = re.compile(
    r"(?:(?:citation key|doi|pmc?id|is[bs]n|version|number|issue|zscc|type|tex\.\w+): \S+ ){0,9}"
    r"((?:arxiv(?:\.org/abs/| preprint arxiv:| id:|:) ?|abs/)[\w./-]+)(?: \[[\w., -]+\])?"
    r"(?=[.,;]?$|,? (?:[\w.]+ )?[\w.]+: |, \d{4}\.?$)",
    re.I,
)


class _Fields:
    """A record's values by meaning. Several headers may mean the same; the most trusted leads."""

    def __init__(self, record: Mapping[str, Any]) -> None:
        self._values: dict[str, list[Any]] = {}
        for header in sorted(record, key=field_of):
            if (field := field_of(header)[0]) and record[header] not in (None, "", []):
                self._values.setdefault(field, []).append(record[header])

    def raw(self, field: str) -> Any:
        return self._values.get(field, [None])[0]

    def all(self, field: str) -> list[str]:
        if field not in self._values:
            return []
        texts = (_text(value, field) for value in self._values[field])
        return [text for text in texts if text and not _BLANK.fullmatch(text)]

    def first(self, field: str) -> str:
        for value in self._values.get(field, ()):
            if (text := _text(value, field)) and not _BLANK.fullmatch(text):
                return text
        return ""

    def items(self, field: str) -> list[str]:
        """Read a list, which a sheet has in one cell."""
        return _items(self.raw(field), field) if field in self._values else []

    def has_any(self, fields: frozenset[str]) -> bool:
        return not fields.isdisjoint(self._values)


def to_paper(record: Mapping[str, Any], warnings: list[str]) -> Paper:
    """Make a paper of a record, or raise Unreadable. Lesser faults are added to `warnings`."""
    fields = _Fields(record)
    marked_title = with_subtitle(clean(fields.first("title")), clean(fields.first("subtitle")))
    abstract = _abstract(fields)
    title = retractions.without_mark(marked_title)
    is_untitled = fields.first("derived").lower() in ("true", "yes")
    if "\ufffd" in title + abstract:
        warnings.append("Some characters were already damaged in the file and show as \ufffd.")

    links, pdfs = _links(fields.all("url")), _links(fields.all("pdf"))
    doi_texts = fields.all("doi") + [link for link in links if "doi.org/" in link]
    doi = next(filter(None, map(identity.find_doi, doi_texts)), "")
    arxiv_id = _arxiv_id(fields, [doi, *links, *pdfs])
    forum = _openreview_id(fields, links + pdfs)
    if forum and not links:
        links = [f"https://openreview.net/forum?id={forum}"]
    address = (arxiv_id and f"arXiv:{arxiv_id}") or doi or "".join(links[:1])
    if is_untitled and (abstract or address):
        title = ""
    if not any(character.isalnum() for character in title + abstract):
        if not (is_untitled and address):
            raise Unreadable("The record has neither a title nor an abstract.")
        warnings.append(_ONLY_LINKS)

    date = next((text for text in fields.all("date") if re.search(r"\d\d", text)), "")
    day, venue = read_day(date, warnings), clean(fields.first("venue"))
    own_year = re.sub(r"^([12])[,. ](?=\d{3}$)", r"\1", fields.first("year"))  # Excel's "2,021"
    year = _YEAR.search(f"{own_year} {day or date} {forum and venue}")
    if len(fields.first("year").split()) > _WORDS_OF_A_DATE:
        warnings.append(f"“{shorten(fields.first('year'), 50)}” stands where a year belongs.")
    stated = _stated_parts(fields.raw("name parts"))
    names, author_parts = _names(fields.raw("authors"), "author", stated)
    editors, editor_parts = _names(fields.raw("editors"), "editor", stated)
    kinds = re.findall(r"\w+", f"{fields.first('presentation')} {fields.first('decision')}".lower())
    poster, oral = _slots(fields, warnings) if fields.has_any(_OF_SLOTS) else (None, None)
    content = f"{title}\n{abstract}" if title or abstract else address
    paper = Paper(
        id=fields.first("id") or identity.digest(content, 12),
        title=title or (derive_label(abstract) if abstract else f"Untitled ({address})"),
        title_derived=not title,
        abstract=abstract,
        authors=names,
        year=int(year[0]) if year else None,
        date=day,
        venue=venue,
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
        posters_elsewhere=_listed_slots(fields.raw("posters elsewhere"), warnings),
        orals_elsewhere=_listed_slots(fields.raw("orals elsewhere"), warnings),
        editors=editors,
        name_parts=author_parts + editor_parts,
        retracted=retractions.is_in_text(marked_title, abstract) or _is_retracted(fields),
        preprint_version=_stated_version(fields) or _arxiv_version(fields, arxiv_id, links + pdfs),
        institutions=_institutions(fields),
        track=clean(fields.first("track")),
        publication_types=_publication_types(fields),
        mesh_terms=tuple(dict.fromkeys(map(_mesh_term, fields.items("mesh")))),
        **_citation(fields),
    )
    if (code := _links(fields.all("code"))) and code[0] != code_link(paper):
        paper = replace(paper, code_url=code[0])
    return with_short_venue(with_conference(paper))


def with_subtitle(title: str, subtitle: str) -> str:
    """Join a title and its subtitle, unless the title ends in it already."""
    words, further = identity.plain_words(title), identity.plain_words(subtitle)
    if not further or words[-len(further) :] == further:
        return title
    is_closed = not title or title.endswith((":", "：", "?", "!", ".", "–", "—"))
    return f"{title}{' ' if is_closed else ': '}{subtitle}".strip()


def _items(value: Any, field: str) -> list[str]:
    if isinstance(value, list):
        return [item for part in value for item in _items(part, field)]
    # A long list of affiliations is no reason to refuse a paper.
    text = clean(_text(value[:MAX_FIELD_LENGTH] if isinstance(value, str) else value, field))
    items = (item.strip(" .") for item in re.split("[;|]", text))
    return [item for item in items if item and not _BLANK.fullmatch(item)]


def _institutions(fields: _Fields) -> tuple[str, ...]:
    """List the record's institutions, or else those that stand with its authors."""
    people = fields.raw("authors")
    if not (named := fields.items("institutions")) and isinstance(people, list):
        own = (p.get(key) for p in people if isinstance(p, dict) for key in _OF_A_PERSON)
        named = _items(list(filter(None, own)), "institution")
    uses = Counter(filter(None, (_CONTACT.sub("", name).rstrip(" .,") for name in named)))
    return tuple(name for name, _ in uses.most_common(_MOST_INSTITUTIONS))


def _publication_types(fields: _Fields) -> tuple[str, ...]:
    """List the stated types. Scopus and OpenAlex say "Review" in place of "Article"."""
    entry_types = (*fields.items("entry type"), *fields.items("presentation"))
    stated = (*fields.items("publication types"), *filter(REVIEW_TYPE.fullmatch, entry_types))
    return tuple(dict.fromkeys(stated))


def _mesh_term(heading: str) -> str:
    """Drop the mark of a major topic and the qualifiers: "*Sepsis/blood" is "Sepsis"."""
    return heading.partition("/")[0].strip("* ")


def _is_retracted(fields: _Fields) -> bool:
    if fields.first("retracted").lower() in ("true", "yes", "y", "1", "1.0", "retracted"):
        return True
    if fields.first("decision").lower() == "retracted":  # "Withdrawn" there means from a venue
        return True
    statuses = chain.from_iterable(map(fields.all, ("entry type", "presentation", "remarks")))
    return any(map(retractions.is_status, statuses))


def _stated_version(fields: _Fields) -> int:
    found = re.fullmatch(r"v?([0-9]{1,3})(?:\.0)?", fields.first("preprint version"))
    return int(found[1]) if found else 0


def _arxiv_version(fields: _Fields, arxiv_id: str, links: list[str]) -> int:
    if not arxiv_id:
        return 0
    mentions = " ".join([*fields.all("arxiv"), *fields.all("id"), *links])
    return max(map(int, re.findall(r"\d{4}v([0-9]{1,3})\b", mentions)), default=0)


def _abstract(fields: _Fields) -> str:
    texts = (clean(_TAGGED_HEADING.sub("", text)) for text in fields.all("abstract"))
    return next(filter(None, map(without_boilerplate, texts)), "")


def _citation(fields: _Fields) -> dict[str, Any]:
    remarks = " ".join(fields.all("remarks"))
    keys = fields.all("citation key") + re.findall(r"Citation Key: (\S+)", remarks)
    kinds = fields.all("entry type") + fields.all("presentation")  # "type" may be either
    ends = dict.fromkeys([fields.first("first page"), fields.first("last page")])
    pages = fields.first("pages") or "-".join(filter(None, ends)) or fields.first("article number")
    numbers = {"volume": fields.first("volume"), "issue": fields.first("issue"), "pages": pages}
    kind = next(filter(None, map(entry_type, kinds)), "")
    return {
        "citation_key": next(filter(CITATION_KEY.fullmatch, keys), ""),
        "entry_type": kind,
        "publisher": clean(fields.first("publisher")),
        **{name: _number(text) for name, text in numbers.items() if text},
        **_imprint(fields, kind),
    }


def _imprint(fields: _Fields, kind: str) -> dict[str, str]:
    """Read a book's edition, place and ISBN.

    For an article, exporters put a date and the authors' address there, and a sheet may put a room.
    """
    isbn = _ISBN.search(" ".join(fields.all("isbn")))
    edition = re.sub(r"(?<=\d)\.0$", "", clean(fields.first("edition")))
    if kind == "article" or not (kind or isbn or edition):
        return {}
    return {
        "edition": edition,
        "place": clean(fields.first("place")),
        "isbn": isbn[0] if isbn else "",
    }


def _number(text: str) -> str:
    """Tidy a number: pandas writes 4 as 4.0 in a column with gaps, and others a gap as 0."""
    text = re.sub(r"\s*[-–—]+\s*", "-", re.sub(r"(?<=\d)\.0\b", "", clean(text)))
    return "" if text == "0" else text.strip("-")


def _text(value: Any, field: str) -> str:
    if isinstance(value, str) and len(value) <= MAX_FIELD_LENGTH:  # as nearly all are
        return tidy(value)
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
    """Keep web addresses only: any other scheme could run a script when clicked."""
    found = re.findall(r"(?<![^\s;,])https?://\S+?(?=[;,]?(?:\s|$)|[;,]http)", " ".join(texts))
    return list(dict.fromkeys(quote(link, safe="%/:?#@!$&'*+,;=~") for link in found))


def _arxiv_id(fields: _Fields, addresses: list[str]) -> str:
    for text in fields.all("arxiv"):
        if found := identity.find_arxiv_id(text, bare=True):
            return found
    remarks = chain.from_iterable(map(fields.all, ("remarks", "volume", "issue", "pages")))
    stated = (own[1] for own in map(_OWN_PREPRINT.match, remarks) if own)
    mentions = [*addresses, *fields.all("venue"), *fields.all("id"), *stated]
    return next(filter(None, map(identity.find_arxiv_id, mentions)), "")


def _openreview_id(fields: _Fields, addresses: list[str]) -> str:
    linked, forum = identity.find_openreview_id(" ".join(addresses)), fields.first("openreview")
    is_own = forum == fields.first("id") and re.fullmatch(r"[\w-]{6,40}", forum, re.ASCII)
    return linked or (forum if is_own or identity.is_openreview_id(forum) else "")


def _names(
    value: Any, role: str, stated: Mapping[str, Name]
) -> tuple[tuple[str, ...], tuple[Name, ...]]:
    if not value:
        return (), ()
    return authors.read_names([stated.get(str(person), person) for person in _people(value, role)])


def _people(value: Any, role: str) -> list[str | Name]:
    if isinstance(value, str):
        _text(value, f"{role} list")  # for its limit; the line breaks have to stay
        return list(authors.split_list(value))
    people: list[str | Name] = []
    for stated in value if isinstance(value, list) else [value]:
        person = _person(stated, role)
        people += authors.split_entry(person) if isinstance(person, str) else [person]
    return people


def _person(person: Any, role: str) -> str | Name:
    """Read a person from text, or from the parts that CSL and Zotero give."""
    if isinstance(person, Name):
        return Name(*(clean(_text(part, role)) for part in person))
    if not isinstance(person, dict):
        return _text(person, role)

    def joined(*parts: str) -> str:
        return clean(_text([person.get(part) for part in parts], role))

    if person.get("creatorType", role) != role:
        return ""
    if "literal" in person or ("creatorType" in person and "name" in person):
        return Name(joined("literal", "name"))
    if whole := person.get("fullname") or person.get("name"):
        return _text(whole, role)
    family = joined("dropping-particle", "non-dropping-particle", "family", "lastName")
    given = joined("given", "firstName")
    return Name(family, given, joined("suffix")) if family else given


def _stated_parts(value: Any) -> dict[str, Name]:
    """Read the parts of names, as Shortlist's own JSON gives them."""
    listed = value if isinstance(value, list) else []
    triples = (parts for parts in listed if isinstance(parts, list) and len(parts) == 3)
    stated = (Name(*(_text(part, "author") for part in triple)) for triple in triples)
    return {str(name): name for name in stated}


def _slots(fields: _Fields, warnings: list[str]) -> tuple[Slot | None, Slot | None]:
    """Read the poster's slot and the talk's, from flat columns or from nested objects."""
    poster, oral = (
        _slot(_Fields(nested), warnings) if isinstance(nested := fields.raw(kind), dict) else None
        for kind in ("poster", "oral")
    )
    main, oral = poster or _slot(fields, warnings), oral or _slot(fields, warnings, "oral ")
    is_talk = main and not (poster or oral or main.board) and "poster" not in main.session.lower()
    if is_talk and fields.first("presentation").lower() == "oral":
        return None, main
    return main, oral


def _listed_slots(value: Any, warnings: list[str]) -> tuple[Slot, ...]:
    if not isinstance(value, list):
        return ()
    return tuple(filter(None, (_slot(_Fields(v), warnings) for v in value if isinstance(v, dict))))


def _slot(source: _Fields, warnings: list[str], prefix: str = "") -> Slot | None:
    session, room, board = (source.first(prefix + name) for name in ("session", "room", "board"))
    start, end = (read_moment(source.first(prefix + name), warnings) for name in ("start", "end"))
    found = Slot(clean(session), clean(room), board, start, end)
    return found if found != Slot() else None
