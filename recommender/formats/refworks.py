"""RefWorks' tagged text."""

import re
from collections.abc import Iterator

from recommender.formats import tagged
from recommender.formats.records import Item, Row

# Only a space follows a tag, so a line of an abstract would pass for one that is not listed.
_TAG = re.compile(
    r"(RT(?= [A-Z][\w ,/()]{0,40}\s*$)|SR|ID|A[1-6]|T[1-3]|JF|JO|YR|FD|VO|IS|SP|OP|K1|AB|NO|ED|PB"
    r"|PP|SN|AV|AD|AN|LA|CL|SF|OT|LK|DO|CN|DB|DS|IP|RD|ST|U\d|UL|SL|LL|CR|WT|WV|WP|OL)(?:\s|$)(.*)"
)


def recognises(start: str) -> bool:
    has_opener = re.search(r"^[ \t]*RT [A-Z].*\n\s*[A-Z][A-Z0-9] ", start, re.M)
    return bool(has_opener and re.search(r"^[ \t]*T1 ", start, re.M))


def read(text: str) -> Iterator[Item]:
    return map(_row, tagged.records(text, _TAG, opener="RT", title="T1"))


def _row(tags: tagged.Tags) -> Row:
    fields = {
        "entry type": tags.first("RT"),
        "id": tags.first("ID"),
        "title": tags.first("T1"),
        "abstract": " ".join(tags.all("AB")),
        "authors": tags.all("A1"),
        "editors": tags.all("A2"),
        "year": tags.first("YR"),
        "date": tags.first("FD"),
        "venue": tags.first("JF", "T2", "JO"),
        "volume": tags.first("VO"),
        "issue": tags.first("IS"),
        "first page": tags.first("SP"),
        "last page": tags.first("OP"),
        "publisher": tags.first("PB"),
        "doi": tags.first("DO"),
        "url": tags.all("LK", "UL"),
        "note": tags.first("NO"),
    }
    return Row(tags.line, fields)
