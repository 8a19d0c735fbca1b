"""Fit a prior over true lifts to a history of experiments.

`smooth` learns the few numbers that describe the history, with its doubt about them, and that is all that a short
history gets. Its lifts are then laid on a fixed ladder of normal components, whose weights a long history moves freely.
"""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from overlift.stats.ladder import Evidence, ladder_for, laid_on, pruned
from overlift.stats.lineups import EXCHANGEABLE, Block, Floats, Lineups, Prior
from overlift.stats.links import LINKS, beside, fit_alone, fit_links, linked_by
from overlift.stats.mixtures import is_gridded
from overlift.stats.pairs import first, gaps_of, independent_rows
from overlift.stats.smooth import Context, Smooth

SAMPLE = 4000  # Experiments that are enough for the few parameters of the smooth fit.
LINK_SAMPLE = 500


class Fit(NamedTuple):
    """Each is by the number of a kind of test, and under -1 for all kinds together."""

    priors: dict[int, Prior]
    rivals: dict[int, list[Prior]]
    """Priors that might each be the true one. They differ as much as the history leaves room for."""


def fit_priors(lineups: Lineups, context: Context, rivals: int = 0) -> Fit:
    """Experiments come in an arbitrary order."""
    blocks, count = list(lineups.blocks()), len(lineups.arms)
    # Each experiment is judged under a prior that has seen it, so the history counts for one fewer.
    worth = context.worth * (1 - 1 / count)
    sample = first(blocks, SAMPLE)
    # A fit that needs no rivals only checks the method, so it can be rougher.
    smooth = Smooth(*independent_rows(sample, worth), context, _frame(blocks), 512 if rivals else 128)
    kinds = [-1, *map(int, np.unique(context.kinds[context.kinds >= 0]))]
    lifts = {kind: smooth.lifts(kind) for kind in kinds}
    ladder = ladder_for(smooth.central(), lifts[-1], blocks)
    starts = {kind: laid_on(ladder, each) for kind, each in lifts.items()}
    evidence = Evidence(blocks, ladder, worth)
    linked = first([block.noisier(ladder.dispersion) for block in blocks if is_gridded(block)], LINK_SAMPLE)
    if lineups.has_control.any():
        weights = {kind: evidence.refined(start, context, kind) for kind, start in starts.items()}
        links = fit_links([block for block in linked if block.has_control], pruned(ladder, weights[-1]), worth)
        priors = {kind: linked_by(pruned(ladder, weight), links) for kind, weight in weights.items()}
    else:
        alone, share = fit_alone(linked, replace(ladder, weight=starts[-1]), worth)
        if share:
            evidence.add_alone(blocks, alone)
            starts = {kind: np.r_[start * (1 - share), share] for kind, start in starts.items()}
        priors = {kind: beside(ladder, alone, evidence.refined(start, context, kind)) for kind, start in starts.items()}
        links = (LINKS == EXCHANGEABLE).astype(float)
    return Fit(priors, {kind: [linked_by(each, links) for each in smooth.rivals(rivals, kind)] for kind in kinds})


@cache
def default_prior() -> Prior:
    """The beliefs that every history starts from. With no lifts to go by, a test's own noise sets their scale."""
    pair, one = np.ones(2), np.ones(1)
    unseen = Lineups(np.array([2]), one > 0, pair, pair, pair / 50, one, one * np.nan, np.array([-1]))
    return replace(fit_priors(unseen, Context(np.array([-1]), one), rivals=1).priors[-1], size_power=1, elasticity=0)


def fit_normal_prior(lineups: Lineups) -> Prior:
    """The usual rival: one normal for all lifts, by maximum likelihood on a fine grid."""
    blocks = first(list(lineups.blocks()), SAMPLE)
    gaps, variances = gaps_of(blocks)
    centre = 0.0
    for _ in range(2 if lineups.has_control.any() else 1):
        spread = np.geomspace(np.sqrt(np.median(variances)) / 20, max(abs(gaps).max(), 1e-3), 60)
        normals = Prior(np.full(60, centre), spread, np.full(60, EXCHANGEABLE), np.ones(60))
        evidence = Evidence(blocks, normals, np.ones(len(lineups.arms)))
        best = normals.only(np.arange(60) == (np.log(evidence.likelihood) @ evidence.worth).argmax())
        centre = float(np.average(gaps, weights=1 / (variances + best.spread**2)))
    return best


def _frame(blocks: list[Block]) -> Prior:
    """A prior with no components yet: the history's typical baseline and error, its dates and its resolution."""
    baseline, error, day = (
        np.hstack([getattr(each, name) for each in blocks]) for name in ("baseline", "planned_error", "day")
    )
    days, variances = _usual(day[~np.isnan(day)]), gaps_of(blocks)[1]
    return replace(
        Prior(*np.zeros((4, 0))),
        typical_baseline=float(np.median(baseline)),
        typical_error=float(np.quantile(error, 0.25)),
        resolution=np.sqrt(np.quantile(variances, 0.25)) * np.clip((32 / len(variances)) ** 0.25, 0.15, 0.8),
        first_day=days.min() if len(days) else 0,
        last_day=days.max() if len(days) else 0,
    )


def _usual(days: Floats) -> Floats:
    """Those within Tukey's outer fences. One mistyped year must not stretch the history, and hide its trend."""
    if not len(days):
        return days
    early, late = np.quantile(days, [0.25, 0.75])
    return days[(days >= early - 3 * (late - early)) & (days <= late + 3 * (late - early))]
