"""Days and times as files write them. What is ambiguous is left out, with a warning."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_EXCEL_EPOCH = date(1899, 12, 30)


def read_day(text: str, warnings: list[str]) -> str:
    """Read a day as YYYY-MM-DD, or as nothing if the text does not name one day."""
    if re.fullmatch(r"[2-5]\d{4}", text):  # Excel's count of days
        return (_EXCEL_EPOCH + timedelta(int(text))).isoformat()
    days = set()
    for year, month, day in _readings(text[:40].lower()):
        with suppress(ValueError):
            days.add(date(year, month, day).isoformat())
    if len(days) > 1:
        warnings.append(
            "Dates such as 01/02/2026 can be read two ways, so only their year is kept."
        )
    return days.pop() if len(days) == 1 else ""


def _readings(text: str) -> list[tuple[int, int, int]]:
    compact = re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text)
    if found := compact or re.match(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text):
        return [(int(found[1]), int(found[2]), int(found[3]))]
    if found := re.match(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})", text):
        year, first, second = int(found[4]), int(found[1]), int(found[3])
        if found[2] == ".":  # always with the day first
            return [(year, second, first)]
        return [(year, second, first), (year, first, second)]
    month = next((number for number, name in enumerate(_MONTHS, 1) if name in text), 0)
    years, days = re.findall(r"\b\d{4}\b", text), re.findall(r"(?<![\d:])\d\d?(?![\d:])", text)
    return [(int(years[0]), month, int(days[0]))] if month and years and days else []


def read_moment(text: str, warnings: list[str]) -> str:
    """Read a time as ISO 8601, with the offset that the text has, if any."""
    if not text:
        return ""
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        if 1900 < moment.year < 2200 and len(text) > len("2026-07-08"):
            return moment.isoformat()
    warnings.append("Session times were left out where not written like 2026-07-08T10:30+09:00.")
    return ""
