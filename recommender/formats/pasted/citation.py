"""The parts of one formatted reference.

Every style starts with the authors. The title follows in quotes (IEEE, MLA, Chicago), after the
year (APA, Harvard, ACM) or at once (Vancouver, Nature), and then comes the source.
"""

import re
from typing import Any

from recommender.formats.pasted import bylines
from recommender.papers import identity

MAX_LENGTH = 3000
_SOURCE_WORDS = 60  # more are prose that happens to open with a name

_YEAR = r"(?<![\d:/–-])(?<!\d\.)(?:1[5-9]|20)\d\d(?![\d–]|[.-]\d{3})"
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_UNDATED = r"n\.d\.|in press"
_DATE = re.compile(
    rf"\((?:({_YEAR})[a-z]?(?:, [^()]{{1,20}})?|{_UNDATED})\)[.,:]? |({_YEAR})[a-z]?[.,:] "
)
_ADDRESS = re.compile(
    r"(?:\[Online\]\. |(?:Available|Retrieved)\b[\w ,]{0,30}:? |URL:? |(?i:doi):? ?){0,3}"
    r"<?(https?://\S+|\b10\.\d{4,9}/\S+)|\b(?:PM(?:C)?ID:? \w+[.;]?|Epub \d{4}[\w ]*\.)"
)
_QUOTED = re.compile(r"[“\"](.+?)[,.]?[”\"][.,]?(?: |$)|[‘'](.+?)[’'][.,]")
_MEDIUM = re.compile(r" ?\[(?:[A-Z/]{1,5}|\w+\W*s? (?:dissertation|thesis).*|Internet|Preprint)\]$")
_SENTENCE_END = re.compile(
    r"(?<!\bvs\.)(?<!\bSt\.)(?<!\b[A-Za-z]\.[A-Za-z]\.)(?<=[.?!]) (?=[^a-z]|[a-z]+[A-Z])"
)
_SOURCE_MARK = re.compile(r"^In:? |^Proc|[Rr]xiv|arXiv|, \d|\d ?[(:]|\d[–-]\d|: \w+[;,]|\bpp\.")
_PART_OF = re.compile(r"[Ii]n:? (.{0,200}?(?:\([Ee]ds?\.?\)|, editors?)[.,:]? )?")
_NUMBERS = [
    # 2019 Mar 4;4(2):11-9
    rf"{_YEAR}[\w -]*; ?(?P<volume>\w+)(?: ?\((?P<issue>[^()]+)\))?(?:: ?(?P<pages>[\w–-]+))?",
    # vol. 4, no. 2
    r"\b[Vv]ol(?:\.|ume) ?(?P<volume>\w+)(?:, [Nn]o\. ?(?P<issue>[\w–-]+))?",
    # 4(2), 11–19 and 4.2 (2019): 11–19
    rf"(?<=[ ,])(?<!pp\. )(?!{_YEAR}(?!\(\d\d?\)))(?P<volume>\d{{1,4}})"
    rf"(?:(?: ?\(|, no\. |\.)(?!{_YEAR})(?P<issue>[\w–-]+)\)?)?(?: \({_YEAR}\))?"
    rf"(?:[,: ] ?(?:Article )?(?!{_YEAR})(?P<pages>\w?\d+(?:[–-]+\w+)?))?(?=[.,]|$| \()",
]
_PAGES = re.compile(r"\b(?:pp?\.|pages) ?(\w+(?: ?[–-]+ ?\w+)?)|, (\d+[–-]+\d+)\b")
_VENUE_END = re.compile(
    r"\(?\b(?:(?:[Vv]ol\.|[Vv]olume|pp?\.|pages) ?\d|\d\w\w ed\.\W)(?<!^\d\w\w ed\. )|, \d+[–-]"
    rf"|(?:^|[,.;] )(?:{_MONTH}\w*\.? )?{_YEAR}(?! [A-Z]\w{{3}})|\({_YEAR}|\[[A-Z]"
)
_PUBLISHER = re.compile(r"(?:.*: )?(.*\b(?:Press|Publish\w+|Springer|Wiley|Routledge|Books))$")


def starts_with_authors(line: str) -> bool:
    """Tell whether a line starts with authors, and not with such as "Sleep Notes, 4(2)"."""
    authors, rest = bylines.split_off(line[:MAX_LENGTH] + " ", _DATE)
    is_source = re.match(r"\d|vol\.|pp\.|http|$", rest) and not _DATE.match(rest)
    if not authors or re.match(r"In:? ", line):
        return False
    return not (is_source and not re.search(r"\b\w\.|, ", authors))


