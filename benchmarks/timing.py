"""Times whole processes."""

import resource
import sys
import tempfile
import time
from contextlib import suppress
from statistics import median
from subprocess import DEVNULL
from typing import Any, NamedTuple

import psutil

OVERLIFT = [sys.executable, "-m", "overlift"]
SAMPLE_SECONDS = 0.01


class Timing(NamedTuple):
    runs: int
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak of the resident memory of the process and its children together."""


def measure(command: list[str], runs: int = 3) -> Timing:
    return _medians([_once(command) for _ in range(runs)])


def compare(work: str, ours: list[str], theirs: list[str], runs: int = 3) -> dict[str, Any]:
    """The two commands take turns, so that a noisy minute slows both."""
    turns = [(_once(ours), _once(theirs)) for _ in range(runs)]
    return row(work, *map(_medians, zip(*turns, strict=True)))


def row(work: str, ours: Timing, theirs: Timing | None = None) -> dict[str, Any]:
    return {
        "work": work,
        "runs": ours.runs,
        "seconds": round(ours.seconds, 2),
        "cpu": round(ours.cpu_seconds, 2),
        "MB": round(ours.megabytes),
        "their_seconds": theirs and round(theirs.seconds, 2),
        "their_cpu": theirs and round(theirs.cpu_seconds, 2),
        "their_MB": theirs and round(theirs.megabytes),
        "time_ratio": theirs and round(ours.seconds / theirs.seconds, 2),
        "memory_ratio": theirs and round(ours.megabytes / theirs.megabytes, 2),
    }


def _medians(timings: Any) -> Timing:
    return Timing(len(timings), *map(median, zip(*timings, strict=True)))


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _once(command: list[str]) -> tuple[float, float, float]:
    """Memory is sampled, because the peak that the system reports for a child includes its parent's."""
    with tempfile.TemporaryFile("w+") as said:
        started, cpu, peak, samples = time.perf_counter(), _children_cpu(), 0, 0
        process = psutil.Popen(command, stdout=DEVNULL, stderr=said)
        while process.poll() is None:
            with suppress(psutil.Error):
                if samples % 20 == 0:  # Finding the children is the slow part.
                    family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            samples += 1
            time.sleep(SAMPLE_SECONDS)
        if process.returncode:
            said.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{said.read()}")
    return time.perf_counter() - started, _children_cpu() - cpu, peak / 2**20
