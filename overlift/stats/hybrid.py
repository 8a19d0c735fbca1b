"""The hybrid estimator of Andrews, Kitagawa and McCloskey, "Inference on Winners" (2024). It needs no prior.

Given that an arm won, its gap to the reference is a normal truncated where a rival would have overtaken it.
Inverting that law can give endless intervals in a close race, so it is also truncated to a simultaneous interval
of level 1 - BETA. A lift x is tested through the gap less x times the reference, as Fieller would.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

ALPHA, BETA = 0.05, 0.005
WIDEST_LIFT = 1e4

_normal = NormalDist()


@dataclass(frozen=True)
class Winner:
    """The best of an experiment's treatments, at `position` (from 1). Higher is better; a control is first."""

    has_control: bool
    units: list[float]
    means: list[float]
    errors: list[float]
    position: int

    def hybrid(self) -> list[float | None]:
        """The median-unbiased lift, and the ends of its 95% interval; None where one has no bound."""
        tail = (ALPHA - BETA) / (2 * (1 - BETA))
        return [self._lift_at(level) for level in (0.5, 1 - tail, tail)]

    def _lift_at(self, level: float) -> float | None:
        low, high = -WIDEST_LIFT, WIDEST_LIFT
        if not self._chance_below(low) > level > self._chance_below(high):
            return None
        while high - low > 1e-10:
            middle = (low + high) / 2
            low, high = (middle, high) if self._chance_below(middle) > level else (low, middle)
        return low

    def _chance_below(self, lift: float) -> float:
        """The chance, if the true lift were `lift`, that this winner's gap would be smaller than it is."""
        arms, best, total = range(len(self.means)), self.position - 1, sum(self.units)
        shares = [float(arm == 0) if self.has_control else self.units[arm] / total for arm in arms]
        reference = sum(share * mean for share, mean in zip(shares, self.means, strict=True))
        factor = 1 + lift * math.copysign(1, reference)
        loadings = [(arm == best) - factor * shares[arm] for arm in arms]
        sd = math.hypot(*(loadings[arm] * self.errors[arm] for arm in arms))
        z = (self.means[best] - factor * reference) / sd
        candidates = arms[self.has_control :]
        high = _normal.inv_cdf((1 + (1 - BETA) ** (1 / len(candidates))) / 2)  # Sidak's bound.
        low = -high
        for rival in candidates:
            # How fast the winner's lead over this rival moves with z.
            slope = (loadings[best] * self.errors[best] ** 2 - loadings[rival] * self.errors[rival] ** 2) / sd
            lead = self.means[best] - self.means[rival]
            if slope > 0:
                low = max(low, z - lead / slope)
            elif slope < 0:
                high = min(high, z - lead / slope)
        if not low < z < high:
            return float(z >= high)
        return (_normal.cdf(z) - _normal.cdf(low)) / (_normal.cdf(high) - _normal.cdf(low))
