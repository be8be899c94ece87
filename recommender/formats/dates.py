"""Days and times as files write them. What is ambiguous is left out, with a warning."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from dateutil.parser import parse, parserinfo

_CALENDAR = parserinfo()
_DEFAULTS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 1, 2, tzinfo=UTC))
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
    if found := compact or re.match(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)", text):
        return [(int(found[1]), int(found[2]), int(found[3]))]
    if found := re.match(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})", text):
        year, first, second = int(found[4]), int(found[1]), int(found[3])
        if found[2] == ".":  # always with the day first
            return [(year, second, first)]
        return [(year, second, first), (year, first, second)]
    return _worded(text)


def _worded(text: str) -> list[tuple[int, int, int]]:
    """Read a day whose month has its name. Of a span of days, that is the first."""
    text = re.sub(r"^(\d+)-([a-z]{3,})-(?=\d)", r"\1 \2 ", text)  # as Excel writes one
    if len(re.findall("[a-z]{3,}", text)) == 1:  # within one month, as in "March 3-5, 2021"
        text = re.sub(r"(?<!\d)(\d\d?) ?[-–] ?\d\d?\b", r"\1", text)
    start = re.split(r"[-–—]| to ", text)[0]
    if not any(map(_CALENDAR.month, re.findall("[a-z]+", start))):
        return []
    try:  # dateutil takes what is missing from the default, so two defaults show a gap
        one, other = (parse(start, fuzzy=True, ignoretz=True, default=day) for day in _DEFAULTS)
    except (ValueError, OverflowError):
        return []
    return [(one.year, one.month, one.day)] if one == other and 1500 <= one.year < 2100 else []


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
