"""Read and stage a file piece by piece: a large one on all cores, and never held whole."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from recommender.background import Progress
from recommender.formats import reader
from recommender.formats.decoding import Piece, pieces
from recommender.formats.reader import ReadResult
from recommender.formats.records import ReadOptions, Unreadable
from recommender.processes import map_in_helpers
from recommender.storage.staging import StagedRecord, StagedRecords, renamed, stage

_PIECES_WITHOUT_HELPERS = 4  # so few are read before helpers would have started


def read_staged(
    file: BinaryIO, options: ReadOptions, folder: Path, progress: Progress
) -> ReadResult:
    """Read a file whose records then wait in `folder`. Helpers read a large one, piece by piece."""

    def reported() -> Iterator[Piece]:
        for piece in pieces(file):
            progress("Reading the papers", piece.done)
            yield piece

    staged, results, uses = StagedRecords(str(folder)), [], Counter[str]()
    read_piece, cut = partial(_read_piece, options), reported()
    try:
        first = list(islice(cut, _PIECES_WITHOUT_HELPERS + 1))
        each = map_in_helpers if len(first) > _PIECES_WITHOUT_HELPERS else map
        for result, records in each(read_piece, chain(first, cut)):
            if result.question and not records:
                return result
            staged.extend(renamed(record, reader.free_id(record.id, uses)) for record in records)
            results.append(result)
    except Unreadable as error:
        return reader.refusal(str(error))
    return reader.joined(results, staged)


def _read_piece(options: ReadOptions, piece: Piece) -> tuple[ReadResult, list[StagedRecord]]:
    result = reader.read_piece(piece, options.columns, options.encoding)
    return replace(result, records=[]), [stage(paper) for paper in result.records]
