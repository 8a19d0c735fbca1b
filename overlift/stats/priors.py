"""Fit a prior over true lifts to a history of experiments.

The components are fixed by the history's precision, so only their weights are fitted. First a few thousand smooth
candidates (a share with no effect, a width, a tail, a lean) are averaged by their evidence, which keeps a short
history's prior as wide as its doubt. Then a long history moves the weights freely from there.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from overlift.stats.lineups import EXCHANGEABLE, Block, Floats, Lineups, Prior
from overlift.stats.mixtures import Independent, Linked, is_gridded, normalised

LEANS = np.array([-0.9, -0.5, 0, 0.5, 0.9])  # A component's mean, over its root mean square.
SIZE_RATIO = 1.6
LINKS = np.array([np.nan, 0, EXCHANGEABLE, 0.9])
ELASTICITIES = (0, -0.2, -0.4, -0.6, -0.8, -1)
NULL_SHARES = {0: 0.65, 0.4: 0.07, 0.6: 0.07, 0.75: 0.07, 0.85: 0.07, 0.93: 0.07}  # And how likely each is.
ALL_NULL = 0.15  # The prior chance that nothing in the history has any effect.
TAILS = (2, 4, 30)  # Degrees of freedom.
SMOOTH_WORTH = 30  # How many experiments the smooth fit counts for in the free one, and all kinds in one kind.
SAMPLE = 2000  # Rows that are enough for the few parameters of the smooth fit.


class _Evidence:
    """The likelihood of each component, a row per experiment or, with a control, a row per treatment."""

    def __init__(self, blocks: Iterable[Block], components: Prior) -> None:
        logs, rows, worth = [], [], []
        for block in blocks:
            treatments = len(block.means) - 1 if block.has_control else 1
            block = _pairs(block) if block.has_control else block
            logs.append(Linked(block, components).log_evidence)
            rows.append(block.rows)
            # Treatments that share a control repeat part of each other's evidence.
            worth.append(np.full(len(block.rows), treatments**-0.5))
        likelihood, self.log_scale = normalised(np.hstack(logs))
        self.likelihood = np.maximum(likelihood, 1e-20).astype(np.float32)
        self.rows, self.worth = np.concatenate(rows), np.concatenate(worth).astype(np.float32)

    def best_fit(self) -> float:
        flat = np.full(len(self.likelihood), 1 / len(self.likelihood))
        weight = _refine(self.likelihood, self.worth, flat, 1, steps=30)
        return float(self.worth @ (np.log(weight @ self.likelihood) + self.log_scale))


def fit_priors(lineups: Lineups, kinds: NDArray[np.int64]) -> dict[int, Prior]:
    """A prior for each kind of test, and under -1 one for all. Experiments come in an arbitrary order."""
    blocks = list(lineups.blocks())
    sample = _first(blocks, SAMPLE)
    components = _with_elasticity(*_aligned(_components(blocks), sample), sample)
    evidence = _Evidence(blocks, components)
    smooth = _smooth_fit(_Evidence(sample, components), components)
    weights = {-1: _refine(evidence.likelihood, evidence.worth, smooth, SMOOTH_WORTH)}
    for kind in np.unique(kinds[kinds >= 0]):
        own = kinds[evidence.rows] == kind
        likelihood, worth = evidence.likelihood[:, own], evidence.worth[own]
        weights[int(kind)] = _refine(likelihood, worth, weights[-1], SMOOTH_WORTH, stir=0.3)
    links = _fit_links(_first(blocks, SAMPLE // 4), _pruned(components, weights[-1]))
    return {kind: _linked_by(_pruned(components, weight), links) for kind, weight in weights.items()}


def fit_normal_prior(lineups: Lineups) -> Prior:
    """The usual rival: one normal for all lifts, by maximum likelihood on a fine grid."""
    blocks = _first(list(lineups.blocks()), SAMPLE)
    gaps, variances = _gaps(blocks)
    centre = 0.0
    for _ in range(2 if lineups.has_control.any() else 1):
        spread = np.geomspace(np.sqrt(np.median(variances)) / 20, max(abs(gaps).max(), 1e-3), 60)
        normals = Prior(np.full(60, centre), spread, np.full(60, EXCHANGEABLE), np.ones(60))
        evidence = _Evidence(blocks, normals)
        best = normals.only(np.arange(60) == (np.log(evidence.likelihood) @ evidence.worth).argmax())
        centre = float(np.average(gaps, weights=1 / (variances + best.spread**2)))
    return best


def _first(blocks: list[Block], count: int) -> list[Block]:
    return [block.only(block.rows < count) for block in blocks if block.rows[0] < count]


def _pairs(block: Block) -> Block:
    """Each treatment with its control, or with the first arm, as an experiment of its own."""
    others = len(block.means) - 1

    def paired(values: Floats) -> Floats:
        return np.stack([np.tile(values[0], others), values[1:].reshape(1, -1)])

    rows, baseline = np.tile(block.rows, others), np.tile(block.baseline, others)
    means, variances, shares = map(paired, (block.means, block.variances, block.reference_shares))
    return Block(rows, block.has_control, baseline, means, variances, shares)


def _gaps(blocks: list[Block]) -> tuple[Floats, Floats]:
    pairs = [_pairs(block) for block in blocks]
    gaps = np.hstack([pair.means[1, 0] - pair.means[0, 0] for pair in pairs])
    return gaps, np.hstack([pair.variances.sum(0)[0] for pair in pairs])


def _components(blocks: list[Block]) -> Prior:
    """No effect, then every lean at every size: from the least that the history can detect to past its largest."""
    gaps, variances = _gaps(blocks)
    least = np.sqrt(np.quantile(variances, 0.25)) * np.clip((32 / len(gaps)) ** 0.25, 0.15, 0.8)
    most = max(1, abs(gaps).max(), 4 * least)
    sizes = np.geomspace(least, most, min(20, 1 + int(np.ceil(np.log(most / least) / np.log(SIZE_RATIO)))))
    leans = LEANS if any(block.has_control for block in blocks) else np.zeros(1)
    centre, spread = (np.r_[0, np.outer(sizes, part).ravel()] for part in (leans, np.sqrt(1 - leans**2)))
    typical = float(np.median(np.hstack([block.baseline for block in blocks])))
    return Prior(centre, spread, np.full(len(centre), EXCHANGEABLE), np.ones(len(centre)), typical, 0, least)


def _aligned(components: Prior, blocks: list[Block]) -> tuple[Prior, float]:
    """The sizes slid to where they fit best, and that fit. A normal between two would be given heavy tails."""
    slides = SIZE_RATIO ** np.array([0, -0.25, 0.25, 0.5])
    slid = [replace(components, centre=components.centre * by, spread=components.spread * by) for by in slides]
    fits = [_Evidence(blocks, candidate).best_fit() for candidate in slid]
    return slid[fits.index(max(fits))], max(fits)


def _with_elasticity(components: Prior, plain_fit: float, blocks: list[Block]) -> Prior:
    """Lets lifts be larger at lower baselines, for as long as the evidence for it is clear."""
    fit = plain_fit + 2
    for elasticity in ELASTICITIES[1:]:
        candidate = replace(components, elasticity=elasticity)
        if (better := _Evidence(blocks, candidate).best_fit()) <= fit:
            break
        components, fit = candidate, better
    return components


def _smooth_fit(evidence: _Evidence, components: Prior) -> Floats:
    sizes = components.spread[components.centre == 0][1:]
    widths = np.geomspace(sizes[0], sizes[-1], 2 * len(sizes) - 1)[:-2]
    # A Student t is a mixture of normals whose variances follow an inverse gamma.
    tails, ratio = np.array(TAILS)[:, None], (widths / sizes[:, None])[:, None]
    by_size = normalised(tails * (np.log(ratio) - ratio**2 / 2))[0].reshape(len(sizes), -1).T
    by_lean, lean_odds = np.ones((1, 1)), np.ones(1)
    if components.centre.any():
        by_lean = np.maximum(1 - abs(np.arange(9)[:, None] / 2 - np.arange(len(LEANS))), 0)
        lean_odds = np.array([1, 1, 2, 3, 6, 3, 2, 1, 1]) / 20
    shapes = np.kron(by_size, by_lean)
    nulls = np.repeat(list(NULL_SHARES), len(shapes))[:, None]
    candidates = np.hstack([nulls, (1 - nulls) * np.tile(shapes, (len(NULL_SHARES), 1))])
    odds = np.kron(list(NULL_SHARES.values()), np.tile(lean_odds, len(by_size))) / len(by_size)
    candidates = np.vstack([candidates, np.eye(1, candidates.shape[1])])
    odds = np.r_[odds * (1 - ALL_NULL), ALL_NULL]
    candidates[candidates < 1e-12] = 0  # Products of tiny numbers would underflow, which is slow.
    step = -(-len(evidence.worth) // SAMPLE)
    fits = np.log(candidates.astype(np.float32) @ evidence.likelihood[:, ::step]) @ evidence.worth[::step]
    return np.asarray(normalised(fits + np.log(odds))[0] @ candidates)


def _refine(
    likelihood: Floats, worth: Floats, start: Floats, start_worth: float, stir: float = 0, steps: int = 60
) -> Floats:
    """Expectation-maximisation of mixture weights, with `start` counting as `start_worth` more rows.

    A weight near zero is slow to grow, so `stir` spreads that share of them evenly before the first step.
    """
    start = np.maximum(start, 1e-9)
    weight = (1 - stir) * start + stir / len(start)
    for _ in range(steps):
        seen = weight * (likelihood @ (worth / (weight.astype(np.float32) @ likelihood)))
        weight = (seen + start_worth * start) / (worth.sum() + start_worth)
    return weight


def _pruned(components: Prior, weight: Floats) -> Prior:
    """Folds each rare leaning component into the upright one of its size, which stays to catch surprises."""
    is_upright = components.centre == 0
    is_rare = ~is_upright & (weight < 0.02 * weight[1:].max())
    upright = np.flatnonzero(is_upright)
    nearest = upright[abs(np.arange(len(weight))[:, None] - upright[1:]).argmin(1) + 1]
    weight = np.maximum(weight + np.bincount(nearest, weight * is_rare, len(weight)), 1e-7) * ~is_rare
    return replace(components, weight=weight / weight.sum()).only(~is_rare)


def _fit_links(blocks: list[Block], prior: Prior) -> Floats:
    """How the treatments of one experiment go together, as a weight for each of LINKS."""
    if not any(block.has_control for block in blocks):
        return (LINKS == EXCHANGEABLE).astype(float)
    logs = [np.zeros((len(LINKS), 0))]
    for block in filter(is_gridded, blocks):
        linked = (Linked(block, replace(prior, shared=np.full(len(prior.weight), link))) for link in LINKS[1:])
        together = [normalised(each.log_evidence + np.log(prior.weight)[:, None])[1] for each in linked]
        logs.append(np.vstack([Independent(block, prior).log_evidence, *together]))
    likelihood = np.maximum(normalised(np.hstack(logs))[0], 1e-20)
    links = _refine(likelihood, np.ones(likelihood.shape[1]), np.array([0.5, 0.1, 0.3, 0.1]), 4)
    links[links < 0.04] = 0
    return links / links.sum()


def _linked_by(prior: Prior, links: Floats) -> Prior:
    centre, spread = np.tile(prior.centre, len(links)), np.tile(prior.spread, len(links))
    shared, weight = np.repeat(LINKS, len(prior.weight)), np.kron(links, prior.weight)
    return replace(prior, centre=centre, spread=spread, shared=shared, weight=weight).only(weight > 0)
