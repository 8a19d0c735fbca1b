"""Group-sequential bounds on z, by the recursion of Armitage, McPherson and Rowe (1969).

From look to look it carries the chance that a path now at z has never crossed a bound. Given where a path
is now, its past is a Brownian bridge whatever the true effect, so one recursion serves level and power.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import legfit, leggauss, legval
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from overlift.errors import Refusal

Floats = NDArray[np.float64]

# Wang-Tsiatis exponents: the bound is a constant times fraction ** (exponent - 1/2).
CLASSICAL: dict[str, Callable[[float], float]] = {
    "obrien_fleming": lambda _: 0.0,
    "pocock": lambda _: 0.5,
    "wang_tsiatis": lambda delta: delta,
}
# One side's alpha, spent by information fraction t.
SPENDING: dict[str, Callable[[float, Floats, float], Floats]] = {
    "ld_obf": lambda alpha, t, _: 2 * ndtr(ndtri(alpha / 2) / np.sqrt(t)),
    "ld_pocock": lambda alpha, t, _: alpha * np.log1p((np.e - 1) * t),
    "kim_demets_power": lambda alpha, t, rho: alpha * t**rho,
    "hwang_shih_decani": lambda alpha, t, g: alpha * (np.expm1(-g * t) / np.expm1(-g) if g else t),
}
PARAMETER_RANGES = {"wang_tsiatis": (0, 0.5), "kim_demets_power": (0.1, 10), "hwang_shih_decani": (-20, 10)}

LEAST_SPEND = 1e-15  # Less than this is saved for the next look, and the bound is infinite.
LEAST_SPREAD = 1e-3  # Closer looks count as a millionth apart, which can only lower the error rate.
REACH = 9.0  # No path gets further than this from its mean.

# Gauss-Legendre panels, each at most 8 standard deviations of a step wide.
_PANEL_WIDTH = 8.0
_NODES, _WEIGHTS = leggauss(16)
_ROOT_TWO_PI = float(np.sqrt(2 * np.pi))


class Design(NamedTuple):
    """Sizes are multiples of the fixed-horizon test's at the same level and power."""

    inflation: float
    expected_without_effect: float
    expected_with_effect: float


class _Step(NamedTuple):
    """z is `carry` times the last look's plus noise of sd `spread`. The grid must resolve `detail`."""

    carry: float
    spread: float
    detail: float


class _Running(NamedTuple):
    """Paths not yet stopped: quadrature nodes, and each one's weight times its chance of no crossing."""

    z: Floats
    weight: Floats

    def mass(self, mean: float = 0.0) -> Floats:
        return self.weight * np.exp(-0.5 * (self.z - mean) ** 2) / _ROOT_TWO_PI


_START = _Running(np.zeros(1), np.full(1, _ROOT_TWO_PI))


def bounds(
    family: str, parameter: float | None, alpha: float, sided: int, fractions: Sequence[float] | Floats
) -> Floats:
    """The bound on z (on |z| if two-sided) at each look. `alpha` is the total over both sides.

    A spending bound depends on earlier looks alone, so `fractions` may stop short of 1.
    """
    t = np.asarray(fractions, dtype=float)
    _check(family, parameter, alpha, sided, t)
    if not t.size:
        return t
    if family in SPENDING:
        return _spend(SPENDING[family](alpha / sided, t, parameter or 0.0), sided, t)
    shape = t ** (CLASSICAL[family](parameter or 0.0) - 0.5)
    shape /= shape.min()

    def excess(constant: float) -> float:
        limits = constant * shape
        return float(ndtri(_stops(_paths(limits, sided, t), limits, sided, t).sum()) - ndtri(alpha))

    return np.asarray(shape * _root(excess, -ndtri(alpha / sided)))


def design(limits: Floats, alpha: float, sided: int, fractions: Floats, power: float) -> Design:
    """What stopping at `limits` costs and saves. Only a stop in the right direction counts as power."""
    fixed_drift = ndtri(power) - ndtri(alpha / sided)
    paths = _paths(limits, sided, fractions, top=REACH + 2 * fixed_drift)

    def stops(drift: float) -> Floats:
        return _stops(paths, limits, sided, fractions, drift)

    drift = _root(lambda drift: ndtri(stops(drift)[0].sum()) - ndtri(power), fixed_drift)
    inflation = float(drift / fixed_drift) ** 2
    saved = (float(stops(effect).sum(axis=0) @ (1 - fractions)) for effect in (0.0, drift))
    return Design(inflation, *(inflation * (1 - share) for share in saved))


def _check(family: str, parameter: float | None, alpha: float, sided: int, t: Floats) -> None:
    if family not in CLASSICAL | SPENDING:
        raise Refusal(f"boundary family is {family!r}: use one of {', '.join(CLASSICAL | SPENDING)}")
    if family in PARAMETER_RANGES:
        low, high = PARAMETER_RANGES[family]
        if parameter is None or not low <= parameter <= high:
            raise Refusal(f"the parameter of {family} is {parameter}: give one from {low} to {high}")
    if sided not in (1, 2) or not 1e-9 <= alpha < 0.5:
        raise Refusal(f"alpha is {alpha} on {sided} sides: give an alpha from 1e-9 to 0.5, on 1 or 2 sides")
    if not (np.all(np.diff(t, prepend=0) > 0) and np.all(t <= 1)):
        raise Refusal("information fractions must rise at every look, from above 0 to at most 1")


