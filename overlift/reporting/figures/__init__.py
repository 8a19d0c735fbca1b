"""The report's figures. Every function under `@figure` in a module of this package is drawn."""

from dataclasses import dataclass
from pathlib import Path

FIGURED_METRICS = 4
"""Figures are drawn for this many metrics; the rest have their tables."""


@dataclass(frozen=True)
class Drawn:
    name: str
    metric: str | None
    path: str
    """Relative to the report's folder."""
    title: str
    width: int
    height: int


def draw_figures(folder: Path) -> tuple[list[Drawn], list[str]]:
    """Draws folder/figures/*.png side by side. Returns them, and a line for each that could not be drawn."""
    # joblib's workers don't import the caller's __main__, so a script needs no guard and a notebook works.
    from joblib import Parallel, cpu_count, delayed

    (folder / "figures").mkdir(exist_ok=True)
    workers = min(max(cpu_count(), 2), 6)
    # Idle workers end soon, so that a killed run or a notebook is not left holding their memory.
    shares = Parallel(workers, idle_worker_timeout=5)(
        delayed(_draw_share)(folder.resolve(), n, workers) for n in range(workers)
    )
    drawn = sorted((each for figures, _ in shares for each in figures), key=lambda each: each.path)
    return drawn, sorted(fault for _, faults in shares for fault in faults)


def _draw_share(folder: Path, worker: int, workers: int) -> tuple[list[Drawn], list[str]]:
    from overlift.reporting.figures._drawing import draw_share  # Only the workers pay for importing plotnine.

    return draw_share(folder, worker, workers)
