"""A fixed ladder of normal components, and how a history moves their weights."""

from dataclasses import replace

import numpy as np

from overlift.stats.lineups import EXCHANGEABLE, Block, Floats, Prior
from overlift.stats.mixtures import Independent, Linked, normalised
from overlift.stats.pairs import gaps_of, independent_rows
from overlift.stats.smooth import Context, Normals

LEANS = np.array([-0.98, -0.85, -0.5, 0, 0.5, 0.85, 0.98])  # A component's mean, over its root mean square.
SIZE_RATIO = 1.6
"""Between one size and the next."""
SMOOTH_WORTH = 200  # How many experiments the smooth fit counts for in the free one.


class Evidence:
    """The likelihood of each component, a row per experiment or, with a control, a row per treatment."""

    def __init__(self, blocks: list[Block], components: Prior, worth: Floats) -> None:
        blocks, worth = independent_rows(blocks, worth)
        self.rows, self.worth = np.hstack([block.rows for block in blocks]), worth.astype(np.float32)
        self._keep(np.hstack([Linked(each.noisier(components.dispersion), components).log_evidence for each in blocks]))

    def add_alone(self, blocks: list[Block], alone: Prior) -> None:
        """One more component: that each of an experiment's peers draws its own from `alone`."""
        logs = [Independent(block.noisier(alone.dispersion), alone).log_evidence for block in blocks]
        self._keep(np.vstack([self.logs, np.hstack(logs)]))

    def refined(self, start: Floats, context: Context, kind: int) -> Floats:
        own = (context.kinds[self.rows] == kind) | (kind < 0)
        return refine(self.likelihood[:, own], self.worth[own], start, SMOOTH_WORTH)

    def _keep(self, logs: Floats) -> None:
        self.logs, self.likelihood = logs, np.maximum(normalised(logs)[0], 1e-20).astype(np.float32)


def ladder_for(central: Prior, lifts: Normals, blocks: list[Block]) -> Prior:
    """No effect, then every lean at every size: from well under what the history can detect to past its largest.
    Up to 24 sizes, one is that of the smooth fit, because a normal between two would be given heavy tails."""
    tilt, spread, weight = lifts
    usual = np.average(np.log(spread * np.sqrt(1 + tilt**2)), weights=weight)
    ends = np.log([central.resolution / 4, max(1, abs(gaps_of(blocks)[0]).max(), 50 * central.typical_error)])
    least, most = np.round((ends - usual) / np.log(SIZE_RATIO))
    sizes = np.exp(usual) * SIZE_RATIO ** np.linspace(least, most, int(min(24, most - least + 1)))
    leans = LEANS if any(block.has_control for block in blocks) else np.zeros(1)
    centre, spread = (np.r_[0, np.outer(sizes, part).ravel()] for part in (leans, np.sqrt(1 - leans**2)))
    return replace(
        central, centre=centre, spread=spread, shared=np.full(len(centre), EXCHANGEABLE), weight=0 * centre + 1
    )


def laid_on(ladder: Prior, lifts: Normals) -> Floats:
    """The ladder's weights for these normals. Each is shared between its neighbours in size and in lean."""
    tilt, spread, weight = lifts
    sizes = ladder.spread[ladder.centre == 0][1:]
    leans = LEANS if ladder.centre.any() else np.zeros(1)
    stretch = np.sqrt(1 + tilt**2 * ladder.centre.any())
    size = np.interp(np.log(spread * stretch), np.log(sizes), np.arange(len(sizes)))
    lean = np.interp(tilt / stretch, leans, np.arange(len(leans)))
    laid = np.zeros(len(ladder.weight))
    for by_size, size_share in [(np.floor(size), 1 - size % 1), (np.ceil(size), size % 1)]:
        for by_lean, lean_share in [(np.floor(lean), 1 - lean % 1), (np.ceil(lean), lean % 1)]:
            place = (1 + by_size * len(leans) + by_lean).astype(int)
            laid += np.bincount(place, weight * size_share * lean_share, len(laid))
    laid[0] = max(1 - weight.sum(), 0)
    return laid


def refine(likelihood: Floats, worth: Floats, start: Floats, start_worth: float, steps: int = 60) -> Floats:
    """Expectation-maximisation of mixture weights, with `start` counting as `start_worth` more rows."""
    weight = start = np.maximum(start, 1e-9)
    for _ in range(steps):
        seen = weight * (likelihood @ (worth / (weight.astype(np.float32) @ likelihood)))
        weight = (seen + start_worth * start) / (worth.sum() + start_worth)
    return weight


def pruned(components: Prior, weight: Floats) -> Prior:
    """Folds each rare leaning component into the upright one of its size, which stays to catch surprises."""
    is_upright = components.centre == 0
    is_rare = ~is_upright & (weight < 0.02 * weight[1:].max())
    upright = np.flatnonzero(is_upright)
    nearest = upright[abs(np.arange(len(weight))[:, None] - upright[1:]).argmin(1) + 1]
    weight = np.maximum(weight + np.bincount(nearest, weight * is_rare, len(weight)), 1e-7) * ~is_rare
    return replace(components, weight=weight / weight.sum()).only(~is_rare)