def _steps(t: Floats) -> list[_Step]:
    spread = np.maximum(np.sqrt(np.diff(t, prepend=0) / t), LEAST_SPREAD)
    detail = np.minimum(np.minimum(spread, np.append(spread[1:], 1)), 0.7)
    return list(map(_Step, np.sqrt(1 - spread**2).tolist(), spread.tolist(), detail.tolist()))


def _panels(low: float, high: float, count: int) -> tuple[Floats, Floats]:
    """Quadrature nodes, a row per panel, and one panel's weights."""
    half = (high - low) / (2 * count)
    return low + half * (np.arange(1, 2 * count, 2)[:, None] + _NODES), half * _WEIGHTS


def _advance(paths: _Running, step: _Step, limit: float, sided: int) -> _Running:
    """The paths that are still inside `limit` after one more look."""
    low = -limit if sided == 2 else -REACH
    # Before a much shorter step, interpolate onto its fine grid: two fine grids would cost their product.
    parts = max(int(step.spread / step.detail / 3), 1)
    count = int((limit - low) / (_PANEL_WIDTH * step.detail * parts)) + 1
    z, weights = _panels(low, limit, count)
    alive = np.ones_like(z) if paths is _START else _alive(paths, step, z.ravel(), sided).reshape(z.shape)
    if parts > 1:
        polynomials = legfit(_NODES, alive.T, _NODES.size - 1)
        z, weights = _panels(low, limit, count * parts)
        alive = np.reshape(legval(_panels(-1, 1, parts)[0].ravel(), polynomials), z.shape).astype(float)
    kept = alive > 1e-9
    return _Running(z[kept], (alive * weights)[kept])


def _alive(paths: _Running, step: _Step, z: Floats, sided: int) -> Floats:
    """The chance that a path now at z has not stopped. Only nodes within 7 sd of its past matter."""
    past = step.carry * z[: z.size // sided]  # Two sides mirror each other.
    first = paths.z.searchsorted(past - 7 * step.spread)
    band = (paths.z.searchsorted(past + 7 * step.spread) - first).max()
    near = np.minimum(first, paths.z.size - band)[:, None] + np.arange(band)
    kernel = np.exp((paths.z[near] - past[:, None]) ** 2 * (-0.5 / step.spread**2))
    alive = np.vecdot(kernel, paths.weight[near]) / (step.spread * _ROOT_TWO_PI)
    return np.concatenate([alive, alive[::-1]][:sided])


def _paths(limits: Floats, sided: int, t: Floats, top: float = REACH) -> list[_Running]:
    """The paths running just before each look."""
    paths = [_START]
    for step, limit in zip(_steps(t), limits[:-1], strict=False):
        paths.append(_advance(paths[-1], step, min(limit, top), sided))
    return paths


def _stops(paths: list[_Running], limits: Floats, sided: int, t: Floats, drift: float = 0.0) -> Floats:
    """The chance of stopping on each side (upper first) at each look, where z ends with mean `drift`."""
    means = drift * np.sqrt(np.append(0, t))
    chances, sides = np.zeros((sided, t.size)), np.array([[1], [-1]])[:sided]
    for look, (carry, spread, _) in enumerate(_steps(t)):
        centre = means[look + 1] + carry * (paths[look].z - means[look])
        chances[:, look] = ndtr((sides * centre - limits[look]) / spread) @ paths[look].mass(means[look])
    return chances


def _spend(allowed: Floats, sided: int, t: Floats) -> Floats:
    limits = np.full(t.size, np.inf)
    paths, spent = _START, 0.0
    for look, step in enumerate(_steps(t)):
        if allowed[look] - spent >= LEAST_SPEND:
            limits[look] = _limit_spending(allowed[look] - spent, paths, step)
            spent = allowed[look]
        if look + 1 < t.size:
            paths = _advance(paths, step, min(limits[look], REACH), sided)
    return limits


def _limit_spending(share: float, paths: _Running, step: _Step) -> float:
    """The chance of crossing is log-concave in the limit, so Newton's method from above never overshoots."""
    carry, spread, _ = step
    mass, centre = paths.mass(), paths.z * (carry / spread)
    alone = -float(ndtri(share))
    limit, move = min(alone / spread, centre[-1] + alone), 1.0
    while abs(move) > 1e-3:
        first = centre.searchsorted(limit - 10)
        gap, near = centre[first:] - limit, mass[first:]
        chance = near @ ndtr(gap)
        move = np.log(chance / share) * chance * _ROOT_TWO_PI / (near @ np.exp(-0.5 * gap * gap))
        limit += move
    return float(limit * spread)


def _root(function: Callable[[float], float], start: float) -> float:
    """The secant method, for nearly linear functions. Importing scipy.optimize takes longer than a plan."""
    last, last_value, x = start, function(start), start + 0.1
    while abs(x - last) > 1e-7:
        value = function(x)
        last, last_value, x = x, value, x - value * (x - last) / (value - last_value)
    return x
