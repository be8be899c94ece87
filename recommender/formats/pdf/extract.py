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

from recommender.formats.pdf.properties import properties

_PAGES = 3  # a repository's cover sheet and a title page may come before the abstract
_CHARACTERS = 20_000  # of a page
_HYPHEN = "\x02\ufffe"  # PDFium's signs for one at the end of a line

_ACCENTS = dict(
    zip(
        "´`¨ˆ˜ˇ˘˚˝¸˙¯€\x01",  # some publishers' fonts call the diaeresis and the acute so
        "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u030b\u0327\u0307\u0304\u0308\u0301",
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
    is_hidden: bool

    @property
    def is_space(self) -> bool:
        return self.text.isspace() and self.text not in "\x1c\x1d\x1e\x1f"  # LaTeX's ligatures


def first_pages(data: bytes) -> dict[str, Any]:
    """Give a PDF's `lines` and what it has `stated` of itself, or else its `fault`."""
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return {"fault": "locked" if is_locked else "damaged"}
    try:
        pages = [document[number] for number in range(min(_PAGES, len(document)))]
        lines = [
            _line(_with_accents(glyphs)) | {"page": number, "page_height": page.get_height()}
            for number, page in enumerate(pages)
            for glyphs in _lines(_seen(list(_glyphs(page))))
        ]
        links = [link for page in pages[:2] for link in _links(document, page)]
    except Exception:  # a damaged page can fail anywhere
        return {"fault": "damaged"}
    return {"lines": lines, "stated": properties(data) | {"links": links, "pages": len(document)}}


def _links(document: Any, page: Any) -> Iterator[str]:
    position, link = ctypes.c_int(0), raw.FPDF_LINK()
    while raw.FPDFLink_Enumerate(page, position, link):
        address = ctypes.create_string_buffer(500)
        raw.FPDFAction_GetURIPath(document, raw.FPDFLink_GetAction(link), address, len(address))
        yield address.value.decode(errors="replace")


def _seen(glyphs: list[Glyph]) -> list[Glyph]:
    """Drop hidden text, such as a proofreader's query. A scan's text is all hidden, and stays."""
    seen = [glyph for glyph in glyphs if not glyph.is_hidden]
    is_scan = 2 * sum(not glyph.is_space for glyph in seen) < len(glyphs) - len(seen)
    return glyphs if is_scan else seen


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
            raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(text, index))
            == raw.FPDF_TEXTRENDERMODE_INVISIBLE,
        )


def _lines(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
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
    step, size = abs(glyph.baseline - last.baseline), max(glyph.size, last.size)
    # A raised mark at the start of a line is hardly lower than the line above.
    goes_back = glyph.left < last.left - 3 * size and glyph.text not in _ACCENTS
    is_lower = last.baseline - glyph.baseline > 0.6 * min(glyph.size, last.size)
    return step > 0.8 * size or (goes_back and is_lower and glyph.text.isprintable())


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
        elif before.is_space and not (glyph.is_upright and gap < 0.03 and gap > -0.5):
            # That was none left by an accent, and this is none after a drop capital.
            text += "" if len(text) == 1 and last.size > 1.8 * size else " "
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
