"""Weigh which of a page's lines are the paper's title."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from recommender.formats.pdf import abstract, byline
from recommender.formats.pdf.lines import Line, Pages, below, letters
from recommender.papers.identity import plain_words

# What stands above a title, to say what kind of text it is.
_LABEL = re.compile(
    r"(?:(?:original|research|review|regular|full|length|open|short|brief|case|clinical|scientific"
    r"|technical|invited|special|rapid|mini|study|meeting|feature|systematic|a)[ -]?)*"
    r"(?:articles?|papers?|access|letters?|reports?|communications?|reviews?|research|notes?"
    r"|investigation|contribution|protocol|perspectives?|editorial|commentary|preprint|draft)\W*$"
    r"|(?:[IVX]{1,4}|\d)\.[\d.]* |chapter \d+$|running (?:head|title)"
    r"|(?:authors?|affiliations?):|arxiv:|(?:department|institute?|faculty) (?:of|for|für) ",
    re.I,
)
_CITATION = re.compile(r"\b(?:vol\.|volume|issn|doi)\W{0,2}\d|www\.|https?:|©|@", re.I)
_JOURNAL = re.compile(
    r"(?:\w+ ){0,2}(?:journal|proceedings|transactions|annals|archives|bulletin|reviews?) o[fn] "
    r"|.* (?:journal|letters|reports|communications|quarterly|magazine|conference|university)$",
    re.I,
)
_ABOVE_A_JOURNAL = re.compile(r"contents lists|available (?:online )?at", re.I)
_FOOTNOTE_MARK = re.compile(r"\{(?:[^\w{}]+|\w\))\}|(?<=[A-Za-z]{3})\{[\d,]+\}$|[∗†‡⋆✩☆★§]+|\*+$")
_MOST_WORDS, _MOST_OF_A_SUBTITLE = 60, 30
_LINES_TO_A_BYLINE = 4
_CLEAR_LEAD = 1.5  # over the next best; twice that without a byline or the file's word


class Title(NamedTuple):
    lines: list[Line]
    subtitle: list[Line]
    is_sure: bool
    has_byline: bool


def text_of(line: Line) -> str:
    return re.sub("[{}]", "", _FOOTNOTE_MARK.sub("", line.spelled.removeprefix("Title:"))).strip()


def find(page: Sequence[Line], pages: Pages, stated: Sequence[str]) -> Title | None:
    """Find the block with most signs of a title. No sign is enough alone, not even its size."""
    wanted = {letters(title) for title in stated if len(title.split()) > 2}
    blocks = [block for block in _blocks(page) if _may_be_title(block)]
    ranked = sorted(
        ((_score(block, page, pages, wanted), block) for block in blocks),
        key=lambda scored: (scored[0], scored[1][0].baseline),
        reverse=True,
    )
    if not ranked:
        return None
    (score, block), rivals = ranked[0], ranked[1:]
    subtitle = _subtitle(block, page, blocks, pages)
    next_best = next((score for score, rival in rivals if rival != subtitle), -math.inf)
    has_byline = _has_byline(block, page, pages)
    is_confirmed = has_byline or letters(_text(block + subtitle)) in wanted
    is_sure = score - next_best > _CLEAR_LEAD * (1 if is_confirmed else 2)
    return Title(block, subtitle, is_sure, has_byline)


def _text(block: Sequence[Line]) -> str:
    return " ".join(map(text_of, block))


def _blocks(page: Sequence[Line]) -> Iterator[list[Line]]:
    """Yield runs of lines that are set alike, one below the other."""
    block = list(page[:1])
    for above, line in pairwise(page):
        # A large title may have a line in italics. In a small one, that is the authors' line.
        is_alike = line.is_as_large_as(above) and (line.font == above.font or line.size > 13)
        is_label = len(block) == 1 and _LABEL.match(above.plain)
        is_next = 0 < line.distance_below(above) < 2.5 and line.is_in_column_of(above)
        if is_label or not (is_alike and is_next) or byline.starts_after(above, line):
            yield block
            block = []
        block.append(line)
    yield from [block] if block else []


def _may_be_title(block: Sequence[Line]) -> bool:
    text = _text(block)
    words = len(text.split())
    return (
        sum(map(str.isalpha, text)) > 3
        and words <= (_MOST_WORDS // 2 if text.endswith(".") else _MOST_WORDS)
        and not (_LABEL.match(text) or _CITATION.search(text) or abstract.is_heading(text))
    )


def _score(block: list[Line], page: Sequence[Line], pages: Pages, stated: set[str]) -> float:
    """Add up the signs. Twice the size of the text counts 3, and more than that no more."""
    text, first = _text(block), block[0]
    words = {word for word in plain_words(text) if len(word) > 3}
    own = letters(text)
    is_stated = any(own.startswith(title) or title.startswith(own) for title in stated)
    is_short = len(plain_words(text)) < 3 or (text.islower() and len(text.split()) < 4)
    is_plain = first.size < 1.05 * pages.body.size and not first.is_bold
    return (
        3 * min(1, math.log2(max(first.size, 1) / pages.body.size))
        + 0.5 * first.is_bold
        + 3 * (is_stated and not is_short)
        + 2 * _has_byline(block, page, pages)
        + 1.5 * len(words & pages.words) / max(2, len(words))  # a paper speaks of its title
        + 2 * first.baseline / max(pages.height, 1)
        - 1.5 * is_short
        - 3 * (is_plain and (len(block) > 2 or text.endswith(".")))
        - 3 * _is_journals_name(block, page, pages)
        - 3 * _is_list_of_names(block, pages)
    )


def _is_list_of_names(block: list[Line], pages: Pages) -> bool:
    """Tell names from a title in capitals, such as "Harbour Tides", by their punctuation."""
    is_listed = re.search(r"[,{]| and |\b[A-Z]\. ", " ".join(line.text for line in block))
    return bool(is_listed) and all(byline.is_byline(line, pages.words) for line in block[:2])


def _is_journals_name(block: list[Line], page: Sequence[Line], pages: Pages) -> bool:
    """Tell a masthead by its words, by what stands around it, or by a line that cites it."""
    text, around = _text(block), below(block[-1], page)[:1]
    if any(line.plain.lower().startswith("journal homepage") for line in around):
        return True
    if len(text.split()) > 8:
        return False
    if _JOURNAL.match(text) or any(
        _ABOVE_A_JOURNAL.match(line.plain) and 0 < block[0].distance_below(line) < 3
        for line in page
    ):
        return True
    cited = re.compile(rf"{re.escape(letters(text))}(?:vol(?:ume)?)?\d{{5}}")
    return any(cited.search(letters(line.plain)) for line in pages.lines if line not in block)


def _has_byline(block: list[Line], page: Sequence[Line], pages: Pages) -> bool:
    """Tell whether names follow, with no more between than a subtitle close under it."""
    last = block[-1]
    for line in below(last, page, within_column=len(block) > 1 or last.width > 200)[
        :_LINES_TO_A_BYLINE
    ]:
        if line.size > 1.05 * last.size or abstract.is_heading(line.plain):
            break
        if byline.is_byline(line, pages.words):
            return True
        if line.size > 1.3 * pages.body.size and last.baseline - line.baseline > 2.2 * last.size:
            break
        last = line if line.size > 1.3 * pages.body.size else last
    return False


def _subtitle(
    block: list[Line], page: Sequence[Line], blocks: list[list[Line]], pages: Pages
) -> list[Line]:
    """Find the block under a title that goes on with it: after a colon, or before the authors."""
    following = below(block[-1], page, within_column=True)[:1]
    under = next((other for other in blocks if following and other[0] == following[0]), [])
    if not under or block[-1].baseline - under[0].baseline > 3.5 * block[-1].size:
        return []
    text = _text(under)
    if byline.is_byline(under[0], pages.words) or len(text.split()) > _MOST_OF_A_SUBTITLE:
        return []
    if _text(block).endswith((":", "–", "—")):
        return under
    names = [
        line
        for line in below(under[-1], page, within_column=True)[:1]
        if byline.is_byline(line, pages.words)
    ]
    is_other = byline.is_affiliation(text) or re.search(
        r"\b(?:19|20)\d\d$|^[Bb]y\b|\{", under[0].text
    )
    is_prominent = names and names[0].size <= under[0].size <= block[0].size
    return under if is_prominent and len(text.split()) > 1 and not is_other else []
