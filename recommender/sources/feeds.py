"""Sources that grow daily: which days to fetch, and what they have given so far."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from typing import Self

from recommender.errors import ShortlistError
from recommender.formats.reader import Batch, ReadResult, collect
from recommender.formats.records import Item
from recommender.sources.http import FetchError

_LONGEST_RANGE = timedelta(days=365)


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
    since: date
    until: date
    items: list[Item] = field(default_factory=list)
    revisions: list[Item] = field(default_factory=list)  # see Batch
    warnings: list[str] = field(default_factory=list)
    fault: FetchError | None = None

    @contextmanager
    def until_a_fault(self) -> Iterator[None]:
        """End the block at a fault and ask nothing more: the service is down or throttling."""
        try:
            yield
        except FetchError as error:
            self.fault = error

    def fetched(self, name: str, origin: str, if_empty: str, advice: str) -> Batch:
        if self.fault and not self.items:
            raise self.fault.with_advice(advice)
        remarks = [] if self.items else [if_empty]
        if self.fault:
            remarks.append(f"Only a part was fetched. {self.fault} The next refresh tries again.")
        result = collect(self.items) if self.items else ReadResult()
        return Batch(
            name,
            origin,
            replace(result, warnings=remarks + self.warnings + result.warnings),
            complete_until=(self.since if self.fault else self.until).isoformat(),
            is_complete=not self.fault,
            revisions=collect(self.revisions).records,
        )
