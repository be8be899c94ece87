"""Embase's plain text, which has each field's name on a line above its value."""

import re
from collections.abc import Iterator

from recommender.formats import tagged
from recommender.formats.records import Item, Row

_TAG = re.compile(r"([A-Z][A-Z ()/,-]{1,60}?)((?<=^RECORD) \d+|)\s*$")
# Journal of Examples (2021) 4:2 (1-9). Date of Publication: 4 Mar 2021
_SOURCE = re.compile(
    r"(?P<venue>.+?) \((?P<year>\d{4})\)(?: (?P<volume>[\w-]+)(?::(?P<issue>[\w-]+))?)?"
    r"(?:[^(]{0,40}\((?P<pages>[\w-]+)\))?(?:.*Date of Publication: (?P<date>.*))?"
)


def recognises(start: str) -> bool:
    has_opener = re.search(r"^[ \t]*RECORD \d+\s*\n\s*[A-Z ]+$", start, re.M)
    return bool(has_opener and re.search(r"^[ \t]*TITLE\s*$", start, re.M))


def read(text: str) -> Iterator[Item]:
    return map(_row, tagged.records(text, _TAG, opener="RECORD", title="TITLE"))


def _row(tags: tagged.Tags) -> Row:
    source = _SOURCE.match(tags.first("SOURCE")[:1000])
    stated = {
        "entry type": tags.first("PUBLICATION TYPE"),
        "title": tags.first("TITLE", "ORIGINAL TITLE"),
        "abstract": tags.first("ABSTRACT"),
        "authors": tags.first("AUTHOR NAMES"),
        "year": tags.first("PUBLICATION YEAR"),
        "date": tags.first("DATE OF PUBLICATION"),
        "venue": tags.first("SOURCE TITLE"),
        "volume": tags.first("VOLUME"),
        "issue": tags.first("ISSUE"),
        "first page": tags.first("FIRST PAGE"),
        "last page": tags.first("LAST PAGE"),
        "doi": tags.first("DOI"),
        "url": tags.first("FULL TEXT LINK", "FULL RECORD ENTRY LINK", "EMBASE LINK"),
    }
    implied = source.groupdict() if source else {"venue": tags.first("SOURCE")}
    return Row(tags.line, implied | {name: value for name, value in stated.items() if value})
