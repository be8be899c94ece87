"""Keep sources up to date: one after another in the background. Say what they lack."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial

from recommender import settings
from recommender.background import Background, Progress
from recommender.errors import ShortlistError
from recommender.importing.inputs import Input, Refresh
from recommender.storage.collections import Import
from recommender.storage.editions import Span

_KEY = "refresh"  # of its task
_HOUR = 3600
_DAY = 24 * _HOUR
_FEED_LASTS, _LIST_LASTS = 12 * _HOUR, 7 * _DAY
_BEFORE_ANOTHER_TRY = _HOUR
_BEHIND_AFTER = timedelta(days=2)

_WHY_LOST = "The source had moved on, or kept leaving them out."

AddInputs = Callable[[Sequence[Input]], object]


def followed(imports: Sequence[Import]) -> list[Import]:
    """List the imports to refresh. Those of liked papers change only when the reader asks."""
    return [source for source in imports if source.is_source and source.collection]


def trouble(source: Import) -> str:
    """Say since when a source's papers are missing, if they are."""
    if source.fault:
        since = source.complete_until or _day(source.updated_at)
        return f"papers since {since} may be missing. {source.fault}"
    return (
        f"papers since {source.complete_until} are not fetched yet." if _is_behind(source) else ""
    )


def loss(source: Import, week: Span, *, is_open: bool) -> str:
    """Tell of papers that will not come: in the week that met the loss, or for a week at least."""
    is_recent = is_open and time.time() - source.lost_at < _LIST_LASTS
    if not (week.after < source.lost_at and (source.lost_at <= week.until or is_recent)):
        return ""
    return f"some papers from after {source.lost_since} may never come. {_WHY_LOST}"


def _is_behind(source: Import) -> bool:
    from recommender.sources import feeds  # slow to load

    return "" < source.complete_until < (feeds.today() - _BEHIND_AFTER).isoformat()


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
    """Refreshes sources in the background. Threads can share it."""

    def __init__(self, background: Background, add: AddInputs) -> None:
        self._background, self._add = background, add
        self._next_try: dict[int, float] = {}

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

    def _is_due(self, source: Import) -> bool:
        if time.monotonic() < self._next_try.get(source.id, 0):
            return False
        lasts = _FEED_LASTS if source.complete_until else _LIST_LASTS
        is_stale = not 0 <= time.time() - source.updated_at <= lasts  # a clock may have been ahead
        return is_stale or source.is_partial or bool(source.fault) or _is_behind(source)

    def _refresh(self, sources: Sequence[Import], progress: Progress) -> None:
        self._next_try |= {source.id: time.monotonic() + _BEFORE_ANOTHER_TRY for source in sources}
        for source in sources:
            progress(f"Checking {source.name}", None)
            with suppress(ShortlistError):  # its fault is stored, and costs no other source
                self._add([Refresh(source)])
