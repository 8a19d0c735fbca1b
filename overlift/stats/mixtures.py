"""What a prior over lifts implies for the arms of an experiment.

An experiment has an unknown level with a flat prior, and each arm lies some way from it. A prior is a mixture
of normal components for the gap between two arms. In a *linked* component all arms of an experiment are drawn
together, and the posterior is a closed form. In the *independent* components each arm draws its own, and
the level is integrated out on a grid. macros/promise.sql does the same for one experiment.
"""

from typing import NamedTuple

import numpy as np

from overlift.stats.lineups import EXCHANGEABLE, Block, Floats, Prior

GRID_STEP, GRID_NODES = 0.4, 12  # In standard errors of the level, and to each side of its estimate.


class Parts(NamedTuple):
    """A posterior in normal parts, for each arm's gap to the reference: the control, or the test's average."""

    weight: Floats
    gap: Floats
    reference: Floats
    gap_variance: Floats
    covariance: Floats
    reference_variance: Floats


class Linked:
    """The posterior under each linked component."""

    def __init__(self, block: Block, prior: Prior) -> None:
        self.block = block
        centre, spread = prior.scaled(block)
        self.prior_variance = spread**2 * EXCHANGEABLE
        centred = block.means
        if block.has_control:
            is_control = (np.arange(len(block.means)) == 0)[:, None, None]
            shared = np.nan_to_num(prior.shared)[:, None]
            self.prior_variance = self.prior_variance * np.where(is_control, shared, 1 - shared) / EXCHANGEABLE
            centred = centred - ~is_control * centre
        self.precision = 1 / (block.variances + self.prior_variance)
        self.level_precision = self.precision.sum(0)
        self.residual = centred - (self.precision * centred).sum(0) / self.level_precision
        misfit = (self.precision * self.residual**2 - np.log(self.precision)).sum(0)
        self.log_evidence: Floats = -(misfit + np.log(self.level_precision)) / 2

    def means(self) -> Floats:
        return self.block.means - self.block.variances * self.precision * self.residual

    def parts(self, weight: Floats) -> Parts:
        shares, means = self.block.reference_shares, self.means()
        pull = self.block.variances * self.precision  # How far an arm follows the experiment's level.
        own = pull * self.prior_variance  # Its variance, given that level.
        reference, reference_pull, reference_own = ((shares * x).sum(0) for x in (means, pull, shares * own))
        gap_pull = pull - reference_pull
        return Parts(
            weight,
            means - reference,
            reference,
            gap_pull**2 / self.level_precision + own * (1 - 2 * shares) + reference_own,
            gap_pull * reference_pull / self.level_precision + shares * own - reference_own,
            reference_pull**2 / self.level_precision + reference_own,
        )


