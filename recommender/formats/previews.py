"""A sheet's first rows, for the reader to choose its columns by."""

import io
from dataclasses import dataclass
from itertools import islice

from recommender.formats import columns, reader, workbook
from recommender.formats.decoding import pieces
from recommender.formats.records import MAX_RECORDS, Unreadable
from recommender.papers.cleaning import tidy

_ROWS_SHOWN = 3


@dataclass(frozen=True)
class Preview:
    tab: str  # of a workbook that has several
    headers: list[str]
    rows: list[list[str]]
    guess: dict[str, str]
    is_unclear: bool  # it may hold papers, and cannot be read without a choice


def previews(data: bytes, encoding: str = "") -> list[Preview]:
    """Preview each table of a file. Other formats have none."""
    try:
        piece = next(pieces(io.BytesIO(data)))
        items, naming, _ = reader.parse(piece, encoding)
        if naming == "format":
            return []
        has_tabs = workbook.recognises(piece.data)
        tabs = reader.by_tab(islice(items, MAX_RECORDS) if has_tabs else reader.top_rows(items))
    except Unreadable:  # adding the file says why
        return []
    found, is_sheet = [], naming == "headers"
    for name, rows in ((name, reader.top_rows(items)) for name, items in tabs.items()):
        headers, guess = columns.headers_of(rows), columns.guessed(rows, is_sheet=is_sheet)
        cells = [
            [tidy(str(r.fields.get(h) or "")[:500]) for h in headers] for r in rows[:_ROWS_SHOWN]
        ]
        is_unclear = bool(columns.why_unclear(rows, {}, guess)) and columns.may_hold_papers(
            rows, guess
        )
        found.append(Preview(name, headers, cells, columns.suggested(rows, guess), is_unclear))
    return [preview for preview in found if preview.headers]
