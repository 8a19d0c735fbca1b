"""What a prior expects of an experiment before seeing its results."""

import numpy as np
from scipy.special import ndtr

from overlift.stats.lineups import EXCHANGEABLE, Block, Floats, Prior


def surprise(block: Block, prior: Prior) -> dict[str, Floats]:
    """For each arm, the chance of a gap to the reference at least as far from zero as the one observed."""
    shares, (centre, spread) = block.reference_shares, prior.scaled(block)
    gap = abs(block.means - (shares * block.means).sum(0))
    centre = centre * block.has_control
    each_arm = block.variances + EXCHANGEABLE * spread**2
    variance = each_arm * (1 - 2 * shares) + (shares**2 * each_arm).sum(0)
    sd = np.sqrt(np.maximum(variance, 1e-24))
    tails = ndtr((centre - gap) / sd) + ndtr((-centre - gap) / sd)
    return {"p_value": np.minimum((prior.weight[:, None] * tails).sum(1), 1)}


def draws(block: Block, prior: Prior, rng: np.random.Generator) -> dict[str, Floats]:
    """True means drawn from the prior around each experiment's level, and standard normal noise for each."""
    shape = block.means[:, 0].shape
    is_alone = np.isnan(prior.shared)
    component = np.tile(rng.choice(len(is_alone), shape[1], p=prior.weight), (shape[0], 1))
    if is_alone.any():
        odds = prior.weight * is_alone
        own = rng.choice(len(is_alone), shape, p=odds / odds.sum())
        component = np.where(is_alone[component], own, component)
    centre, spread = (np.take_along_axis(each, component, 0) for each in prior.scaled(block))
    centre[: 1 if block.has_control else None] = 0
    shared = np.full(shape, EXCHANGEABLE)
    if block.has_control:
        shared = np.nan_to_num(prior.shared[component])
        shared[0] = 1 - shared[0]
    effects = centre + spread * np.sqrt(1 - shared) * rng.standard_normal(shape)
    # Effects multiply, so that a mean never changes its sign.
    level = block.means[:, 0].mean(0)
    factors = np.exp(np.clip(np.sign(level) * effects, -10, 10))
    true_means = (level + np.sign(level) * (factors / factors.mean(0) - 1)) * block.baseline
    return {"true_mean": true_means, "noise": rng.standard_normal(shape)}
