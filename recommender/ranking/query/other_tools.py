"""Read what was written for other tools: settings in JSON or YAML, tables and database queries."""

import re
from collections.abc import Iterable

from recommender.ranking.query import stance
from recommender.text import tokens
from recommender.text.vocabulary import Usage

_JSON_KEY = re.compile(r'"([\w -]{1,40})"\s*:\s*')
_TAG = re.compile(r"^ *<(\w{3,30})>(.{0,5000}?)</\1>", re.S | re.M)
_ROW = re.compile(r"^ *\|([^|\n]+)\|(.*)\| *$", re.M)
_HEADER = re.compile(r"^ *\|.*\n *\|[ :|-]+$", re.M)
_SETTING = re.compile(r"^[\s-]*\w[\w ]{0,30}: *(?:[\d.]+|true|false|null)\W*$", re.M)
_NAME_KEY = re.compile(r"(?<=- )(?:name|topic|title): ")
_THUMB_AFTER = re.compile(r"([^👍👎\n]+)(👍|👎)[\ufe0f\U0001f3fb-\U0001f3ff]?")

_OPERATOR = re.compile(r"(?<=\S) (?:AND|OR|(?:AND)?NOT) (?=\S)")
_FIELD = re.compile(
    r"\[[\w /:]{1,30}\]|\b[A-Z][A-Z-]+ ?=|\bTITLE(?:-[A-Z]+)*|\b(?:ti|abs|all):|#\d+"
)
_NEAR = re.compile(r"\b(?:NEAR|W|PRE)/\d+|\b(?:adj|ADJ)\d")
# A year, a language or a category narrows a search, and names no subject.
_LIMIT = re.compile(
    r"\[(?i:dp|pdat|date[\w -]*|la|lang\w*|pt|publication type|sb|filter)\]"
    r"|\b(?:PUBYEAR|LIMIT-TO|DOCTYPE|LANGUAGE|SUBJAREA|PY ?=|LA ?=|DT ?=|cat:|submittedDate:)"
)
_GROUP = r"\((?:[^()]|\([^()]{0,200}\)){0,500}\)"
_NOT = re.compile(rf"\b(?:AND ?)?NOT\s*({_GROUP}|(?:(?!\b(?:AND|OR|NOT)\b)[^()]){{1,99}})")
_WILDCARD = re.compile(r"\b([a-zA-Z]{3,})\*")


def settings_as_lines(text: str) -> str:
    """Give each key, tag or row a line "label: words". Numbers and switches are left out."""
    if text.lstrip().startswith(("{", "[")) and _JSON_KEY.search(text):
        text = re.sub(r'[][{}"]', "", _JSON_KEY.sub(r"\n\1: ", " ".join(text.split())))
    text = _TAG.sub(lambda tag: f"\n\n{tag[1]}: {tag[2].strip()}\n\n", text)
    text = _ROW.sub(_row, _HEADER.sub("", text))
    if text.rstrip().endswith(("👍", "👎")):
        text = _THUMB_AFTER.sub(r"\2 \1\n", text)
    return _NAME_KEY.sub("", _SETTING.sub("", text))


def _row(row: re.Match[str]) -> str:
    """Take a table's first cell as the subject, which any other may turn down."""
    is_refused = any(map(stance.is_negative, row[2].split("|")))
    return f"Not wanted: {row[1].strip()}" if is_refused else row[1].strip()


def is_boolean_query(line: str) -> bool:
    """Tell whether a line has operators in capitals, and is not simply written in capitals."""
    operators = _OPERATOR.findall(line)
    is_formal = len(operators) > 1 or "(" in line or operators != [" NOT "]
    is_prose = line.isupper() or line.endswith((".", "?"))
    return bool(re.match(r"#\d+ ", line) or (operators and is_formal and not is_prose))


def read_boolean_query(line: str, usage: Usage) -> tuple[list[str], list[str]]:
    """Find the subjects and the refusals. All that an AND joins is one subject."""
    line = _WILDCARD.sub(lambda found: _completed(found[1], usage), _NEAR.sub("AND", line))
    refused = _operands(part for operand in _NOT.findall(line) for part in operand.split(" OR "))
    rest = " AND ".join(_operands(_NOT.sub(" ", line).split(" AND ")))
    wanted = [rest] if " AND " in rest else [part.strip('()"“” ') for part in rest.split(" OR ")]
    refused = [part.strip('()"“” ') for part in refused]
    return list(filter(tokens.content_terms, wanted)), list(filter(tokens.content_terms, refused))


def _operands(parts: Iterable[str]) -> list[str]:
    """Drop the limits among them, and the others' field tags."""
    return [" ".join(_FIELD.sub("", part).split()) for part in parts if not _LIMIT.search(part)]


def _completed(start: str, usage: Usage) -> str:
    return next(iter(usage.words_starting(start)), start)
