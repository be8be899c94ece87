"""Read a file to be added. A large one is read by helper processes, and never held whole."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from recommender.background import Progress
from recommender.formats import reader
from recommender.formats.columns import Columns
from recommender.formats.decoding import Piece, pieces
from recommender.formats.reader import ReadResult
from recommender.formats.records import Unreadable
from recommender.processes import in_helpers
from recommender.storage.staging import StagedRecord, StagedRecords, renamed, stage

_PIECES_WITHOUT_HELPERS = 4  # a conference is read before they would have started


def read_to_add(
    file: BinaryIO, columns: Columns, folder: Path, progress: Progress, encoding: str = ""
) -> ReadResult:
    """As `reader.read_file`, but the records wait in `folder`."""

    def reported() -> Iterator[Piece]:
        for piece in pieces(file):
            progress("Reading the papers", piece.done)
            yield piece

    incoming, results, uses = StagedRecords(str(folder)), [], Counter[str]()
    read, cut = partial(_read, columns, encoding), reported()
    try:
        first = read(next(cut))
        if first[0].headers:
            return first[0]
        for result, records in chain([first], in_helpers(read, cut, _PIECES_WITHOUT_HELPERS)):
            incoming.extend(renamed(record, reader.free_id(record.id, uses)) for record in records)
            results.append(result)
    except Unreadable as error:
        return reader.refusal(str(error))
    return reader.joined(results, incoming)


def _read(columns: Columns, encoding: str, piece: Piece) -> tuple[ReadResult, list[StagedRecord]]:
    result = reader.read_piece(piece, columns, encoding)
    return replace(result, records=[]), [stage(paper) for paper in result.records]
