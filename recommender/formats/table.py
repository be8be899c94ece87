"""Sheets: CSV and its kin, and Excel workbooks."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import Any

from recommender.formats import authors
from recommender.formats.columns import field_of
from recommender.formats.records import (
    MAX_BYTES,
    MAX_COLUMNS,
    MAX_LINES,
    MAX_RECORDS,
    Entry,
    Heading,
    Item,
    Problem,
    Row,
    Unreadable,
    most_unpacked,
    too_big,
    too_long,
    too_packed,
    too_wide,
)
from recommender.papers import Slot

Cells = tuple[int, list[str]]  # a line number and the cells that start there

_SEPARATORS = "\t,;|"
_HEADER_WITHIN = 30
_CELL_LIMIT = 2**24  # columns that we ignore, such as cited references, can be huge
_DATA = re.compile(r"https?://|10\.\d+/|\d{4}-\d\d-\d\d |(?:19|20)\d\d$")
_QUESTION = re.compile(
    r"^timestamp$|\b(?:your?|title|abstract|which paper)\b[^.]*$", re.I
)  # of a form
_FORMULA = re.compile(r"\s*'*[=+\-@＝＋－＠]")

_COLUMNS_READ = 200
_LAST_ROW = 2**20  # of a sheet in Excel


def recognises(start: str) -> bool:
    return bool(_separator(start)[0])


def has_header(start: str) -> bool:
    """Tell whether the first row has several columns, and names the title, abstract or DOI."""
    return _separator(start)[1] > 1


def starts_with_header(start: str) -> bool:
    return has_header(start.lstrip().partition("\n")[0])


def read(text: str) -> Iterator[Item]:
    return rows(_cells(text.split("\n"), _separator(text[:100_000])[0]))


def rows(table: Iterable[Cells | Problem]) -> Iterator[Item]:
    """Find the header among the first rows, and name the cells of the rows below it."""
    filled = (row for row in table if isinstance(row, Problem) or any(map(str.strip, row[1])))
    top = list(islice(filled, _HEADER_WITHIN))
    candidates = [row for row in top if not isinstance(row, Problem)]
    if not candidates:
        yield from (row for row in top if isinstance(row, Problem))
        return
    header_line, cells = max(candidates, key=lambda row: _header_fitness(row[1]))
    down = [row[1][0] for row in candidates if len(row[1]) > 1]
    if _header_fitness(down)[0] > max(2, _header_fitness(cells)[0]):
        raise Unreadable("The table has a row for each field; export it with a row for each paper.")
    if not _is_header_like(cells):  # the columns get numbers, and the reader is asked
        header_line, cells = 0, [""] * max(len(row[1]) for row in candidates)
    if any(cells[MAX_COLUMNS:]):  # a spreadsheet may write thousands of empty ones
        raise too_wide()
    headers = _distinct(cells[:MAX_COLUMNS])
    for row in chain(top, filled):
        if isinstance(row, Problem):
            yield row
        elif row[0] < header_line or (row[0] > header_line and row[1] == cells):
            yield Heading(row[0])
        elif row[0] > header_line and not re.fullmatch(r"[\s:-]*", "".join(row[1])):
            yield _named(row, headers, is_padded=row[0] <= candidates[-1][0])


def _named(row: Cells, headers: list[str], *, is_padded: bool) -> Item:
    """Name a row's cells by the headers. The first rows are padded, to show every header."""
    line, cells = row
    if len(headers) == 1:
        cells = [",".join(cells).rstrip(",")]
    if any(map(str.strip, cells[len(headers) :])):
        message = f"The row has {len(cells)} cells under {len(headers)} headers"
        return Problem(line, f"{message}; put quotes around text that holds the separator.")
    values = (c[1:] if c.startswith("'") and _FORMULA.match(c) else c for c in cells)
    return Row(
        line, dict(zip(headers, chain(values, repeat("") if is_padded else ()), strict=False))
    )


def _distinct(cells: list[str]) -> list[str]:
    headers: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = " ".join(cell.split())
        if name in headers:
            name = f"{name} (column {number})"
        headers[name or f"(column {number})"] = None
    return list(headers)


