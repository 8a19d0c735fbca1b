"""A smooth model of a history's true lifts, and what the history teaches about it.

A lift is a scale times a noncentral Student's t or, in some histories, an outlier or nothing at all. The scale and
the tilt depend on the experiment: its size, baseline, date, kind and team. Its measured noise may be too small by one
factor. Every parameter starts from a belief, which a short history moves a little, and a long one overrules. The
result is a set of draws, which carry what is still in doubt.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from overlift.stats.lineups import Floats
from overlift.stats.mixtures import normalised

NUMBERS = SCALE, TILT, TAIL, NOISE, JUMP, JUMP_TILT = range(6)
"""The numbers that describe one experiment: the log of its scale; its tilt, which is the t's noncentrality; the logs of
the t's degrees of freedom, of its noise's factor and of an outlier's spread over the scale; and an outlier's tilt.
Each is a sum of parameters."""

WIDTHS = 2.0 ** np.arange(-1, 6)  # Student's t is a mixture of normals. These are theirs, in scales.
SHARES = {(0, 0): 0.805, (0, 0.1): 0.1, (0, 0.3): 0.05, (0.6, 0): 0.008, (0.85, 0.14): 0.012, (0.9999, 0): 0.025}
"""The shares of lifts that are nothing and that are outliers, and how likely each pair is."""
Shares = tuple[float, float]
WORK = 80_000  # Draws times rows. A long history's posterior is all but normal, and needs few.
SCALE_STEPS = np.array([-0.7, 0.5, 1.7, 3, 5, 7, 10, 14])
STEEP = 0.2  # The standard deviation with which a belief falls away below its least value.
GROUP_WORTH = 2  # How many parameters a learned belief's first width counts for.


@dataclass(frozen=True)
class Term:
    """Parameters that add to one of the NUMBERS, each times its column, with the belief that they start from."""

    adds_to: int
    columns: Floats
    mean: float
    sd: float
    is_learned: bool = False
    """The belief's width follows the parameters, so groups show their own spread, and one can be far from zero."""
    least: float = -np.inf
    """Below this, the belief falls away steeply."""
    humps: tuple[tuple[float, float, float], ...] = ()
    """Where the belief is no normal, but only as wide as one: the weight, mean and deviation of each of its humps."""


class Rows(NamedTuple):
    """Observed gaps between arms. A row with several degrees of freedom holds their root mean square."""

    gap: Floats
    noise: Floats
    freedom: Floats
    is_signed: Floats
    """1 where the gap is over a control. Among peers it has no sign, and so no tilt."""
    worth: Floats


class Draws(NamedTuple):
    """Weighted draws of the pair of SHARES, and of each term's parameters as (draw, parameter)."""

    weight: Floats
    shares: Floats
    parameters: dict[str, Floats]


def dispersion(noise: Floats) -> Floats:
    """Sampling is the least noise that there can be, so all below it is the belief that there is no more."""
    return np.asarray(np.exp(np.maximum(noise, 0)))


def components(numbers: Sequence[Floats], nothing: Floats | float, outliers: Floats | float) -> list[Floats]:
    """The tilts, spreads and weights of the normals that lifts come from: no effect, each of WIDTHS, and the outliers.
    The NUMBERS are (draw, row). What no row changes is read from the first."""
    scale, one = np.exp(np.clip(numbers[SCALE], -18, 6)), np.ones_like(numbers[TAIL][:, :1])
    jump = np.exp(np.clip(numbers[JUMP][:, :1], -9, 9))
    tilts = np.stack([numbers[TILT]] * (len(WIDTHS) + 1) + [numbers[JUMP_TILT]])
    widths = np.stack([0 * one, *(float(width) * one for width in WIDTHS), jump])
    usual = _width_weights(numbers[TAIL][:, :1]) * (1 - nothing - outliers)
    return [tilts, widths * scale, np.stack([nothing * one, *usual, outliers * one]).astype(scale.dtype)]


def _width_weights(tail: Floats) -> Floats:
    """The weight of each of WIDTHS, first, in a Student's t with exp(tail) degrees of freedom."""
    return normalised(np.multiply.outer(_WIDTH_FIT, np.exp(tail)))[0]


