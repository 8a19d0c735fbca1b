"""Times whole processes."""

import os
import subprocess
import sys
import time
from statistics import median
from typing import Any, NamedTuple

OVERLIFT = [sys.executable, "-m", "overlift"]


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak resident memory of the largest process."""


def measure(command: list[str], runs: int = 3) -> Timing:
    return _medians([_once(command) for _ in range(runs)])


def compare(work: str, ours: list[str], theirs: list[str], runs: int = 3) -> dict[str, Any]:
    """The two commands take turns, so that a noisy minute slows both."""
    turns = [(_once(ours), _once(theirs)) for _ in range(runs)]
    return row(work, *map(_medians, zip(*turns, strict=True)))


def row(work: str, ours: Timing, theirs: Timing | None = None) -> dict[str, Any]:
    return {
        "work": work,
        "seconds": round(ours.seconds, 2),
        "cpu": round(ours.cpu_seconds, 2),
        "MB": round(ours.megabytes),
        "their_seconds": theirs and round(theirs.seconds, 2),
        "their_MB": theirs and round(theirs.megabytes),
        "time_ratio": theirs and round(ours.seconds / theirs.seconds, 2),
        "memory_ratio": theirs and round(ours.megabytes / theirs.megabytes, 2),
    }


def _medians(timings: Any) -> Timing:
    return Timing(*map(median, zip(*timings, strict=True)))


def _once(command: list[str]) -> Timing:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        said = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{said}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Timing(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes)
