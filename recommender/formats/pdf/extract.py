"""Get the lines of a PDF's first pages from PDFium.

It runs in a helper process, so that a file that hangs or crashes PDFium can be given up on.
"""

import ctypes
import math
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_PAGES = 3  # a repository's cover sheet and a title page may come before the abstract
_CHARACTERS = 20_000  # of a page
_HYPHEN = "\x02\ufffe"  # PDFium's signs for one at the end of a line

_ACCENTS = dict(
    zip(
        "´`¨ˆ˜ˇ˘˚˝¸˙¯",
        "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u030b\u0327\u0307\u0304",
        strict=True,
    )
)


class Glyph(NamedTuple):
    text: str
    size: float
    font: str
    left: float
    right: float
    baseline: float
    is_upright: bool

    @property
    def is_space(self) -> bool:
        return self.text.isspace() and self.text not in "\x1c\x1d\x1e\x1f"  # LaTeX's ligatures


def first_pages(data: bytes) -> dict[str, Any]:
    """Give a PDF's `title` and `lines`, or else its `fault`."""
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return {"fault": "locked" if is_locked else "damaged"}
    try:
        lines = [
            _line(_with_accents(glyphs)) | {"page": number}
            for number in range(min(_PAGES, len(document)))
            for glyphs in _lines(_glyphs(document[number]))
        ]
        return {"title": document.get_metadata_value("Title"), "lines": lines}
    except Exception:  # a damaged page can fail anywhere
        return {"fault": "damaged"}


def _glyphs(page: Any) -> Iterator[Glyph]:
    """Yield a page's glyphs as they were set, which is the order of reading, column by column."""
    page.set_rotation(0)
    text = page.get_textpage()
    matrix, font = raw.FS_MATRIX(), ctypes.create_string_buffer(200)
    x, y = ctypes.c_double(), ctypes.c_double()
    for index in range(min(_CHARACTERS, text.count_chars())):
        raw.FPDFText_GetMatrix(text, index, matrix)
        raw.FPDFText_GetFontInfo(text, index, font, len(font), None)
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        left, _, right, _ = text.get_charbox(index, loose=True)
        yield Glyph(
            chr(min(raw.FPDFText_GetUnicode(text, index), sys.maxunicode)),
            round(abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d), 1),
            font.value.decode(errors="replace").rpartition("+")[2],
            left,
            right,
            y.value,
            abs(matrix.a) >= abs(matrix.b),
        )


def _lines(glyphs: Iterator[Glyph]) -> Iterator[list[Glyph]]:
    line: list[Glyph] = []
    last = None
    for glyph in glyphs:
        if not glyph.is_space:
            if last and _starts_line(glyph, last):
                yield line
                line = []
            last = glyph
        if last:
            line.append(glyph)
    if last:
        yield line


def _starts_line(glyph: Glyph, last: Glyph) -> bool:
    if not (glyph.is_upright and last.is_upright):
        return glyph.is_upright != last.is_upright
    return abs(glyph.baseline - last.baseline) > 0.8 * max(glyph.size, last.size)


def _with_accents(glyphs: list[Glyph]) -> list[Glyph]:
    """Put accents on their letters. LaTeX sets one as a sign of its own, anywhere in the line."""
    kept = list(glyphs)
    for accent in (glyph for glyph in glyphs if glyph.text in _ACCENTS):
        middle = (accent.left + accent.right) / 2
        for position, glyph in enumerate(kept):
            if (
                glyph.text.isalpha()
                and glyph.text not in _ACCENTS
                and glyph.left < middle < glyph.right
            ):
                letter = glyph.text.replace("ı", "i") + _ACCENTS[accent.text]
                kept[position] = glyph._replace(text=unicodedata.normalize("NFC", letter))
                kept.remove(accent)
                break
    return kept


def _line(glyphs: list[Glyph]) -> dict[str, Any]:
    """Join glyphs into a line, with a tab for a wide gap and braces around what is raised."""
    inked = [glyph for glyph in glyphs if not glyph.is_space]
    letters = [glyph for glyph in inked if glyph.text.isalpha()] or inked
    baseline = Counter(round(glyph.baseline) for glyph in letters).most_common(1)[0][0]
    level = [glyph for glyph in letters if round(glyph.baseline) == baseline]
    sizes = sorted(glyph.size for glyph in level)
    is_capitals = all(glyph.text.isupper() for glyph in level)  # which may be small ones
    size = sizes[-1] if is_capitals else sizes[len(sizes) // 2]
    text, last, is_raised = "", inked[0], False
    for before, glyph in pairwise([last, *glyphs]):
        if glyph.is_space:
            continue
        is_mark = glyph.is_upright and glyph.baseline > baseline + 0.2 * size > baseline
        gap = (glyph.left - last.right) / max(size, 1)
        text += "}" if is_raised and not is_mark else ""
        if glyph.is_upright and gap > 0.9:
            text += "\t"
        elif before.is_space and not (glyph.is_upright and abs(gap) < 0.03):  # left by an accent
            text += " "
        text += "{" if is_mark and not is_raised else ""
        text += "-" if glyph.text in _HYPHEN else glyph.text
        last, is_raised = glyph, is_mark
    return {
        "text": text.rstrip() + ("}" if is_raised else ""),
        "size": size,
        "font": Counter(glyph.font for glyph in letters).most_common(1)[0][0],
        "left": inked[0].left,
        "right": inked[-1].right,
        "baseline": baseline,
        "is_upright": inked[0].is_upright,
    }