def _known_fields(cells: list[str]) -> set[str]:
    return {field_of(cell)[0] for cell in set(cells)} - {""}


def _header_fitness(cells: list[str]) -> tuple[int, bool]:
    known = _known_fields(cells)
    is_telling = len(known) > 1 or not known.isdisjoint({"title", "abstract"})  # not just "Poster"
    return len(known) if is_telling else 0, sum(map(bool, cells)) > 1


def _is_header_like(cells: list[str]) -> bool:
    if _header_fitness(cells)[0] > 1:
        return True
    if any(_DATA.match(cell) or len(cell.split()) > 25 for cell in cells):
        return False
    return all(len(cell.split()) <= 5 for cell in cells) or any(map(_QUESTION.search, cells))


def _separator(start: str) -> tuple[str, int]:
    """Find the separator that reveals a known header, or else even columns, and the width."""
    lines = start.split("\n")[:200]
    best, best_fitness = "", (0, 0)
    for separator in _SEPARATORS:
        table = [row[1] for row in _cells(lines, separator) if not isinstance(row, Problem)]
        table = [cells for cells in table if any(map(str.strip, cells))][:_HEADER_WITHIN]
        for position, cells in enumerate(table):
            known = _known_fields(cells)
            is_lone = len(cells) == 1
            if re.match(r"#+ " if is_lone else r"##+ ", cells[0]):  # a Markdown heading
                continue
            if is_lone and (separator != "," or position > 2 or "title" not in known):
                continue
            if (
                known & {"title", "abstract", "doi"}
                and _is_header_like(cells)
                and ":" not in cells[0]
            ):
                best_fitness, best = max(
                    (best_fitness, best), ((len(known), len(cells)), separator)
                )
        if not best and _has_even_columns(table, separator, lines):
            best = separator
    return best, best_fitness[1]


def _has_even_columns(table: list[list[str]], separator: str, lines: list[str]) -> bool:
    body = table[1:] if len(table) > 2 and len(table[0]) == 1 else table
    widths = {len(cells) for cells in body[:-1]}  # the sample may end mid-row
    if len(body) < 2 or len(widths) > 1 or len(body[0]) < 2 or len(body[1]) != len(body[0]):
        return False
    # Prose puts a space after its commas, and may indent with a tab.
    joint = r"\S\t\S" if separator == "\t" else rf"\S{re.escape(separator)}[^\s\d]"
    is_tight = any(re.search(joint, line) for line in lines[:3])
    return is_tight and not re.match(r"\s*[\d*-]+[.)]?$", body[0][0])


def _cells(lines: list[str], separator: str) -> Iterator[Cells | Problem]:
    """Parse rows strictly, and go on at the line after a fault: a stray quote costs one row."""
    csv.field_size_limit(_CELL_LIMIT)
    position = 0
    while position < len(lines):
        resumed_at = position
        source = (lines[i] + "\n" for i in range(resumed_at, len(lines)))
        reader = csv.reader(source, delimiter=separator, strict=True, skipinitialspace=True)
        try:
            for cells in reader:
                yield position + 1, cells
                position = resumed_at + reader.line_num
        except csv.Error:
            line = lines[position]
            position += 1
            if len(line) > _CELL_LIMIT:
                yield Problem(position, "The row is longer than the limit for a field.")
            elif separator == "\t":  # tab exports use no quoting, so a quote is just text
                yield position, line.split(separator)
            else:
                yield Problem(position, "The row has a quote that is never closed, or not doubled.")


def write(entries: Sequence[Entry]) -> str:
    table = [_columns(entry) for entry in entries]
    always = ("title", "abstract")
    headers = [
        h for h in (table[0] if table else always) if h in always or any(r[h] for r in table)
    ]
    output = io.StringIO()
    output.write("\ufeff")  # without it, Excel assumes the local code page
    writer = csv.writer(output, quoting=csv.QUOTE_ALL)
    writer.writerow(headers)
    for row in table:
        writer.writerow(f"'{row[h]}" if _FORMULA.match(row[h]) else row[h] for h in headers)
    return output.getvalue()


