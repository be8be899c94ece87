"""Automatic snapshots of all that the reader made, in the data folder's `backups`."""

import math
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from recommender import disk
from recommender.background import Background, Progress
from recommender.errors import described
from recommender.storage import copies
from recommender.storage.copies import Holdings, count_holdings
from recommender.storage.database import Database, StorageError, get_state, set_state

DAYS_KEPT, WEEKS_KEPT = 7, 8  # of those on which the library changed
LOSSES_KEPT = 3
_NAME = "snapshot-%Y-%m-%d-%H%M%SZ.db"
_LOST = "last snapshot of a lost library"
_LEAST_PAUSE = 2  # seconds
_PAUSE_PER_SECOND = 30  # of work, so that snapshots take a small share of the computer


@dataclass(frozen=True)
class Snapshot:
    path: Path
    taken_at: datetime  # in the local time zone
    holdings: Holdings

    @property
    def date(self) -> str:
        return f"{self.taken_at:%Y-%m-%d %H:%M}"


def in_folder(home: Path) -> list[Snapshot]:
    """Return those that can be read, the latest first."""
    found = []
    for path, taken_at in files(home):
        with suppress(StorageError, OSError):
            found.append(Snapshot(path, taken_at, copies.inspect(path, thoroughly=False)))
    return found


def latest_good(home: Path, until: float = math.inf) -> Snapshot | None:
    """Return the latest that passes a check of all its content."""
    for path, taken_at in files(home):
        with suppress(StorageError, OSError):
            if taken_at.timestamp() <= until:
                return Snapshot(path, taken_at, copies.inspect(path, thoroughly=True))
    return None


def exist(home: Path) -> bool:
    return bool(files(home))


def files(home: Path) -> list[tuple[Path, datetime]]:
    """List the snapshots, the latest first. One from the future is from a clock since set back."""
    found, now = [], datetime.now(UTC)
    for path in (home / "backups").glob("snapshot-*.db"):
        with suppress(ValueError):
            taken_at = datetime.strptime(path.name, _NAME).replace(tzinfo=UTC)
            found.append((path, taken_at.astimezone()))
    return sorted(found, key=lambda file: (file[1] <= now, file[1]), reverse=True)


def _rotate(home: Path) -> None:
    """Keep each day's and each week's last, and those from before the largest deletions."""
    snapshots = in_folder(home)
    by_day: dict[object, Snapshot] = {}
    by_week: dict[object, Snapshot] = {}
    for snapshot in snapshots:
        by_day.setdefault(snapshot.taken_at.date(), snapshot)
        by_week.setdefault(snapshot.taken_at.isocalendar()[:2], snapshot)
    holdings = [snapshot.holdings for snapshot in snapshots]
    lost = {snapshot: holdings[n].lost_in(holdings[:n]) for n, snapshot in enumerate(snapshots)}
    before_losses = sorted(filter(lost.get, snapshots), key=lambda snapshot: -lost[snapshot])
    kept = [
        *list(by_day.values())[:DAYS_KEPT],
        *list(by_week.values())[:WEEKS_KEPT],
        *before_losses[:LOSSES_KEPT],
    ]
    for snapshot in snapshots:
        if snapshot not in kept:
            with suppress(OSError):  # on Windows, another process may be reading it
                snapshot.path.unlink()
    disk.remove_abandoned_drafts(home / "backups")


class Snapshots:
    """Takes a snapshot after the library has changed: as a command ends, or beside the pages."""

    def __init__(self, database: Database, background: Background) -> None:
        self._database, self._home = database, database.path.parent
        self._background, self._is_due = background, threading.Event()
        self.fault = ""  # why the last one in the background failed
        database.on_change = self._is_due.set

    def note_lost_library(self) -> None:
        """Remember that the snapshots so far are of a library that was gone."""
        with self._database.writing() as db:
            set_state(db, _LOST, int(files(self._home)[0][1].timestamp()))

    def of_lost_library(self) -> Snapshot | None:
        """Return the one to offer, until the reader declines or the new library is as full."""
        with self._database.reading() as db:
            if not (until := get_state(db, _LOST)):
                return None
            own = count_holdings(db)
        found = latest_good(self._home, until)
        if found and (own.is_empty or own.marks < found.holdings.marks):
            return found
        with suppress(StorageError):  # or every drawing would check that snapshot again
            self.forget_lost_library()
        return None

    def forget_lost_library(self) -> None:
        with self._database.writing() as db:
            set_state(db, _LOST, 0)

    def take_if_due(self) -> None:
        if self._is_due.is_set() or not exist(self._home):
            self.take()

    def take(self) -> None:
        """Take a snapshot, unless the library is empty."""
        self._is_due.clear()
        with self._database.reading() as db:
            if count_holdings(db).is_empty:
                return
        path = self._home / "backups" / datetime.now(UTC).strftime(_NAME)
        try:
            path.parent.mkdir(0o700, exist_ok=True)
            with disk.replacing(path, private=True) as draft:
                copies.write_snapshot(self._database, draft)
                disk.flush(draft)
        except OSError as error:
            raise StorageError(f"Cannot write to {path.parent}: {error.strerror}.") from error
        _rotate(self._home)
        self._database.checkpoint()

    def start_in_background(self) -> None:
        self._is_due.set()  # the last run may have ended before its snapshot
        self._background.start("snapshots", self._keep_taking)

    def _keep_taking(self, _: Progress) -> None:
        while self._is_due.wait():
            started = time.monotonic()
            try:
                self.take()
                self.fault = ""
            except Exception as error:
                self.fault = described(error)
            pause = _PAUSE_PER_SECOND * (time.monotonic() - started)
            time.sleep(min(60, max(_LEAST_PAUSE, pause)))
