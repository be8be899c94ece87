"""The list of papers on a Google Scholar profile, copied from the browser.

Each has a line for its title and one for its authors. Its source, citations and year follow,
with tabs or line breaks between them, and any of the three may be missing.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from recommender.formats.pasted import citation
from recommender.formats.records import Heading, Item, Row
from recommender.papers.name_parts import is_initials

NumberedLine = tuple[int, str]

_HEADER = re.compile(
    r"^[ \t]*title\s+(?:sort\b.*\s+)*cited by\s+(?:sort\b.*\s+)*year\s*$", re.I | re.M
)
_YEAR = re.compile(r"(?:\t|^| {2})((?:19|20)\d\d)\s*$")
_FOOTER = re.compile(r"articles \d+.\d+|show more|the system can.t perform|privacy ?terms", re.I)


def recognises(start: str) -> bool:
    lines = _lines(start)[:600]
    entries = [lines[a:b] for a, b in pairwise([*_starts(lines), len(lines)])]
    dated = sum(any(_YEAR.search(text) for _, text in entry[1:5]) for entry in entries)
    return bool(entries) and bool(
        _HEADER.search(start) or 2 * dated > len(entries) > len(lines) / 8
    )


def read(text: str) -> Iterator[Item]:
    lines = _lines(text)
    starts = _starts(lines)
    yield from (Heading(number) for number, _ in lines[: starts[0] if starts else None])
    for start, end in pairwise([*starts, len(lines)]):
        (number, title), (_, names), *rest = lines[start:end]
        details = [text for _, text in rest[:3] if not _FOOTER.match(text)]
        years = [found[1] for text in (names, *details) if (found := _YEAR.search(text))]
        source = citation.source_fields(_without_numbers(details[0])) if details else {}
        authors = [name for name in _without_numbers(names).split(", ") if name.strip(".…")]
        fields = source | {"title": title.strip(), "authors": authors}
        yield Row(number, fields | {"year": years[-1]} if years else fields)


def _lines(text: str) -> list[NumberedLine]:
    """Return the lines below the table's header; the profile's name and co-authors stand above."""
    header = _HEADER.search(text[:100_000])
    skipped = text.count("\n", 0, header.end()) + 1 if header else 0
    numbered = list(enumerate(text.split("\n"), 1))[skipped:]
    return [(number, line[:1000].rstrip()) for number, line in numbered if line.strip()]


def _starts(lines: list[NumberedLine]) -> list[int]:
    starts = [-2]
    for position, ((_, title), (_, below)) in enumerate(pairwise(lines)):
        is_title = _without_numbers(title) == title.strip()
        if position >= starts[-1] + 2 and is_title and _is_authors(_without_numbers(below)):
            starts.append(position)
    return starts[1:]


def _without_numbers(line: str) -> str:
    return "" if line.strip(" \t*").isdigit() else re.split(r"\t| {2}", line.lstrip(" "))[0]


def _is_authors(line: str) -> bool:
    """Recognise "M Quell, IA van Brandt, ...". One author may be a team, or in another script."""
    names = [name.split() for name in line.split(", ") if name.strip(".… ")]
    fitting = sum(1 < len(n) < 6 and is_initials(n[0]) and n[-1][0].isupper() for n in names)
    return fitting > 0 and 2 * fitting >= len(names) and not re.search(r"[\d:]", line)