def has_date(text: str) -> bool:
    return bool(re.search(rf"{_YEAR}|\((?:{_UNDATED})\)", text))


def parse(reference: str) -> dict[str, Any] | None:
    """Read a reference's fields, or return None if this is no reference."""
    if len(reference) > MAX_LENGTH or not has_date(reference):
        return None
    addresses = [found[1].rstrip(">.") for found in _ADDRESS.finditer(reference) if found[1]]
    text = " ".join(re.sub(r"(?<!\w)\*+(?=\w)|(?<=\w\w)\*+|(?<=\W)\*+", "", reference).split())
    text = re.sub(r"(?<=[\u4e00-\u9fff\]])([.,])(?=\S)", r"\1 ", text)  # Chinese has no spaces
    authors, rest = bylines.split_off(_ADDRESS.sub("", text).strip(), _DATE)
    if not authors:
        return None
    date = _DATE.match(rest)
    title, source = _title_and_source(rest[date.end() :] if date else rest)
    fields = source_fields(source)
    if date:
        fields["year"] = date[1] or date[2] or ""
    elif not fields["year"] or len(source.split()) > _SOURCE_WORDS:
        return None
    return fields | {
        "title": _MEDIUM.sub("", title),
        "authors": authors,
        "doi": addresses,
        "url": [address for address in addresses if "doi.org/" not in address],
        "arxiv": identity.find_arxiv_id(source.replace(" abs/", " arXiv:")),
    }


def source_fields(source: str) -> dict[str, Any]:
    """Read the fields of "Sleep Notes, 4(2), 11–19", "Sleep Notes. 2019;4(2):11-9" and the like."""
    part_of = _PART_OF.match(source)
    source = source[part_of.end() :] if part_of else source
    numbers = next(filter(None, (re.search(pattern, source) for pattern in _NUMBERS)), None)
    fields: dict[str, Any] = numbers.groupdict() if numbers else {}
    if pages := _PAGES.search(source):
        fields["pages"] = fields.get("pages") or pages[1] or pages[2]
    unpaged = source.replace(fields["pages"], "") if fields.get("pages") else source
    years = re.findall(rf"{_YEAR}(?=[\w -]*;)", source) or re.findall(_YEAR, unpaged)
    ends = [found.start() for found in (numbers, _VENUE_END.search(source)) if found]
    venue = source[: min(ends, default=None)].strip(" .,;:(")
    fields["year"] = "".join(years[-1:])
    if part_of:
        is_meeting = re.search(r"\b(?:Proc|Conf|Workshop|Symp|Advances in Neural)", venue)
        fields["entry type"] = "incollection" if part_of[1] and not is_meeting else "inproceedings"
    elif not numbers and (publisher := _PUBLISHER.match(venue)):
        return fields | {"publisher": publisher[1], "entry type": "book"}
    return fields | {"venue": venue}


def _title_and_source(text: str) -> tuple[str, str]:
    quoted = _QUOTED.match(text)
    # The quotes may be around only the first words of the title.
    if quoted and not re.match(r"[:–—]|(?!in |arXiv|vol)[a-z]", text[quoted.end() :].lstrip()):
        return quoted[1] or quoted[2], text[quoted.end() :].strip()
    title, *rest = _SENTENCE_END.split(text)
    # In some styles only a comma ends it: "Title, J. Examples 4 (2021) 11–19."
    cut = re.search(r", (?:in: |[A-Z]\.$|\d\w\w ed\.$)", title)
    if cut := cut or (None if rest else re.search(r", (?=[^,]*\d)", title)):
        return title[: cut.start()], text[cut.start() + 2 :]
    while len(rest) > 1 and _is_more_title(rest[0], rest[1], title):
        title += f" {rest.pop(0)}"
    return title.removesuffix("."), " ".join(rest)


def _is_more_title(sentence: str, following: str, before: str) -> bool:
    if _SOURCE_MARK.search(sentence) or following[0].isdigit() or following[0] == "(":
        return False
    is_part = re.match(r"Part |[IVX]+\.$", sentence) or re.search(r"\b[IVX]+\.$", before)
    is_worded = any(word.islower() and len(word) > 3 for word in sentence.split())
    return bool(is_part or is_worded or (before[-1] in "?!" and len(sentence.split()) > 2))
