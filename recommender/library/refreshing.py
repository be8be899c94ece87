"""Keep sources fresh while the dashboard is open, one after another and without receipts."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from recommender import settings
from recommender.errors import ShortlistError
from recommender.library.adding import Receipt
from recommender.progress import Progress, silently
from recommender.sources import arxiv
from recommender.storage.collections import Import

_HOUR = 3600
_DAY = 24 * _HOUR
_FEED_LASTS, _LIST_LASTS = 12 * _HOUR, 7 * _DAY
_BEFORE_ANOTHER_TRY = _HOUR


def followed(imports: Sequence[Import]) -> list[Import]:
    """Not those of liked papers, which change only when the reader asks."""
    return [source for source in imports if source.is_source and source.collection]


def why_quiet(sources: Sequence[Import]) -> str:
    """What is known of why nothing has arrived from them."""
    refreshed = max((source.updated_at for source in sources), default=time.time())
    if time.time() - refreshed > _DAY:
        day = datetime.fromtimestamp(refreshed, UTC).astimezone()
        return f"The last refresh was on {day:%Y-%m-%d}."
    causes = (arxiv.why_quiet(s.origin) for s in sources if arxiv.recognises(s.origin))
    return " ".join(dict.fromkeys(causes))


class Refresher:
    """Shared between threads."""

    def __init__(self, refresh: Callable[[Import, Progress], Receipt]) -> None:
        self._refresh = refresh
        self._starting = threading.Lock()
        self._tried_at: dict[int, float] = {}
        self._faults: dict[int, tuple[float, str]] = {}  # with when it was met
        self.doing = ""  # nothing while it is idle

    def start_stale(self, imports: Sequence[Import]) -> None:
        if not settings.is_offline():
            self.start([source for source in followed(imports) if self._is_due(source)])

    def start(self, sources: Sequence[Import]) -> None:
        with self._starting:
            if sources and not self.doing:
                self.doing = f"Checking {sources[0].name}"
                threading.Thread(target=self._run, args=(sources,), daemon=True).start()

    def fault(self, source: Import) -> str:
        """Why its last try failed, unless it has been refreshed since."""
        at, fault = self._faults.get(source.id, (0, ""))
        return fault if at >= source.updated_at else ""

    def _is_due(self, source: Import) -> bool:
        lasts = _FEED_LASTS if source.complete_until else _LIST_LASTS
        is_stale = time.time() - source.updated_at > lasts or self.fault(source)
        return (
            bool(is_stale) and time.time() - self._tried_at.get(source.id, 0) > _BEFORE_ANOTHER_TRY
        )

    def _run(self, sources: Sequence[Import]) -> None:
        for source in sources:
            self.doing, self._tried_at[source.id] = f"Checking {source.name}", time.time()
            try:
                receipt = self._refresh(source, silently)
                fault = "" if receipt.is_complete else " ".join(receipt.warnings[:1])
            except ShortlistError as error:
                fault = str(error)
            except Exception:  # a thread has nobody above it to tell
                logging.getLogger(__name__).exception("A refresh failed")
                fault = "Nothing was added, because of a fault in Shortlist itself."
            self._faults[source.id] = time.time(), fault
        self.doing = ""
