"""One background thread, for work that leaves the interpreter free. It never touches a page."""

import contextlib
import logging
import os
import sys
import threading
from collections.abc import Callable, Hashable, Iterator

Job = Callable[[], Iterator[None]]  # yields wherever another job may take a turn


class Worker:
    """Takes one step at a time of the job that was asked for last."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Iterator[None]] = {}
        self._lock = threading.Lock()
        self.is_running = False
        self.has_failed = False

    def request(self, name: Hashable, job: Job) -> None:
        """Start a job, unless one of that name is waiting."""
        with self._lock:
            if name not in self._jobs:
                self._jobs[name] = job()
            if not self.is_running:
                self.is_running = True
                threading.Thread(target=self._run, name="shortlist-worker", daemon=True).start()

    def is_waiting(self, name: Hashable) -> bool:
        return name in self._jobs

    def _run(self) -> None:
        if sys.platform == "linux":  # the one system where a single thread can be made nice
            with contextlib.suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 15)
        while True:
            with self._lock:
                if not self._jobs:
                    self.is_running = False
                    return
                name, job = next(reversed(self._jobs.items()))
            try:
                next(job)
            except Exception as error:
                if not isinstance(error, StopIteration):
                    self.has_failed = True
                    logging.getLogger(__name__).exception("Background work failed")
                with self._lock:
                    del self._jobs[name]
