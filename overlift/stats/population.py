"""A smooth model of a history's true lifts, and what the history teaches about it.

A lift is nothing, or else a scale times a noncentral Student's t. The scale and the tilt depend on the experiment:
its size, baseline, date, kind and team. Its measured noise may be too small by one factor. Every parameter starts
from a belief, which a short history moves a little, and a long one overrules.
The result is a set of draws, which carry what is still in doubt.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from overlift.stats.lineups import Floats
from overlift.stats.mixtures import normalised

SCALE, TILT, TAIL, NOISE = range(4)
"""The four numbers that describe one experiment: the logs of its scale, of the t's degrees of freedom and of its
noise's factor, and its tilt, which is the t's noncentrality. Each is a sum of parameters."""

WIDTHS = 2.0 ** np.arange(-1, 6)  # Student's t is a mixture of normals. These are theirs, in scales.
NULL_SHARES = {0: 0.96, 0.6: 0.008, 0.85: 0.012, 0.9999: 0.02}  # And how likely each is.
WORK = 80_000  # Draws times rows. A long history's posterior is all but normal, and needs few.
SCALE_STEPS = np.array([-1.5, 0, 1.5, 3, 5, 7, 10, 14])
STEEP = 0.2  # The standard deviation with which a belief falls away below its least value.
GROUP_WORTH = 2  # How many parameters a learned belief's first width counts for.


@dataclass(frozen=True)
class Term:
    """Parameters that add to one of the four numbers, each times its column, with the belief that they start from."""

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
    """Weighted draws of the share of lifts that are nothing, and of each term's parameters as (draw, parameter)."""

    weight: Floats
    null_share: Floats
    parameters: dict[str, Floats]


def dispersion(noise: Floats) -> Floats:
    """Sampling is the least noise that there can be, so all below it is the belief that there is no more."""
    return np.asarray(np.exp(np.maximum(noise, 0)))


def width_weights(tail: Floats) -> Floats:
    """The weight of each of WIDTHS, first, in a Student's t with exp(tail) degrees of freedom."""
    return normalised(np.multiply.outer(_WIDTH_FIT, np.exp(tail)))[0]


_WIDTH_FIT = -np.log(WIDTHS) - 1 / (2 * WIDTHS**2)  # The log density of an inverse gamma, per degree of freedom.


