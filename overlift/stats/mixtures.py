"""What a prior over lifts implies for the arms of an experiment.

An experiment has an unknown level with a flat prior, and each arm lies some way from it. A prior is a mixture
of normal components for the gap between two arms. In a *linked* component all arms of an experiment are drawn
together, and the posterior is a closed form. In the *independent* components each treatment draws its own, and
the control's true mean is integrated out on a grid. macros/promise.sql does the same for one experiment.
"""

from typing import NamedTuple

import numpy as np

from overlift.stats.lineups import EXCHANGEABLE, Block, Floats, Prior

GRID_STEP, GRID_NODES = 0.4, 12  # In standard errors of the control, and to each side of its mean.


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
        stretch = prior.stretch(block.baseline)
        self.prior_variance = (prior.spread[:, None] * stretch) ** 2 * EXCHANGEABLE
        centred = block.means
        if block.has_control:
            is_control = (np.arange(len(block.means)) == 0)[:, None, None]
            shared = np.nan_to_num(prior.shared)[:, None]
            self.prior_variance = self.prior_variance * np.where(is_control, shared, 1 - shared) / EXCHANGEABLE
            centred = centred - ~is_control * prior.centre[:, None] * stretch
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
    """The posterior where each treatment draws its own component."""

    def __init__(self, block: Block, prior: Prior) -> None:
        self.block = block
        step, side = GRID_STEP / block.fineness, GRID_NODES * block.fineness
        self.grid = np.arange(-side, side + 1) * step
        stretch = prior.stretch(block.baseline)
        self.centre = prior.centre[:, None] * stretch
        self.prior_variance = (prior.spread[:, None] * stretch) ** 2
        error = np.sqrt(block.variances[0] / (block.variances[1:] + self.prior_variance) / 2)
        scale = error / np.sqrt(block.variances[0])
        surprise = (block.means[1:] - block.means[0] - self.centre) * scale
        height = np.log(prior.weight[:, None] / prior.weight.sum() * scale * np.sqrt(2))
        # The grid comes first. Single precision halves the time of the one large step.
        nodes = self.grid.astype(np.float32)[:, None, None, None]
        density = surprise.astype(np.float32) - nodes * error.astype(np.float32)
        density = np.subtract(height.astype(np.float32), np.square(density, out=density), out=density)
        peak = density.max((0, 2), keepdims=True)
        density -= peak
        self.density = np.exp(np.maximum(density, -60, out=density), out=density)
        self.arm_density = self.density.sum(2, dtype=float)
        log_node = (np.log(self.arm_density) + peak[:, :, 0]).sum(1) - self.grid[:, None] ** 2 / 2
        self.node_weight, total = normalised(log_node)
        self.log_evidence: Floats = total + np.log(step / np.sqrt(2 * np.pi))

    def parts(self, weight: Floats) -> Parts:
        """One part per arm and component, which matches the control's first two moments on the grid."""
        block = self.block
        others = self.node_weight[:, None] / self.arm_density
        powers = self.grid[:, None, None] ** np.arange(3)[:, None, None, None]
        mass, first, second = np.einsum("pqae,qace->pace", powers * others, self.density) + 1e-300
        shift = first / mass
        reference = block.means[0] + shift * np.sqrt(block.variances[0])
        variance = np.maximum(second / mass - shift**2, 0) * block.variances[0]
        kept = self.prior_variance / (self.prior_variance + block.variances[1:])
        gap = kept * (block.means[1:] - reference) + (1 - kept) * self.centre
        gap_variance = kept * block.variances[1:] + kept**2 * variance
        treatments = Parts(weight * mass, gap, reference, gap_variance, -kept * variance, variance)
        # The control is its own reference, of which any treatment's parts give the posterior.
        is_kept = (1, 0, 1, 0, 0, 1)
        return Parts(*(np.concatenate([x[:1] * k, x]) for x, k in zip(treatments, is_kept, strict=True)))


def normalised(log_weights: Floats) -> tuple[Floats, Floats]:
    """Weights that sum to one along the first axis, and the log of what they summed to."""
    peak = log_weights.max(0)
    weights = np.exp(log_weights - peak)
    total = weights.sum(0)
    return weights / total, peak + np.log(total)


def is_gridded(block: Block) -> bool:
    """Whether treatments can draw their own components: there are several, and a control."""
    return block.has_control and len(block.means) > 2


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
