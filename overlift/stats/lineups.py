"""Experiments and priors as arrays. An experiment's arrays are (arm, component, experiment), or broadcast to that."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]  # Double precision, or single where that is enough.

EXCHANGEABLE = 0.5  # With half of a gap's variance on each side, no arm is special.
GRID_REACH = 36  # The usual grid serves until all arms together are this many times as precise as the control.
FINEST = 16
CHUNK = 30_000  # Arms times components at a time: few enough to stay in the processor's cache.


@dataclass(frozen=True)
class Prior:
    """Components of a treatment's lift. `shared` is the part of its variance that the experiment's treatments
    have in common, or NaN where each draws its own component."""

    centre: Floats
    spread: Floats
    shared: Floats
    weight: Floats
    typical_baseline: float = 1.0
    elasticity: float = 0.0
    resolution: float = 0.0

    def only(self, kept: NDArray[np.bool_]) -> Self:
        return replace(
            self,
            centre=self.centre[kept],
            spread=self.spread[kept],
            shared=self.shared[kept],
            weight=self.weight[kept],
        )

    def stretch(self, baseline: Floats) -> Floats:
        """How much larger lifts are at these baselines than at the typical one."""
        return np.clip(baseline / self.typical_baseline, 1 / 8, 8) ** self.elasticity


@dataclass(frozen=True)
class Block:
    """Experiments of one shape, in units of their own baselines. A control is the first arm."""

    rows: NDArray[np.int64]
    has_control: bool
    baseline: Floats
    means: Floats
    variances: Floats
    reference_shares: Floats
    fineness: int = 1
    """How many times finer than usual a grid over the control's mean must be."""

    def only(self, kept: Any) -> Self:
        return replace(
            self,
            rows=self.rows[kept],
            baseline=self.baseline[kept],
            means=self.means[..., kept],
            variances=self.variances[..., kept],
            reference_shares=self.reference_shares[..., kept],
        )


@dataclass(frozen=True)
class Lineups:
    """Experiments with their arms end to end. Means are signed so that higher is better."""

    arms: NDArray[np.int64]
    has_control: NDArray[np.bool_]
    units: Floats
    means: Floats
    errors: Floats

    def positions(self, rows: NDArray[np.int64]) -> NDArray[np.int64]:
        """Where the arms of equally large experiments are, as (arm, experiment)."""
        return self.starts[rows] + np.arange(self.arms[rows[0]])[:, None]

    @property
    def starts(self) -> NDArray[np.int64]:
        return np.cumsum(self.arms) - self.arms

    def blocks(self) -> Iterator[Block]:
        reach = self.errors[self.starts] ** 2 * np.add.reduceat(self.errors**-2.0, self.starts)
        is_gridded = self.has_control & (self.arms > 2)
        fineness = np.where(is_gridded, np.minimum(np.ceil(np.sqrt(reach / GRID_REACH)), FINEST), 1).astype(int)
        shapes = 2 * (self.arms * FINEST + fineness) + self.has_control
        for shape in np.unique(shapes):
            rows = np.flatnonzero(shapes == shape)
            at = self.positions(rows)[:, None, :]
            means, errors, shares = self.means[at], self.errors[at], self.units[at] / self.units[at].sum(0)
            # A mean that can't be told from zero is no yardstick, so its noise stands in.
            baseline = np.maximum(abs((shares * means).sum(0)), 3 * np.sqrt(((shares * errors) ** 2).sum(0)))
            if has_control := bool(shape % 2):
                shares = np.zeros_like(shares)
                shares[0] = 1
            yield Block(
                rows, has_control, baseline[0], means / baseline, (errors / baseline) ** 2, shares, fineness[rows[0]]
            )


def summarise(
    lineups: Lineups, prior: Prior, summary: Callable[[Block, Prior], dict[str, Floats]]
) -> dict[str, Floats]:
    """The columns that `summary` gives for each block, with a value for every arm, in the order of `lineups`."""
    columns: dict[str, Floats] = {}
    for block in lineups.blocks():
        positions = lineups.positions(block.rows)
        step = max(1, CHUNK // (len(block.means) * len(prior.weight) * block.fineness))
        for start in range(0, len(block.rows), step):
            some = slice(start, start + step)
            for name, values in summary(block.only(some), prior).items():
                columns.setdefault(name, np.empty(len(lineups.means)))[positions[:, some]] = values
    return columns
