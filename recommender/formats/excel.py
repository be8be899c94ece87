"""Excel workbooks."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from recommender.formats import table
from recommender.formats.decoding import MAX_BYTES
from recommender.formats.headers import meaning
from recommender.formats.records import MAX_RECORDS, Item, Unreadable, too_big

_MAX_COLUMNS = 200


def recognises(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def read(data: bytes) -> Iterator[Item]:
    """Every sheet that names a title or abstract column or, if none does, the first with cells."""
    sheets = [sheet for sheet in _sheets(data) if sheet]
    for sheet in [sheet for sheet in sheets if _names_papers(sheet)] or sheets[:1]:
        yield from table.rows(sheet)


def _sheets(data: bytes) -> list[list[table.Cells]]:
    import openpyxl  # slow to load, and seldom needed

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which we do not read
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise too_big("Unpacked, the file is")
            if "xl/workbook.xml" not in archive.namelist():
                raise Unreadable("This is a zip archive or document, not an Excel workbook.")
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return [_cells(sheet) for sheet in workbook.worksheets]
    except Unreadable:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML layers raise
        raise Unreadable("The Excel file is damaged; save it again, or save it as CSV.") from None


def _cells(sheet: Any) -> list[table.Cells]:
    sheet.reset_dimensions()  # some writers state a size that cuts rows off
    filled = (
        (number, ["" if value is None else str(value) for value in row[:_MAX_COLUMNS]])
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1)
        if any(value is not None for value in row)
    )
    rows = list(islice(filled, MAX_RECORDS + 100))
    width = max((len(cells) for _, cells in rows), default=0)
    return [(number, cells + [""] * (width - len(cells))) for number, cells in rows]


def _names_papers(sheet: list[table.Cells]) -> bool:
    return any(meaning(c)[0] in ("title", "abstract") for _, cells in sheet[:30] for c in cells)
