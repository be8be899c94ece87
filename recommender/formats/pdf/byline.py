"""Tell the authors from the subtitles, affiliations and addresses around them."""

import re
from collections.abc import Collection, Sequence

from recommender.formats.pdf.lines import Line, is_prose
from recommender.papers.name_parts import SUFFIX, is_organisation

Words = Collection[str]  # those that the pages use in lower case, as no name is

_PLACE = re.compile(
    r"@|https?:|\b(?:Univ|Dept|Institu|Facult|Hochschule|[ÉE]cole|Politec|Dipart|Departa)"
    r"|\b(?:School|College|Hospital|Labs?|Research|Sciences?|Engineering|Technology|Division"
    r"|Unit|Street|Road|Avenue|USA|UK|United|Google|Microsoft|DeepMind|AI|ETH|UC|Email|E-mail)\b|大学|学院",
)
# Notes, e-mail addresses, and the letters of ORCID's badge.
_MARKS = re.compile(
    r"\{[^{}]*\}|<?[^\s,]+@[^\s,]+|[\d∗*†‡§¶⋆✉#]+|\([^()]*\)|(?<=[a-zà-ž])(?:ID|iD)\b|\b(?:ID|iD)\b"
)
_ACRONYM = re.compile(r" \([A-Z]{3,}\)(?= [A-Z])")  # within a group's name
_NICKNAME = re.compile(r"((?:^|, |\band )\w+) \([A-Z][a-z]+\)(?= [A-Z])")
_BETWEEN = re.compile(r"[,;\t·•∙⋅|，、…]|\.\.\.|\s[−–—-]\s|(?:^|\s)(?:and|AND|&|und|et)(?:\s|$)")
_DEGREE = r"(?:M\.?D|Ph\.? ?D|M\.?Sc|B\.?Sc|DrPH|PharmD|MPH|MBBS|RN|MS|MA|FRC[A-Z]+)\b\.?"
_HONOURS = re.compile(
    r"(?:^|(?<=[,;] ))(?:(?:[Bb]y|Authors?:|Dr\.?|Prof\.?|Professor|Sir) )+"
    r"|(?:(?:Senior|Student|Life|Graduate) )*(?:Member|Fellow),? IEEE"
    rf"|(?:,| (?=\S{{3}}))\s*{_DEGREE}(?=\s*(?:[,;]|and\b|$))"
)
_NOT_A_NAME = re.compile(
    r"(?i:(?<!-)\b(?:the|of|for|in|on|with|to|by|from)\b(?!-))"  # but "Su-In" is one
    r"|(?i:\b(?:version|package|articles?|paper|draft|anonymous"
    r"|authors?|received|released|printed|preprint|introduction|january|february|september|october"
    r"|november|december|contents|abstract|trial|study|review|analysis|survey|approach|editors?"
    r"|access|report|journal|letters|correspondence|key ?words)\b)|\ban\b|^[IVX]{2,4}\. "
)
_UNFINISHED = re.compile(r"(?:\b\w\.|-|\b(?i:van|von|de[lr]?|d[ai]|dos|la|el|al))$")


def is_address(text: str) -> bool:
    """Tell an affiliation from a sentence, which may well speak of a network or a project."""
    is_listed = "@" in text or text.count(",") > 1
    return (
        is_listed
        and bool(_PLACE.search(text))
        and not re.search(r"\b(?:is|are|[Ww]e|has|have)\b", text)
    )


def is_affiliation(text: str) -> bool:
    return bool(_PLACE.search(text)) or is_organisation(text)


def is_byline(line: Line, words: Words) -> bool:
    return bool(names_in(line.spelled, words)) and not is_prose(line.plain)


def starts_after(above: Line, line: Line) -> bool:
    """Tell whether a list of names starts in a title's own type, as in a manuscript."""
    is_list = len(names_in(line.spelled, ())) > 1 and bool(re.search(r"\{|,.*,|\b\w\.", line.text))
    return is_list and not is_byline(above, ())


