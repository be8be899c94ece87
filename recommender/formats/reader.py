"""Recognise a file by its content, and account for every record in it."""

import io
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from recommender.formats import atom, bibtex, column_choice, excel, jsonfile, plain, ris, table
from recommender.formats.column_choice import Columns
from recommender.formats.decoding import decode
from recommender.formats.fields import to_paper
from recommender.formats.pieces import Piece, pieces
from recommender.formats.records import (
    BACKUP_FORMAT,
    MAX_RECORDS,
    Heading,
    Item,
    Problem,
    Row,
    Unreadable,
    too_many,
)
from recommender.papers import Paper
from recommender.papers.merging import merge_duplicates


@dataclass(frozen=True)
class Doubt:
    """Why the papers, though they could be read, should not be stored without asking."""

    message: str
    headers: list[str]


@dataclass(frozen=True)
class ReadResult:
    """What a file held. With no papers, `problems` says why."""

    records: Sequence[Paper] = field(default_factory=list)  # as listed, duplicates included
    problems: list[Problem] = field(default_factory=list)
    headings: int = 0
    warnings: list[str] = field(default_factory=list)
    headers: list[str] = field(default_factory=list)  # set when the reader has to pick columns
    doubt: Doubt | None = None  # also among the warnings

    @cached_property
    def papers(self) -> list[Paper]:
        """Each paper once."""
        return merge_duplicates(self.records)


def read_papers(path: str | os.PathLike[str], columns: Columns | None = None) -> ReadResult:
    """Read a file in any supported format. Only a file that cannot be opened raises."""
    with Path(path).open("rb") as file:
        return read_file(file, columns)


def read_bytes(data: bytes, columns: Columns | None = None) -> ReadResult:
    return read_file(io.BytesIO(data), columns)


def read_file(file: BinaryIO, columns: Columns | None = None) -> ReadResult:
    results = []
    try:
        for piece in pieces(file):
            results.append(read_piece(piece, columns or {}))
            if results[0].headers:
                return results[0]
    except Unreadable as error:
        return refusal(str(error))
    return joined(results, with_distinct_ids(p for result in results for p in result.records))


def read_piece(piece: Piece, columns: Columns) -> ReadResult:
    """Its ids may repeat. Raises Unreadable where the whole file is to be refused."""
    if piece.first_line > 1:
        items = jsonfile.read_lines(decode(piece.data), piece.first_line)
        return _converted(column_choice.with_columns(item, columns) for item in items)
    items, has_free_headers = _parse(piece.data)
    return _collect_table(items, columns) if has_free_headers else _converted(items)


def joined(results: Sequence[ReadResult], records: Sequence[Paper]) -> ReadResult:
    """One account of all the pieces, whose papers are `records`."""
    problems = [problem for result in results for problem in result.problems]
    return ReadResult(
        records,
        problems if records or problems else [Problem(1, "The file holds no papers.")],
        sum(result.headings for result in results),
        list(dict.fromkeys(warning for result in results for warning in result.warnings)),
        doubt=results[0].doubt,
    )


def _collect_table(items: Iterator[Item], columns: Columns) -> ReadResult:
    top = list(islice(items, 100))
    rows = [item for item in top if isinstance(item, Row)]
    headers = list(dict.fromkeys(header for row in rows for header in row.fields))
    if unclear := column_choice.why_unclear(rows, headers, columns):
        listed = ", ".join(f"“{header[:40]}”" for header in headers[:40])
        return replace(refusal(f"{unclear}; the headers are {listed}."), headers=headers)
    result = _converted(column_choice.with_columns(item, columns) for item in chain(top, items))
    if repeats := column_choice.repeated_titles(rows, headers, columns):
        return replace(result, warnings=[repeats, *result.warnings], doubt=Doubt(repeats, headers))
    return result


def collect(items: Iterable[Item]) -> ReadResult:
    """Make papers of rows, each with an id of its own."""
    result = _converted(items)
    return joined([result], with_distinct_ids(result.records))


def _converted(items: Iterable[Item]) -> ReadResult:
    records: list[Paper] = []
    problems: list[Problem] = []
    warnings: list[str] = []
    headings = 0
    # Counting before converting refuses an oversized file quickly.
    pending = list(islice(items, MAX_RECORDS + 1))[::-1]
    if len(pending) > MAX_RECORDS:
        raise too_many()
    while pending:
        item = pending.pop()
        if isinstance(item, Heading):
            headings += 1
        elif isinstance(item, Problem):
            problems.append(item)
        else:
            try:
                records.append(to_paper(item.fields, warnings))
            except Unreadable as error:
                problems.append(Problem(item.line, str(error)))
    return ReadResult(records, problems, headings, list(dict.fromkeys(warnings)))


def with_distinct_ids(papers: Iterable[Paper]) -> list[Paper]:
    """Papers from several files, which may all count their rows from 1."""
    uses: Counter[str] = Counter()
    named = ((paper, free_id(paper.id, uses)) for paper in papers)
    return [paper if name == paper.id else replace(paper, id=name) for paper, name in named]


def free_id(wanted: str, uses: Counter[str]) -> str:
    name = wanted
    while uses[name]:
        uses[wanted] += 1
        name = f"{wanted}~{uses[wanted]}"
    uses[name] += 1
    return name


def _parse(data: bytes) -> tuple[Iterator[Item], bool]:
    """The file's items, and whether its author chose the names of their fields."""
    if excel.recognises(data):
        return excel.read(data), True
    text = decode(data)
    if not text.strip():
        raise Unreadable("The file is empty.")
    start = text[:100_000]
    if re.match(rf'\s*{{\s*"format"\s*:\s*"{BACKUP_FORMAT}"', start):
        raise Unreadable("This is a profile backup, not a file of papers; restore it instead.")
    if jsonfile.recognises(start):
        return jsonfile.read(text), True
    if atom.recognises(start):
        return atom.read(text), False
    # A table may hold BibTeX in its cells, but only a table has a header on its first line.
    if not table.recognises(start.lstrip().partition("\n")[0]):
        if ris.recognises(start):
            return ris.read(text), False
        if bibtex.recognises(start):
            return bibtex.read(text), False
    return (table.read(text), True) if table.recognises(start) else (plain.read(text), False)


def refusal(message: str) -> ReadResult:
    return ReadResult(problems=[Problem(1, message)])
