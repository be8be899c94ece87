"""Find a paper's title, authors, abstract and ids by how its first pages are set."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import Any

from recommender.formats.pdf import abstract, byline
from recommender.formats.pdf.lines import Line, joined, without_line_numbers
from recommender.formats.records import Unreadable
from recommender.papers import identity

_BANNER = re.compile(
    r"(?:(?:original|research|review|regular|full length|open|short) ?)+(?:article|paper|access)?$"
    r"|articles?$|letters?$|(?:the |international )*(?:journal|proceedings|transactions) o[fn] "
    r"|.*\b(?:vol\.|volume) ?\d|.*(?:www\.|https?:)|arxiv:|(?:a )?preprint$|draft$|chapter \d+$"
    r"|running (?:head|title)|(?:authors?|affiliations?):",
    re.I,
)
_FOOTNOTE_MARK = re.compile(r"\{(?:[^\w{}]+|\w\))\}|[∗†‡⋆✩☆★]+|\*+$")
_STAMP = re.compile(r"arXiv:(\S+)(?: \[[\w.-]+\] (\d+ \w+ \d{4})|(?<=v\d)$)")
_PUBLISHED = re.compile(r"(?:©|Copyright|Published(?: online)?:?)[^\n]{0,40}?((?:19|20)\d\d)")
_OWN = re.compile(r"\bcit(?:e|ation)\b|this (?:article|paper)|©|copyright|received", re.I)
_OF_DATA = re.compile(r"zenodo|figshare|dryad|osf\.io")
_COVER = re.compile(r"repository|researchgate|jstor|to cite this|terms (?:of use|and cond)", re.I)
_TITLE_LINES, _TITLE_WORDS = 5, 30


def fields(lines: Sequence[Line], stated_title: str) -> dict[str, Any]:
    """Read a paper's fields from its first pages.

    The title in the file's properties is as often a file name, or that of a template.
    """
    upright = _without_cover(without_line_numbers([line for line in lines if line.is_upright]))
    first_page = [line for line in upright if line.page == upright[0].page]
    title = _title(first_page, stated_title)
    context = " ".join(line.plain for line in upright).lower()
    start, paragraph = abstract.find(upright[title.stop :])
    if not (title or paragraph):
        raise Unreadable("Neither a title nor an abstract was found on the PDF's first pages.")
    return _identifiers([line for line in lines if line.page <= upright[0].page]) | {
        "title": joined([_without_marks(first_page[position]) for position in title], context),
        "authors": byline.authors(first_page[title.stop :][:start]),
        "abstract": joined(paragraph, context),
    }


def _without_cover(lines: list[Line]) -> list[Line]:
    """Drop the sheet that a repository puts before the paper."""
    sheet, rest = [n for n in lines if n.page == 0], [n for n in lines if n.page > 0]
    is_cover = any(_COVER.search(line.plain) for line in sheet) and not abstract.is_on(sheet)
    return rest if is_cover and abstract.is_on([n for n in rest if n.page == 1][3:]) else lines


def _without_marks(line: Line) -> str:
    return re.sub("[{}]", "", _FOOTNOTE_MARK.sub("", line.spelled.removeprefix("Title:"))).strip()


def _title(page: Sequence[Line], stated: str) -> range:
    """Find the stated title if it is on the page, or else the largest type: bold before high."""

    def letters(text: str) -> str:
        return "".join(identity.plain_words(text))

    def fitness(block: range) -> tuple[bool, bool, float, bool, float]:
        text = " ".join(_without_marks(page[position]) for position in block)
        is_stated = len(stated.split()) > 2 and letters(text) == letters(stated)
        # A masthead is often a single word, or a few in lower case.
        is_phrase = len(text.split()) > (3 if text.islower() else 1) or not text.isascii()
        first = page[block.start]
        return is_stated, is_phrase, round(first.size), first.is_bold, first.baseline

    return max((b for b in _blocks(page) if _may_be_title(b, page)), key=fitness, default=range(0))


def _blocks(lines: Sequence[Line]) -> Iterator[range]:
    """Yield runs of lines that are set alike, one below the other."""
    start = 0
    for position, (above, line) in enumerate(pairwise(lines), 1):
        # A large title may have a line in italics. In a small one, that is the authors' line.
        is_alike = line.is_as_large_as(above) and (line.font == above.font or line.size > 13)
        if not (is_alike and 0 < line.distance_below(above) < 2.5):
            yield range(start, position)
            start = position
    if lines:
        yield range(start, len(lines))


def _may_be_title(block: range, page: Sequence[Line]) -> bool:
    text = " ".join(page[position].plain for position in block)
    following = page[block.stop].plain if block.stop < len(page) else ""
    return (
        len(block) <= _TITLE_LINES
        and sum(map(str.isalpha, text)) > 3
        and not (text.endswith(".") and len(text.split()) > _TITLE_WORDS)
        and not (_BANNER.match(text) or abstract.is_heading(text))
        and not following.lower().startswith("journal homepage")  # under a journal's name
    )


def _identifiers(page: Sequence[Line]) -> dict[str, str]:
    """Find the paper's own ids: arXiv's stamp in the margin, and a DOI that is not cited."""
    stamp = next(filter(None, (_STAMP.match(line.plain) for line in page)), None)
    own = list(takewhile(lambda n: n.plain.lower() not in ("references", "bibliography"), page))
    dois = [doi for position in range(len(own)) if (doi := _own_doi(own, position))]
    published = _PUBLISHED.search("\n".join(line.plain for line in own))
    return {
        "arxiv": stamp[1] if stamp else "",
        "date": (stamp and stamp[2]) or "",
        "year": published[1] if published else "",
        "doi": max(dois, key=dois.count, default=""),
    }


def _own_doi(page: Sequence[Line], position: int) -> str:
    """Return a line's DOI if it is the paper's own.

    One within a paragraph or a footnote is cited, unless that tells how to cite this paper.
    """
    line, following = page[position], page[position + 1 : position + 2]
    text = line.plain
    if following and re.search(r"\b10\.\d{4,9}/(?:\S*[/-])?$|\b10\.$", text):
        text += following[0].plain
    if not (doi := identity.find_doi(text)) or _OF_DATA.search(doi):
        return ""
    paragraph = [
        near
        for near in page[max(0, position - 1) : position + 2]
        if near.is_as_large_as(line) and abs(near.distance_below(line)) < 2.5
    ]
    around = " ".join(near.plain for near in paragraph)
    is_alone = re.fullmatch(r"(?i:doi:? )?\S+[^.,)]", text)
    is_footnote = any(re.match(r"\{\d+\}", near.text) for near in paragraph[:2]) and not is_alone
    is_cited = is_footnote or (abstract.is_prose(around) and not is_alone)
    return "" if is_cited and not _OWN.search(around) else doi
