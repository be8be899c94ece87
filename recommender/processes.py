"""Call functions in helper processes: to use other cores, or to survive a crash or a hang.

Unlike those of `multiprocessing`, a helper never runs the caller's main script again.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import cycle
from queue import SimpleQueue
from typing import Generic, Self, TypeVar

from recommender.errors import ShortlistError

Given = TypeVar("Given")
Made = TypeVar("Made")

HELPERS = min(4, os.cpu_count() or 1)  # at a time, for one piece of work
_START = "import sys; sys.path[:] = sys.argv[1:]; from recommender.processes import serve; serve()"


class HelperEnded(ShortlistError):
    def __init__(self) -> None:
        super().__init__("A helper process ended before its work was done; memory may be short.")


class Helper(Generic[Given, Made]):
    """A process that answers each item with a function's result. Both have to be picklable."""

    def __init__(self, function: Callable[[Given], Made]) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ
            | {"OPENBLAS_NUM_THREADS": "1"},  # idle ones spin, and each core has a helper
            start_new_session=True,  # Ctrl+C is the parent's to handle
        )
        self._write(function)

    def send(self, item: Given) -> None:
        self._write(item)

    def receive(self) -> Made:
        """Wait for the next result. Raises whatever the function raised, or HelperEnded."""
        assert self._process.stdout
        try:
            answer: Made | Exception = pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError):
            raise HelperEnded from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def kill(self) -> None:
        self._process.kill()

    def _write(self, value: object) -> None:
        assert self._process.stdin
        with suppress(OSError):  # it has ended, as `receive` will say
            pickle.dump(pickle.dumps(value), self._process.stdin)
            self._process.stdin.flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError), self._process:
            self.kill()


def map_in_helpers(function: Callable[[Given], Made], items: Iterable[Given]) -> Iterator[Made]:
    """Map on all cores. Only a few items are under way at a time, so there may be any number."""
    with ExitStack() as stack:
        helpers = [stack.enter_context(Helper(function)) for _ in range(HELPERS)]
        busy: deque[Helper[Given, Made]] = deque()
        for helper, item in zip(cycle(helpers), items):
            helper.send(item)
            busy.append(helper)
            if len(busy) > 2 * HELPERS:
                yield busy.popleft().receive()
        yield from (helper.receive() for helper in busy)


def serve() -> None:
    """Serve as a helper: read a function and items from standard input, and write the results."""
    requests, answers = SimpleQueue[bytes](), SimpleQueue[bytes]()
    output, sys.stdout = sys.stdout.buffer, sys.stderr

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        os._exit(0)  # even a killed parent leaves no orphan

    def answer() -> None:
        with suppress(OSError):
            while output.write(answers.get()):
                output.flush()

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)  # it makes many objects and few cycles
    for work in (listen, answer):
        threading.Thread(target=work, daemon=True).start()
    try:
        function = pickle.loads(requests.get())
        while True:
            answers.put(pickle.dumps(function(pickle.loads(requests.get()))))
    except Exception as error:
        answers.put(pickle.dumps(error))
        threading.Event().wait()  # until the parent, which raises it, ends this process
