"""Recognise a file by its content, and account for every record in it."""

import hashlib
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
    NAMING_FIELDS,
    Columns,
    field_of,
    guessed,
    headers_of,
    may_hold_papers,
    repeated_titles,
    unused_text,
    why_unclear,
    with_columns,
    with_whole_names,
    within,
)
from recommender.formats.decoding import Piece, decode, pieces
from recommender.formats.fields import to_paper
from recommender.formats.records import (
    MAX_RECORDS,
    Heading,
    Item,
    Notice,
    PdfReading,
    Problem,
    Row,
    Tab,
    Unreadable,
    too_many,
)
from recommender.papers import Paper
from recommender.papers.duplicates.merging import merge_duplicates
from recommender.papers.identity import digest

_ROWS_TO_JUDGE = 100


@dataclass(frozen=True)
class Question:
    """What the reader has to say about a table's columns before its papers are stored."""

    message: str
    headers: list[str]
    tab: str = ""  # of a workbook that has several


@dataclass(frozen=True)
class ReadResult:
    """What a file held. With no papers, `problems` says why."""

    records: Sequence[Paper] = field(default_factory=list)  # as listed, duplicates included
    problems: list[Problem] = field(default_factory=list)
    headings: int = 0
    warnings: list[str] = field(default_factory=list)
    question: Question | None = None
    pdfs: list[PdfReading] = field(default_factory=list, compare=False)
    content: str = field(default="", compare=False)  # a digest of the file, however it was read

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
        result = _converted(with_columns(item, within(columns, "")) for item in items)
    else:
        result = _collect_tabs(by_tab(_listed(items)), columns, is_sheet=naming == "headers")
    content = hashlib.sha256(piece.data).hexdigest()[:16]
    return replace(result, warnings=warnings + result.warnings, content=content)


def parse(piece: Piece, encoding: str = "") -> Parsed:
    """Parse a piece into records, with their fields under the file's own names."""
    if piece.first_line > 1:
        text, warnings = decode(piece.data, encoding, piece.first_line)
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
        question=next((result.question for result in results if result.question), None),
        pdfs=[pdf for result in results for pdf in result.pdfs],
        content=digest("".join(result.content for result in results))
        if any(r.content for r in results)
        else "",
    )


def by_tab(items: Iterable[Item]) -> dict[str, list[Item]]:
    """Sort items by their tab. A file with one table has one tab, without a name."""
    tabs: dict[str, list[Item]] = {}
    name = ""
    for item in items:
        if isinstance(item, Tab):
            name = item.name
        else:
            tabs.setdefault(name, []).append(item)
    return tabs or {"": []}


def _collect_tabs(tabs: dict[str, list[Item]], columns: Columns, *, is_sheet: bool) -> ReadResult:
    """Read each tab by its own columns. A choice that names no tab holds for those that it fits."""
    if "" in tabs:
        return _collect_table(tabs[""], within(columns, ""), is_sheet=is_sheet)
    tops = {name: top_rows(items) for name, items in tabs.items()}
    every = headers_of([row for top in tops.values() for row in top])
    if missing := [header for header in columns.values() if header and header not in every]:
        return _asking(f"There is no column “{missing[0]}”", every)
    results, unclear = [], []
    for name, top in tops.items():
        headers = ["", *headers_of(top)]
        own = {field: h for field, h in within(columns, name).items() if h in headers}
        result = _collect_table(tabs[name], own, is_sheet=True)
        question = result.question and replace(
            result.question, message=f"Tab “{name}”: {result.question.message}", tab=name
        )
        if question and result.headers:
            unclear.append(_unanswered(question))
            if may_hold_papers(top, guessed(top, is_sheet=True)):
                return unclear[-1]
            result = ReadResult(warnings=["It names no titles or abstracts, and was left out."])
            question = None
        problems = [replace(p, message=f"Tab “{name}”: {p.message}") for p in result.problems]
        warnings = [f"Tab “{name}”: {warning}" for warning in result.warnings]
        results.append(replace(result, problems=problems, warnings=warnings, question=question))
    records = [paper for result in results for paper in result.records]
    return unclear[0] if unclear and not records else joined(results, records)


def top_rows(items: Iterable[Item]) -> list[Row]:
    """Return the rows that columns are judged by."""
    return list(islice((item for item in items if isinstance(item, Row)), _ROWS_TO_JUDGE))


def _asking(unclear: str, headers: list[str]) -> ReadResult:
    listed = ", ".join(f"“{header[:40]}”" for header in headers[:40])
    return _unanswered(Question(f"{unclear}; the headers are {listed}.", headers))


def _unanswered(question: Question) -> ReadResult:
    return replace(refusal(question.message), question=question)


def _collect_table(items: list[Item], columns: Columns, *, is_sheet: bool) -> ReadResult:
    rows = [item for item in items if isinstance(item, Row)]
    top = top_rows(rows)
    headers, guess = headers_of(top), guessed(top, is_sheet=is_sheet)
    if unclear := why_unclear(top, columns, guess):
        return _asking(unclear, headers)
    used = {field: h for field, h in guess.items() if h not in columns.values()} | dict(columns)
    if columns and not any(map(used.get, NAMING_FIELDS)):
        return ReadResult(warnings=["No column was chosen for its papers, so it was left out."])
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
        elif isinstance(item, Notice):
            warnings.append(item.message)
        elif isinstance(item, Row):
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
    mends: int | None = None  # the import whose records it replaces, by their ids
