"""Springer Link's search results, as CSV."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from recommender.formats.records import MAX_FIELD_LENGTH

_HONOURS = re.compile(r"(?:(?:Prof|Dr|Assoc|Asst|Univ)\.(?:-?(?:Ing|Prof)\.)? ?)+")
_PREFIX = re.compile(r"(?:^|[\s-])(?:Ma?c|De|Di|Da|Du|La|Le|Van|Fitz|Al|El)$")


def recognises(record: Mapping[str, Any]) -> bool:
    return "Item Title" in record and isinstance(record.get("Authors"), str)


def fields(record: Mapping[str, Any]) -> dict[str, Any]:
    names = _run_together(_HONOURS.sub("", record["Authors"][:MAX_FIELD_LENGTH]))
    return {"Authors": "; ".join(names)}


def _run_together(text: str) -> list[str]:
    """Nothing stands between two names: "Mara QuellIvo McBrandt" is two people."""
    names = [text[:1]]
    for before, letter in pairwise(text):
        name = names[-1][-100:]
        is_end = before.islower() or name.endswith(("Jr.", "Sr."))
        if letter.isupper() and is_end and " " in name.strip() and not _PREFIX.search(name):
            names.append("")
        names[-1] += letter
    return names
