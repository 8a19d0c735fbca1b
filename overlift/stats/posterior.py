"""Each arm's posterior under a prior: its true mean, its lift, and the chance that it is better."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtr, ndtri

from overlift.stats.lineups import Block, Floats, Prior
from overlift.stats.mixtures import Parts, posterior_parts

TAIL = 0.025
NO_BOUND = np.sinh(8)  # Stands for an end that has none, as in the macros lift_interval and bounded_low.
NO_VARIANCE = 1e-24  # Below this a part is an exact zero, but for rounding.


def chances(block: Block, prior: Prior) -> dict[str, Floats]:
    """Posterior means, and the chances of being better and worse. The rest is the chance of no effect at all."""
    return _chances(posterior_parts(block, prior), block)


def _chances(parts: Parts, block: Block) -> dict[str, Floats]:
    def mean(values: Floats) -> Floats:
        return np.asarray((parts.weight * values).sum(-2))

    has_effect = parts.gap_variance > NO_VARIANCE
    better = mean(has_effect * ndtr(parts.gap / np.sqrt(np.maximum(parts.gap_variance, NO_VARIANCE))))
    return {
        "estimate": mean(parts.reference + parts.gap) * block.baseline,
        "baseline": mean(parts.reference) * block.baseline,
        "lift": mean(parts.gap / _size(parts.reference)),
        "prob_better": np.minimum(better, 1),
        "prob_worse": np.clip(mean(has_effect) - better, 0, 1),
    }


def intervals(block: Block, prior: Prior) -> dict[str, Floats]:
    """`chances`, and the lift's variance and 95% interval. The interval also holds if lifts are as large as the
    history leaves room for, or if arms are as noisy. `noisy_lift` is the lift in that last reading."""
    plain = bold = noisy = _interval(block, prior)
    if prior.leeway > 1:
        bold = _interval(block, replace(prior, centre=prior.centre * prior.leeway, spread=prior.spread * prior.leeway))
    if prior.most_dispersion > prior.dispersion:
        noisy = _interval(block.at_worst(prior), prior)
    low, high = ([each[end] for each in (plain, bold, noisy)] for end in ("low", "high"))
    return plain | {"low": np.min(low, 0), "high": np.max(high, 0), "noisy_lift": noisy["lift"]}


def _interval(block: Block, prior: Prior) -> dict[str, Floats]:
    parts = posterior_parts(block, prior)
    columns = _chances(parts, block)
    lift, better, worse = columns["lift"], columns["prob_better"], columns["prob_worse"]
    curve = _LiftCurve(parts)
    variance = np.maximum(curve.second_moment.reshape(lift.shape) - lift**2, 0)
    ends = []
    for level in (TAIL, 1 - TAIL):
        # The curve leaves out the mass at exactly zero, which is where the end lies if neither side holds it.
        side = np.where(worse > level, -1, np.where(better > 1 - level, 1, 0))
        target = np.where(side < 0, level, level - (1 - better - worse))
        start = lift + ndtri(level) * np.sqrt(variance)
        ends.append(curve.solve(target.ravel(), side.ravel(), start.ravel()).reshape(lift.shape))
    # No history can rule out effects below its resolution, so no interval claims to.
    noise = block.variances[:, 0] + (block.reference_shares**2 * block.variances).sum(0)
    resolution = prior.resolution * prior.stretch(block)
    least = ndtri(1 - TAIL) * resolution * np.sqrt(noise / (noise + resolution**2))
    widen = np.maximum(least - (ends[1] - ends[0]) / 2, 0)
    return columns | {
        "low": np.minimum(ends[0] - widen, lift),
        "high": np.maximum(ends[1] + widen, lift),
        "variance": variance,
    }


def _size(reference: Floats) -> Floats:
    return np.maximum(abs(reference), 1e-6)


class _LiftCurve:
    """The distribution of gap / |reference|, by Fieller's argument, as one row of parts an arm."""

    def __init__(self, parts: Parts) -> None:
        size = _size(parts.reference)
        columns = np.broadcast_arrays(
            parts.weight * (parts.gap_variance > NO_VARIANCE),
            parts.gap / size,
            np.maximum(parts.gap_variance, NO_VARIANCE) / size**2,
            parts.covariance * np.sign(parts.reference) / size**2,
            parts.reference_variance / size**2,
        )
        self.columns = np.stack([x.transpose(1, 0, 2).reshape(x.shape[1], -1) for x in columns])
        weight, lift, variance, covariance, reference = self.columns
        self.second_moment = (weight * (lift**2 * (1 + reference) + variance - 2 * lift * covariance)).sum(0)

    def solve(self, target: Floats, side: Floats, start: Floats) -> Floats:
        """Where the curve reaches `target`, on the given side of zero: Newton's steps, kept within a bracket."""
        answer = np.zeros(len(target))
        open_ = np.flatnonzero(side)
        reach = np.sqrt(self.second_moment[open_])
        low, high = np.where(side[open_] < 0, -1000 * reach, 0), np.where(side[open_] < 0, 0, 1000 * reach)
        x = np.where((low < start[open_]) & (start[open_] < high), start[open_], side[open_] * reach / 4)
        for _ in range(60):
            weight, lift, variance, covariance, reference = self.columns[:, :, open_]
            sd = np.sqrt(np.maximum(variance + x * (x * reference - 2 * covariance), NO_VARIANCE))
            z = (x - lift) / sd
            miss = (weight * ndtr(z)).sum(0) - target[open_]
            slope = (weight * np.exp(-z * z / 2) * (1 - z * (x * reference - covariance) / sd) / sd).sum(0)
            low, high = np.where(miss < 0, x, low), np.where(miss < 0, high, x)
            step = x - miss * np.sqrt(2 * np.pi) / np.maximum(slope, 1e-12)
            is_safe = (low <= step) & (step <= high)
            answer[open_] = x = np.where(is_safe, step, (low + high) / 2)
            going = (abs(miss) > 1e-4) | ~is_safe
            open_, x, low, high = open_[going], x[going], low[going], high[going]
            if not len(open_):
                break
        # Where the baseline may be zero, the curve never gets there.
        return np.where(abs(answer) > 999 * np.sqrt(self.second_moment), side * NO_BOUND, answer)
