"""Tell a sheet from prose, find its separator and its header, and split its rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile
from statistics import median
from typing import NamedTuple

from recommender.formats.columns import field_of
from recommender.formats.records import Problem

Cells = tuple[int, list[str]]  # a line number and the cells that start there

HEADER_WITHIN = 30  # rows

_SEPARATORS = "\t,;|"
_CELL_LIMIT = 2**24  # columns that we ignore, such as cited references, can be huge
_DATA = re.compile(r"https?://|10\.\d+/|\d{4}-\d\d-\d\d |\d+\.?$")
_QUESTION = re.compile(r"^timestamp$|\b(?:your?|title|abstract|which paper)\b[^.]*$", re.I)
# A separator with no space after it, unless as in "1,000", "2,3-diol" or Chinese prose.
_TIGHT = r"(?:(?<![\d\u3000-\u9fff])|(?<=\d)(?!.\d)|(?!.[\d\u3000-\u9fff]))%s(?! )"
_LIST_MARK = re.compile(r"\s*(?:\W|\W?\d+\W)?\s*")


class Layout(NamedTuple):
    separator: str = ""
    headers: int = 0  # how many, if one of them names the title, abstract or DOI
    is_plain: bool = False  # it could be nothing else, not even a list of references


def is_a_sheet(start: str) -> bool:
    return bool(layout_of(start).separator)


def is_plainly_a_sheet(start: str) -> bool:
    return layout_of(start).is_plain


def has_header(start: str) -> bool:
    return layout_of(start).headers > 1


def starts_with_header(start: str) -> bool:
    return has_header(start.lstrip().partition("\n")[0])


@lru_cache(maxsize=2)
def layout_of(start: str) -> Layout:
    """Find the separator that reveals a known header, or else the most columns."""
    lines = start.split("\n")
    tops = {separator: _top(lines, separator) for separator in _SEPARATORS}
    (known, width), separator = max((_best_header(top, s), s) for s, top in tops.items())
    if known:
        return Layout(separator, width)
    found = [(_columns(top, separator, lines), separator) for separator, top in tops.items()]
    (width, is_plain), separator = max(found, key=lambda each: each[0])
    return Layout(separator, 0, is_plain) if width else Layout()


def _top(lines: list[str], separator: str) -> list[Cells | Problem]:
    rows = split(lines, separator)
    filled = (row for row in rows if isinstance(row, Problem) or any(map(str.strip, row[1])))
    return list(islice(filled, HEADER_WITHIN))


def _best_header(top: list[Cells | Problem], separator: str) -> tuple[int, int]:
    """Count the known fields and the cells of the row that is most like a header."""
    best = (0, 0)
    for position, cells in enumerate(row[1] for row in top if not isinstance(row, Problem)):
        known, is_lone = known_fields(cells), len(cells) == 1
        if re.match(r"#+ " if is_lone else r"##+ ", cells[0]):  # a Markdown heading
            continue
        if is_lone and (separator != "," or position > 2 or "title" not in known):
            continue
        if known & {"title", "abstract", "doi"} and is_header(cells) and ":" not in cells[0]:
            best = max(best, (len(known), len(cells)))
    return best


def _columns(top: list[Cells | Problem], separator: str, lines: list[str]) -> tuple[int, bool]:
    """Count the columns of text with no known header, and say if it is plainly a sheet.

    Prose has none. It puts a space after its commas, and has any number of them in a line.
    """
    rows = [row for row in top if not isinstance(row, Problem)]
    sound = list(takewhile(lambda row: not isinstance(row, Problem), top))
    rows = rows[: len(sound)] if len(sound) > 2 else rows  # the sample may end within a cell
    if not rows:
        return 0, False
    if not (table := [cells for _, cells in rows if len(cells) > 1]):
        return int(separator == "," and _is_one_quoted_column(rows, lines)), False
    width, count = max(Counter(map(len, table)).items(), key=lambda each: each[::-1])
    is_a_list = width == 2 and (len(table) < 2 or all(_LIST_MARK.fullmatch(c[0]) for c in table))
    if is_a_list or 2 * len(table) < len(rows):
        return 0, False
    text = re.sub(r'"[^"]*"', '""', "\n".join(lines[: rows[-1][0]]))
    is_even = count > 2 and count > 0.8 * (len(rows) - 1)  # it may have a title
    is_tight = 2 * len(re.findall(_TIGHT % re.escape(separator), text)) > text.count(separator)
    if is_tight and is_even and width > 2:
        return width, True
    if re.match(r"#+ ", rows[0][1][0]):  # Markdown
        return 0, False
    has_cells = is_tight or (is_even and _has_signs_of_cells(table, separator, text))
    return (width if has_cells else 0), False


def _is_one_quoted_column(rows: list[Cells], lines: list[str]) -> bool:
    quoted = sum(lines[line - 1].startswith('"') for line, _ in rows)
    return 2 * quoted > len(rows) > 1 and any("\n" in cells[0] for _, cells in rows)


def _has_signs_of_cells(table: list[list[str]], separator: str, text: str) -> bool:
    """Look for what even rows of prose lack: a column of numbers, quoted cells, or no spaces."""
    columns = list(zip(*table, strict=False))
    has_numbers = len(columns) > 2 and any(
        sum(not re.fullmatch(r"\d{1,2}|\d{4}", cell.strip()) for cell in column) < 2
        for column in columns
    )
    has_quotes = f'{separator} ""' in text or f'""{separator}' in text
    is_unspaced = not re.search(rf"{re.escape(separator)}(?: |\d{{3}}\b|\d-)", text)
    return has_numbers or has_quotes or is_unspaced or separator in "\t|"


def known_fields(cells: list[str]) -> set[str]:
    return {field_of(cell)[0] for cell in set(cells)} - {""}


def header_fitness(cells: list[str]) -> int:
    """Count the fields that a row names."""
    known = known_fields(cells)
    is_telling = len(known) > 1 or not known.isdisjoint({"title", "abstract"})  # not just "Poster"
    return len(known) if is_telling else 0


def is_header(cells: list[str], below: list[list[str]] | None = None) -> bool:
    """Tell a header, or the questions of a form, from a row like those below it."""
    fitness = header_fitness(cells)
    if fitness > 1:
        return True
    lengths = [len(cell.split()) for cell in cells]
    if any(map(_DATA.match, cells)) or max(lengths) > 25:
        return False
    if any(map(_QUESTION.search, cells)):
        return True
    columns = zip(*(row for row in below or () if len(row) == len(cells)), strict=True)
    usual = [median(len(cell.split()) for cell in column) for column in columns]
    is_like_the_rest = usual and all(
        2 * own > n for own, n in zip(lengths, usual, strict=True) if n
    )
    return max(lengths) <= 5 and not (is_like_the_rest and max(lengths) > 2 and not fitness)


def split(lines: list[str], separator: str) -> Iterator[Cells | Problem]:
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
