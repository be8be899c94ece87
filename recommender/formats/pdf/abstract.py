"""Where a PDF's abstract starts and ends."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from recommender.formats.pdf import byline
from recommender.formats.pdf.lines import Line, Pages, below, is_prose
from recommender.papers.labels import ABSTRACT_PART

_HEADING = re.compile(
    r"(?:(?P<usual>A ?(?:b ?s ?t ?r ?a ?c ?t|B ?S ?T ?R ?A ?C ?T)|a ?b ?s ?t ?r ?a ?c ?t$)"
    r"|S ?(?:u ?m ?m ?a ?r ?y|U ?M ?M ?A ?R ?Y)|s ?u ?m ?m ?a ?r ?y$"
    r"|Resum(?:en|o)|R[ée]sum[ée]|RESUM(?:EN|O)|Zusammenfassung|摘\s*要)"
    r"(?: \(\d+ words\))?(?:\s*[:.：—–|-][\s—–]*|\s*$|\s+(?=[A-Z]))"
)
_INTRODUCTION = re.compile(r"(?:[1I]\.? ?\|? ?)?i ?ntroduction$|[1I]\.? ?\|? ?background$", re.I)
_WHAT_FOLLOWS = re.compile(
    r"(?i:(?:additional )?k ?e ?y ?-?w ?o ?r ?d ?s|index terms|ccs concepts|acm reference"
    r"|general terms|categories and subject|jel |pacs|msc|(?:\d{4} )?(?:ams|mathematics) subject"
    r"|palabras clave|关键词|(?:[1I]\.? ?\|? ?)?i ?ntroduction$|(?:table of )?contents$"
    r"|(?:author|plain language) summary|abbreviations\b)"
    r"|[1I]\.?\s+[A-Z][\w -]{3,40}$|©|Copyright\W+\d|\S\S? 20\d\d (?:Elsevier|The Auth|Publ)|"
    r"DOI\b|(?:Citation|Received|Correspondence): "
)
_FIRST_PART = re.compile(
    r"(?:IMPORTANCE|BACKGROUND|OBJECTIVES?|PURPOSE|AIMS?)[:.]? [A-Z]"
    r"|(?:Background|Objectives?|Purpose|Context|Aims?|Motivation)(?: (?:and|&) \w+)?[:.] "
)
# Of a publisher's or a repository's own paragraphs.
_NOTICE = re.compile(
    r"©|copyright|creative commons|open.access article|all rights|licen[cs]e[de]? (?:to|under)"
    r"|contents lists|available (?:online )?at|to cite this|terms (?:of use|and cond)|downloaded"
    r"|correspond(?:ence|ing author)|contributed equally|permission to make|(?:was|been) accepted"
    r"|published version|version of (?:this|record)|peer.review|edited by|e-?mail"
    r"|\breceived\b.{0,30}\d{4}",
    re.I,
)
_CLOSED = re.compile(r"[.!?。][\"”)]?(?:\{.*\})?$")
_FEWEST_WORDS, _MOST_WORDS = 20, 700
_LONGEST_LEAFLET = 2  # pages, of a conference abstract that has no other parts


class Abstract(NamedTuple):
    start: Line  # its heading, or else its first line
    texts: list[str]  # line by line
    is_sure: bool


def is_heading(text: str) -> bool:
    return bool(_HEADING.fullmatch(text) or _WHAT_FOLLOWS.match(text))


def ends_front(text: str) -> bool:
    """Tell whether a line starts the abstract or the paper's text, where no authors follow."""
    return bool(_HEADING.match(text)) or starts_body(text)


def starts_body(text: str) -> bool:
    return bool(_INTRODUCTION.match(text) or re.fullmatch(r"1\.?\s+[A-Z][a-z]+", text))


def is_on(page: Sequence[Line]) -> bool:
    return any(map(_heading_in, page))


