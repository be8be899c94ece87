"""Cut text with a tag before each field into records, for RIS and every format like it."""

import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from recommender.formats.records import Item, Notice, Problem, Row, run_together, untitled
from recommender.papers.cleaning import unwrapped

_LONG_TEXT = 15  # words
_SURNAME_FIRST = re.compile(r"(?:[a-z]+ )*\S+,[^,;]+")
_SENTENCE_END = re.compile(r"[.!?。][\"”’')\]]*$")


@dataclass(frozen=True)
class Tagging:
    """How a format writes its tags."""

    line: re.Pattern[str]  # of anything that may be a tag; its groups are the tag and the value
    opener: str
    titles: tuple[str, ...]
    prose: tuple[str, ...]  # the abstract's tag, and those of other long texts
    closers: tuple[str, ...] = ()  # without any, a second title starts a record
    exact: re.Pattern[str] | None = None  # a spelling of tags that wrapped text cannot have
    known: re.Pattern[str] | None = None  # all the format's tags, if `line` admits others


@dataclass
class Tags:
    """One record: each of its tags in their order, with the lines of its value."""

    line: int
    fields: list[tuple[str, list[str]]] = field(default_factory=list)
    _tags: set[str] = field(default_factory=set)

    def add(self, tag: str, text: str) -> None:
        self.fields.append((tag, [text]))
        self._tags.add(tag)

    def items(self, *tags: str) -> list[tuple[str, str]]:
        texts = ((tag, "\n".join(lines).strip()) for tag, lines in self.fields if tag in tags)
        return [(tag, unwrapped(text).replace("\n", " ")) for tag, text in texts]

    def all(self, *tags: str) -> list[str]:
        return (
            [] if self._tags.isdisjoint(tags) else [text for _, text in self.items(*tags) if text]
        )

    def first(self, *tags: str) -> str:
        """Return the value of the earliest of these tags that has one."""
        return next((value for tag in tags for value in self.all(tag)), "")

    def whole(self, *tags: str) -> str:
        """Return the text of the earliest of these tags, which each paragraph may repeat."""
        return next((" ".join(dict.fromkeys(texts)) for t in tags if (texts := self.all(t))), "")

    def people(self, *tags: str, one_a_line: bool = False) -> list[str]:
        """List the names under the earliest of these tags. A further line is one, or wraps one."""
        first = next((tag for tag in tags if self.first(tag)), "")
        people = []
        for lines in (lines for tag, lines in self.fields if tag == first):
            is_listed = one_a_line or all(map(_SURNAME_FIRST.fullmatch, lines))
            people += lines if is_listed else [" ".join(lines)]
        return people

    def has(self, *tags: str) -> bool:
        return not self._tags.isdisjoint(tags)


def read_records(text: str, tagging: Tagging, row: Callable[[Tags], Row]) -> Iterator[Item]:
    """Make a row of each record, with a warning where a title or abstract may have lost its tag."""
    for record in _split(text, tagging):
        if isinstance(record, Problem):
            yield record
            continue
        yield (made := row(record))
        if made.fields["abstract"] and not made.fields["title"]:
            yield untitled(record.line)
        elif sum(tag == tagging.prose[0] for tag, _ in groupby(t for t, _ in record.fields)) > 1:
            yield run_together(record.line)
        elif not made.fields["abstract"] and (tag := _with_stray_text(record, tagging)):
            yield Notice(
                f"The long text under “{tag}” in the record at line {record.line} was not used."
            )


def _with_stray_text(record: Tags, tagging: Tagging) -> str:
    """Find a tag that holds a paragraph, and is not meant to."""
    others = {tag for tag, _ in record.fields}.difference(tagging.titles, tagging.prose)
    texts = (item for item in record.items(*others) if len(item[1].split()) > _LONG_TEXT)
    return next((tag for tag, text in texts if _is_prose(text) and _SENTENCE_END.search(text)), "")


def _split(text: str, tagging: Tagging) -> Iterator[Tags | Problem]:
    """Cut tagged text into records. A line without a tag goes on with the field above it."""
    record, above, is_reported = Tags(0), "", False
    for number, line in enumerate(textwrap.dedent(text).split("\n"), 1):
        found = tagging.line.match(line)
        if found and not _is_wrapped_text(found, record, tagging):
            tag, is_reported = found[1], False
            if tag in tagging.closers or _starts_record(tag, record, tagging, is_apart=not above):
                yield from [record] if record.fields else []
                record = Tags(0)
            if tag not in tagging.closers:
                record.line = record.line or number
                record.add(tag, found[2].strip())
        elif record.fields and line.strip():
            record.fields[-1][1].append(line.strip())
        elif _SENTENCE_END.search(line.strip()) and _is_prose(line) and not is_reported:
            is_reported = True
            yield Problem(number, "The text stands outside any record, and has no tag.")
        above = line.strip()
    yield from [record] if record.fields else []


def _starts_record(tag: str, record: Tags, tagging: Tagging, *, is_apart: bool) -> bool:
    """Tell whether a tag starts the next record. Some exporters do not put the opener first."""
    if tag == tagging.opener:
        return record.has(tag) or (
            not tagging.closers and record.has(*tagging.titles, *tagging.prose)
        )
    if tag in tagging.titles and not tagging.closers and record.has(tag):
        return True
    return is_apart and record.has(tagging.opener) and tag == record.fields[0][0]


def _is_wrapped_text(found: re.Match[str], record: Tags, tagging: Tagging) -> bool:
    """Tell whether a line only looks like a tag, as "ER - positive" or "NO levels rose" does."""
    if not record.fields or (tagging.exact and tagging.exact.match(found.string)):
        return False
    (above, lines), value = record.fields[-1], found[2].strip()
    if above not in (*tagging.titles, *tagging.prose):
        return False
    if tagging.known and not tagging.known.fullmatch(found[1]):
        return True
    if found.string[0].isspace():
        return True
    signs = [
        not _SENTENCE_END.search(lines[-1]),
        bool(re.match(r"[a-z][a-z-]*(?:[.,;]? |[.,;]?$)", value)),
        _is_prose(value),
    ]
    return above in tagging.prose and sum(signs) > 1


def _is_prose(text: str) -> bool:
    words = text.split()
    is_long = len(words) > 5 or bool(_SENTENCE_END.search(text))
    return is_long and 2 * sum(word.islower() for word in words) > len(words)