def authors(lines: Sequence[Line], model: Line, words: Words) -> list[str]:
    """Read the names in all lines that are set like one that has some.

    Under an affiliation, a name has a gap above it, or its own affiliation below.
    """
    names: list[str] = []
    is_in_address, end = False, 0
    for start, line in enumerate(lines):
        if (
            start < end
            or line.font != model.font
            or not 0.96 <= line.size / max(model.size, 1) < 1.15
        ):
            continue
        text, end = line.spelled, start + 1
        while end < len(lines) and _wraps(text, lines[end - 1], lines[end]):
            text, end = text + ("" if text.endswith("-") else " ") + lines[end].spelled, end + 1
        is_apart = not (start and 0 < line.distance_below(lines[start - 1]) < 1.6)
        is_alone = "," not in text and any(is_affiliation(n.plain) for n in lines[end : end + 1])
        found = names_in(text, words) if is_apart or is_alone or not is_in_address else []
        is_in_address = bool(names and not found)
        names += found
    return list(dict.fromkeys(names))


def _wraps(text: str, last: Line, line: Line) -> bool:
    """Tell whether a list of names is broken within one, of which either half is then too short."""
    before, after = _pieces(text), _pieces(line.spelled)
    if not (line.follows(last) and line.font == last.font and len(before) > 1 and after):
        return False
    if not (text.endswith(before[-1]) and line.spelled.startswith(after[0].split()[0])):
        return False
    is_short = " " not in before[-1] or " " not in after[0] or _UNFINISHED.search(before[-1])
    return bool(is_short) and _is_name(f"{before[-1]} {after[0]}", ())


def _pieces(text: str) -> list[str]:
    if re.match(r"\{[\w, ]+\}", text):  # the mark that an author's name refers to
        return []
    text = _MARKS.sub(",", _ACRONYM.sub("", _NICKNAME.sub(r"\1", text)))
    text = re.sub(r"(?<=\.)(?=[^\W\d_][a-zà-ž]{2})", " ", text)  # "Yu.A.Quell"
    text = _HONOURS.sub("", re.sub(" +", " ", text.replace("\t", " \t")))
    return [piece.strip(" :") for piece in _BETWEEN.split(text) if piece.strip(" .:")]


def names_in(text: str, words: Words) -> list[str]:
    """Read the names in a byline, where an affiliation may follow them on the same line."""
    names: list[str] = []
    pieces = _pieces(text)
    # In "name • institute", only the first is a name, whatever the second is called.
    is_pair = len(re.findall(r"[•|]|\s[−–—]\s", text)) == 1 and any(map(is_affiliation, pieces[1:]))
    is_list = sum(_is_name(piece, words) for piece in pieces) >= max(2, len(pieces) - 1)
    for piece in pieces[:1] if is_pair else pieces:
        is_a_note = piece.islower() and piece == pieces[-1]  # such as "equal contribution"
        if names and re.fullmatch(SUFFIX, piece):
            names[-1] += f" {piece}"
        elif _is_name(piece, words) or (is_list and _is_miscased(piece) and not is_a_note):
            names.append(piece.title() if piece.isupper() else piece)
        elif is_affiliation(piece) or not names:
            break
    return list(dict.fromkeys(names))


def _is_miscased(text: str) -> bool:
    """Recognise "Mara quell" and "mara quell", as people type their own names."""
    return len(text.split()) == 2 and _is_name(text.title(), ())


def _is_name(text: str, common: Words) -> bool:
    words = text.split()
    if re.fullmatch(r"[\u4e00-\u9fff]{2,4}", text):
        return not is_affiliation(text)
    long = [word.lower() for word in words if len(word) > 3 and "." not in word]
    return (
        1 < len(words) < 7
        and words[0][0].isupper()
        and not (words[-1].islower() or text.endswith("-"))
        and any(len(word.strip(".")) > 1 and "." not in word[:-1] for word in words)
        and all(re.fullmatch(r"[^\W\d_][\w.'’‐-]*", word) for word in words)
        and all(len(word) < 4 or not word.islower() for word in words)
        and not (is_affiliation(text) or _NOT_A_NAME.search(text))
        and not (len(long) > 1 and sum(word in common for word in long) > 1)
    )
