"""What a PDF says of itself: its document information and its XMP.

Any of it may be a file's name, a typesetter's, or left over from another paper.
"""

import io
import logging
from contextlib import suppress
from typing import Any

_PRISM = [f"http://prismstandard.org/namespaces/basic/{n}/" for n in ("1.2", "2.0", "2.1", "3.0")]


def properties(data: bytes) -> dict[str, Any]:
    """Give the fields of `Stated`, as far as they can be read."""
    import pypdf  # slow to load

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    found: dict[str, Any] = {"titles": [], "bylines": [], "identifiers": []}
    with suppress(Exception):  # the pages may be sound, whatever is wrong here
        document = pypdf.PdfReader(io.BytesIO(data))
        stored: Any = document.metadata or {}
        info = {str(key)[1:].lower(): str(stored[key]) for key in stored}
        found["titles"].append(info.get("title", ""))
        found["bylines"].append(info.get("author", ""))
        names = (n for n in info if n == "subject" or ("doi" in n and "journal" not in n))
        found["identifiers"] += [info[name][:300] for name in names]
        found["created"] = info.get("creationdate", "").removeprefix("D:")[:4]
        if xmp := document.xmp_metadata:
            found["titles"] += (xmp.dc_title or {}).values()
            found["bylines"].append("; ".join(xmp.dc_creator or ()))
            found["identifiers"] += [xmp.dc_identifier or "", _prism(xmp, "doi")]
            found["venue"] = _prism(xmp, "publicationName")
            found["published"] = _prism(xmp, "coverDate") or _prism(xmp, "publicationDate")
    return found


def _prism(xmp: Any, name: str) -> str:
    nodes = (node for space in _PRISM for node in xmp.get_element("", space, name))
    texts = (node.nodeValue or (node.firstChild and node.firstChild.nodeValue) for node in nodes)
    return next(filter(None, texts), "").strip()
