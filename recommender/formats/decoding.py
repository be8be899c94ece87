"""From a file's bytes to its text, however it was encoded."""

import codecs
import re

from recommender.formats.records import MAX_LINES, MAX_MEGABYTES, Unreadable, too_long

MAX_BYTES = MAX_MEGABYTES * 2**20
_SAMPLE = 200_000
# What comes along when text is copied from a chat or a terminal: code fences and colours.
_WRAPPING = re.compile(r"^```\w*$|\x1b\[[\d;]*m", re.M)
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_OTHER_FILES = {
    b"%PDF": "a PDF, not a list of papers; export its reference from Zotero or paste its abstract",
    b"\x89PNG": "an image, not a list of papers",
    b"\xff\xd8\xff": "an image, not a list of papers",
    b"GIF8": "an image, not a list of papers",
    b"\xd0\xcf\x11\xe0": "an old or locked Office file; save it as .xlsx or CSV",
    b"{\\rtf": "a rich-text document; save it as plain text",
    b"SQLite format": "a database; export its papers as BibTeX, RIS or CSV",
}


def decode(data: bytes) -> str:
    """The text, with Unix line ends. Bytes that fit no encoding become U+FFFD."""
    for signature, kind in _OTHER_FILES.items():
        if data.startswith(signature):
            raise Unreadable(f"This is {kind}.")
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise too_long()
    text = data.decode(_encoding(data), errors="replace").rstrip("\x00\x1a")
    text = text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n")
    text = _WRAPPING.sub("", text) if "```" in text or "\x1b" in text else text
    start = text[:_SAMPLE]
    if len(re.findall("[\x00-\x08\x0e-\x1a\ufffd]", start)) > len(start) / 25:
        raise Unreadable("This is not a text file, or is in an unknown encoding; save it as UTF-8.")
    return text.replace("\r", "\n")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:_SAMPLE]
    if start.count(0) > len(start) / 8:
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    text = data.decode("utf-8", errors="replace")
    damaged = text.count("\ufffd") - data.count("\ufffd".encode())
    beyond_ascii = len(text) - len(text.encode("ascii", errors="ignore"))
    # Other encodings seldom form valid UTF-8 by chance, so a few bad bytes are just damage.
    if damaged <= beyond_ascii / 4 or data.startswith(codecs.BOM_UTF8):
        return "utf-8"
    return "gb18030" if _is_chinese(data) else _western_or_refuse(data)


def _is_chinese(data: bytes) -> bool:
    # Western text can be valid GB18030 too, but then yields rare characters, one at a time.
    try:
        text = data.decode("gb18030")
    except UnicodeDecodeError:
        return False
    others = "".join(re.findall(r"[^\x00-\x7f]", text)[:_SAMPLE])
    common = len(others.encode("gb2312", errors="ignore")) / 2
    return common > 0.7 * len(others) or bool(re.search(rb"[\x81-\x84]\d[\x81-\xfe]\d", data))


def _western_or_refuse(data: bytes) -> str:
    # Western words have an accent or two; whole words of high bytes are some other alphabet.
    if len(re.findall(rb"[\x80-\xff]{5}", data[:_SAMPLE])) > 2:
        raise Unreadable("This is not a text file, or is in an unknown encoding; save it as UTF-8.")
    return "cp1252"