_WIDTH_FIT = -np.log(WIDTHS) - 1 / (2 * WIDTHS**2)  # The log density of an inverse gamma, per degree of freedom.


def learn(rows: Rows, terms: dict[str, Term], most_draws: int) -> Draws:
    """The posterior by importance sampling, from a normal around the mode at each of SHARES.
    The first of the terms is the scale that all rows share."""
    model = _Model(rows, list(terms.values()))
    peaks = [model.peak(pair, odds) for pair, odds in SHARES.items()]
    chances = normalised(np.array([peak.log_evidence for peak in peaks]))[0]
    pairs = np.round(np.sqrt(chances) * np.clip(WORK // len(rows.gap), 32, most_draws) / 2).astype(int)
    rng = np.random.default_rng(0)
    sampled = [model.sample(peak, count, rng) for peak, count in zip(peaks, pairs, strict=True) if count > 1]
    log_weight, shares, values = (np.concatenate(each) for each in zip(*sampled, strict=True))
    ends = np.cumsum([term.columns.shape[1] for term in terms.values()])
    plain = np.hstack(
        [np.full(2 * count, chance / count) for chance, count in zip(chances, pairs, strict=True) if count > 1]
    )
    return Draws(
        _tempered(log_weight, plain), shares, dict(zip(terms, np.split(values, ends[:-1], axis=1), strict=True))
    )


def _log_normal(x: Floats, mean: Floats, sd: Floats) -> Floats:
    return np.asarray(-(((x - mean) / sd) ** 2) / 2 - np.log(sd))


def _tempered(log_weight: Floats, plain: Floats) -> Floats:
    """With very many parameters a few draws would take all the weight, so it is moved towards the `plain` one."""
    for heat in (1, 0.7, 0.5, 0.3, 0.1, 0):
        weight = normalised(heat * log_weight + (1 - heat) * np.log(plain))[0]
        if 1 / (weight @ weight) > len(weight) / 16:
            break
    return weight


class _Peak(NamedTuple):
    shares: Shares
    odds: float
    mode: Floats
    covariance: Floats
    belief_sd: Floats
    log_evidence: float


class _Model:
    def __init__(self, rows: Rows, terms: list[Term]) -> None:
        self.rows = Rows(*(np.asarray(column, np.float32) for column in rows))
        self.columns = np.hstack([term.columns for term in terms]).astype(np.float32)
        self.term = np.repeat(np.arange(len(terms)), [term.columns.shape[1] for term in terms])
        self.adds_to, self.mean, self.sd, self.is_learned, self.least = (
            np.array([getattr(term, name) for term in terms])[self.term]
            for name in ("adds_to", "mean", "sd", "is_learned", "least")
        )
        self.humps = {place: terms[term].humps for place, term in enumerate(self.term) if terms[term].humps}

    def peak(self, shares: Shares, odds: float) -> _Peak:
        """Fisher scoring, with the outer product of the rows' scores for the information."""
        sd, worth = self.sd, self.rows.worth
        # Far from the right scale the likelihood is too flat to climb, so each of a wide range is tried first.
        moves = itertools.product(SCALE_STEPS, *([(-1, 0.5, 2), (-1.5, 1.5)] if shares[1] else [[0], [0]]))
        tried = self.mean + np.array(list(moves)) @ [self.term == 0, self.adds_to == JUMP, self.adds_to == JUMP_TILT]
        mode = tried[self._log_posterior(tried, shares, sd).argmax()]
        for _ in range(25):
            scores = self._scores(mode, shares)
            under = np.maximum(self.least - mode, 0) / STEEP**2
            # The wall is on one side only, so it is given less than its curvature, and draws still reach the other.
            bend = np.diag(sd**-2.0 + (under > 0) / STEEP)
            covariance = np.linalg.inv(scores.T @ (worth[:, None] * scores) + bend)
            slope = worth @ scores - (mode - self.mean) / sd**2 + under
            step = covariance @ slope
            tried = mode + np.array([[0], [0.1], [0.4], [1]]) * step / max(1, abs(step).max())
            fits = self._log_posterior(tried, shares, sd)
            mode = tried[fits.argmax()]
            if fits.max() - fits[0] < 0.02:
                break
            squares = np.bincount(self.term, mode**2 + np.diag(covariance))[self.term]
            spread = np.sqrt((squares + GROUP_WORTH * self.sd**2) / (np.bincount(self.term)[self.term] + GROUP_WORTH))
            sd = np.where(self.is_learned, spread, sd)
        log_evidence = fits.max() + np.linalg.slogdet(covariance)[1] / 2 + np.log(odds)
        return _Peak(shares, odds, mode, covariance, sd, log_evidence)

    def sample(self, peak: _Peak, pairs: int, rng: np.random.Generator) -> tuple[Floats, Floats, Floats]:
        """The log weight, pair of shares and parameters of mirrored pairs of draws."""
        half = rng.standard_normal((pairs, len(peak.mode)))
        normal, root = np.vstack([half, -half]), np.linalg.cholesky(peak.covariance)
        values = peak.mode + normal @ root.T
        log_density = -(normal**2).sum(1) / 2 - np.log(np.diag(root)).sum()
        log_weight = self._log_posterior(values, peak.shares, peak.belief_sd) - log_density
        for place, humps in self.humps.items():
            weight, mean, sd = np.array(humps).T[..., None]
            log_weight += normalised(np.log(weight) + _log_normal(values[:, place], mean, sd))[1]
            log_weight -= _log_normal(values[:, place], self.mean[place], self.sd[place])
        return log_weight + np.log(peak.odds / len(values)), np.tile(peak.shares, (len(values), 1)), values

    def _log_posterior(self, values: Floats, shares: Shares, sd: Floats) -> Floats:
        fit = _Mixture(self.rows, self._numbers(values), shares).log_likelihood
        belief = _log_normal(values, self.mean, sd) - (np.maximum(self.least - values, 0) / STEEP) ** 2 / 2
        return np.asarray(fit @ self.rows.worth + belief.sum(1))

    def _numbers(self, values: Floats) -> list[Floats]:
        """The NUMBERS, each as (draw, row)."""
        values = values.astype(np.float32)
        return [values[:, self.adds_to == each] @ self.columns[:, self.adds_to == each].T for each in NUMBERS]

    def _scores(self, values: Floats, shares: Shares) -> Floats:
        """How fast each row's log likelihood moves with each parameter."""
        slopes = _Mixture(self.rows, self._numbers(values[None]), shares).slopes()
        return np.asarray(slopes[self.adds_to, 0].T * self.columns, float)


class _Mixture:
    """The likelihood of the rows, in arrays of (component, draw, row)."""

    def __init__(self, rows: Rows, numbers: list[Floats], shares: Shares) -> None:
        self.rows, self.tail, self.has_excess = rows, numbers[TAIL][:, :1], numbers[NOISE] > 0
        tilt, self.spread, weight = components(numbers, *shares)
        self.centre, self.noise = self.spread * tilt * rows.is_signed, rows.noise * dispersion(numbers[NOISE])
        self.variance = self.spread**2 + self.noise
        self.misfit = (rows.gap - self.centre) ** 2 / self.variance
        logs = np.log(weight + 1e-30) - rows.freedom / 2 * (self.misfit + np.log(self.variance))
        # Far smaller numbers would underflow, which is slow.
        self.share, self.log_likelihood = normalised(np.maximum(logs, logs.max(0) - 50))

    def slopes(self) -> Floats:
        """Of each row's log likelihood, in each of the NUMBERS."""
        share = self.share * self.rows.freedom
        by_centre = share * (self.rows.gap - self.centre) / self.variance
        by_variance = share * (self.misfit - 1) / (2 * self.variance)
        by_scale = by_centre * self.centre + 2 * by_variance * self.spread**2
        by_tilt = by_centre * self.spread * self.rows.is_signed
        usual_fit = np.tensordot(_WIDTH_FIT, _width_weights(self.tail), 1)
        by_tail = self.share[1:-1] * np.exp(self.tail) * (_WIDTH_FIT[:, None, None] - usual_fit)
        by_noise = by_variance.sum(0) * self.noise * self.has_excess
        return np.stack([by_scale.sum(0), by_tilt[:-1].sum(0), by_tail.sum(0), by_noise, by_scale[-1], by_tilt[-1]])
