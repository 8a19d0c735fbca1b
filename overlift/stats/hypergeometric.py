"""Hypergeometric draws from keys, for whole arrays at once and any count up to 1e12.

Both methods are exact. The only error is the rounding of doubles, which moves a probability by
under 1e-7 of itself at 1e12 units. Counts are held as doubles, which are exact at that size.
"""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from overlift.stats.keyed import Keys, spread_uniforms, subkeys, uniforms

Counts = NDArray[np.float64]
Likelihood = Callable[[Any, Counts], Counts]
"""For some of the arms, the log of how likely a count is beside the arm's likeliest."""

_TABLED = 2**19
# What Stirling's formula with its 1/12x term misses of log(Gamma(x)); past the table, under 1e-13.
_STIRLING_REST = np.array(
    [0.0]
    + [
        math.lgamma(x) - (x - 0.5) * math.log(x) + x - 0.5 * math.log(2 * math.pi) - 1 / (12 * x)
        for x in range(1, 4096)
    ]
    + [0.0]
)


def draw(keys: Keys, units: Counts, successes: Counts, sample: Counts, replicates: int = 1) -> Counts:
    """The successes in a random `sample` of `units`: a row per replicate, a column per key.

    From two replicates up, asking for more leaves the first ones as they were.
    """
    # By symmetry, count the rarer outcome in the smaller part.
    rare, small = np.minimum(successes, units - successes), np.minimum(sample, units - sample)
    fewer, more = np.minimum(rare, small), np.maximum(rare, small)
    # Inversion takes a step for each success, but all replicates share the steps.
    is_short = fewer * more <= (100 if replicates > 1 else 10) * units
    is_tabled = units < _TABLED
    drawn = np.empty((replicates, len(keys)))
    for method, is_chosen in (
        (_invert, is_short),
        (partial(_reject, _tabled_likelihood), ~is_short & is_tabled),
        (partial(_reject, _likelihood), ~is_short & ~is_tabled),
    ):
        if is_chosen.any():
            which = slice(None) if is_chosen.all() else np.flatnonzero(is_chosen)
            drawn[:, which] = method(keys[which], units[which], fewer[which], more[which], replicates)
    for is_flipped, whole in ((rare < successes, small), (small < sample, successes)):
        drawn *= 1 - 2.0 * is_flipped
        drawn += whole * is_flipped
    return drawn


def log_chance(units: Counts, successes: Counts, sample: Counts, drawn: Counts, other: Counts) -> Counts:
    """The log of how much likelier it is to draw `drawn` successes than `other`."""
    rest = units - successes - sample
    return (
        _log_factorial_ratio(other, drawn)
        + _log_factorial_ratio(successes - other, successes - drawn)
        + _log_factorial_ratio(sample - other, sample - drawn)
        + _log_factorial_ratio(rest + other, rest + drawn)
    )


@cache
def _log_factorials() -> Counts:
    return _log_factorial_ratio(np.arange(_TABLED, dtype=float), np.zeros(1))


def _likelihood(units: Counts, successes: Counts, sample: Counts, mode: Counts) -> Likelihood:
    return lambda arm, drawn: log_chance(units[arm], successes[arm], sample[arm], drawn, mode[arm])


def _tabled_likelihood(units: Counts, successes: Counts, sample: Counts, mode: Counts) -> Likelihood:
    """Several times faster, for counts whose log factorials keep enough digits to be subtracted."""
    table = _log_factorials()
    hits, taken, rest = (each.astype(np.intp) for each in (successes, sample, units - successes - sample))

    def rarity(arm: Any, drawn: Counts) -> Counts:
        at = drawn.astype(np.intp)
        return table.take(at) + table.take(hits[arm] - at) + table.take(taken[arm] - at) + table.take(rest[arm] + at)

    least = rarity(slice(None), mode)
    return lambda arm, drawn: least[arm] - rarity(arm, drawn)


def _log_factorial_ratio(top: Counts, bottom: Counts) -> Counts:
    """log(top! / bottom!), arranged so that two huge logarithms are never subtracted."""
    x, y, gap = top + 1, bottom + 1, top - bottom
    rest_x, rest_y = (_STIRLING_REST[np.minimum(z, 4096).astype(np.intp)] for z in (x, y))
    ratio: Counts = (y - 0.5) * np.log1p(gap / y) + gap * (np.log(x) - 1 - 1 / (12 * x * y)) + rest_x - rest_y
    return ratio


def _invert(keys: Keys, units: Counts, fewer: Counts, more: Counts, replicates: int) -> NDArray[np.uint8]:
    """Walk up the distribution function from zero, counting the steps that each uniform lies above."""
    targets = spread_uniforms(keys, replicates)
    rest = units - fewer - more
    chance = np.exp(_log_factorial_ratio(units - more, rest) - _log_factorial_ratio(units, units - fewer))
    drawn = np.zeros(targets.shape, np.uint8)
    walking, below, highest, steps = np.arange(len(keys)), chance.copy(), targets.max(axis=0), drawn.copy()
    # The mean is at most 100, so 255 is over 13 standard deviations out.
    for count in range(255):
        going = highest > below
        if np.count_nonzero(going) <= len(going) // 2:
            drawn[:, walking] = steps
            if not going.any():
                break
            keep = np.flatnonzero(going)
            below, highest, chance, fewer, more, rest = (
                each[keep] for each in (below, highest, chance, fewer, more, rest)
            )
            walking, targets, steps = walking.take(keep), targets.take(keep, axis=1), steps.take(keep, axis=1)
        steps += (targets > below).view(np.uint8)
        chance *= (fewer - count) * (more - count) / ((count + 1) * (rest + (count + 1)))
        below += chance
    else:
        drawn[:, walking] = np.minimum(steps, fewer)  # Rounding left a sum short of its uniform.
    return drawn


def _reject(
    method: Callable[..., Likelihood], keys: Keys, units: Counts, fewer: Counts, more: Counts, replicates: int
) -> Counts:
    """The ratio-of-uniforms method, with the hat of Stadlober (1989)."""
    mean = fewer * more / units
    variance = mean * (1 - fewer / units) * (units - more) / (units - 1)
    width = 2 * np.sqrt(2 / np.e * (variance + 0.5)) + 3 - 2 * math.sqrt(3 / math.e)
    centre, likelihood = mean + 0.5, method(units, fewer, more, np.floor((fewer + 1) * (more + 1) / (units + 2)))
    streams = subkeys(keys, np.arange(replicates)[:, None]).ravel()
    drawn, waiting, attempt = np.empty(len(streams)), np.arange(len(streams)), 0
    while len(waiting):
        arm = waiting % len(keys) if replicates > 1 else waiting if attempt else slice(None)
        # With few waiting, a round's cost is mostly fixed, so it makes several attempts and keeps the first to pass.
        attempts = np.arange(attempt, attempt + min(1 + 1500 // len(waiting), 6))[:, None]
        height, offset = (uniforms(streams, 2 * attempts + step) for step in (0, 1))
        guesses = np.floor(centre[arm] + width[arm] * (offset - 0.5) / height)
        possible = np.minimum(np.maximum(guesses, 0), fewer[arm])
        fails = (guesses != possible) | (2 * np.log(height) > likelihood(arm, possible))
        drawn[waiting] = guesses[fails.argmin(axis=0), np.arange(len(waiting))] if len(attempts) > 1 else guesses[0]
        again = np.flatnonzero(fails.all(axis=0))
        waiting, streams, attempt = waiting.take(again), streams.take(again), attempt + len(attempts)
    return drawn.reshape(replicates, -1)
