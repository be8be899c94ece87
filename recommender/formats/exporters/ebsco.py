"""EBSCOhost's CSV. Its RIS is read as any other."""

import re
from collections.abc import Mapping
from typing import Any

_KEPT_AS_TEXT = re.compile(r'="(.*)"')  # from Excel, which would make a date or number of it


def recognises(record: Mapping[str, Any]) -> bool:
    return any(key in record for key in ("PLink", "plink", "Doctype"))


def fields(record: Mapping[str, Any]) -> dict[str, Any]:
    found = {
        header: text[1]
        for header, value in record.items()
        if isinstance(value, str) and (text := _KEPT_AS_TEXT.fullmatch(value))
    }
    first, count = (str(found.get(h, record.get(h))) for h in ("First Page", "Page Count"))
    return found | {"last page": last_page(first, count)}


def last_page(first: str, count: str) -> str:
    are_numbers = re.fullmatch(r"[1-9]\d{0,8} [1-9]\d{0,4}", f"{first} {count}")
    return str(int(first) + int(count) - 1) if are_numbers else ""
