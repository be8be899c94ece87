"""Get a PDF's lines within the limits, or say why it has none."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from recommender.formats import records
from recommender.formats.pdf import front_matter
from recommender.formats.pdf.lines import Line
from recommender.formats.records import Item, Row, Unreadable

_EXTRACT = Path(__file__).with_name("extract.py")
_FAULTS = {
    "locked": "The PDF is locked with a password; save a copy without one.",
    "damaged": "The PDF is damaged; download it again.",
}
_FEWEST_LETTERS = 20  # a scan may have a library's stamp


def recognises(data: bytes) -> bool:
    """Some servers put a blank line or a byte-order mark first."""
    return data[:1024].lstrip(b"\xef\xbb\xbf\0 \t\r\n").startswith(b"%PDF-")


def read(data: bytes) -> Iterator[Item]:
    if len(data) > records.MAX_PDF_MEGABYTES * 2**20:
        raise Unreadable(f"The PDF is larger than the limit of {records.MAX_PDF_MEGABYTES} MB.")
    extracted = _extracted(data)
    if fault := extracted.get("fault"):
        raise Unreadable(_FAULTS[fault])
    yield Row(1, fields(extracted))


def fields(extracted: dict[str, Any]) -> dict[str, Any]:
    lines = [Line(**line) for line in extracted["lines"]]
    text = "".join(line.text for line in lines)
    letters = sum(map(str.isalpha, text))
    if letters < max(_FEWEST_LETTERS, len(text) / 3):
        raise Unreadable("The PDF has no text that can be read; it may be a scan, and need OCR.")
    return front_matter.fields(lines, extracted["title"])


def _extracted(data: bytes) -> dict[str, Any]:
    try:
        done = subprocess.run(
            [sys.executable, "-P", _EXTRACT],
            input=data,
            capture_output=True,
            timeout=records.MAX_PDF_SECONDS,
        )
    except subprocess.TimeoutExpired:
        limit = f"the limit of {records.MAX_PDF_SECONDS} seconds"
        raise Unreadable(f"The PDF takes longer to read than {limit}.") from None
    return {"fault": "damaged"} if done.returncode else json.loads(done.stdout)
