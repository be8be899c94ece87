"""Lines of type, and the text that they make together."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nlargest
from itertools import groupby

from recommender.papers.cleaning import tidy
from recommender.papers.identity import plain_words

# Fonts without a table of their characters give LaTeX's own codes.
_TEX_CODES = str.maketrans(
    {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl", "\x15": "–"}
    | {"\x16": "—", "\x10": "“", "\x11": "”"}
)
_POWER = re.compile(r"(?<=\b10)\{(?=[-−–]?\d+\})")  # or 10{6} would be 106
_MOST_LINES = 250  # of a page; one of three columns has fewer
_NUMBERED_LINES = 8  # fewer may be affiliations
_FIRST_HALVES = {"self", "non", "well", "cross", "high", "low", "long", "short", "large", "real"}
_SECOND_HALVES = {"based", "level", "specific", "aware", "driven", "free", "scale", "dependent"}


@dataclass(frozen=True, eq=False)
class Line:
    text: str  # with a tab for a wide gap, and braces around what is raised
    size: float
    font: str
    left: float
    right: float
    baseline: float  # from the bottom of the page
    is_upright: bool
    page: int
    page_height: float = 842

    @property
    def spelled(self) -> str:
        return self.text.translate(_TEX_CODES)

    @cached_property
    def plain(self) -> str:
        return tidy(re.sub("[{}]", "", _POWER.sub("^", self.spelled)))

    @property
    def is_bold(self) -> bool:
        return bool(re.search(r"bold|medi|black|bx|-b$", self.font, re.I))

    @property
    def width(self) -> float:
        return max(self.right - self.left, 1)

    @property
    def is_in_margin(self) -> bool:
        """Whether it stands where a page's head or foot does."""
        return not 0.09 < self.baseline / max(self.page_height, 1) < 0.92

    def from_the_right(self, length: int) -> "Line":
        """Return the place of its last so many characters."""
        return replace(self, left=self.right - min(self.width, length * self.size / 2))

    def is_in_column_of(self, other: "Line") -> bool:
        return self.left < other.right and other.left < self.right

    def is_set_like(self, other: "Line") -> bool:
        return self.font == other.font and self.is_as_large_as(other)

    def follows(self, other: "Line") -> bool:
        """Tell whether it is the next line of the other's paragraph."""
        is_under = 0 < self.distance_below(other) < 2.5 and self.is_in_column_of(other)
        return is_under and self.page == other.page and self.is_as_large_as(other)

    def is_as_large_as(self, other: "Line") -> bool:
        return abs(self.size - other.size) <= 0.04 * other.size

    def distance_below(self, other: "Line") -> float:
        """Measure the way down from another line, in font sizes; negative at a new column's top."""
        return (other.baseline - self.baseline) / max(self.size, 1)


@dataclass(frozen=True)
class Stated:
    """What the file says of itself, beside its pages."""

    titles: Sequence[str] = ()
    bylines: Sequence[str] = ()
    identifiers: Sequence[str] = ()  # texts that may hold its DOI
    links: Sequence[str] = ()  # of the first two pages
    venue: str = ""
    published: str = ""
    created: str = ""  # the year
    pages: int = 1


class Pages:
    """The upright lines of the first pages, and what is usual among them."""

    def __init__(self, lines: Sequence[Line], count: int) -> None:
        self.lines, self.count, self.height = lines, count, lines[0].page_height
        prose = [line for line in lines if is_prose(line.plain)] or lines
        (font, size), _ = Counter((line.font, line.size) for line in prose).most_common(1)[0]
        usual = sorted(
            (n for n in prose if (n.font, n.size) == (font, size)), key=lambda n: n.width
        )
        self.body = replace(usual[len(usual) // 2], size=max(size, 1))  # a full line of the text
        self.text = " ".join(line.plain for line in lines).lower()
        # A running head in small capitals has names in lower case.
        written = " ".join(line.plain for line in prose if not line.is_in_margin)
        self.words = set(re.findall(r"(?<!\S)[a-z]{4,}(?=[,.;:]?(?:\s|$))", written))

    def page(self, number: int) -> list[Line]:
        return [line for line in self.lines if line.page == number]


def below(line: Line, lines: Sequence[Line], *, within_column: bool = False) -> list[Line]:
    """List the lines under one on its page, from the top down, whenever they were set."""
    lower = (n for n in lines if n.page == line.page and n.distance_below(line) > 0.5)
    near = (n for n in lower if not within_column or n.is_in_column_of(line))
    return sorted(near, key=lambda n: (-n.baseline, n.left))


def letters(text: str) -> str:
    return "".join(plain_words(text))


def is_prose(text: str) -> bool:
    words = text.split()
    return 2 * sum(word.islower() for word in words) > len(words) > 5


def fullest(lines: Sequence[Line]) -> list[Line]:
    """Keep each page's lines with most ink. A figure may have thousands, which cost much time."""
    kept: list[Line] = []
    for _, own in groupby(lines, lambda line: line.page):
        numbered = nlargest(_MOST_LINES, enumerate(own), lambda n: len(n[1].text) * n[1].size)
        kept += (line for _, line in sorted(numbered, key=lambda n: n[0]))
    return kept


def without_line_numbers(lines: Sequence[Line]) -> list[Line]:
    """Drop the numbers that a manuscript under review has in one margin or both."""
    for margin in (r"^(\d{1,4})(?:\s+|$)", r"\s(\d{1,4})$"):
        found = [re.search(margin, line.text) for line in lines]
        numbers = {int(number[1]) for number in found if number}
        if sum(number + 1 in numbers for number in numbers) >= _NUMBERED_LINES:
            lines = [
                replace(line, text=re.sub(margin, "", line.text))
                if number and not numbers.isdisjoint({int(number[1]) - 1, int(number[1]) + 1})
                else line
                for line, number in zip(lines, found, strict=True)
            ]
    return [line for line in lines if line.plain]


def joined(texts: Sequence[str], context: str) -> str:
    """Join lines, mending broken words by `context`, the text of the pages in lower case."""
    result = ""
    for text in filter(None, texts):
        if broken := re.search(r"([\w-]*\w)[-\xad‐]$", result[-60:]):
            if _is_one_word(broken[1].lower(), re.split(r"[^\w-]", text)[0], context):
                result = result[:-1]
        elif result and not re.fullmatch(r"[\u3000-\u9fff，]{2}|\S[–—]", text[0] + result[-1]):
            result += " "
        result += text
    return result


def _is_one_word(first: str, second: str, context: str) -> bool:
    """Tell whether a hyphen between two parts was put there only to break the line."""
    if not second[:1].islower() or "-" in first + second:
        return False
    if first + second in context:
        return True
    if first in _FIRST_HALVES or second in _SECOND_HALVES or f"{first}-{second}" in context:
        return False
    is_word = (re.search(rf"(?<![\w-])(?<!- ){w}(?![\w-])", context) for w in (first, second))
    return not (min(len(first), len(second)) > 3 and all(is_word))
