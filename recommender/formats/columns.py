"""What exporters and people call a paper's fields, which column holds what, and when to ask."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from statistics import fmean

from recommender.formats import authors
from recommender.formats.records import Item, Row
from recommender.papers.name_parts import is_east_asian

# Spellings without case, spaces or punctuation, the most trusted first.
_SYNONYMS = {
    "title": "title papertitle articletitle documenttitle itemtitle primarytitle titleprimary ti t1"
    " titles titel titre titulo título 标题 题目 题名 论文标题 篇名 papername paper name",
    "subtitle": "subtitle untertitel soustitre subtítulo 副标题",
    "abstract": "abstract abstractnote paperabstract abstracttext abstracts ab n2 notesabstract"
    " summary résumé resumen zusammenfassung 摘要 description",
    "id": "id paperid key uid recordid",
    "authors": "authors author af authorfullnames au a1 creators creator authornames"
    " authorsprimary speakersauthors contributors autor autoren verfasser auteur auteurs autores"
    " 作者 firstauthor authoryear",
    "editors": "editors editor",
    "name parts": "nameparts",
    "year": "year publicationyear publishedyear yearpublished py pubyear yr y1 jahr année año 年份",
    "date": "publicationdate dateofpublication published date issued da coverdate",
    "venue": "venue journal journaltitle journalname booktitle containertitle publicationtitle"
    " sourcetitle periodicalfull proceedingstitle journalbook conference conferencename t2 jf jo"
    " so source",
    "volume": "volume journalvolume vol vl vo",
    "issue": "issue journalissue is",
    "pages": "pages page pagination",
    "first page": "startpage pagestart firstpage sp bp",
    "last page": "endpage pageend lastpage otherpages ep",
    "article number": "articlenumber artno ar c7",
    "publisher": "publisher pb pu",
    "edition": "edition",
    "place": "placeofpublication publisherplace place address location",
    "isbn": "isbn isbns",
    "entry type": "itemtype documenttype dt entrytype referencetype publicationtype contenttype"
    " doctype",
    "citation key": "citationkey citekey bibtexkey",
    "url": "url paperurl link ur articleurl html virtualsiteurl links oralurl fulltextlink plink",
    "pdf": "pdfurl pdf pdflink paperpdfurl l1",
    "doi": "doi itemdoi do di doilink",
    "arxiv": "arxivid arxiv eprint archiveid",
    "remarks": "extra note notes n1 number howpublished m1 m2 an",
    "openreview": "openreviewid forum",
    "topic": "topic primaryarea area category",
    "decision": "decision",
    "track": "track",
    "institutions": "institutions affiliations institution affiliation authoraffiliations",
    "code": "codeurl codelink code github repository",
    "publication types": "publicationtypes",
    "mesh": "meshterms meshheadings mesh",
    "retracted": "retracted isretracted",
    "preprint version": "preprintversion",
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
    "posters elsewhere": "posterselsewhere",
    "orals elsewhere": "oralselsewhere",
}
_MEANINGS = {
    spelling: (field, trust)
    for field, spellings in _SYNONYMS.items()
    for trust, spelling in enumerate(spellings.split())
}

# The header above each field, such as "title" or "abstract"; "" says that there is none.
Columns = Mapping[str, str]

FIELDS = (
    *("title", "abstract", "authors", "year", "date", "venue", "doi", "url", "pdf", "arxiv"),
    *("subtitle", "topic", "volume", "issue", "pages", "publisher", "edition", "place", "isbn"),
    *("editors", "entry type", "citation key"),
    *("id", "decision", "presentation", "session", "room", "board", "start", "end"),
)
NAMING_FIELDS = ("title", "abstract", "doi", "arxiv", "url")  # a paper needs one of them
_LONG_TEXT = 15  # words
_REMARK = re.compile(r"note|why|comment|tldr|review|remark|annot", re.I)
_NOT_PROSE = re.compile(
    r"referenc|citation|affiliat|institution|fund|address|keyword|terms|subjects|tags|attach"
    r"|author|copyright|conference|bibtex|acknowledg|event",
    re.I,
)
_TELLING_CELLS = {
    "doi": re.compile(r"\S*\b10\.\d{4,9}/\S+$"),
    "url": re.compile(r"https?://\S+$"),
    "year": re.compile(r"(?:1[,. ]?9|2[,. ]?0)\d\d(?:\.0)?$"),
}
_IN_NAMES = {"van", "von", "de", "der", "da", "et", "al.", "&"}
_RANK = re.compile(
    r"(?:\w+ ){0,2}(?:Dr|Mrs?|Ms|Prof(?:essor)?|Lecturer|Student|Postdoc|Fellow)\.?", re.I
)
_NAMES_A_TITLE = re.compile(r"tit|t[ií]tulo|标题|题目|题名|篇名|^t[i1]$", re.I)


@lru_cache(maxsize=4096)
def field_of(header: str) -> tuple[str, int]:
    """Find the field that a header names, and its place among the spellings; ("", 0) if none."""
    return _MEANINGS.get(re.sub(r"\(s\)|[\W_]", "", header[:200].casefold()), ("", 0))


def headers_of(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(header for row in rows for header in row.fields))


def guessed(rows: Sequence[Row], *, is_sheet: bool) -> dict[str, str]:
    """Choose the most trusted column for each field that has one."""
    guess: dict[str, str] = {}
    for header in sorted(headers_of(rows), key=field_of):
        field = field_of(header)[0]
        if field in FIELDS and not (is_sheet and _is_no_title(header, rows)):
            guess.setdefault(field, header)
    return guess


def within(columns: Columns, part: str) -> dict[str, str]:
    """Return the choices for one tab or file: the general ones, and its own, as "Autumn!title"."""
    own = {key[len(part) + 1 :]: h for key, h in columns.items() if key.startswith(f"{part}!")}
    return {key: header for key, header in columns.items() if "!" not in key} | own


def suggested(rows: Sequence[Row], guess: Columns) -> dict[str, str]:
    """Suggest columns to a reader who will be asked, by what their cells look like."""
    answer = dict(guess)
    if not why_unclear(rows, {}, guess):
        return answer

    def suggest(field: str, fits: Callable[[str], bool], rank: Callable[[str], float]) -> None:
        free = (h for h in _unexplained(headers_of(rows)) if h not in answer.values())
        if field not in answer and (header := max(filter(fits, free), key=rank, default="")):
            answer[field] = header

    def length(header: str) -> float:
        return fmean(map(len, _texts(rows, header)))

    people = partial(_share, rows, _are_people)
    for field, pattern in _TELLING_CELLS.items():
        share = partial(_share, rows, pattern.match)
        suggest(field, partial(_is_most, share), share)
    suggest("abstract", lambda h: _holds_text(rows, h, _LONG_TEXT) and people(h) < 0.5, length)
    suggest("title", lambda h: _holds_text(rows, h, 2), lambda h: length(h) * (1.01 - people(h)))
    if "title" not in answer or (people(answer["title"]) > 0.9 and "title" not in guess):
        # Long titles were taken for abstracts, or else there are none.
        answer.pop("title", None)
        if "abstract" in answer and "abstract" not in guess and length(answer["abstract"]) < 200:
            answer["title"] = answer.pop("abstract")
    suggest("authors", partial(_is_most, people), length)
    return answer


def _share(rows: Sequence[Row], fits: Callable[[str], object], header: str) -> float:
    texts = _texts(rows, header)
    return sum(bool(fits(text)) for text in texts) / max(1, len(texts))


def _is_most(share: Callable[[str], float], header: str) -> bool:
    return share(header) > 0.5


def _are_people(text: str) -> bool:
    names = [name.split() for name in authors.split_list(text[:1000])]
    is_named = any(len(words) > 1 or is_east_asian(words[0]) for words in names if words)
    return is_named and all(
        len(words) < 5 and all(not word[0].islower() or word in _IN_NAMES for word in words)
        for words in names
    )


def _unexplained(headers: Sequence[str]) -> list[str]:
    return [h for h in headers if not (field_of(h)[0] or _REMARK.search(h) or _NOT_PROSE.search(h))]


def is_unexplained_text(name: str, text: str) -> bool:
    """Tell whether a field is as long as an abstract, under a name that does not say what it is."""
    return len(text[:1000].split()) >= _LONG_TEXT and bool(_unexplained([name]))


def _is_no_title(header: str, rows: Sequence[Row]) -> bool:
    """Tell whether a column only sounds like the title.

    "Name" is as often a person, "Paper" a link, and "Title" on a form "Dr".
    """
    if field_of(header)[0] != "title":
        return False
    if _NAMES_A_TITLE.search(header):
        titles = _texts(rows, header)
        return 2 * sum(bool(_RANK.fullmatch(title)) for title in titles) > len(titles)
    cells = [text.split() for text in _texts(rows, header)]
    is_name = "paper" not in header.lower()
    unlike = sum(len(words) == 1 or (is_name and _may_be_person(words)) for words in cells)
    return 2 * unlike >= len(cells)


def _may_be_person(words: list[str]) -> bool:
    is_capitalised = all(word[0].isupper() or word in _IN_NAMES for word in words)
    return len(words) < 3 or (len(words) < 5 and is_capitalised and ":" not in "".join(words))


def why_unclear(rows: Sequence[Row], columns: Columns, guess: Columns) -> str:
    """Say why the columns cannot be told without asking, if they cannot."""
    headers = headers_of(rows)
    if missing := [header for header in columns.values() if header and header not in headers]:
        return f"There is no column “{missing[0]}”"
    if not rows or "title" in columns or "abstract" in columns:
        return ""
    if any(re.match(r"(title|abstract) \(column \d+\)", header, re.I) for header in headers):
        return "Two columns have the same name, so pick the one to use"
    others = [header for header in _unexplained(headers) if header not in columns.values()]
    is_named = any(field_of(header)[0] == "title" for header in headers)
    if "title" not in guess and (
        is_named or "abstract" not in guess or any(_holds_text(rows, h, 3) for h in others)
    ):
        return "It is not clear which column holds the title"
    if "abstract" not in guess and any(_holds_text(rows, h, _LONG_TEXT) for h in others):
        return "It is not clear which column holds the abstract"
    return ""


def may_hold_papers(rows: Sequence[Row], guess: Columns) -> bool:
    """Tell a list of papers from a tab of notes or numbers beside it."""
    fields = suggested(rows, guess).keys()
    is_a_table = len(rows) > 2 or len(headers_of(rows)) > 1
    return "abstract" in fields or (is_a_table and not fields.isdisjoint({"title", "doi"}))


def _texts(rows: Sequence[Row], header: str) -> list[str]:
    cells = (row.fields.get(header) for row in rows)
    return [cell.strip() for cell in cells if isinstance(cell, str) and cell.strip()]


def _holds_text(rows: Sequence[Row], header: str, words: int) -> bool:
    """Tell whether half of a column's filled cells are that long. A Chinese word has two signs."""

    def is_text(text: str) -> bool:
        length = len(re.findall(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+", text[:1000]))
        return length >= words and text.count(";") < max(4, length / 10)

    texts = _texts(rows, header)
    return 2 * sum(map(is_text, texts[:100])) >= len(texts[:100]) > 0


def with_columns(item: Item, columns: Columns) -> Item:
    if not columns or not isinstance(item, Row):
        return item
    others = {
        header: value
        for header, value in item.fields.items()
        if field_of(header)[0] not in columns and header not in columns.values()
    }
    chosen = {field: item.fields.get(header) for field, header in columns.items()}
    is_untitled = {"title derived": "yes"} if columns.get("title") == "" else {}
    return Row(item.line, others | chosen | is_untitled)


def with_whole_names(items: list[Item], header: str) -> list[Item]:
    """Keep "Lloyd Quell, Mara Jane" as one person, in a column of "Surname, Given"."""
    if not authors.has_surnames_first(_texts([i for i in items[:100] if type(i) is Row], header)):
        return items

    def closed(row: Row) -> Row:
        text = str(row.fields.get(header, ""))
        is_one = text.count(",") == 1 and not re.search(r"[;&\n]| and ", text)
        return Row(row.line, {**row.fields, header: f"{text};"}) if is_one else row

    return [closed(item) if isinstance(item, Row) else item for item in items]


def unused_text(rows: Sequence[Row], columns: Columns) -> str:
    """Warn of the columns of long text that no field is read from."""
    used = [rows[0].fields.get(header) for header in columns.values()] if rows else []
    unused = [
        f"“{header[:40]}”"
        for header in headers_of(rows[:1])
        if header not in columns.values()
        and field_of(header)[0] in ("", "title", "abstract", "remarks")
        and not _NOT_PROSE.search(header)
        and not (rows[0].fields.get(header) and rows[0].fields[header] in used)  # a copy
        and _holds_text(rows, header, _LONG_TEXT)
    ]
    return f"The long text under {', '.join(unused)} was not used." if unused else ""


def repeated_titles(rows: Sequence[Row], header: str) -> str:
    """Warn if the title column looks like one of presenters or topics, which repeat.

    Exports repeat titles too, where they list a paper twice or two papers share one.
    """
    distinct = {repr(row.fields): row for row in rows}
    uses = Counter(_texts(list(distinct.values()), header))
    repeated = {title: count for title, count in uses.most_common() if count > 1}
    if _NAMES_A_TITLE.search(header):  # as in a form, where it holds "Dr" and "Prof"
        repeated = {t: count for t, count in repeated.items() if count > 2 and len(t) < 20}
    if not repeated or sum(repeated.values()) < len(rows) / 5:
        return ""
    title, count = next(iter(repeated.items()))
    return (
        f"The column “{header[:40]}” may not hold the titles:"
        f" “{title[:40]}” stands in it {count} times."
    )
