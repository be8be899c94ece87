"""Get a PDF's lines within the limits, or say why it has none."""

import threading
import time
from collections.abc import Iterator
from typing import Any

from recommender.formats import records
from recommender.formats.pdf import front_matter
from recommender.formats.pdf.lines import Line, Stated
from recommender.formats.records import Item, Notice, Row, Unreadable
from recommender.papers.identity import digest
from recommender.processes import Helper, HelperEnded

_FAULTS = {
    "locked": "The PDF is locked with a password; save a copy without one.",
    "damaged": "The PDF is damaged; download it again.",
}
_FEWEST_LETTERS = 20  # a scan may have a library's stamp


def recognises(data: bytes) -> bool:
    """Recognise a PDF. Some servers put a blank line or a byte-order mark first."""
    return data[:1024].lstrip(b"\xef\xbb\xbf\0 \t\r\n").startswith(b"%PDF-")


def read(data: bytes) -> Iterator[Item]:
    if len(data) > records.MAX_PDF_MEGABYTES * 2**20:
        raise Unreadable(f"The PDF is larger than the limit of {records.MAX_PDF_MEGABYTES} MB.")
    extracted = _extracted(data)
    if fault := extracted.get("fault"):
        raise Unreadable(_FAULTS[fault])
    lines = [Line(**line) for line in extracted["lines"]]
    text = "".join(line.text for line in lines)
    if sum(map(str.isalpha, text)) < max(_FEWEST_LETTERS, len(text) / 3):
        raise Unreadable("The PDF has no text that can be read; it may be a scan, and need OCR.")
    fields, doubt = front_matter.read(lines, Stated(**extracted["stated"]))
    yield Row(1, fields | {"id": f"pdf-{digest(text, 12)}"})
    if doubt:
        yield Notice(doubt)


def _extracted(data: bytes) -> dict[str, Any]:
    from recommender.formats.pdf.extract import first_pages  # slow to load

    with Helper(first_pages) as helper:
        deadline = time.monotonic() + records.MAX_PDF_SECONDS
        timer = threading.Timer(records.MAX_PDF_SECONDS, helper.kill)
        timer.start()
        try:
            helper.send(data)
            return helper.receive()
        except HelperEnded:
            if time.monotonic() < deadline:
                return {"fault": "damaged"}
            limit = f"the limit of {records.MAX_PDF_SECONDS} seconds"
            raise Unreadable(f"The PDF takes longer to read than {limit}.") from None
        finally:
            timer.cancel()
