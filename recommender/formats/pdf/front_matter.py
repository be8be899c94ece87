"""Read a paper's fields from its first pages, and say which of them are in doubt."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from rapidfuzz.fuzz import partial_ratio

from recommender.formats.fields import with_subtitle
from recommender.formats.pdf import abstract, byline, identifiers, title
from recommender.formats.pdf.lines import (
    Line,
    Pages,
    Stated,
    below,
    fullest,
    is_prose,
    joined,
    letters,
    without_line_numbers,
)
from recommender.formats.pdf.title import Title
from recommender.formats.records import Unreadable

_COVER = re.compile(
    r"repository|researchgate|jstor|to cite this|terms (?:of use|and cond)|citation for published",
    re.I,
)
_LINES_OF_A_NOTICE = 25  # a cover sheet has no more in the type of the paper's text
_LINES_WITHOUT_ABSTRACT = 40  # in which the authors are looked for


class Reading(NamedTuple):
    fields: dict[str, Any]
    doubt: str


def read(lines: Sequence[Line], stated: Stated) -> Reading:
    upright = fullest(without_line_numbers([line for line in lines if line.is_upright]))
    if not upright:
        raise Unreadable("The PDF's text is not upright; turn its pages, and save it again.")
    pages = Pages(upright, stated.pages)
    titles = _titles(pages, stated)
    found = titles[-1] if titles else None
    first = found.lines[0].page if found else upright[0].page
    last_line = (found.lines + found.subtitle)[-1] if found else None
    summary = abstract.find([line for line in upright if line.page >= first], last_line, pages)
    if not summary and len(titles) > 1 and abstract.is_on(cover := pages.page(upright[0].page)):
        summary = abstract.find(cover, None, pages)
    if not (found or summary):
        raise Unreadable("Neither a title nor an abstract was found on the PDF's first pages.")
    start = summary.start if summary else None
    printed = next(filter(None, (_authors(each, start, pages) for each in reversed(titles))), [])
    authors = _with_stated(printed, stated, pages)
    front, later = [n for n in lines if n.page <= first], [n for n in lines if n.page > first]
    front, later = ([line for line in some if line.plain] for some in (front, later))
    doi, year = identifiers.doi(front, later, stated), identifiers.year(front, later, stated)
    arxiv_id, day = identifiers.arxiv_stamp(front)
    fields = {
        "title": _spelled(found, pages) if found else "",
        "authors": authors,
        "abstract": joined(summary.texts, pages.text) if summary else "",
        "doi": doi.value,
        "arxiv": arxiv_id,
        "date": day,
        "year": "" if day else year.value,
        "venue": stated.venue if doi.value else "",
    }
    sure = {
        "title": bool(found and found.is_sure),
        "authors": bool(authors),
        "abstract": bool(summary and summary.is_sure),
        "DOI": doi.is_sure,
        "year": year.is_sure or bool(day),
    }
    return Reading(fields, _doubt(sure, fields))


def _titles(pages: Pages, stated: Stated) -> list[Title]:
    """Find the title on each page that starts the paper: a cover sheet has it first."""
    titles: list[Title] = []
    numbers = sorted({line.page for line in pages.lines})
    for number in numbers:
        found = title.find(pages.page(number), pages, stated.titles)
        before = [line for line in pages.lines if line.page < number]
        if found and (not before or _starts_anew(found, titles, before, pages)):
            titles.append(found)
    return titles


def _starts_anew(found: Title, titles: Sequence[Title], before: list[Line], pages: Pages) -> bool:
    """Tell whether a later page's title is the paper's own, and no running head or section's."""
    first, text = found.lines[0], letters(_spelled(found, pages))
    is_prominent = first.size > 1.1 * pages.body.size or (first.is_bold and found.has_byline)
    text_lines = sum(line.is_set_like(pages.body) and is_prose(line.plain) for line in before)
    has_begun = text_lines > _LINES_OF_A_NOTICE or any(
        abstract.starts_body(n.plain) for n in before
    )
    if has_begun or not is_prominent:
        return False
    previous = letters(_spelled(titles[-1], pages)) if titles else ""
    if _is_within(text, previous) and (found.has_byline or len(text) > 0.8 * len(previous)):
        return True
    earlier = " ".join(line.plain for line in before)
    is_cover = not titles or (_COVER.search(earlier) and not abstract.is_on(before))
    is_repeated = _is_within(text, letters(earlier)) and not (titles and titles[-1].has_byline)
    return found.has_byline and bool(is_cover or is_repeated)


def _is_within(title_letters: str, other: str) -> bool:
    """Tell whether either text nearly holds the other, and they are too long for chance."""
    return min(len(title_letters), len(other)) > 15 and partial_ratio(title_letters, other) > 90


def _spelled(found: Title, pages: Pages) -> str:
    main, further = (joined(list(map(title.text_of, part)), pages.text) for part in found[:2])
    return with_subtitle(main, further)


def _authors(found: Title, abstract_start: Line | None, pages: Pages) -> list[str]:
    """Read the names between the title and the abstract, or else above the title or beside it."""
    page, own = pages.page(found.lines[0].page), found.lines + found.subtitle
    under = below(own[-1], page)
    ends = (
        line
        for line in under
        if (line == abstract_start or abstract.ends_front(line.plain))
        and line.is_in_column_of(own[0])
    )
    end = next(ends, under[min(len(under) - 1, _LINES_WITHOUT_ABSTRACT)] if under else None)
    # The abstract's heading may stand aside from a centred title, and then ends nothing.
    summary = below(abstract_start, page, within_column=True) if abstract_start else []
    front = (line for line in under if end and line.baseline >= end.baseline)
    between = [line for line in front if line != abstract_start and line not in summary]
    in_column = [line for line in between if any(map(line.is_in_column_of, own))]
    above = [line for line in page if 0 < own[0].distance_below(line) < 5]
    beside = [
        n for n in page if n.baseline <= own[0].baseline and not any(map(n.is_in_column_of, own))
    ]
    for first_of, among in (
        (in_column, between),
        (between, between),
        (above, above),
        (beside, beside),
    ):
        if model := next((n for n in first_of if byline.is_byline(n, pages.words)), None):
            # The order in which they were set keeps each column's names together.
            return byline.authors([line for line in page if line in among], model, pages.words)
    return []


def _with_stated(printed: list[str], stated: Stated, pages: Pages) -> list[str]:
    """Prefer the file's own list of authors where it is the longer, and its names are in print."""
    in_print = letters(pages.text)
    for names in (byline.names_in(text, ()) for text in stated.bylines):
        are_there = all(letters(name) in in_print for name in names)
        if are_there and len(names) > len(printed) and (len(names) > 1 or not printed):
            printed = names
    return printed


def _doubt(sure: dict[str, bool], fields: dict[str, Any]) -> str:
    doubted = [name for name, is_sure in sure.items() if not is_sure]
    missing = [name for name in doubted if not fields[name.lower()]]
    unsure = [name for name in doubted if name not in missing]
    sentences = [
        f"Found no {_listed(missing, 'or')}." if missing else "",
        f"Check the {_listed(unsure, 'and')}." if unsure else "",
    ]
    return " ".join(filter(None, sentences))


def _listed(names: list[str], joint: str) -> str:
    return f" {joint} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
