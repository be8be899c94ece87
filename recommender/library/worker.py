"""One background thread for slow work. It never touches a page."""

import contextlib
import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterator

from threadpoolctl import threadpool_limits

Job = Callable[[], Iterator[None]]  # yields wherever another job may take a turn
PAUSE = 0.5  # seconds, which is enough to answer a thumb


class Worker:
    """Takes one step at a time of the job that was asked for last."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Iterator[None]] = {}
        self._failed: set[Hashable] = set()
        self._lock = threading.Lock()
        self._is_running = False
        self._quiet_until = 0.0

    def request(self, name: Hashable, job: Job, *, urgent: bool = False) -> None:
        """Start a job, unless one of that name is waiting or has failed."""
        with self._lock:
            if name in self._failed or (name in self._jobs and not urgent):
                return
            self._jobs[name] = self._jobs.pop(name) if name in self._jobs else job()
            if not self._is_running:
                self._is_running = True
                threading.Thread(target=self._run, name="shortlist-worker", daemon=True).start()

    def give_way(self) -> None:
        """Someone is waiting for an answer, so the work pauses."""
        self._quiet_until = time.monotonic() + PAUSE

    def wait_for_turn(self, *_: object) -> None:
        if (pause := self._quiet_until - time.monotonic()) > 0:
            time.sleep(pause)

    def has_failed(self, name: Hashable) -> bool:
        return name in self._failed

    def _run(self) -> None:
        if sys.platform == "linux":  # the one system where a single thread can be made nice
            with contextlib.suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 15)
        # Libraries hold the interpreter for seconds and offer no pause, so check at every call.
        sys.settrace(self.wait_for_turn)
        while True:
            with self._lock:
                if not self._jobs:
                    self._is_running = False
                    return
                name, job = next(reversed(self._jobs.items()))
            try:
                with threadpool_limits(1, "openmp"):
                    next(job)
            except Exception as error:
                with self._lock:
                    del self._jobs[name]
                    if not isinstance(error, StopIteration):
                        self._failed.add(name)
                        logging.getLogger(__name__).exception("Background work failed")
