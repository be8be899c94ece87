"""Tasks in the background, and helper processes."""

import os
import threading
import time
from functools import partial
from pathlib import Path

import pytest

from recommender import ShortlistError
from recommender.background import Background
from recommender.processes import map_in_helpers


def test_a_task_reports_its_progress_and_ends_at_the_report_after_a_cancel():
    background, steps, may_go_on = Background(), [], threading.Event()

    def work(progress):
        for step in range(3):
            progress("Counting", step / 3)
            steps.append(step)
            may_go_on.wait()

    task = background.start("count", work)
    wait_until(lambda: steps)
    assert (task.doing, background.start("count", work)) == ("Counting", task)
    task.is_cancelled = True
    may_go_on.set()
    wait_until(lambda: not task.is_running)
    assert (steps, task.fault) == ([0], "")


def test_a_task_that_fails_has_its_fault_in_words():
    task = Background().start("read", lambda _: Path("no such file").read_text())
    wait_until(lambda: not task.is_running)
    assert task.fault == "Cannot use no such file: no such file or directory."


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_helper_keeps_its_function_from_item_to_item():
    count_calls = partial(next, iter(range(40)))
    assert max(map_in_helpers(count_calls, range(40))) >= 9  # of at most four helpers


def test_a_helpers_error_is_raised_in_its_parent():
    with pytest.raises(ValueError, match="'seven'"):
        list(map_in_helpers(int, ["1", "seven", "3"]))


def test_a_helper_that_crashes_ends_the_work_with_a_plain_error():
    with pytest.raises(ShortlistError, match="helper process ended"):
        list(map_in_helpers(os._exit, [1]))
