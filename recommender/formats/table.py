"""Sheets: rows of cells under a header, and CSV and its kin, read and written."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from statistics import median

from recommender.formats import authors, separators
from recommender.formats.records import (
    MAX_COLUMNS,
    Entry,
    Heading,
    Item,
    Problem,
    Row,
    Unreadable,
    too_wide,
)
from recommender.formats.separators import HEADER_WITHIN, Cells, header_fitness, is_header
from recommender.papers import Slot
from recommender.papers.kinds import code_link

_FORMULA = re.compile(r"\s*'*[=+\-@＝＋－＠]")


def read(text: str) -> Iterator[Item]:
    separator = separators.layout_of(text[:100_000]).separator
    return rows(separators.split(text.split("\n"), separator))


def rows(table: Iterable[Cells | Problem]) -> Iterator[Item]:
    """Find the header among the first rows, and name the cells of the rows below it."""
    filled = (row for row in table if isinstance(row, Problem) or any(map(str.strip, row[1])))
    top = list(islice(filled, HEADER_WITHIN))
    candidates = [row for row in top if not isinstance(row, Problem)]
    if not candidates:
        yield from (row for row in top if isinstance(row, Problem))
        return
    # A title or remarks above the table fill few of its columns.
    usual = median(_filled(cells) for _, cells in candidates)
    full = [row for row in candidates if 2 * _filled(row[1]) > usual or header_fitness(row[1])]
    header_line, cells = max(full, key=lambda row: (header_fitness(row[1]), _filled(row[1]) > 1))
    down = [row[1][0] for row in candidates if len(row[1]) > 1]
    if header_fitness(down) > max(2, header_fitness(cells)):
        raise Unreadable("The table has a row for each field; export it with a row for each paper.")
    below = [row[1] for row in candidates if row[0] > header_line]
    if not is_header(cells, below):  # the columns get numbers, and the reader is asked
        header_line, cells = header_line - 1, [""] * max(len(row[1]) for row in candidates)
    if any(cells[MAX_COLUMNS:]):  # a spreadsheet may write thousands of empty ones
        raise too_wide()
    headers = _distinct(cells[:MAX_COLUMNS])
    for row in chain(top, filled):
        if isinstance(row, Problem):
            yield row
        elif row[0] > header_line and sorted(row[1]) == sorted(cells):  # another table starts
            headers = _distinct(row[1][:MAX_COLUMNS])
            yield Heading(row[0])
        elif row[0] < header_line or (row[0] == header_line and not any(cells)):
            yield Heading(row[0])
        elif row[0] > header_line and not re.fullmatch(r"[\s:-]*", "".join(row[1])):
            yield _named(row, headers, is_padded=row[0] <= candidates[-1][0])


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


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
        "edition": paper.edition,
        "place": paper.place,
        "isbn": paper.isbn and f"ISBN {paper.isbn}",  # bare, Excel makes it a number
        "editors": authors.as_line(paper.editors, paper.name_parts),
        "entry_type": paper.entry_type,
        "citation_key": paper.citation_key,
        "url": paper.url,
        "pdf_url": paper.pdf_link,
        "code_url": code_link(paper),
        "links": " ".join(paper.links),
        "doi": paper.doi,
        "arxiv_id": paper.arxiv_id and f"arXiv:{paper.arxiv_id}",  # bare, Excel makes it a number
        "preprint_version": str(paper.preprint_version or ""),
        "topic": paper.topic,
        "decision": paper.decision,
        "track": paper.track,
        "institutions": "; ".join(paper.institutions),
        "publication_types": "; ".join(paper.publication_types),
        "mesh_terms": "; ".join(paper.mesh_terms),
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
