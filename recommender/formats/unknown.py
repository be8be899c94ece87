"""Structured text of kinds that no module reads. As plain text it would make nonsense."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from recommender.formats import plain
from recommender.formats.columns import field_of
from recommender.formats.records import BACKUP_FORMAT, MARKS_START, Item, Unreadable
from recommender.papers.labels import ABSTRACT_PART

_INSTEAD = "export the papers as RIS, BibTeX or CSV"
_CODE = re.compile(
    r"""^(?:[\w.-]{1,60} ?= ?\S|def \w+\(|from [\w.]+ import )|^[\])}]|(?:[\[({]|\);|",)$"""
)
_MARKUP = re.compile(
    r"\s*<(?:[?!]|(?:html|head|body|feed|rss|svg|xml)\b|(?!(?:p|b|i|em|strong|jats:\w+)>)"
    r"[\w:-]+(?:\s[^<>]*)?>\s*<)",
    re.I,
)
_MARKS = rf"{MARKS_START}\W*eyJ"  # how Base64 starts a JSON object
_KINDS = {
    _MARKS: "a phone's marks; bring them back under Schedule, or with schedule --marks",
    r"^PMID: \d+(?: +\[[\w ]+\])?\s*$": (
        "PubMed's text for reading; in PubMed, save the papers in the format “PubMed”"
    ),
    r"\A(?:\s*(?:PMID:? ?)?\d{6,8}[,;]?(?=\s|\Z))+\s*\Z": (
        "a list of numbers; if they are PubMed's, save the papers there in the format “PubMed”"
    ),
    r"\bCited by \d+\s+Related articles": (
        "a page of Google Scholar's results; save them to “My library”, and export that as BibTeX"
    ),
    r"^<\d+>\s*\n(?:[A-Z]{2} +- |[A-Z][\w ]+\n )": f"Ovid's text for reading; {_INSTEAD}",
    r"^[ \t]*\\(?:bibitem|documentclass|entry\{)": "LaTeX source; add its .bib file, or its PDF",
}
_TAG = re.compile(
    r"\s*(?:- )?(?:(?P<code>%\S|[A-Z][A-Z0-9]{1,3}(?=\s*- |\s\s|\t)|[A-Z]\d|[=#]?\d{3}"
    r"|=LDR|#[*@!%])[\s-]"
    r"|(?P<name>[{\[]?[^\W\d][\w ()/-]{0,30}?[}\]]?)\s?(?:[:：=](?!//)|\t)|(?P<word>[A-Z]{2}) )"
)
_VALUE_WORDS = 15


def is_web_page(data: bytes) -> bool:
    return bool(re.search(rb"(?i)<html|<!doctype html", data[:5000]))


def is_backup(start: str) -> bool:
    return bool(re.match(rf'\s*{{\s*"format"\s*:\s*"{BACKUP_FORMAT}"', start))


def is_marks(start: str) -> bool:
    return bool(re.search(_MARKS, start))


def is_markup(start: str) -> bool:
    return bool(_MARKUP.match(start))


def recognises(start: str) -> bool:
    return bool(_cause(start))


def read(text: str) -> Iterator[Item]:
    raise Unreadable(_cause(text[:100_000]))


def _cause(start: str) -> str:
    if is_backup(start):
        return "This is a profile backup, not a file of papers; restore it instead."
    for pattern, kind in _KINDS.items():
        if re.search(pattern, start, re.M):
            return f"This is {kind}."
    if is_markup(start):
        return f"This is a web page, or XML of a kind that Shortlist cannot read; {_INSTEAD}."
    lines = [line.rstrip() for line in start[:20_000].split("\n") if line.strip()]
    if sum(bool(_CODE.search(line.strip())) for line in lines) > max(3, len(lines) / 3):
        return f"This looks like a program or its settings, and holds no papers; {_INSTEAD}."
    if tags := _unknown_tags(lines):
        listed = ", ".join(f"“{tag}”" for tag in tags[:3])
        return f"Shortlist does not know this format, with tags such as {listed}; {_INSTEAD}."
    return ""


def _unknown_tags(lines: list[str]) -> list[str]:
    """List the tags of a tagged format that we do not know.

    Titles also start with "BERT:", but do not repeat it, nor stand beside "Author:".
    """
    tags = Counter(filter(None, (_tag(*pair) for pair in pairwise([*lines, ""]))))
    unknown = [tag for tag, _ in tags.most_common() if not plain.is_label(tag)]
    repeated = sum(tags[tag] > 1 for tag in unknown)
    names_fields = any(field_of(tag)[0] for tag in tags)
    is_coded = sum(len(tag) < (3 if tag.isalpha() else 5) for tag in unknown) > 3
    is_mostly_tagged = 2 * tags.total() > len(lines) and len(unknown) > 1
    has_other_fields = len(unknown) > 1 and any(field_of(tag)[0] for tag in unknown)
    is_tagged = has_other_fields or repeated > (1 if names_fields else 2)
    if is_tagged and 5 * tags.total() > len(lines):
        return unknown
    return unknown if is_mostly_tagged and (names_fields or is_coded) else []


def _tag(line: str, below: str) -> str:
    if found := _TAG.match(line):
        value = line[found.end() :].split()
        is_prose = found["name"] and (len(value) > _VALUE_WORDS or line.endswith("."))
        return (
            ""
            if is_prose or ABSTRACT_PART.match(found["name"] or "")
            else found[found.lastgroup or 0]
        )
    is_above_value = below[:1].isspace() and not line[0].isspace()
    return line if is_above_value and len(line.split()) < 5 else ""
