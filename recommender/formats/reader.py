"""Recognise a file by its content, and account for every record in it."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from itertools import islice
from typing import BinaryIO, NamedTuple

from recommender.errors import ShortlistError
from recommender.formats import jsonfile, registry
from recommender.formats.columns import (
    Columns,
    field_of,
    guessed,
    headers_of,
    repeated_titles,
    suggested,
    unused_text,
    why_unclear,
    with_columns,
    with_whole_names,
)
from recommender.formats.decoding import Piece, decode, pieces
from recommender.formats.fields import to_paper
from recommender.formats.records import (
    MAX_RECORDS,
    Heading,
    Item,
    Problem,
    Row,
    Unreadable,
    too_many,
)
from recommender.papers import Paper
from recommender.papers.cleaning import tidy
from recommender.papers.duplicates.merging import merge_duplicates

ROWS_TO_JUDGE = 100

_ROWS_SHOWN = 3


@dataclass(frozen=True)
class Question:
    """What the reader has to say about a table's columns before its papers are stored."""

    message: str
    headers: list[str]


@dataclass(frozen=True)
class ReadResult:
    """What a file held. With no papers, `problems` says why."""

    records: Sequence[Paper] = field(default_factory=list)  # as listed, duplicates included
    problems: list[Problem] = field(default_factory=list)
    headings: int = 0
    warnings: list[str] = field(default_factory=list)
    question: Question | None = None

    @cached_property
    def papers(self) -> list[Paper]:
        """List each paper once."""
        return merge_duplicates(self.records)

    @property
    def headers(self) -> list[str]:
        """List the headers to choose among, where nothing could be read without a choice."""
        return self.question.headers if self.question and not self.records else []

    @property
    def doubt(self) -> Question | None:
        """Give the question where papers were read all the same, as when their titles repeat."""
        return self.question if self.records else None

    def require_papers(self, name: str) -> None:
        """Raise the first problems as an error, unless there is a paper."""
        if self.records:
            return
        if not (problem := self.problems[0]).file:
            where = f"{name}, line {problem.line}" if problem.line > 1 else name
            raise ShortlistError(f"{where}: {problem.message}")
        raise ShortlistError(" ".join(f"{p.place}: {p.message}" for p in self.problems[:20]))


class Parsed(NamedTuple):
    items: Iterator[Item]
    naming: registry.Naming
    warnings: list[str]


def read_bytes(data: bytes, columns: Columns | None = None, encoding: str = "") -> ReadResult:
    return read_file(io.BytesIO(data), columns, encoding)


def read_file(file: BinaryIO, columns: Columns | None = None, encoding: str = "") -> ReadResult:
    results = []
    try:
        for piece in pieces(file):
            results.append(read_piece(piece, columns or {}, encoding))
            if results[0].headers:
                return results[0]
    except Unreadable as error:
        return refusal(str(error))
    return joined(results, with_distinct_ids(p for result in results for p in result.records))


def read_piece(piece: Piece, columns: Columns, encoding: str = "") -> ReadResult:
    """Read a piece's papers, whose ids may repeat. Raise Unreadable to refuse the whole file."""
    items, naming, warnings = parse(piece, encoding)
    if naming == "format":
        result = _converted(items)
    elif piece.first_line > 1:
        result = _converted(with_columns(item, columns) for item in items)
    else:
        result = _collect_table(_listed(items), columns, is_sheet=naming == "headers")
    return replace(result, warnings=warnings + result.warnings)


def parse(piece: Piece, encoding: str = "") -> Parsed:
    """Parse a piece into records, with their fields under the file's own names."""
    if piece.first_line > 1:
        text, warnings = decode(piece.data, encoding)
        return Parsed(map(_adapted, jsonfile.read_lines(text, piece.first_line)), "keys", warnings)
    if binary := next((r for r in registry.BINARY_READERS if r.recognises(piece.data)), None):
        items, naming, warnings = binary.read(piece.data), binary.naming, []
    else:
        text, warnings = decode(piece.data, encoding)
        if not text.strip():
            raise Unreadable("The file is empty.")
        text = text.replace("\N{NO-BREAK SPACE}", " ")  # text copied from a page has them anywhere
        start = text[:100_000]
        reader = next(
            (r for r in registry.TEXT_READERS if r.recognises(start)), registry.PLAIN_TEXT
        )
        items, naming = reader.read(text), reader.naming
    return Parsed(items if naming == "format" else map(_adapted, items), naming, warnings)


