"""Helper processes for heavy work."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, islice
from typing import Any, TypeVar

Given = TypeVar("Given")
Made = TypeVar("Made")

_HELPERS = min(4, os.cpu_count() or 1)
_work: Callable[[Any], Any]  # in a helper


def in_helpers(
    function: Callable[[Given], Made], items: Iterable[Given], after: int = 0
) -> Iterator[Made]:
    """Like `map`. Helpers take a second to start, so they begin only `after` so many items.

    Only a few items are under way at a time, so there may be any number.
    """
    items = iter(items)
    yield from map(function, islice(items, after))
    if not (following := list(islice(items, 1))):
        return
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(_HELPERS, context, _start_helper, (function,)) as pool:
        under_way: deque[Future[Made]] = deque()
        for item in chain(following, items):
            under_way.append(pool.submit(_work_on, item))
            if len(under_way) > 2 * _HELPERS:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()


def _start_helper(function: Callable[[Any], Any]) -> None:
    """The function is sent once. Sent with each item, it would open its databases each time."""
    global _work
    _work = function
    end_with_parent()
    gc.set_threshold(100_000)  # it makes many objects and few cycles


def _work_on(item: object) -> Any:
    return _work(item)


def end_with_parent() -> None:
    """For a helper: Ctrl+C is the parent's to handle, and even a killed parent leaves no orphan."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