def find(lines: Sequence[Line], title: Line | None, pages: Pages) -> Abstract | None:
    """Find the abstract under its heading or its first label, or else by how it is set.

    `title` is the title's last line.
    """
    page = [line for line in lines if line.page == lines[0].page]
    under_title = below(title, page) if title else page
    # After the introduction, a "Summary" is that of a chapter. Only a page's own order is unsure.
    body = next(
        (n for n in lines if _INTRODUCTION.match(n.plain) and not _is_label(n, lines)), None
    )
    in_body = set(below(body, lines, within_column=True) if body else ())
    early = [n for n in lines if n not in in_body and (not body or n.page <= body.page)]
    headings = [(line, found) for line in early if (found := _heading_in(line))]
    for line, found in sorted(headings, key=lambda pair: not pair[1]["usual"]):
        if texts := _headed(line, found, lines):
            return Abstract(line, texts, _ends_well(texts[-1]))
    # A narrow column beside the title's holds the journal's own remarks.
    near = (n for n in under_title if not title or n.is_in_column_of(title) or n.width > 200)
    floor = max(
        (n.baseline for n in page if starts_body(n.plain) and not _is_label(n, page)), default=0
    )
    candidates = [line for line in near if line.baseline > floor]
    later = [n for n in early if n.page == page[0].page + 1 and not n.is_in_margin]
    for line in (line for line in candidates if _FIRST_PART.match(line.plain)):
        texts = [each.plain for each in _section(line, lines)]
        return Abstract(line, texts, _ends_well(texts[-1]))
    has_text = any(is_prose(line.plain) and line.is_set_like(pages.body) for line in candidates)
    return _first_paragraph(candidates, lines, pages) or (
        None if has_text else _first_paragraph(later[:5], lines, pages)  # after a title page
    )


def _heading_in(line: Line) -> re.Match[str] | None:
    last_cell = line.spelled.rpartition("\t")[2]  # "article info" may stand beside it
    return _HEADING.match(line.plain) or _HEADING.fullmatch(last_cell)


def _is_label(line: Line, lines: Sequence[Line]) -> bool:
    """Tell whether an "Introduction" heads the first part of an abstract."""
    position = lines.index(line)
    return position > 0 and bool(_HEADING.fullmatch(lines[position - 1].plain))


def _headed(heading: Line, found: re.Match[str], lines: Sequence[Line]) -> list[str]:
    if run_in := found.string[found.end() :]:
        return [run_in, *(line.plain for line in _section(heading, lines)[1:])]
    if found.string != heading.plain:  # it is the right one of two headings
        heading = heading.from_the_right(len(found.string))
    page = [line for line in lines if line.page == heading.page]
    beside = [n for n in page if abs(n.distance_below(heading)) < 1 and n.left > heading.right]
    beside = [line for line in beside if is_prose(line.plain) and line.plain[0].isupper()]
    under = below(heading, page, within_column=True)
    following = lines[lines.index(heading) + 1 :][:1] if heading in lines else []
    is_near = under and under[0].distance_below(heading) < 6
    first = next(iter(under if is_near else beside or following or under), None)
    if beside and first and not is_prose(first.plain) and not _is_part(first):
        first = beside[0]  # the heading stands in the margin
    if not first or (_WHAT_FOLLOWS.match(first.plain) and not _is_part(first)):
        return []
    return [line.plain for line in _section(first, lines, heading=heading)]


def _first_paragraph(
    candidates: Sequence[Line], lines: Sequence[Line], pages: Pages
) -> Abstract | None:
    """Find a paragraph without a heading that is set apart from the text after it."""
    for line in candidates:
        if not _starts_paragraph(line, lines) or line.size < 0.72 * pages.body.size:
            continue
        section = _section(line, lines, is_headed=False)
        texts = [each.plain for each in section]
        words = len(" ".join(texts).split())
        if not _FEWEST_WORDS <= words <= _MOST_WORDS or _NOTICE.search(" ".join(texts[:2])):
            continue
        after = lines[lines.index(section[-1]) + 1 :][:3]
        width = max(each.width for each in section)
        is_like_the_rest = (
            after
            and not is_heading(after[0].plain)
            and after[0].is_set_like(section[-1])
            and line.is_set_like(pages.body)
            and any(abs(each.width / width - 1) < 0.02 for each in after)
        )
        if not is_like_the_rest:
            return Abstract(line, texts, _ends_well(texts[-1]) and not line.is_set_like(pages.body))
        return Abstract(line, texts, False) if pages.count <= _LONGEST_LEAFLET else None
    return None


def _starts_paragraph(line: Line, lines: Sequence[Line]) -> bool:
    def is_text(text: str) -> bool:
        return is_prose(text) and not byline.is_address(text)

    above = [n for n in lines[: lines.index(line)][-1:] if line.follows(n) and is_text(n.plain)]
    is_within = above and not _CLOSED.search(above[0].spelled)
    is_caption = re.match(r"(?:Fig(?:ure)?|Table)\W+\d", line.plain)
    return is_text(line.plain) and line.plain[0].isupper() and not (is_within or is_caption)


def _ends_well(text: str) -> bool:
    """Tell whether a line ends as a sentence does, or else in an address or a trial's number."""
    return bool(_CLOSED.search(text) or re.search(r"(?:[./]\w\S*|\d{5}\)?|\.[\d,–]+)$", text))


