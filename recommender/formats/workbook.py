"""Excel workbooks, tab by tab."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from recommender.formats import table
from recommender.formats.records import (
    MAX_BYTES,
    MAX_LINES,
    MAX_RECORDS,
    Item,
    Notice,
    Tab,
    Unreadable,
    most_unpacked,
    too_big,
    too_long,
    too_packed,
)
from recommender.formats.separators import Cells

_COLUMNS_READ = 200
_LAST_ROW = 2**20  # of a sheet in Excel


def recognises(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def read(data: bytes) -> Iterator[Item]:
    tabs = {name: cells for name, cells in _tabs(data).items() if cells}
    if len(tabs) == 1:
        yield from table.rows(*tabs.values())
        return
    for name, cells in tabs.items():
        yield Tab(name)
        try:
            yield from table.rows(cells)
        except Unreadable as error:
            yield Notice(str(error))


def _tabs(data: bytes) -> dict[str, list[Cells]]:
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


def _all_cells(sheets: list[Any], most_text: int) -> dict[str, list[Cells]]:
    """Read the cells of all sheets, within limits.

    A few bytes can name a far row, or repeat a long text, so both count as they are read.
    """
    found, lines, text = {}, 0, 0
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
        found[sheet.title] = [(line, cells + [""] * (width - len(cells))) for line, cells in rows]
    return found