def _adapted(item: Item) -> Item:
    if isinstance(item, Row):
        for recognises, fields in registry.DIALECTS:
            if recognises(item.fields):
                return Row(item.line, {**item.fields, **fields(item.fields)})
    return item


def joined(results: Sequence[ReadResult], records: Sequence[Paper]) -> ReadResult:
    """Join the pieces' results into one, whose papers are `records`."""
    problems = [problem for result in results for problem in result.problems]
    return ReadResult(
        records,
        problems if records or problems else [Problem(1, "It holds no papers.")],
        sum(result.headings for result in results),
        list(dict.fromkeys(warning for result in results for warning in result.warnings)),
        question=results[0].question,
    )


def _collect_table(items: list[Item], columns: Columns, *, is_sheet: bool) -> ReadResult:
    rows = [item for item in items if isinstance(item, Row)]
    top = rows[:ROWS_TO_JUDGE]
    headers, guess = headers_of(top), guessed(top, is_sheet=is_sheet)
    if unclear := why_unclear(top, columns, guess):
        listed = ", ".join(f"“{header[:40]}”" for header in headers[:40])
        message = f"{unclear}; the headers are {listed}."
        return replace(refusal(message), question=Question(message, headers))
    used = {field: h for field, h in guess.items() if h not in columns.values()} | dict(columns)
    warnings = []
    if is_sheet:
        if sum(field_of(header)[0] == "title" for header in headers) > 1 and "title" in used:
            columns = {**columns, "title": used["title"]}  # or "Name" would fill its gaps
        items = with_whole_names(items, used.get("authors", ""))
        warnings.append(unused_text(rows, used))
    result = _converted(with_columns(item, columns) for item in items)
    repeats = repeated_titles(top, used.get("title", ""))
    return replace(
        result,
        warnings=list(filter(None, [repeats, *warnings, *result.warnings])),
        question=Question(repeats, headers) if repeats else None,
    )


def collect(items: Iterable[Item]) -> ReadResult:
    """Make papers of rows, each with an id of its own."""
    result = _converted(items)
    return joined([result], with_distinct_ids(result.records))


def _listed(items: Iterable[Item]) -> list[Item]:
    """List the items, and refuse too many before any is converted."""
    listed = list(islice(items, MAX_RECORDS + 1))
    if len(listed) > MAX_RECORDS:
        raise too_many()
    return listed


def _converted(items: Iterable[Item]) -> ReadResult:
    records: list[Paper] = []
    problems: list[Problem] = []
    warnings: list[str] = []
    headings = 0
    pending = _listed(items)[::-1]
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
    """Give distinct ids to papers from several files, which may all count their rows from 1."""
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


def refusal(message: str) -> ReadResult:
    return ReadResult(problems=[Problem(1, message)])


@dataclass(frozen=True)
class Preview:
    """A sheet's first rows, for choosing its columns. Other formats have none."""

    headers: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    guess: dict[str, str] = field(default_factory=dict)


def preview(data: bytes, encoding: str = "") -> Preview:
    try:
        items, naming, _ = parse(next(pieces(io.BytesIO(data))), encoding)
        if naming == "format":
            return Preview()
        rows = [item for item in islice(items, ROWS_TO_JUDGE) if isinstance(item, Row)]
    except Unreadable:  # adding the file says why
        return Preview()
    headers = headers_of(rows)
    return Preview(
        headers,
        [[tidy(str(row.fields.get(h) or "")[:500]) for h in headers] for row in rows[:_ROWS_SHOWN]],
        suggested(rows, guessed(rows, is_sheet=naming == "headers")),
    )


@dataclass(frozen=True)
class Batch:
    """The records of one file or source, which make one import."""

    name: str
    origin: str  # what to fetch for a refresh; nothing for a file
    result: ReadResult
    days: tuple[date, date] | None = None  # the first and the last, if the source takes any
    complete_until: str = ""  # the last day up to which a feed has no gap
    fault: str = ""  # why it is only a part
    lacks_records: bool = False  # and that is why: the service answered, and left some out
    is_own_library: bool = False  # so its papers are liked, not ranked
    is_supplement: bool = False  # it only fills in papers that are there already
    revisions: Sequence[Paper] = ()  # of papers that are not new, for those that the library has
    collection: str = ""  # the usual name for its collection, if not its own
    refreshes: int | None = None  # the import that it was fetched for
