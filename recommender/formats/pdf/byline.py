"""Tell the authors from the affiliations and addresses between a title and its abstract."""

import re
from collections.abc import Sequence

from recommender.formats.pdf.lines import Line
from recommender.papers.name_parts import SUFFIX, is_organisation

_PLACE = re.compile(
    r"@|https?:|\b(?:Univ|Dept|Institu|Facult|Hochschule|[ÉE]cole|Politec|Dipart|Departa)"
    r"|\b(?:School|College|Hospital|Labs?|Research|Sciences?|Engineering|Technology|Division"
    r"|Unit|Street|Road|Avenue|USA|UK|United|Google|Microsoft|DeepMind|AI|ETH|UC|Email|E-mail)\b|大学|学院",
)
_MARKS = re.compile(r"\{[^{}]*\}|[\d∗*†‡§¶⋆✉]+|\([^()]*\)")
_BETWEEN = re.compile(r"[,;\t·•|，、]|(?:^|\s)(?:and|AND|&)(?:\s|$)")
_HONOURS = re.compile(
    r"^(?:[Bb]y|Authors?:|Dr\.?|Prof\.?) "
    r"|(?:(?:Senior|Student|Life|Graduate) )*(?:Member|Fellow), IEEE"
    r"|, (?:M\.?D|Ph\.?D|MSc|MPH|MBBS|BSc|RN|MS|MA)\b\.?"
)
_NOT_A_NAME = re.compile(
    r"(?i:\b(?:the|of|for|in|on|with|to|an|version|package|article|paper|draft|anonymous|authors?"
    r"|received|released|printed|introduction|january|february|september|october|november|december"
    r"|contents|abstract|trial|study|review|analysis|survey|approach)\b)"
)


def is_address(text: str) -> bool:
    """Tell an affiliation from a sentence, which may well speak of a network or a project."""
    return bool(_PLACE.search(text)) and not re.search(r"\b(?:is|are|[Ww]e|has|have)\b", text)


def is_affiliation(text: str) -> bool:
    return bool(_PLACE.search(text)) or is_organisation(text)


def authors(lines: Sequence[Line]) -> list[str]:
    """Read the authors below a title.

    All are set as the first one is. Under an affiliation, only after a gap or a new column.
    """
    names: list[str] = []
    first: Line | None = None
    is_in_address, left_over = False, ""
    for above, line in zip([None, *lines], lines, strict=False):
        if first and not (line.is_as_large_as(first) and line.font == first.font):
            continue
        if above and not 0 < line.distance_below(above) < 1.6:
            is_in_address = False
        pieces = _pieces(left_over + line.spelled)
        found = [] if is_in_address else _names(pieces)
        # A list may be wrapped between a given name and its surname.
        is_cut = 0 < len(found) == len(pieces) - 1 and line.text.endswith(pieces[-1])
        is_cut = is_cut and " " not in pieces[-1]
        left_over = f"{pieces[-1]} " if is_cut else ""
        first = first or (line if found else None)
        is_in_address = bool(first and not found)
        names += found
    return list(dict.fromkeys(names))


def _pieces(text: str) -> list[str]:
    if re.match(r"\{[\w, ]+\}", text):  # the mark that an author's name refers to
        return []
    text = _HONOURS.sub("", re.sub(" +", " ", _MARKS.sub(",", text)))
    return [piece.strip(" :") for piece in _BETWEEN.split(text) if piece.strip(" .:")]


def _names(pieces: list[str]) -> list[str]:
    """Read the names in a byline, where an affiliation may follow them on the same line."""
    names: list[str] = []
    for piece in pieces:
        if names and re.fullmatch(SUFFIX, piece):
            names[-1] += f" {piece}"
        elif _is_name(piece.title() if names and len(piece.split()) == 2 else piece):
            names.append(piece.title() if piece.isupper() else piece)
        elif is_affiliation(piece) or not names:
            break
    return names


def _is_name(text: str) -> bool:
    words = text.split()
    if re.fullmatch(r"[\u4e00-\u9fff]{2,4}", text):
        return not is_affiliation(text)
    return (
        1 < len(words) < 6
        and words[0][0].isupper()
        and not words[-1].islower()
        and any(len(word.strip(".")) > 1 and "." not in word[:-1] for word in words)
        and all(re.fullmatch(r"[^\W\d_][\w.'’-]*", word) for word in words)
        and all(len(word) < 4 or not word.islower() for word in words)
        and not (is_affiliation(text) or _NOT_A_NAME.search(text))
    )
