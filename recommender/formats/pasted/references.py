"""Reference lists: numbered or not, one to a line or wrapped as in a PDF."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from recommender.formats.pasted import citation
from recommender.formats.records import Heading, Item, Problem, Row
from recommender.papers.cleaning import tidy

_MARK = re.compile(r"(?:\[[\w+]{1,10}\]|\(\d{1,3}\)|\d{1,3}[.):](?!\d)|[-*•](?=\s))\s*")
_ENDED = re.compile(r"(?:[.)\]]|(?:https?://|10\.\d{4,9}/)\S+[\w/]|\d)$")
_CUT_ADDRESS = re.compile(r"(?:https?:|\b10\.\d{4,9}/)\S*[/._:-]$|\b10\.(?:\d{4,9}/)?$")
_WIDEST_PAGE = 140  # characters


@dataclass
class _Entry:
    line: int
    text: str
    is_marked: bool


def recognises(start: str) -> bool:
    items = list(islice(read(start[:30_000]), 30))
    rows = sum(isinstance(item, Row) for item in items)
    return 2 * rows >= len(items) - any(isinstance(item, Heading) for item in items) and rows > 0


def read(text: str) -> Iterator[Item]:
    pending: Row | None = None
    for entry in _entries(text):
        fields = citation.parse(entry.text)
        if pending and not fields and not entry.is_marked and _is_annotation(entry.text):
            yield Row(pending.line, {**pending.fields, "abstract": entry.text})
            pending = None
            continue
        if pending:
            yield pending
        pending = Row(entry.line, fields) if fields else None
        if not fields and _is_heading(entry):
            yield Heading(entry.line)
        elif not fields:
            yield Problem(entry.line, "This does not read as authors, a title and a year.")
    if pending:
        yield pending


def _is_annotation(text: str) -> bool:
    """Tell whether text is sentences, without the numbers that a reference would have."""
    words = text.split()
    is_prose = text[0].isupper() and 3 * sum(map(str.islower, words)) > 2 * len(words) > 16
    return is_prose and (len(words) > 60 or not re.search(r"\d[–:(-]\d|\(\d{4}|10\.\d+/", text))


def _is_heading(entry: _Entry) -> bool:
    is_short = len(entry.text.split()) < 8 and not entry.text.endswith(".")
    return is_short and not entry.is_marked


def _entries(text: str) -> Iterator[_Entry]:
    entry, lines = None, text.split("\n")
    is_wrapped = max(map(len, lines)) < _WIDEST_PAGE
    for number, raw in enumerate(lines, 1):
        line = tidy(raw.replace("\t", ". ", 1) if re.match(r"\d+\t", raw) else raw)
        mark = _MARK.match(line)
        body = line[mark.end() :] if mark else line
        if entry and line and _continues(entry, body, bool(mark), is_wrapped):
            entry.text = _joined(entry.text, line)
            continue
        if entry:
            yield entry
        entry = _Entry(number, body, bool(mark)) if line else None
    if entry:
        yield entry


def _continues(entry: _Entry, line: str, is_marked: bool, is_wrapped: bool) -> bool:
    """Tell whether a line continues a reference.

    A wrapped line may start with a number, or with what could be a name.
    """
    if len(entry.text) > citation.MAX_LENGTH:
        return False
    is_whole = citation.has_date(entry.text) and _ENDED.search(entry.text[-200:])
    if is_marked:
        return bool(not is_whole and entry.text[-1:] in "–-:" and not citation.has_date(line))
    if is_whole and not is_wrapped:
        return " " not in line or line.lower().startswith(("doi", "available", "retrieved"))
    if re.search(r"\d[–-]\w*\d\.$|10\.\d+/\S+\w$", entry.text[-200:]) and _is_annotation(line):
        return False
    if entry.is_marked:
        return True
    if not citation.starts_with_authors(entry.text):
        follows = entry.text.endswith(".") and citation.starts_with_authors(line)
        return not (_is_heading(entry) or follows or citation.parse(line))
    return not (citation.starts_with_authors(line) and (is_whole or not is_wrapped))


def _joined(text: str, line: str) -> str:
    is_cut_address = _CUT_ADDRESS.search(text[-200:]) and not line[0].isupper()
    if is_cut_address or re.search(r"\w[–-]$", text[-2:]):
        return text + line
    return f"{text} {line}"
