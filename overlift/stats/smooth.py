"""Sets the model of `population` on a history, and turns its draws into priors.

Of the beliefs that a history starts from, the scale is fitted to public data. The rest are round figures, chosen on
simulated histories other than those that the manual reports.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from overlift.stats.lineups import EXCHANGEABLE, Block, Floats, Prior
from overlift.stats.population import (
    JUMP,
    JUMP_TILT,
    NOISE,
    NUMBERS,
    SCALE,
    TAIL,
    TILT,
    Rows,
    Term,
    components,
    dispersion,
    learn,
)

PUBLIC_SCALE = -0.8
"""The log of the scale of lifts over the standard error. It best fits the Upworthy archive and ASOS's experiments,
weighted equally: see benchmarks/default_prior.py."""
FAINTEST = 0.25
"""Over the standard error, the least scale that is not taken for no effect at all. With no such gap, not even a long
history could show that nothing works."""
SIZE_POWERS = ((0.65, 0, 0.15), (0.35, 1, 0.3))
"""Either a test's size says little about its lift, or tests are sized for the lift that is hoped for."""
SLOPES = {"size_power": "size", "elasticity": "baseline", "trend": "trend", "drift": "drift"}
"""The terms that a prior keeps as fields of its own."""
RECOUNT = 0.65
"""A winner has already widened the prior that judges it, the more so the more that prior is in doubt. Lowering the
log of the scale by this share of its variance undoes that."""
SPOTS = 4096  # How many pairs of a draw and an experiment make up a prior.


@dataclass(frozen=True)
class Context:
    """What else is known of a history. Arrays have an item for each experiment."""

    kinds: NDArray[np.int64]
    """Numbered from 0, and -1 for none."""
    worth: Floats
    """How many experiments each stands for."""
    teams: int = 0
    size_trust: float = 1.0
    """The chance that sizes did not follow from results, so that they can say something about true lifts."""
    aa_statistic: float = 0.0
    aa_freedom: float = 0.0


class Normals(NamedTuple):
    """Normals whose mixture is a prior. What their weights lack of one is the share of lifts that are nothing."""

    tilt: Floats
    spread: Floats
    weight: Floats


class Smooth:
    """The model's posterior for the experiments of `blocks`, in which every control has one treatment."""

    def __init__(self, blocks: list[Block], worth: Floats, context: Context, frame: Prior, most_draws: int) -> None:
        """`frame` has the typical baseline, error and dates, from which experiments are measured."""
        self.frame, self.own_worth = frame, 1 - 1 / len(context.kinds)
        self.kinds = context.kinds[np.hstack([block.rows for block in blocks])]
        self.terms = _terms(blocks, self.kinds, context, frame)
        self.draws = learn(Rows._make([*np.hstack([_gaps(block) for block in blocks]), worth]), self.terms, most_draws)
        self.means = {name: self.draws.weight @ values for name, values in self.draws.parameters.items()}

    def central(self) -> Prior:
        """The frame, with what the history says about each trait of an experiment, and about its noise."""
        draws = self._resampled(SPOTS)
        factors = dispersion(self.draws.parameters["noise"][draws, 0])
        # The mean would lie between the two humps of SIZE_POWERS, and be wrong for both.
        size = np.median(self.draws.parameters["size"][draws], 0)
        return replace(
            self._with_traits(self.means | {"size": size}),
            leeway=np.exp(self._scale_doubt(self._numbers(-1)[1]) * self.own_worth),
            dispersion=round(factors.mean(), 3),
            most_dispersion=round(max(factors.mean(), np.quantile(factors, 0.8)), 3),
        )

    def lifts(self, kind: int) -> Normals:
        """Of one kind or, for -1, of all: at the typical traits, but as wide as the doubt about what traits do."""
        known, doubt = self._numbers(kind)
        numbers = known + doubt
        numbers[SCALE] -= RECOUNT * self._scale_doubt(doubt) ** 2 * self.own_worth
        shares = self.draws.shares[self._resampled(SPOTS)].T[..., None]
        tilt, spread, weight = (each[1:].ravel() for each in components(list(numbers[..., None]), *shares))
        return Normals(tilt, spread, weight / SPOTS)

    def rivals(self, count: int, kind: int) -> list[Prior]:
        """Priors that might each be the true one, for one kind or, for -1, for a typical one."""
        priors = []
        for draw in self._resampled(count):
            values = {name: each[draw] for name, each in self.draws.parameters.items()}
            numbers = np.zeros((len(NUMBERS), 1, 1))
            for name, term in self.terms.items():
                if not _is_trait(name):
                    numbers[term.adds_to] += np.r_[values[name], 0][kind if name.startswith("kind") else 0]
            tilt, spread, weight = (each.ravel() for each in components(list(numbers), *self.draws.shares[draw]))
            parts = {"centre": tilt * spread, "spread": spread, "shared": EXCHANGEABLE + 0 * spread, "weight": weight}
            prior = replace(self._with_traits(values), **parts, dispersion=round(dispersion(values["noise"])[0], 3))
            priors.append(prior.only(weight > 1e-6))
        return priors

    def _numbers(self, kind: int) -> Floats:
        """The model's NUMBERS at SPOTS, in two parts: their means at the typical traits, and the doubt."""
        places = np.flatnonzero((self.kinds == kind) | (kind < 0) | (kind not in self.kinds))
        draws, rows = self._resampled(SPOTS), places[np.random.default_rng(0).integers(len(places), size=SPOTS)]
        known, doubt = numbers = np.zeros((2, len(NUMBERS), SPOTS))
        for name, term in self.terms.items():
            doubt[term.adds_to] += ((self.draws.parameters[name] - self.means[name])[draws] * term.columns[rows]).sum(1)
            if not _is_trait(name):
                known[term.adds_to] += term.columns[rows] @ self.means[name]
        return numbers

    def _scale_doubt(self, doubt: Floats) -> float:
        """The standard deviation of the log of the scale, among draws that have the same shares."""
        pair = np.unique(self.draws.shares[self._resampled(SPOTS)] @ [1, 100], return_inverse=True)[1]
        return float((doubt[SCALE] - (np.bincount(pair, doubt[SCALE]) / np.bincount(pair))[pair]).std())

    def _with_traits(self, values: dict[str, Floats]) -> Prior:
        slopes = {field: round(values[name][0], 4) for field, name in SLOPES.items()}
        return replace(
            self.frame, team_stretches=np.exp(values["team scale"]), team_tilts=values["team tilt"], **slopes
        )

    def _resampled(self, count: int) -> NDArray[np.int64]:
        return np.searchsorted(np.cumsum(self.draws.weight), (np.arange(count) + 0.5) / count)


