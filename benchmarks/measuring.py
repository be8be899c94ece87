"""Timing, and running Shortlist's command."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parents[1]
INTEREST = "efficient LLM inference, KV cache, speculative decoding"


class Run(NamedTuple):
    seconds: float
    megabytes: float  # at the peak, with all helper processes
    output: str


@dataclass(frozen=True)
class Shortlist:
    """A checkout's code, on one data folder."""

    checkout: Path
    home: Path

    @property
    def environment(self) -> dict[str, str]:
        return {"PYTHONPATH": str(self.checkout), "SHORTLIST_HOME": str(self.home)}

    def run(self, *arguments: object) -> Run:
        start = "from recommender.cli import main; main()"
        return run([sys.executable, "-P", "-c", start, *map(str, arguments)], self.environment)


def run(command: list[str], environment: dict[str, str]) -> Run:
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, env=os.environ | environment, stdout=subprocess.PIPE, text=True)
    while True:
        with suppress(subprocess.TimeoutExpired):
            output, _ = process.communicate(timeout=0.25)
            break
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children()]))
    if process.returncode:
        sys.exit(f"This failed: {command}")
    return Run(time.perf_counter() - start, peak / 1e6, output)


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def compare(work: str, ours: float, theirs: float, peer: str) -> None:
    print(f"{work}: {ours:.3f} s | {peer} {theirs:.3f} s | {ours / theirs:.3f}×", flush=True)
