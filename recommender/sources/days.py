"""Which days to fetch of a source that grows daily."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Self

from recommender.errors import ShortlistError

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
        """After a long pause, each refresh catches up by as much as one fetch may cover."""
        since = min(date.fromisoformat(complete_until), today())
        return cls(since, since + _LONGEST_RANGE, is_refresh=True)

    def span(self, usual: int, overlap: int) -> tuple[date, date]:
        """The first and the last day: by default, the `usual` number up to today.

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
