"""JSON and JSON Lines: plain records, CSL-JSON, OpenReview notes, Zotero items, conference rows."""

import json
import re
from collections.abc import Generator, Iterator, Sequence
from typing import Any

from recommender.formats.columns import field_of
from recommender.formats.records import (
    MAX_NESTING,
    Entry,
    Heading,
    Item,
    Problem,
    Row,
    Unreadable,
    too_deep,
)
from recommender.papers.gists import gist
from recommender.papers.kinds import code_link, kinds_of

_COMMENT = re.compile(r"^[ \t]*(?://|#|/\*).*", re.M)
# Numbers stay text, so that the id 2401.12340 keeps its last zero.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
_OF_PAPERS = {"itemType", "authorships", "publication_year"}  # Zotero's and OpenAlex's
_GAP = re.compile(r"[\s,]*")
_ABSTRACT = re.compile(r'"abstract"\s*:')
_ENVELOPE = re.compile(
    r'"(?:results|notes|papers|items|data|records|entries)"\s*:\s*\[(?=\s*[{\]])'
)


def recognises(start: str) -> bool:
    start = _COMMENT.sub("", start)
    return bool(re.match(r'\s*(?:\{\s*["\'}]|\[\s*(?:[\[{"]|\]\s*$))', start)) or bool(
        re.search(r'^\{".*\}\s*\n\{"', start, re.M)  # JSON Lines under a broken first line
    )


def has_lines(text: str) -> bool:
    """Tell whether it is JSON Lines, and not one list or object."""
    text = _COMMENT.sub("", text)
    is_lined = re.match(r"\s*\S.*\n\s*?^\{", text, re.M) or re.search(r"\}[ \t\r]*\n\{\"", text)
    return bool(is_lined) and not re.match(r"\s*\[", text)


def read(text: str) -> Iterator[Item]:
    """Read JSON whole or not at all. In JSON Lines, a broken line costs no other."""
    if has_lines(text):
        yield from read_lines(text)
        return
    text, line, counted = _COMMENT.sub("", text), 1, 0
    try:
        for position, value in _values(text):
            line, counted = line + text.count("\n", counted, position), position
            yield from _items(line, value)
    except json.JSONDecodeError as error:
        is_cut_short = error.msg.startswith("Unterminated") or not text[error.pos :].strip()
        cause = "it is cut short" if is_cut_short else error.msg.removesuffix(" at")
        raise Unreadable(f"The file is not valid JSON at line {error.lineno} ({cause}).") from None


def _decode(text: str, position: int = 0) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, position)
    except RecursionError:
        raise too_deep() from None


def read_lines(text: str, first_line: int = 1) -> Iterator[Item]:
    for number, line in enumerate(text.split("\n"), first_line):
        position = len(line) if _COMMENT.match(line) else 0
        while (position := _skip(line, position)) < len(line):
            try:
                value, position = _decode(line, position)
            except json.JSONDecodeError as error:
                cause = error.msg.removesuffix(" at")
                yield Problem(number, f"The record is not valid JSON ({cause}).")
                break
            yield from _items(number, value)


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Yield each record with its position. Several exports may have been pasted together."""
    position = 0
    while (start := _skip(text, position)) < len(text):
        if text[start] == "[":
            position = yield from _elements(text, start + 1)
            continue
        value, position = _decode(text, start)
        envelope = _ENVELOPE.search(text, start, position)
        if envelope and not _ABSTRACT.search(text, start, envelope.start()):
            yield from _elements(text, envelope.end())  # read again, for each record's position
        else:
            yield start, value


def _elements(text: str, position: int) -> Generator[tuple[int, Any], None, int]:
    """Yield a list's elements with their positions, and return where the list ends."""
    while not text.startswith("]", start := _skip(text, position)):
        value, position = _decode(text, start)
        yield start, value
    return start + 1


def _items(line: int, value: Any) -> Iterator[Item]:
    _check_nesting(value, 1)
    if isinstance(value, str) and not re.fullmatch(r"[\d.eE+-]*", value):
        yield Row(line, {"abstract" if len(value.split()) > 30 else "title": value})
    elif not isinstance(value, dict):
        yield Problem(line, "The record is not a JSON object.")
    elif _names_paper(record := flatten(value)):
        is_paper = record.get("itemType") not in ("note", "attachment", "annotation")
        yield Row(line, record) if is_paper else Heading(line)
    else:
        # Papers may be filed under their ids, or in lists under names of any kind.
        inner = [
            {"id": key} | child if isinstance(part, dict) else child
            for key, part in value.items()
            for child in (part if isinstance(part, list) else [part])
            if isinstance(child, dict) and _names_paper(flatten(child), by_name=False)
        ]
        yield from (Row(line, flatten(child)) for child in inner or [value])


def flatten(record: dict[str, Any]) -> dict[str, Any]:
    """Lift the fields that OpenReview, Zotero and Semantic Scholar keep one level down."""
    for wrapper in ("content", "data", "citingPaper", "citedPaper"):
        if isinstance(inner := record.get(wrapper), dict):
            values = {k: v.get("value", v) if isinstance(v, dict) else v for k, v in inner.items()}
            record = {key: record[key] for key in ("id", "key", "forum") if key in record} | values
    if "forum" in record and str(record.get("pdf")).startswith("/"):
        record["pdf"] = f"https://openreview.net{record['pdf']}"
    return record


def _names_paper(record: dict[str, Any], by_name: bool = True) -> bool:
    keys = (key for key in record if by_name or key != "name")
    has_text = any(field_of(key)[0] in ("title", "abstract") for key in keys)
    return has_text or not _OF_PAPERS.isdisjoint(record)


def _check_nesting(value: Any, depth: int) -> None:
    if depth > MAX_NESTING:
        raise too_deep()
    for child in (
        value.values() if isinstance(value, dict) else value if type(value) is list else ()
    ):
        if isinstance(child, dict | list):
            _check_nesting(child, depth + 1)


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def write(entries: Sequence[Entry]) -> str:
    records = []
    for entry in entries:
        remarks = {
            "kinds": kinds_of(entry.paper),
            "pdf_url": entry.paper.pdf_link,
            "code_url": code_link(entry.paper),
            "status": entry.status,
            "my_note": entry.note,
            "my_rating": entry.rating,
            "tags": entry.tags,
            "subject": entry.subject,
            "why": entry.why,
        }
        record = {"id": "", "title": "", "abstract": ""} | entry.paper.to_dict()
        if entry.score is not None:
            record |= {
                "subject": entry.subject,
                "gist": gist(entry.paper.own_title, entry.paper.abstract),
            }
        records.append(record | {"score": entry.score} | {k: v for k, v in remarks.items() if v})
    return json.dumps(records, ensure_ascii=False, indent=2) + "\n"
