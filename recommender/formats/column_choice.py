"""Which of a table's columns hold the title and the abstract, and when to ask."""

import re
from collections import Counter
from collections.abc import Mapping

from recommender.formats.fields import meaning
from recommender.formats.records import Item, Row

# Which header holds "title" and which "abstract"; "" says that there is none.
Columns = Mapping[str, str]

_NOT_AN_ABSTRACT = re.compile(r"note|why|comment|referenc|affiliat|fund|address|keyword|tldr", re.I)
_NAMES_A_TITLE = re.compile(r"tit|t[ií]tulo|标题|题目|篇名|^t[i1]$", re.I)


def why_unclear(rows: list[Row], headers: list[str], columns: Columns) -> str:
    """Why the columns cannot be told without asking, if they cannot."""
    if missing := [header for header in columns.values() if header and header not in headers]:
        return f"There is no column “{missing[0]}”"
    if not rows or columns:
        return ""
    known = {meaning(header)[0] for header in headers}
    if any(re.match(r"(title|abstract) \(column \d+\)", header, re.I) for header in headers):
        return "Two columns have the same name, so pick the one to use"
    unknown = [h for h in headers if not meaning(h)[0] and not _NOT_AN_ABSTRACT.search(h)]
    if "title" not in known and ("abstract" not in known or _holds_text(rows, unknown, 3)):
        return "It is not clear which column holds the title"
    if "abstract" not in known and _holds_text(rows, unknown, 15):
        return "It is not clear which column holds the abstract"
    return ""


def _holds_text(rows: list[Row], headers: list[str], words: int) -> bool:
    def is_text(value: object) -> bool:
        return isinstance(value, str) and len(value.split()) >= words and value.count(";") < 4

    return any(sum(is_text(row.fields.get(h)) for row in rows) > len(rows) / 2 for h in headers)


def with_columns(item: Item, columns: Columns) -> Item:
    if not columns or not isinstance(item, Row):
        return item
    others = {
        header: value
        for header, value in item.fields.items()
        if meaning(header)[0] not in columns and header not in columns.values()
    }
    return Row(item.line, others | {name: item.fields.get(h) for name, h in columns.items()})


def repeated_titles(rows: list[Row], headers: list[str], columns: Columns) -> str:
    """A warning if the title column looks like one of presenters or topics, which repeat.

    Exports repeat titles too, where they list a paper twice or two papers share one.
    """
    guess = min((h for h in headers if meaning(h)[0] == "title"), key=meaning, default="")
    header = columns.get("title", guess)
    distinct = {repr(row.fields): row.fields.get(header) for row in rows}
    uses = Counter(title.strip() for title in distinct.values() if isinstance(title, str))
    repeated = {title: count for title, count in uses.most_common() if title and count > 1}
    if _NAMES_A_TITLE.search(header):  # as in a form, where it holds "Dr" and "Prof"
        repeated = {t: count for t, count in repeated.items() if count > 2 and len(t) < 20}
    if not repeated or sum(repeated.values()) < len(rows) / 5:
        return ""
    title, count = next(iter(repeated.items()))
    return (
        f"The column “{header[:40]}” may not hold the titles:"
        f" “{title[:40]}” stands in it {count} times."
    )