class Independent:
    """The posterior where each arm draws its own component. With a control, the level is the control's true mean."""

    def __init__(self, block: Block, prior: Prior) -> None:
        self.block = block
        step, side = GRID_STEP / block.fineness, GRID_NODES * block.fineness
        self.grid = np.arange(-side, side + 1) * step
        self.centre, spread = prior.scaled(block)
        self.means, self.variances = block.means[int(block.has_control) :], block.variances[int(block.has_control) :]
        if block.has_control:
            self.origin, self.unit = block.means[0], np.sqrt(block.variances[0])
            log_node, self.prior_variance = -(self.grid[:, None] ** 2) / 2, spread**2
        else:
            self.origin = block.means.mean(0)
            self.unit = np.sqrt((block.variances.mean(0) + block.means.var(0)) / len(block.means))
            log_node, self.prior_variance, self.centre = np.log(self.unit), spread**2 * EXCHANGEABLE, 0 * spread
        scale = 1 / np.sqrt(2 * (self.variances + self.prior_variance))
        surprise = ((self.means - self.origin - self.centre) * scale).astype(np.float32)
        # The grid comes first. Single precision halves the time of the one large step.
        density = surprise - self.grid.astype(np.float32)[:, None, None, None] * (scale * self.unit).astype(np.float32)
        height = np.log(scale * np.sqrt(2)).astype(np.float32)
        density = np.subtract(height, np.square(density, out=density), out=density)
        peak = density.max((0, 2), keepdims=True)
        density -= peak
        self.density = np.exp(np.maximum(density, -60, out=density), out=density)
        self.log_node = log_node + peak.sum(1, dtype=float)[0] + np.log(step / np.sqrt(2 * np.pi))
        self.weigh(prior.weight)

    def weigh(self, weight: Floats) -> None:
        self.weight = weight / weight.sum()
        self.arm_density = (self.weight.astype(np.float32) @ self.density).astype(float)
        self.node_weight, self.log_evidence = normalised(np.log(self.arm_density).sum(1) + self.log_node)

    def moments(self, count: int) -> Floats:
        """For each arm and component: its chance, then that times the grid's node, then times the node's square."""
        powers = self.grid[:, None, None] ** np.arange(count)[:, None, None, None]
        others = powers * self.node_weight[:, None] / self.arm_density
        return np.asarray(np.einsum("pqae,qace->pace", others, self.density) * self.weight[:, None] + 1e-300)

    def parts(self, weight: Floats) -> Parts:
        """One part per arm and component, which matches the level's first two moments on the grid."""
        mass, first, second = self.moments(3)
        level = self.origin + first / mass * self.unit
        variance = np.maximum(second / mass - (first / mass) ** 2, 0) * self.unit**2
        kept = self.prior_variance / (self.prior_variance + self.variances)
        gap = kept * (self.means - level) + (1 - kept) * self.centre
        if self.block.has_control:
            gap_variance = kept * self.variances + kept**2 * variance
            treatments = Parts(weight * mass, gap, level, gap_variance, -kept * variance, variance)
            # The control is its own reference, of which any treatment's parts give the posterior.
            is_kept = (1, 0, 1, 0, 0, 1)
            return Parts(*(np.concatenate([x[:1] * k, x]) for x, k in zip(treatments, is_kept, strict=True)))
        # The true average is independent of the gaps to it, so its variance is not theirs.
        average = (self.block.reference_shares * mass * (level + gap)).sum((0, 1))
        average_variance = 1 / (1 / self.variances).sum(0)
        gap_variance = np.maximum(kept * self.variances + (1 - kept) ** 2 * variance - average_variance, 0)
        return Parts(
            *np.broadcast_arrays(weight * mass, level + gap - average, average, gap_variance, 0, average_variance)
        )


def normalised(log_weights: Floats) -> tuple[Floats, Floats]:
    """Weights that sum to one along the first axis, and the log of what they summed to."""
    peak = log_weights.max(0)
    weights = np.exp(log_weights - peak)
    total = weights.sum(0)
    return weights / total, peak + np.log(total)


def is_gridded(block: Block) -> bool:
    """Whether there are enough arms for it to matter that each draws its own component."""
    return len(block.means) > 2


def posterior_parts(block: Block, prior: Prior) -> Parts:
    """Off the grid, the independent components count as linked ones with nothing shared."""
    is_alone = np.isnan(prior.shared) & is_gridded(block)
    linked = Linked(block, prior.only(~is_alone))
    log_weights = linked.log_evidence + np.log(prior.weight[~is_alone])[:, None]
    if not is_alone.any():
        return linked.parts(normalised(log_weights)[0])
    alone = Independent(block, prior.only(is_alone))
    weights, _ = normalised(np.vstack([log_weights, alone.log_evidence + np.log(prior.weight[is_alone].sum())]))
    both = zip(np.broadcast_arrays(*linked.parts(weights[:-1])), alone.parts(weights[-1]), strict=True)
    return Parts(*(np.concatenate(pair, axis=1) for pair in both))
