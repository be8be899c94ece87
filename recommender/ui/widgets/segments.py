"""A paper's text as plain, highlighted and math segments, which the page inserts as text nodes."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

from defusedxml import ElementTree
from latex2mathml.converter import convert

from recommender.papers.cleaning import split_math
from recommender.text import tokens

Segment = (
    str | dict[str, Any]
)  # text, {"up": text}, {"down": text}, {"part": name} or {"math": tree}

_MATH_TAGS = set(
    "math mrow mi mn mo mtext msub msup msubsup mfrac msqrt mroot mover munder munderover".split()  # noqa: SIM905
)
_located_terms = lru_cache(256)(tokens.located_terms)  # most cards stay from one thumb to the next


def segments(
    text: str, raising: Collection[str] = (), lowering: Collection[str] = ()
) -> list[Segment]:
    """Cut text into plain, highlighted and math segments, by the `raising` and `lowering` terms."""
    result: list[Segment] = []
    for piece, is_math in split_math(text):
        if is_math:
            tree = _math_tree(piece[1:-1])
            result.append({"math": tree} if tree else piece)
        else:
            result += _highlighted_segments(piece, raising, lowering)
    return result


def _highlighted_segments(
    text: str, raising: Collection[str], lowering: Collection[str]
) -> list[Segment]:
    runs: list[list[Any]] = []  # start, end, kind
    for start, end, term in _located_terms(text) if raising or lowering else ():
        if kind := "up" if term in raising else "down" if term in lowering else "":
            if runs and runs[-1][2] == kind and text[runs[-1][1] : start] in ("", " ", "-"):
                runs[-1][1] = end
            else:
                runs.append([max(start, runs[-1][1]) if runs else start, end, kind])
    result: list[Segment] = []
    position = 0
    for start, end, kind in runs:
        result += [text[position:start], {kind: text[start:end]}]
        position = end
    return [segment for segment in (*result, text[position:]) if segment]


@lru_cache(maxsize=4096)
def _math_tree(formula: str) -> list[Any] | None:
    try:
        return _without_attributes(ElementTree.fromstring(convert(formula)))
    except Exception:  # latex2mathml has many error types with no common base; the source is shown
        return None


def _without_attributes(element: Element) -> list[Any]:
    tag = element.tag.rpartition("}")[2]
    children = [_without_attributes(child) for child in element]
    text = (element.text or "").lstrip("\\")
    return [tag if tag in _MATH_TAGS else "mrow", *(children if children else [text])]