def _section(
    first: Line, lines: Sequence[Line], *, heading: Line | None = None, is_headed: bool = True
) -> list[Line]:
    """Take lines up to what follows an abstract, or to a full stop where the setting changes."""
    section = [first]
    while sum(len(line.text.split()) for line in section) <= _MOST_WORDS:
        following = lines[lines.index(section[-1]) + 1 :][:1]
        if following and _goes_on(following[0], section, heading, is_headed):
            rest: Line | None = following[0]
        elif not _ends_well(section[-1].plain):
            rest = _resumed(section, lines)
        else:
            rest = _resumed(section, lines) if _lacks_parts(section) else None
            rest = (
                rest if rest and (_is_part(rest) or section[-1].width > 0.95 * rest.width) else None
            )
        if not rest or rest in section:
            break
        section.append(rest)
    return section


def _goes_on(line: Line, section: Sequence[Line], heading: Line | None, is_headed: bool) -> bool:
    """Tell whether a line goes on with the abstract, right under its last."""
    last, gap = section[-1], line.distance_below(section[-1])
    if line.page != last.page or gap <= 0 or not line.is_in_column_of(last):
        return False
    gaps = (b.distance_below(a) for a, b in pairwise(section[:4]))
    spacing = max(1, min((each for each in gaps if each > 0), default=min(gap, 2)))
    is_closed, is_apart = bool(_CLOSED.search(last.spelled)), gap >= 1.25 * spacing
    is_citation = is_closed and re.search(r"\b10\.\d{4}", line.plain) and not is_prose(line.plain)
    if is_citation or (_WHAT_FOLLOWS.match(line.plain) and (is_closed or is_apart)):
        return False
    if is_headed and gap < 4.5 and _is_subheading(last):
        return True
    if is_closed and _is_part(line):
        return is_headed and gap < 4.5 and _is_next_part(line, section, heading)
    if not line.is_as_large_as(last) and (is_apart or (is_closed and len(section) > 1)):
        return False
    width = max(each.width for each in section)
    is_paragraph = gap / spacing < 2.1 and 0.8 * width < line.width < 1.05 * width
    return not is_apart or (is_headed and is_paragraph)


def _resumed(section: Sequence[Line], lines: Sequence[Line]) -> Line | None:
    """Find where an abstract goes on: past footnotes, margins and a running head."""
    last = section[-1]
    if any(
        n.is_set_like(last) and is_prose(n.plain) for n in below(last, lines, within_column=True)
    ):
        return None  # it was not at the foot of its column
    text = [line for line in section if not _is_subheading(line)] or section
    beside = [line for line in lines if line.page == last.page and line.left > last.right]
    overleaf = [line for line in lines if line.page == last.page + 1]
    width = max(line.width for line in text)
    for place in (beside, overleaf):
        headings = (line for line in place if starts_body(line.plain))
        body = {n for heading in headings for n in below(heading, place, within_column=True)}
        before_body = (line for line in place if line not in body)
        for line in sorted(before_body, key=lambda n: (n.left > last.right, -n.baseline)):
            if _is_subheading(line) and any(map(line.is_set_like, filter(_is_part, section))):
                return line if _is_next_part(line, section, None) else None
            is_text = is_prose(line.plain) or _CLOSED.search(line.spelled) or _is_part(line)
            # The same type in a column of another width is that of the paper, or of a margin.
            fits = place is overleaf or line.width < 1.1 * width
            if is_text and fits and any(map(line.is_set_like, text)):
                return line
    return None


def _is_part(line: Line) -> bool:
    return line.plain[0].isupper() and bool(ABSTRACT_PART.match(line.plain))


def _is_subheading(line: Line) -> bool:
    return _is_part(line) and len(line.plain.split()) < 5 and not re.search(r"[.!?]$", line.plain)


def _parts(section: Sequence[Line]) -> list[str]:
    starts = (ABSTRACT_PART.match(line.plain) for line in section if _is_part(line))
    return [start[0].lower().removesuffix("s") for start in starts if start]


def _lacks_parts(section: Sequence[Line]) -> bool:
    return _is_part(section[0]) and not {"conclusion", "interpretation"} & set(_parts(section))


def _is_next_part(line: Line, section: Sequence[Line], heading: Line | None) -> bool:
    """Tell a part of the abstract from a section of the paper, which may be called the same."""
    if not _is_subheading(line) or line.plain.endswith(":"):
        return not _INTRODUCTION.match(line.plain)
    if not _is_part(section[0]) or (
        heading and heading.is_set_like(line) != heading.is_set_like(section[0])
    ):
        return False
    (name,) = _parts([line])
    return name not in (*_parts(section), "background", "introduction")
