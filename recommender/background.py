"""Run work beside the pages. Every import, export or computation that takes long starts here.

Work that would hold the interpreter's lock for long hands its computing on to `processes`.
"""

import contextlib
import os
import sys
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from recommender.errors import described

Progress = Callable[[str, float | None], None]  # what is happening, and how much of it is done


def silently(doing: str, done: float | None) -> None:
    pass


def held_at(progress: Progress, done: float) -> Progress:
    """Report what one step of many is doing, but how much of them all is done."""
    return lambda doing, _: progress(doing, done)


class Cancelled(Exception):
    """Ends a cancelled task, at its next report of progress."""


@dataclass(eq=False)
class Task:
    doing: str = "Starting"
    done: float | None = None
    is_running: bool = True
    is_cancelled: bool = False
    fault: str = ""  # why it failed, as a sentence for the reader
    result: object = None  # what its work returned

    def cancel(self) -> None:
        self.is_cancelled = True

    def report(self, doing: str, done: float | None) -> None:
        if self.is_cancelled:
            raise Cancelled
        self.doing, self.done = doing, done


class Background:
    """Runs each task in a thread of its own, which never touches a page. Threads can share it."""

    def __init__(self) -> None:
        self._tasks: dict[Hashable, Task] = {}  # the latest under each key
        self._lock = threading.Lock()

    def start(
        self, key: Hashable, work: Callable[[Progress], object], *, is_urgent: bool = True
    ) -> Task:
        """Start the work, unless a task with this key is running. Returns that task either way."""
        with self._lock:
            if not (task := self.running(key)):
                task = self._tasks[key] = Task()
                threading.Thread(target=_run, args=(task, work, is_urgent), daemon=True).start()
            return task

    def latest(self, key: Hashable) -> Task | None:
        return self._tasks.get(key)

    def forget(self, key: Hashable) -> None:
        self._tasks.pop(key, None)

    def running(self, key: Hashable) -> Task | None:
        task = self._tasks.get(key)
        return task if task and task.is_running and not task.is_cancelled else None


def _run(task: Task, work: Callable[[Progress], object], is_urgent: bool) -> None:
    if not is_urgent and sys.platform == "linux":  # the one system where a thread can be made nice
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 15)
    try:
        task.result = work(task.report)
    except Cancelled:
        pass
    except Exception as error:  # a thread has nobody above it to tell
        task.fault = described(error)
    finally:
        task.is_running = False
