"""What the formats with a tag before each field have in common."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass
class Tags:
    """One record: each of its tags in their order, with the lines of its value."""

    line: int
    fields: list[tuple[str, list[str]]] = field(default_factory=list)

    def items(self, *tags: str) -> list[tuple[str, str]]:
        return [(tag, " ".join(lines).strip()) for tag, lines in self.fields if tag in tags]

    def all(self, *tags: str) -> list[str]:
        return [value for _, value in self.items(*tags) if value]

    def first(self, *tags: str) -> str:
        """The value of the earliest of these tags that has one."""
        return next((value for tag in tags for value in self.all(tag)), "")


def records(text: str, tag_line: re.Pattern[str], opener: str, title: str) -> Iterator[Tags]:
    """`tag_line` has a tag and a value. A second title starts a record that lost its opener."""
    record, has_title = None, False
    for number, line in enumerate(textwrap.dedent(text).split("\n"), 1):
        found = tag_line.match(line)
        tag = found[1] if found else ""
        if tag == opener or (tag == title and (has_title or not record)):
            if record:
                yield record
            record, has_title = Tags(number), False
        if record and found:
            record.fields.append((tag, [found[2].strip()]))
            has_title = has_title or tag == title
        elif record and line.strip():
            record.fields[-1][1].append(line.strip())
    if record:
        yield record
