"""Read a query that was written for a database, such as `ice AND (ridge OR drumlin) NOT dune`."""

import re
from collections.abc import Iterable

from recommender.text import tokens
from recommender.text.usage import Usage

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


def is_query(line: str) -> bool:
    """Whether it has operators in capitals, and is not simply written in capitals."""
    operators = _OPERATOR.findall(line)
    is_formal = len(operators) > 1 or "(" in line or operators != [" NOT "]
    is_prose = line.isupper() or line.endswith((".", "?"))
    return bool(re.match(r"#\d+ ", line) or (operators and is_formal and not is_prose))


def read(line: str, usage: Usage) -> tuple[list[str], list[str]]:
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
