"""Lines of type, and the text that they make together."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from recommender.papers.cleaning import tidy

# Fonts without a table of their characters give LaTeX's own codes.
_TEX_CODES = str.maketrans(
    {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl", "\x15": "–"}
    | {"\x16": "—", "\x10": "“", "\x11": "”"}
)
_NUMBERED_LINES = 8  # fewer may be affiliations
_FIRST_HALVES = {"self", "non", "well", "cross", "high", "low", "long", "short", "large", "real"}
_SECOND_HALVES = {"based", "level", "specific", "aware", "driven", "free", "scale", "dependent"}


@dataclass(frozen=True)
class Line:
    text: str  # with a tab for a wide gap, and braces around what is raised
    size: float
    font: str
    left: float
    right: float
    baseline: float  # from the bottom of the page
    is_upright: bool
    page: int

    @property
    def spelled(self) -> str:
        return self.text.translate(_TEX_CODES)

    @cached_property
    def plain(self) -> str:
        return tidy(re.sub("[{}]", "", self.spelled))

    @property
    def is_bold(self) -> bool:
        return bool(re.search(r"bold|medi|black|bx|-b$", self.font, re.I))

    def is_as_large_as(self, other: "Line") -> bool:
        return abs(self.size - other.size) <= 0.04 * other.size

    def distance_below(self, other: "Line") -> float:
        """Measure the way down from another line, in font sizes; negative at a new column's top."""
        return (other.baseline - self.baseline) / max(self.size, 1)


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