def _columns(entry: Entry) -> dict[str, str]:
    paper = entry.paper
    poster, oral = paper.poster or Slot(), paper.oral or Slot()
    return {
        "title": paper.title,
        "retracted": "yes" if paper.retracted else "",
        "authors": authors.as_line(paper.authors, paper.name_parts),
        "status": entry.status,
        "my note": entry.note,
        "my rating": entry.rating,
        "tags": "; ".join(entry.tags),
        "score": "" if entry.score is None else f"{entry.score:.6g}",
        "why": entry.why,
        "subject": entry.subject,
        "year": str(paper.year or ""),
        "date": paper.date,
        "venue": paper.venue,
        "volume": paper.volume,
        "issue": paper.issue,
        "pages": paper.pages.replace("-", "–"),  # with a hyphen, Excel makes 1-9 a date
        "publisher": paper.publisher,
        "editors": authors.as_line(paper.editors, paper.name_parts),
        "entry_type": paper.entry_type,
        "citation_key": paper.citation_key,
        "url": paper.url,
        "pdf_url": paper.pdf_url,
        "links": " ".join(paper.links),
        "doi": paper.doi,
        "arxiv_id": paper.arxiv_id and f"arXiv:{paper.arxiv_id}",  # bare, Excel makes it a number
        "preprint_version": str(paper.preprint_version or ""),
        "topic": paper.topic,
        "decision": paper.decision,
        "presentation": paper.presentation,
        "session": poster.session,
        "room": poster.room,
        "board": poster.board,
        "start_time": poster.start,
        "end_time": poster.end,
        "oral_session": oral.session,
        "oral_room": oral.room,
        "oral_start_time": oral.start,
        "oral_end_time": oral.end,
        "abstract": paper.abstract,
        "title_derived": "yes" if paper.title_derived else "",
        "id": paper.id,
    }


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def read_workbook(data: bytes) -> Iterator[Item]:
    """Read each sheet that names a title or abstract column, or else the first with cells."""
    sheets = [sheet for sheet in _sheets(data) if sheet]
    for sheet in [sheet for sheet in sheets if _names_papers(sheet)] or sheets[:1]:
        yield from rows(sheet)


def _sheets(data: bytes) -> list[list[Cells]]:
    import openpyxl  # slow to load, and seldom needed

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which we do not read
            unpacked = sum(member.file_size for member in archive.infolist())
            if unpacked > MAX_BYTES:
                raise too_big("Unpacked, the file is")
            if unpacked > most_unpacked(len(data)):
                raise too_packed()
            if "xl/workbook.xml" not in archive.namelist():
                raise Unreadable("This is a zip archive or document, not an Excel workbook.")
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return _all_cells(workbook.worksheets, min(MAX_BYTES, most_unpacked(len(data))))
    except Unreadable:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML layers raise
        raise Unreadable("The Excel file is damaged; save it again, or save it as CSV.") from None


def _all_cells(sheets: list[Any], most_text: int) -> list[list[Cells]]:
    """Read the cells of all sheets, within limits.

    A few bytes can name a far row, or repeat a long text, so both count as they are read.
    """
    found, lines, text = [], 0, 0
    for sheet in sheets:
        sheet.reset_dimensions()  # some writers state a size that cuts rows off
        rows: list[Cells] = []
        number = 0
        for number, row in enumerate(islice(sheet.iter_rows(values_only=True), _LAST_ROW + 1), 1):
            if row and any(cells := ["" if v is None else str(v) for v in row[:_COLUMNS_READ]]):
                rows.append((number, cells))
                if (text := text + sum(map(len, cells))) > most_text:
                    raise too_packed()
                if len(rows) > MAX_RECORDS + 100:
                    break
        if number > _LAST_ROW:
            raise Unreadable(
                f"The workbook has a cell past row {_LAST_ROW:,}, which is Excel's last."
            )
        if (lines := lines + number) > MAX_LINES:
            raise too_long()
        width = max((len(cells) for _, cells in rows), default=0)
        found.append([(number, cells + [""] * (width - len(cells))) for number, cells in rows])
    return found


def _names_papers(sheet: list[Cells]) -> bool:
    return any(field_of(c)[0] in ("title", "abstract") for _, cells in sheet[:30] for c in cells)
