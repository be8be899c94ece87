"""Sources that grow daily: which days to fetch, and what they have given so far."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from typing import Self

from recommender.errors import ShortlistError
from recommender.formats.reader import Batch, ReadResult, collect
from recommender.formats.records import Item, Problem, Row
from recommender.sources.http import FetchError

_LONGEST_RANGE = timedelta(days=365)
_DAY = timedelta(days=1)


def today() -> date:
    return datetime.now(UTC).date()


@dataclass(frozen=True)
class Days:
    since: date | None = None
    until: date | None = None
    is_refresh: bool = False

    @classmethod
    def after(cls, complete_until: str) -> Self:
        """Choose the days to fetch.

        After a long pause, each refresh catches up by one fetch's worth.
        """
        since = min(date.fromisoformat(complete_until), today())
        return cls(since, since + _LONGEST_RANGE, is_refresh=True)

    def span(self, usual: int, overlap: int) -> tuple[date, date]:
        """Return the first and the last day: by default, the `usual` number up to today.

        A refresh starts `overlap` days early, for what the service lists late.
        """
        until = min(self.until or today(), today())
        since = self.since or until - timedelta(days=usual - 1)
        if since > until:
            raise ShortlistError(f"The first day, {since}, lies after the last, {until}.")
        if until - since > _LONGEST_RANGE:
            raise ShortlistError("That is more than the limit of one year at a time.")
        return since - timedelta(days=overlap) if self.is_refresh else since, until


def spelled(since: date, until: date) -> str:
    return f"{since}" if since == until else f"{since} to {until}"


@dataclass
class Harvest:
    """What a feed gives for some days. A `Problem` among its items is a gap."""

    days: Days
    since: date
    until: date
    items: list[Item] = field(default_factory=list)
    revisions: list[Item] = field(default_factory=list)  # see Batch
    warnings: list[str] = field(default_factory=list)
    fault: FetchError | None = None
    reached: date = date.min  # the last day of the ranges that came whole
    ids: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, days: Days, usual: int, overlap: int) -> Self:
        return cls(days, *days.span(usual, overlap))

    def ranges(self, length: int) -> Iterator[tuple[date, date]]:
        """Yield the days in ranges, the oldest first, so that a fault costs only those after it."""
        first = self.since
        while first <= self.until:
            yield first, (last := min(self.until, first + (length - 1) * _DAY))
            self.reached, first = self.reached if self._gaps else last, last + _DAY

    def add(self, items: Iterable[Item]) -> None:
        """Add the items that it does not have yet."""
        for item in items:
            if isinstance(item, Row):
                if item.fields["id"] in self.ids:
                    continue
                self.ids.add(item.fields["id"])
            self.items.append(item)

    @contextmanager
    def until_a_fault(self) -> Iterator[None]:
        """End the block at a fault and ask nothing more: the service is down or throttling."""
        try:
            yield
        except FetchError as error:
            self.fault = error

    def fetched(self, name: str, origin: str, if_empty: str, advice: str) -> Batch:
        if self.fault and not self.items and self.reached < self.since:
            raise self.fault.with_advice(advice)
        complete_until, fault = self.until, ""
        if cause := str(self.fault or "") or "".join(gap.message for gap in self._gaps[:1]):
            fault = f"Only a part was fetched. {cause} The next refresh tries again."
            complete_until = max(self.reached, self.days.since or self.since)
        remarks = [fault] if fault else [] if self.items else [if_empty]
        result = collect(self.items) if self.items else ReadResult()
        return Batch(
            name,
            origin,
            replace(result, warnings=[*dict.fromkeys(remarks + self.warnings), *result.warnings]),
            days=(self.since, self.until),
            complete_until=complete_until.isoformat(),
            fault=fault,
            lacks_records=bool(fault and not self.fault),
            revisions=collect(self.revisions).records,
        )

    @property
    def _gaps(self) -> list[Problem]:
        return [item for item in self.items if isinstance(item, Problem)]
