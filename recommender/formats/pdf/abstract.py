"""Where a PDF's abstract starts and ends."""

import re
from collections.abc import Sequence
from itertools import dropwhile

from recommender.formats.pdf import byline
from recommender.formats.pdf.lines import Line
from recommender.papers.labels import ABSTRACT_PART

_HEADING = re.compile(
    r"(?:A ?(?:b ?s ?t ?r ?a ?c ?t|B ?S ?T ?R ?A ?C ?T)|a ?b ?s ?t ?r ?a ?c ?t$|Summary|SUMMARY"
    r"|Resum(?:en|o)|R[ée]sum[ée]|RESUM(?:EN|O)|Zusammenfassung|摘\s*要)"
    r"(?: \(\d+ words\))?(?:\s*[:.：—–|-][\s—–]*|\s*$|\s+(?=[A-Z]))"
)
_WHAT_FOLLOWS = re.compile(
    r"(?i:(?:additional )?key ?-?words|index terms|ccs concepts|acm reference|general terms"
    r"|categories and subject|jel |pacs|msc|(?:\d{4} )?(?:ams|mathematics) subject|palabras clave"
    r"|关键词|(?:[1I]\.? ?\|? ?)?i ?ntroduction$|(?:table of )?contents$)"
    r"|[1I]\.?\s+[A-Z][\w -]{3,40}$|©|Copyright\W+\d|DOI\b|(?:Citation|Received): "
)
_FIRST_PART = re.compile(
    r"(?:IMPORTANCE|BACKGROUND|OBJECTIVES?|PURPOSE) [A-Z]"
    r"|(?:Background|Objectives?|Purpose|Context)[:.] "
)
_CLOSED = re.compile(r"[.!?。][\"”)]?(?:\{.*\})?$")
_FEWEST_WORDS, _MOST_WORDS = 20, 700
_BYLINE_LINES = 60


def is_heading(text: str) -> bool:
    return bool(_HEADING.fullmatch(text) or _WHAT_FOLLOWS.match(text))


def is_on(page: Sequence[Line]) -> bool:
    return any(_HEADING.match(line.plain) for line in page)


def is_prose(text: str) -> bool:
    words = text.split()
    return 2 * sum(word.islower() for word in words) > len(words) > 5


def find(lines: Sequence[Line]) -> tuple[int, list[str]]:
    """Find the abstract: its place among the lines below the title, and its text, line by line.

    Where there is no heading, as in physics journals, it is the first paragraph.
    """
    for position, line in enumerate(lines):
        last_cell = line.spelled.rpartition("\t")[2]  # "article info" may stand beside it
        heading = _HEADING.match(line.plain) or _HEADING.fullmatch(last_cell)
        if heading and (run_in := heading.string[heading.end() :]):
            return position, [run_in, *(each.plain for each in _section(lines[position:])[1:])]
        if heading and (section := _section(_under(line, lines[position + 1 :]))):
            is_empty = _WHAT_FOLLOWS.match(section[0].plain) and not _is_part(section[0])
            return position, [] if is_empty else [each.plain for each in section]
        if line.page == lines[0].page and _FIRST_PART.match(line.plain):
            return position, [each.plain for each in _section(lines[position:])]
        if re.fullmatch(r"(?i:[1I]\.? +i ?ntroduction)", line.plain):
            lines = lines[:position]  # a later "Summary" is that of a chapter
            break
    for position, line in enumerate(lines[:_BYLINE_LINES]):
        if line.page > lines[0].page:
            break
        if is_prose(line.plain) and line.plain[0].isupper() and not byline.is_address(line.plain):
            texts = [each.plain for each in _section(lines[position:], is_headed=False)]
            if _FEWEST_WORDS <= len(" ".join(texts).split()) <= _MOST_WORDS:
                return position, texts
    return min(len(lines), _BYLINE_LINES // 3), []


def _under(heading: Line, lines: Sequence[Line]) -> list[Line]:
    """Return the lines under a heading, without a column of keywords to its left."""
    return list(dropwhile(lambda n: n.right < heading.left and not is_prose(n.plain), lines))


def _section(lines: Sequence[Line], *, is_headed: bool = True) -> list[Line]:
    """Take lines up to what follows an abstract, or to a full stop where the setting changes."""
    section, words = list(lines[:1]), 0
    for line in lines[1:]:
        last, gap = section[-1], line.distance_below(section[-1])
        spacing = max(1, section[1].distance_below(section[0]) if len(section) > 1 else min(gap, 2))
        is_closed, is_apart = bool(_CLOSED.search(last.spelled)), not 0 < gap < 1.25 * spacing
        is_resized = not line.is_as_large_as(last) and (len(section) > 1 or is_apart)
        words += len(last.text.split())
        if words > _MOST_WORDS or (_WHAT_FOLLOWS.match(line.plain) and (is_closed or is_apart)):
            break
        is_subheaded = _is_part(last) and len(last.plain.split()) < 5 and not is_closed
        if is_headed and 0 < gap < 3.5 and (is_subheaded or (is_closed and _is_part(line))):
            section.append(line)
            continue
        if is_resized and is_apart and not is_closed and line.size < last.size:
            continue  # a footnote or a page number, where it goes on in the next column
        if is_resized and (is_apart or is_closed):
            break
        goes_on = is_headed and _is_next_paragraph(line, section, gap / spacing)
        if is_apart and (is_closed or gap > 0) and not goes_on:
            break
        section.append(line)
    return section


def _is_part(line: Line) -> bool:
    return line.plain[0].isupper() and bool(ABSTRACT_PART.match(line.plain))


def _is_next_paragraph(line: Line, section: Sequence[Line], gap: float) -> bool:
    width = max(each.right - each.left for each in section)
    return 0 < gap < 2.1 and 0.8 * width < line.right - line.left < 1.05 * width
