"""The power of the test that the readout will run, for plans too small for normal theory."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

from overlift.engine.database import Database
from overlift.engine.templates import literal

# From these sizes up, normal theory is within about a point of the readout's power.
MANY_OUTCOMES = 200
MANY_UNITS = 500
# From here up, the readout almost never runs Fisher's test.
Z_TEST_OUTCOMES = 40

Arms = tuple[int, int]
"""The units in the control, and in one treatment."""


def rarest_cell(arms: Arms, baseline: float, lift: float) -> float:
    """What the smaller arm expects of the rarer outcome, at the pooled rate."""
    pooled = baseline * (1 + lift * arms[1] / sum(arms))
    return min(arms) * min(pooled, 1 - pooled)


@dataclass(frozen=True)
class Readout:
    """One treatment against the control. With no `variance` the metric is a rate. The database needs the UDFs."""

    database: Database
    baseline: float
    variance: float | None
    critical_z: float
    sided: int
    direction: int

    def power(self, arms: Arms, lift: float) -> float:
        right, wrong = self._verdicts(arms, self.baseline, self.baseline + abs(self.baseline) * lift)
        return min(right + wrong * (self.sided == 2), 1)

    def units_needed(self, lift: float, power: float, ratio: float, guess: Arms) -> Arms:
        """The arms that reach this power, where a treatment has `ratio` times the control's units."""

        def arms(smaller: float) -> Arms:
            fewest = max(math.ceil(smaller), 2)
            # Rounding error must not add a unit.
            most = math.ceil(fewest * max(ratio, 1 / ratio) - 1e-6)
            return (fewest, most) if ratio > 1 else (most, fewest)

        return arms(_crossing(lambda smaller: self.power(arms(smaller), lift) >= power, min(guess), least_step=1))

    def detectable_lift(self, arms: Arms, power: float, guess: float | None) -> float | None:
        """None where a rate has no room for it."""

        def is_enough(size: float) -> bool:
            return self.power(arms, self.direction * size) >= power

        if self.variance:
            return self.direction * _crossing(is_enough, abs(guess or 1))
        most = 1 / self.baseline - 1 if self.direction > 0 else 1
        return self.direction * min(_crossing(is_enough, abs(guess or most)), most) if is_enough(most) else None

    def lift_error(self, arms: Arms) -> float:
        """The standard error of the lift, with no effect."""
        pair = [each for units in arms for each in (float(units), self.baseline, self.variance)]
        return self._row("select gap_error", pair)[0] / abs(self.baseline)

    def matching_z(self, arms: Arms, gain: float, lift_error: float) -> float:
        """The critical value at which a z-test wins as often as the readout, at a gain over the arms' average."""
        gap = self.direction * abs(self.baseline) * gain
        control = self.baseline - gap * arms[1] / sum(arms)
        wins, _ = self._verdicts(arms, control, control + gap)
        return gain / lift_error - NormalDist().inv_cdf(min(max(wins, 1e-9), 1 - 1e-9))

    def _verdicts(self, arms: Arms, control: float, treatment: float) -> tuple[float, float]:
        """The chances of a significant result in the planned direction, and in the other."""
        call, spread = ("from mean_verdicts", [self.variance]) if self.variance else ("from rate_verdicts", [])
        rise, fall = self._row(call, [float(arms[0]), control, float(arms[1]), treatment, *spread, self.critical_z])
        return (rise, fall) if self.direction > 0 else (fall, rise)

    def _row(self, call: str, arguments: list[float | None]) -> tuple[float, ...]:
        # Constants, because binding a parameter makes DuckDB import pandas.
        return self.database.execute(f"{call}({', '.join(map(literal, arguments))})").fetchall()[0]


def _crossing(is_enough: Callable[[float], bool], guess: float, least_step: int = 0) -> float:
    """A value that is enough, within a thousandth of one that is not. With a `least_step` of 1 it is whole.

    A discrete test's power is a sawtooth, so a root finder could stop on the wrong side of a jump.
    """
    low, high = 0.0, guess
    while not is_enough(high):
        low, high = high, 2 * high
    while high - low > max(high / 1000, least_step):
        middle = (low + high) // 2 if least_step else (low + high) / 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    return high
