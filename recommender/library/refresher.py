"""Keep sources up to date: one after another, in the background."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from recommender import settings
from recommender.background import Background, Progress
from recommender.errors import ShortlistError
from recommender.importing.inputs import Input, Refresh
from recommender.storage import activity
from recommender.storage.collections import Import
from recommender.storage.database import Database

_KEY = "refresh"  # of its task
_HOUR = 3600
_DAY = 24 * _HOUR
_FEED_LASTS, _LIST_LASTS = 12 * _HOUR, 7 * _DAY
_BEFORE_ANOTHER_TRY, _BEHIND_AFTER = _HOUR, 2 * _DAY

AddInputs = Callable[[Sequence[Input]], object]


def followed(imports: Sequence[Import]) -> list[Import]:
    """List the imports to refresh. Those of liked papers change only when the reader asks."""
    return [source for source in imports if source.is_source and source.collection]


def why_quiet(sources: Sequence[Import]) -> str:
    """Say what is known of why nothing has arrived from these sources."""
    from recommender.sources import arxiv  # slow to load

    refreshed = max((source.updated_at for source in sources), default=time.time())
    if time.time() - refreshed > _DAY:
        return f"The last refresh was on {_day(refreshed)}."
    causes = (arxiv.why_quiet(s.origin) for s in sources if arxiv.recognises(s.origin))
    return " ".join(dict.fromkeys(causes))


def _day(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC).astimezone():%Y-%m-%d}"


class Refresher:
    """Refreshes sources in the background, and tells which are in trouble. Threads can share it."""

    def __init__(self, database: Database, background: Background, add: AddInputs) -> None:
        self._database, self._background, self._add = database, background, add
        self._tried_at: dict[int, float] = {}

    @property
    def doing(self) -> str:
        """Say which source is being checked; nothing while none is."""
        task = self._background.running(_KEY)
        return task.doing if task else ""

    def start_stale(self, imports: Sequence[Import]) -> None:
        if not settings.is_offline():
            self.start([source for source in followed(imports) if self._is_due(source)])

    def start(self, sources: Sequence[Import]) -> None:
        if sources:
            self._background.start(_KEY, partial(self._refresh, sources))

    def troubles(self, sources: Sequence[Import]) -> list[str]:
        """Say which sources failed last time, and which feeds are behind."""
        found = []
        for source in sources:
            if fault := self._fault(source):
                found.append(f"{source.name}: {fault}")
            elif source.complete_until and time.time() - source.updated_at > _BEHIND_AFTER:
                found.append(f"{source.name} was last refreshed on {_day(source.updated_at)}.")
        return found

    def _fault(self, source: Import) -> str:
        with self._database.reading() as db:
            return activity.fault_since(db, source.id, source.updated_at)

    def _is_due(self, source: Import) -> bool:
        if time.time() - self._tried_at.get(source.id, 0) < _BEFORE_ANOTHER_TRY:
            return False
        lasts = _FEED_LASTS if source.complete_until else _LIST_LASTS
        is_stale = time.time() - source.updated_at > lasts
        return is_stale or source.is_partial or bool(self._fault(source))

    def _refresh(self, sources: Sequence[Import], progress: Progress) -> None:
        self._tried_at |= dict.fromkeys((source.id for source in sources), time.time())
        for source in sources:
            progress(f"Checking {source.name}", None)
            with suppress(ShortlistError):  # its fault is stored, and costs no other source
                self._add([Refresh(source)])
