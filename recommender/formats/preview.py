"""The top of a table, for a reader who is to say which column is which."""

import io
from dataclasses import dataclass, field
from itertools import islice

from recommender.formats import column_choice, reader
from recommender.formats.pieces import pieces
from recommender.formats.records import Row, Unreadable
from recommender.papers.cleaning import tidy

_ROWS_SHOWN = 3


@dataclass(frozen=True)
class Preview:
    """It is empty for a format that leaves nothing to choose."""

    headers: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    guess: dict[str, str] = field(default_factory=dict)


def preview(data: bytes, encoding: str = "") -> Preview:
    try:
        items, naming, _ = reader.parse(next(pieces(io.BytesIO(data))), encoding)
        if naming == "format":
            return Preview()
        rows = [item for item in islice(items, reader.ROWS_TO_JUDGE) if isinstance(item, Row)]
    except Unreadable:  # adding the file says why
        return Preview()
    headers = column_choice.headers_of(rows)
    return Preview(
        headers,
        [[tidy(str(row.fields.get(h) or "")[:500]) for h in headers] for row in rows[:_ROWS_SHOWN]],
        column_choice.suggested(rows, column_choice.guessed(rows, is_sheet=naming == "headers")),
    )