def _is_trait(name: str) -> bool:
    return name in SLOPES.values() or name.startswith("team")


def _terms(blocks: list[Block], kinds: NDArray[np.int64], context: Context, frame: Prior) -> dict[str, Term]:
    baseline, error, day, team = (
        np.hstack([getattr(block, name) for block in blocks])[:, None]
        for name in ("baseline", "planned_error", "day", "team")
    )
    one, trust = np.ones_like(error), max(context.size_trust, 1e-6)
    size_powers = tuple((weight, mean * trust, sd * trust) for weight, mean, sd in SIZE_POWERS)
    # The beliefs about time are of the change over the whole history, and are tighter under two years.
    span = (frame.last_day - frame.first_day) / 365.25
    yearly = 1 / max(span, np.sqrt(2 * span)) if span else 1e-6
    seen_error = np.log(np.quantile(np.hstack([_gaps(block)[1] for block in blocks]), 0.25)) / 2
    terms = {
        "scale": Term(SCALE, one, PUBLIC_SCALE + seen_error, 1.2, least=np.log(FAINTEST) + seen_error),
        "tilt": Term(TILT, one, 0, 0.35, is_learned=True),
        "tail": Term(TAIL, one, 1.2, 0.5),
        "jump": Term(JUMP, one, 2, 1.1),
        "jump tilt": Term(JUMP_TILT, one, 0, 1.5),
        "noise": Term(NOISE, one, *_noise_belief(context.aa_statistic, context.aa_freedom)),
        "size": Term(SCALE, np.log(error / frame.typical_error), 0.3 * trust, 0.6 * trust, humps=size_powers),
        "baseline": Term(SCALE, np.log(np.clip(baseline / frame.typical_baseline, 1 / 8, 8)), 0, 0.3),
        "trend": Term(SCALE, frame.years(day), 0, 2.5 * yearly),
        "drift": Term(TILT, frame.years(day), 0, 0.5 * yearly),
    }
    for name, groups, count in [("kind", kinds[:, None], context.kinds.max() + 1), ("team", team, context.teams)]:
        members = 1.0 * (groups == np.arange(count))
        room = 1e-6 if members.all(0).any() else 1  # A group that has every experiment can't differ from the rest.
        terms[f"{name} scale"] = Term(SCALE, members, 0, 0.9 * room, is_learned=True)
        terms[f"{name} tilt"] = Term(TILT, members, 0, 0.25 * room, is_learned=True)
    return terms


def _gaps(block: Block) -> Floats:
    """The first four columns of `Rows`."""
    means, variances = block.means[:, 0], block.variances[:, 0]
    one = np.ones(len(block.rows))
    if block.has_control:
        return np.stack([means[1] - means[0], variances.sum(0), one, one])
    freedom, noise = len(means) - 1, 2 / (1 / variances).mean(0)
    statistic = ((means - np.average(means, 0, 1 / variances)) ** 2 / variances).sum(0)
    return np.stack([np.sqrt(statistic / freedom * noise), noise, freedom * one, 0 * one])


def _noise_belief(statistic: float, freedom: float) -> tuple[float, float]:
    """The mean and standard deviation of the log of the noise's factor: near the readout's, from the A/A tests.
    Only they can tell noise from small effects, so the fewer they are, the less the other tests may move it."""
    known = freedom / (freedom + 4)
    # Winners are commonest where the A/A tests happened to run quiet, so the belief leans a little high.
    return np.log((statistic + 4) / (freedom + 4)) + 0.15 * known, max(np.sqrt(2 / (freedom + 4)) * known, 1e-7)
