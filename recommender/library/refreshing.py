"""Refresh sources: when asked, and one after another in the background when they are stale."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from recommender import settings
from recommender.background import Progress, silently
from recommender.errors import ShortlistError
from recommender.library.adding import Delivery, Receipt, fetch_again
from recommender.sources import arxiv
from recommender.storage import activity
from recommender.storage.collections import Import
from recommender.storage.database import Database, StorageError

_HOUR = 3600
_DAY = 24 * _HOUR
_FEED_LASTS, _LIST_LASTS = 12 * _HOUR, 7 * _DAY
_BEFORE_ANOTHER_TRY, _BEHIND_AFTER = _HOUR, 2 * _DAY

Store = Callable[[Sequence[Delivery]], list[Receipt]]


def followed(imports: Sequence[Import]) -> list[Import]:
    """Not those of liked papers, which change only when the reader asks."""
    return [source for source in imports if source.is_source and source.collection]


def why_quiet(sources: Sequence[Import]) -> str:
    """What is known of why nothing has arrived from them."""
    refreshed = max((source.updated_at for source in sources), default=time.time())
    if time.time() - refreshed > _DAY:
        return f"The last refresh was on {_day(refreshed)}."
    causes = (arxiv.why_quiet(s.origin) for s in sources if arxiv.recognises(s.origin))
    return " ".join(dict.fromkeys(causes))


def _day(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC).astimezone():%Y-%m-%d}"


class Refresher:
    """Shared between threads. Why a refresh failed is stored, for the inbox and the digest."""

    def __init__(self, database: Database, store: Store) -> None:
        self._database, self._store = database, store
        self._starting = threading.Lock()
        self._tried_at: dict[int, float] = {}
        self.doing = ""  # in the background; nothing while it is idle

    def refresh(self, source: Import, progress: Progress) -> Receipt:
        """Fetch what is new. The current collection stays the current one."""
        try:
            (receipt,) = self._store([fetch_again(self._database, source, progress)])
        except ShortlistError as error:
            self._note_fault(source, str(error))
            raise
        if not receipt.is_complete:
            self._note_fault(source, " ".join(receipt.warnings[:1]))
        return receipt

    def start_stale(self, imports: Sequence[Import]) -> None:
        if not settings.is_offline():
            self.start([source for source in followed(imports) if self._is_due(source)])

    def start(self, sources: Sequence[Import]) -> None:
        with self._starting:
            if sources and not self.doing:
                self.doing = f"Checking {sources[0].name}"
                threading.Thread(target=self._run, args=(sources,), daemon=True).start()

    def troubles(self, sources: Sequence[Import]) -> list[str]:
        """A sentence on each that failed last time, and on each feed that is behind."""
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

    def _note_fault(self, source: Import, fault: str) -> None:
        with suppress(StorageError), self._database.writing() as db:
            activity.note_fault(db, source.id, fault)

    def _is_due(self, source: Import) -> bool:
        if time.time() - self._tried_at.get(source.id, 0) < _BEFORE_ANOTHER_TRY:
            return False
        lasts = _FEED_LASTS if source.complete_until else _LIST_LASTS
        is_stale = time.time() - source.updated_at > lasts
        return is_stale or source.is_partial or bool(self._fault(source))

    def _run(self, sources: Sequence[Import]) -> None:
        for source in sources:
            self.doing, self._tried_at[source.id] = f"Checking {source.name}", time.time()
            try:
                with suppress(ShortlistError):
                    self.refresh(source, silently)
            except Exception:  # a thread has nobody above it to tell
                logging.getLogger(__name__).exception("A refresh failed")
                self._note_fault(source, "Nothing was added, because of a fault in Shortlist.")
        self.doing = ""
