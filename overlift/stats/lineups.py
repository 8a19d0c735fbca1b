"""Experiments and priors as arrays. An experiment's arrays are (arm, component, experiment), or broadcast to that."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]  # Double precision, or single where that is enough.

EXCHANGEABLE = 0.5  # With half of a gap's variance on each side, no arm is special.
GRID_REACH = 36  # The usual grid serves until all arms together are this many times as precise as the control.
FINEST = 16
LEAST_REAL = 0.04  # The least share of a component's variance that is effect, however noisy the arms may be.
CHUNK = 30_000  # Arms times components at a time: few enough to stay in the processor's cache.


@dataclass(frozen=True)
class Prior:
    """Components of a treatment's lift. `shared` is the part of its variance that the experiment's treatments
    have in common, or NaN where each draws its own component. sql/priors/priors.sql describes the rest."""

    centre: Floats
    spread: Floats
    shared: Floats
    weight: Floats
    typical_baseline: float = 1.0
    elasticity: float = 0.0
    resolution: float = 0.0
    typical_error: float = 1.0
    size_power: float = 0.0
    first_day: float = 0.0
    last_day: float = 0.0
    trend: float = 0.0
    drift: float = 0.0
    leeway: float = 1.0
    dispersion: float = 1.0
    most_dispersion: float = 1.0
    team_stretches: Floats = field(default_factory=lambda: np.zeros(0))
    team_tilts: Floats = field(default_factory=lambda: np.zeros(0))

    def only(self, kept: NDArray[np.bool_]) -> Self:
        return replace(
            self,
            centre=self.centre[kept],
            spread=self.spread[kept],
            shared=self.shared[kept],
            weight=self.weight[kept],
        )

    def stretch(self, block: "Block") -> Floats:
        """How many times larger these experiments' lifts are than the typical one's."""
        by_baseline = np.clip(block.baseline / self.typical_baseline, 1 / 8, 8) ** self.elasticity
        by_size = (block.planned_error / self.typical_error) ** self.size_power
        by_team = _of_team(self.team_stretches, block.team, 1)
        # A history can't see how far lifts fell once they are lost in its noise.
        by_date = np.maximum(np.exp(self.trend * self.years(block.day)), 1 / 4)
        return np.asarray(by_baseline * by_size * by_date * by_team)

    def scaled(self, block: "Block") -> tuple[Floats, Floats]:
        """Each component's mean and standard deviation in each experiment."""
        tilt = self.drift * self.years(block.day) + _of_team(self.team_tilts, block.team, 0)
        stretch, spread = self.stretch(block), self.spread[:, None]
        real = np.sqrt(np.maximum((spread * stretch) ** 2 - block.mistaken, (spread * stretch) ** 2 * LEAST_REAL))
        return (self.centre[:, None] + tilt * spread) * stretch, real

    def years(self, day: Floats) -> Floats:
        """Since the middle of the history. An experiment with no date counts as the newest."""
        within = np.clip(np.nan_to_num(day, nan=self.last_day), self.first_day, self.last_day)
        return np.asarray((within - (self.first_day + self.last_day) / 2) / 365.25)


def _of_team(values: Floats, team: NDArray[np.int64], otherwise: float) -> Floats:
    return np.asarray(np.r_[values, otherwise][np.minimum(team, len(values))])


@dataclass(frozen=True)
class Block:
    """Experiments of one shape, in units of their own baselines. A control is the first arm."""

    rows: NDArray[np.int64]
    has_control: bool
    baseline: Floats
    planned_error: Floats
    """The standard error of a gap between two arms, at the planned size."""
    day: Floats
    team: NDArray[np.int64]
    means: Floats
    variances: Floats
    reference_shares: Floats
    fineness: int = 1
    """How many times finer than usual a grid over the control's mean must be."""
    mistaken: Floats | float = 0.0
    """Noise in the gap between two arms that the prior took for effect."""

    def only(self, kept: Any) -> Self:
        arrays = {name: value[..., kept] for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        return replace(self, **arrays)  # type: ignore[arg-type]

    def noisier(self, dispersion: float) -> Self:
        return replace(self, variances=self.variances * dispersion)

    def at_worst(self, prior: Prior) -> Self:
        """The reading in which arms are as noisy as they may be, and true lifts are smaller by as much."""
        more = prior.most_dispersion / prior.dispersion
        return replace(self.noisier(more), mistaken=(more - 1) * 2 * self.variances.mean(0)[0])


@dataclass(frozen=True)
class Lineups:
    """Experiments with their arms end to end. Means are signed so that higher is better."""

    arms: NDArray[np.int64]
    has_control: NDArray[np.bool_]
    units: Floats
    means: Floats
    errors: Floats
    plan_share: Floats
    """Each experiment's units over those planned; 1 with no plan."""
    day: Floats
    """Its first day, since 1970, or NaN."""
    team: NDArray[np.int64]
    """Its team's place among the prior's, or -1."""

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
            variances = (errors / baseline) ** 2
            traits = np.sqrt(2 * variances.mean(0)[0] * self.plan_share[rows]), self.day[rows], self.team[rows]
            yield Block(rows, has_control, baseline[0], *traits, means / baseline, variances, shares, fineness[rows[0]])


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
            for name, values in summary(block.only(some).noisier(prior.dispersion), prior).items():
                columns.setdefault(name, np.empty(len(lineups.means)))[positions[:, some]] = values
    return columns
