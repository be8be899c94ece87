"""What the XML exports have in common."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from recommender.formats.records import Item, Problem, Row
from recommender.papers.cleaning import with_powers


def rows(text: str, tag: str, fields: Callable[[Element], dict[str, object]]) -> Iterator[Item]:
    """Each record is parsed alone, so that a broken one costs no other. `tag` is a pattern."""
    starts = [found.start() for found in re.finditer(rf"<(?:{tag})[\s>]", text)]
    closing, line, counted = re.compile(rf"</(?:{tag})\s*>"), 1, 0
    for start, following in pairwise([*starts, len(text)]):
        line, counted = line + text.count("\n", counted, start), start
        end = closing.search(text, start, following)
        try:
            record = ElementTree.fromstring(
                with_powers(text[start : end.end() if end else following])
            )
        except ElementTree.ParseError:
            yield Problem(line, "The record's XML is broken or cut short.")
        else:
            yield Row(line, fields(record))


def start_lines(text: str, opening: str) -> Iterator[int]:
    """The line of each match of this pattern, which a parser does not tell."""
    line, counted = 1, 0
    for found in re.finditer(opening, text):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        yield line


def texts(parent: Element, path: str) -> list[str]:
    """With the text of any markup inside them."""
    return ["".join(element.itertext()).strip() for element in parent.iterfind(path)]


def first(parent: Element, *paths: str) -> str:
    return next((text for path in paths for text in texts(parent, path) if text), "")
