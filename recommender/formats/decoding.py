"""From a file's bytes to text: unpack it, cut JSON Lines into pieces, and decode each."""

import gzip
import io
import re
import zlib
from collections import deque
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple, cast

from recommender.formats import jsonfile
from recommender.formats.records import (
    MAX_BYTES,
    MAX_LINES,
    MAX_STREAMED_GIGABYTES,
    Unreadable,
    most_unpacked,
    too_big,
    too_long,
    too_packed,
)

PIECE_BYTES = 2**20
_MAX_STREAMED_BYTES = MAX_STREAMED_GIGABYTES * 2**30

_SAMPLE = 200_000
# What comes along when text is copied from a chat or a terminal: code fences and colours.
_WRAPPING = re.compile(r"^```\w*$|\x1b\[[\d;]*m", re.M)
_OTHER_FILES = {
    b"\x89PNG": "an image, not a list of papers",
    b"\xff\xd8\xff": "an image, not a list of papers",
    b"GIF8": "an image, not a list of papers",
    b"\xd0\xcf\x11\xe0": "an old or locked Office file; save it as .xlsx or CSV",
    b"{\\rtf": "a rich-text document; save it as plain text",
    b"SQLite format": "a database; export its papers as BibTeX, RIS or CSV",
}


class Piece(NamedTuple):
    data: bytes
    first_line: int = 1
    done: float | None = None  # the share of the file that lies before it, if that is known


def pieces(file: BinaryIO) -> Iterator[Piece]:
    """Cut a file into pieces that can be read apart.

    Raises Unreadable past a limit: before the first piece, unless the file is a pipe.
    """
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
    source = io.BufferedReader(_Unpacking(buffered)) if is_packed else buffered
    what = "Unpacked, the file is" if is_packed else "The file is"
    try:
        data = source.read(PIECE_BYTES)
        if not _is_json_lines(data):
            if size > MAX_BYTES:
                raise too_big()
            whole = io.BytesIO()  # one large read would reserve the limit for any file
            while data:
                if whole.tell() + whole.write(data) > MAX_BYTES:
                    raise too_big(what)
                data = source.read(PIECE_BYTES)
            yield Piece(whole.getvalue())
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


class _Counting(io.RawIOBase):
    """Counts the bytes that are read, which a pipe cannot tell."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self.count = file, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(min(len(buffer), 2**20))
        buffer[: len(data)] = data
        self.count += len(data)
        return len(data)


class _Unpacking(_Counting):
    """Reads a gzip file, and stops as soon as it unpacks to more than any real one does."""

    def __init__(self, file: BinaryIO) -> None:
        self._packed = _Counting(file)
        super().__init__(cast(BinaryIO, gzip.GzipFile(fileobj=self._packed)))

    def readinto(self, buffer: Any) -> int:
        size = super().readinto(buffer)
        if self.count > most_unpacked(self._packed.count):
            raise too_packed()
        return size


def _is_json_lines(start: bytes) -> bool:
    """Tell whether this is JSON Lines that can be cut at a line feed, as UTF-16 cannot."""
    text = start[:1_000_000].decode("utf-8-sig", errors="replace")
    return "\0" not in text and jsonfile.recognises(text[:100_000]) and jsonfile.has_lines(text)


class Decoded(NamedTuple):
    text: str  # with Unix line ends, and U+FFFD for bytes that do not fit the encoding
    warnings: list[str]


def decode(data: bytes, encoding: str = "", first_line: int = 1) -> Decoded:
    for signature, kind in _OTHER_FILES.items():
        if data.startswith(signature):
            raise Unreadable(f"This is {kind}.")
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise too_long()
    assumed = encoding or _detected(data)
    if not (encoding or assumed.lower().startswith("utf")):
        _refuse_damaged_utf8(data, first_line)
    try:
        text = data.decode(assumed, errors="replace").rstrip("\x00\x1a")
    except (LookupError, ValueError):
        raise Unreadable(f"There is no encoding “{assumed}”; try utf-8 or windows-1252.") from None
    is_certain = encoding or assumed.lower().startswith("utf") or text.isascii()
    doubt = (
        f"The file is not in Unicode, and was read as {assumed}."
        " If letters look wrong, add it again with another encoding."
    )
    text = text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n")
    text = _WRAPPING.sub("", text) if "```" in text or "\x1b" in text else text
    start = text[:_SAMPLE]
    if len(re.findall("[\x00-\x08\x0e-\x1a\ufffd]", start)) > len(start) / 25:
        raise Unreadable(f"This is not a text file, or is not in {assumed}; save it as UTF-8.")
    return Decoded(text.replace("\r", "\n"), [] if is_certain else [doubt])


def _refuse_damaged_utf8(data: bytes, first_line: int) -> None:
    """Refuse UTF-8 with a stray byte, for which chardet names a code page that garbles it all."""
    text = data.decode(errors="replace")
    stray = text.count("\ufffd")
    if 0 < stray <= len(text) - len(text.encode("ascii", "ignore")) - stray:
        line = first_line + text.count("\n", 0, text.index("\ufffd"))
        raise Unreadable(
            f"The file is in UTF-8, but line {line} has a character that is not. Type that one"
            " anew, or choose the encoding UTF-8 to have \ufffd in its place."
        )


def _detected(data: bytes) -> str:
    import chardet  # slow to load

    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,  # the first accent may come late
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        exclude_encodings=["hz", "utf-7"],  # LaTeX and base64 pass for them
        prefer_superset=True,
    )
    return found["encoding"] or "UTF-8"
