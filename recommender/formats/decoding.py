"""From a file's bytes to its text, however it was encoded."""

import re
from typing import NamedTuple

from recommender.formats.records import MAX_LINES, MAX_MEGABYTES, Unreadable, too_long

MAX_BYTES = MAX_MEGABYTES * 2**20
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


class Decoded(NamedTuple):
    text: str  # with Unix line ends, and U+FFFD for bytes that do not fit the encoding
    warnings: list[str]


def decode(data: bytes, encoding: str = "") -> Decoded:
    for signature, kind in _OTHER_FILES.items():
        if data.startswith(signature):
            raise Unreadable(f"This is {kind}.")
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise too_long()
    assumed = encoding or _detected(data)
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
