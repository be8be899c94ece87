"""Cut a file into pieces that can be read one by one. Only JSON Lines makes more than one."""

import gzip
import io
import zlib
from collections import deque
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple, cast

from recommender.formats import jsonfile
from recommender.formats.decoding import MAX_BYTES
from recommender.formats.records import (
    MAX_LINES,
    MAX_STREAMED_GIGABYTES,
    Unreadable,
    too_big,
    too_long,
)

PIECE_BYTES = 4 * 2**20
_MAX_STREAMED_BYTES = MAX_STREAMED_GIGABYTES * 2**30


class Piece(NamedTuple):
    data: bytes
    first_line: int = 1
    done: float | None = None  # the share of the file that lies before it, if that is known


def pieces(file: BinaryIO) -> Iterator[Piece]:
    """Raises Unreadable past a limit: before the first piece, unless the file is a pipe."""
    if not file.seekable():
        yield from _cut(file, 0)
        return
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    (last,) = deque(_cut(file, size), maxlen=1)  # far quicker than reading the records
    if last.first_line == 1:  # the only one
        yield last
    else:
        file.seek(0)
        yield from _cut(file, size)


def _cut(file: BinaryIO, size: int) -> Iterator[Piece]:
    buffered = io.BufferedReader(cast(io.RawIOBase, file))
    is_packed = buffered.peek(2).startswith(b"\x1f\x8b")
    source = gzip.GzipFile(fileobj=buffered) if is_packed else buffered
    what = "Unpacked, the file is" if is_packed else "The file is"
    try:
        data = source.read(PIECE_BYTES)
        if not _is_json_lines(data):
            if size > MAX_BYTES:
                raise too_big()
            if len(data := data + source.read(MAX_BYTES + 1 - len(data))) > MAX_BYTES:
                raise too_big(what)
            yield Piece(data)
            return
        line, passed, done = 1, 0, 0.0
        while data:
            data += source.readline(MAX_BYTES)
            if len(data) > MAX_BYTES:
                raise too_big("One of its lines is")
            first_line, line, passed = line, line + data.count(b"\n"), passed + len(data)
            if max(size, passed) > _MAX_STREAMED_BYTES:
                raise Unreadable(f"{what} larger than the limit of {MAX_STREAMED_GIGABYTES} GB.")
            if line - 1 > MAX_LINES:
                raise too_long()
            yield Piece(data, first_line, done if size else None)
            done = file.tell() / size if size else 0
            data = source.read(PIECE_BYTES)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Unreadable("The gzip file is damaged or cut short; download it again.") from None
    finally:
        if not file.closed:
            buffered.detach()  # or it would close the caller's file


def _is_json_lines(start: bytes) -> bool:
    """In an encoding that is safe to cut at a line feed, which UTF-16 is not."""
    text = start[:1_000_000].decode("utf-8-sig", errors="replace")
    return "\0" not in text and jsonfile.recognises(text[:100_000]) and jsonfile.has_lines(text)