def learn(rows: Rows, terms: dict[str, Term]) -> Draws:
    """The posterior by importance sampling, from a normal around the mode at each of NULL_SHARES.
    The first of the terms is the scale that all rows share."""
    model = _Model(rows, list(terms.values()))
    peaks: list[_Peak] = []
    for share, odds in NULL_SHARES.items():
        peaks.append(model.peak(share, odds, peaks[-1].mode if peaks else model.mean))
        if peaks[-1].log_evidence < peaks[0].log_evidence - 12:
            break
    chances = normalised(np.array([peak.log_evidence for peak in peaks]))[0]
    pairs = np.round(np.sqrt(chances) * np.clip(WORK // len(rows.gap), 32, 512) / 2).astype(int)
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
    null_share: float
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

    def peak(self, null_share: float, odds: float, start: Floats) -> _Peak:
        """Fisher scoring, with the outer product of the rows' scores for the information."""
        sd, worth = self.sd, self.rows.worth
        # Far from the right scale the likelihood is too flat to climb, so each of a wide range is tried first.
        tried = start + np.outer(SCALE_STEPS, self.term == 0)
        mode = tried[self._log_posterior(tried, null_share, sd).argmax()]
        for _ in range(25):
            scores = self._scores(mode, null_share)
            under = np.maximum(self.least - mode, 0) / STEEP**2
            bend = np.diag(sd**-2.0 + (under > 0) / STEEP)
            covariance = np.linalg.inv(scores.T @ (worth[:, None] * scores) + bend)
            slope = worth @ scores - (mode - self.mean) / sd**2 + under
            step = covariance @ slope
            tried = mode + np.array([[0], [0.1], [0.4], [1]]) * step / max(1, abs(step).max())
            fits = self._log_posterior(tried, null_share, sd)
            mode = tried[fits.argmax()]
            if fits.max() - fits[0] < 0.02:
                break
            squares = np.bincount(self.term, mode**2 + np.diag(covariance))[self.term]
            spread = np.sqrt((squares + GROUP_WORTH * self.sd**2) / (np.bincount(self.term)[self.term] + GROUP_WORTH))
            sd = np.where(self.is_learned, spread, sd)
        log_evidence = fits.max() + np.linalg.slogdet(covariance)[1] / 2 + np.log(odds)
        return _Peak(null_share, odds, mode, covariance, sd, log_evidence)

    def sample(self, peak: _Peak, pairs: int, rng: np.random.Generator) -> tuple[Floats, Floats, Floats]:
        """The log weight, null share and parameters of mirrored pairs of draws."""
        half = rng.standard_normal((pairs, len(peak.mode)))
        normal, root = np.vstack([half, -half]), np.linalg.cholesky(peak.covariance)
        values = peak.mode + normal @ root.T
        log_density = -(normal**2).sum(1) / 2 - np.log(np.diag(root)).sum()
        log_weight = self._log_posterior(values, peak.null_share, peak.belief_sd) - log_density
        for place, humps in self.humps.items():
            weight, mean, sd = np.array(humps).T[..., None]
            log_weight += normalised(np.log(weight) + _log_normal(values[:, place], mean, sd))[1]
            log_weight -= _log_normal(values[:, place], self.mean[place], self.sd[place])
        return log_weight + np.log(peak.odds / len(values)), np.full(len(values), peak.null_share), values

    def _log_posterior(self, values: Floats, null_share: float, sd: Floats) -> Floats:
        fit = _Mixture(self.rows, self._numbers(values), null_share).log_likelihood
        belief = _log_normal(values, self.mean, sd) - (np.maximum(self.least - values, 0) / STEEP) ** 2 / 2
        return np.asarray(fit @ self.rows.worth + belief.sum(1))

    def _numbers(self, values: Floats) -> list[Floats]:
        """The four numbers, each as (draw, row)."""
        values = values.astype(np.float32)
        return [values[:, self.adds_to == each] @ self.columns[:, self.adds_to == each].T for each in range(4)]

    def _scores(self, values: Floats, null_share: float) -> Floats:
        """How fast each row's log likelihood moves with each parameter."""
        slopes = _Mixture(self.rows, self._numbers(values[None]), null_share).slopes()
        return np.asarray(slopes[self.adds_to, 0].T * self.columns, float)


class _Mixture:
    """The likelihood of the rows, in arrays of (component, draw, row). The first component is no effect."""

    def __init__(self, rows: Rows, numbers: list[Floats], null_share: float) -> None:
        self.rows, self.tail = rows, numbers[TAIL][:, :1]
        self.scale = np.exp(np.clip(numbers[SCALE], -18, 6))
        widths = np.r_[0, WIDTHS].astype(np.float32)[:, None, None]
        self.spread, self.has_excess = widths * self.scale, numbers[NOISE] > 0
        self.centre = self.spread * (numbers[TILT] * rows.is_signed)
        self.signal, self.noise = self.spread**2, rows.noise * dispersion(numbers[NOISE])
        self.variance = self.signal + self.noise
        self.misfit = (rows.gap - self.centre) ** 2 / self.variance
        self.width_weights = width_weights(self.tail)
        weights = np.concatenate([np.full((1, *self.tail.shape), null_share), (1 - null_share) * self.width_weights])
        logs = np.log(weights + 1e-30).astype(np.float32) - rows.freedom / 2 * (self.misfit + np.log(self.variance))
        self.share, self.log_likelihood = normalised(logs)

    def slopes(self) -> Floats:
        """Of each row's log likelihood, in each of the four numbers."""
        share = self.share * self.rows.freedom
        by_centre = share * (self.rows.gap - self.centre) / self.variance
        by_variance = share * (self.misfit - 1) / (2 * self.variance)
        by_tail = np.exp(self.tail) * (_WIDTH_FIT[:, None, None] - np.tensordot(_WIDTH_FIT, self.width_weights, 1))
        return np.stack(
            [
                (by_centre * self.centre + 2 * by_variance * self.signal).sum(0),
                (by_centre * self.spread).sum(0) * self.rows.is_signed,
                (self.share[1:] * by_tail).sum(0),
                by_variance.sum(0) * self.noise * self.has_excess,
            ]
        )
