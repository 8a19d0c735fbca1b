"""How the arms of one experiment go together: drawn one by one, or all from one component."""

from dataclasses import replace

import numpy as np

from overlift.stats.ladder import SMOOTH_WORTH, refine
from overlift.stats.lineups import EXCHANGEABLE, Block, Floats, Prior
from overlift.stats.mixtures import Independent, Linked, normalised

LINKS = np.array([np.nan, 0, EXCHANGEABLE, 0.9])
LINK_ODDS = np.array([0.5, 0.1, 0.3, 0.1])
LINK_WORTH, RAREST_LINK = 4, 0.04
ALONE_WORTH = 20  # How many arms the smooth fit counts for among those that draw their own component.
LEAST_GAIN = 0.02  # In log likelihood per experiment. For less, a grid is not worth its time.


def fit_links(blocks: list[Block], prior: Prior, worth: Floats) -> Floats:
    """How the treatments of one experiment go together, as a weight for each of LINKS."""
    logs, rows = [np.zeros((len(LINKS), 0))], [np.zeros(0, int)]
    for block in blocks:
        linked = (Linked(block, replace(prior, shared=np.full(len(prior.weight), link))) for link in LINKS[1:])
        together = [normalised(each.log_evidence + np.log(prior.weight)[:, None])[1] for each in linked]
        logs.append(np.vstack([Independent(block, prior).log_evidence, *together]))
        rows.append(block.rows)
    likelihood = np.maximum(normalised(np.hstack(logs))[0], 1e-20)
    links = refine(likelihood, worth[np.hstack(rows)], LINK_ODDS, LINK_WORTH)
    links[links < RAREST_LINK] = 0
    return links / links.sum()


def linked_by(prior: Prior, links: Floats) -> Prior:
    centre, spread = np.tile(prior.centre, len(links)), np.tile(prior.spread, len(links))
    shared, weight = np.repeat(LINKS, len(prior.weight)), np.kron(links, prior.weight)
    return replace(prior, centre=centre, spread=spread, shared=shared, weight=weight).only(weight > 0)


def fit_alone(blocks: list[Block], start: Prior, worth: Floats) -> tuple[Prior, float]:
    """For peers: the components that arms draw one by one, and the share of experiments in which they do.
    That is how one arm can stand far from a dozen that are alike. The share is 0 where that explains nothing more."""
    usual = weight = 0.6 * start.weight + 0.3 * (start.spread == 0) + 0.1 / len(start.weight)
    share, together, gain = LINK_ODDS[0], np.maximum(start.weight, 1e-9), 0.0
    if blocks:
        grids = [Independent(block, start) for block in blocks]
        counts = np.hstack([worth[block.rows] for block in blocks])
        linked, scale = normalised(np.hstack([Linked(block, start).log_evidence for block in blocks]))
        plain = refine(linked, counts, start.weight, SMOOTH_WORTH) @ linked
        for _ in range(25):
            for grid in grids:
                grid.weigh(weight)
            alone = share * np.exp(np.minimum(np.hstack([grid.log_evidence for grid in grids]) - scale, 200))
            either = alone + (1 - share) * together @ linked
            seen = counts * alone / either
            arms = np.hstack([grid.moments(1)[0].sum(0) for grid in grids]) @ seen + ALONE_WORTH * usual
            weight = arms**2 / weight  # Two steps of expectation-maximisation in one, since they are short.
            weight, share = (
                weight / weight.sum(),
                (seen.sum() + LINK_WORTH * LINK_ODDS[0]) / (counts.sum() + LINK_WORTH),
            )
            together = refine(linked, counts - seen, start.weight, SMOOTH_WORTH, steps=5)
        gain = counts @ (np.log(either / plain) - LEAST_GAIN)
    alone_prior = replace(start, shared=start.shared * np.nan, weight=weight).only(weight > 1e-3)
    return alone_prior, share * (gain > -2)


def beside(ladder: Prior, alone: Prior, weight: Floats) -> Prior:
    """The ladder's components and then those of `alone`, which share the weight that follows the ladder's, if any."""
    count = len(ladder.weight)
    weight = np.r_[np.maximum(weight[:count], 1e-7), alone.weight / alone.weight.sum() * weight[count:].sum()]
    both = {name: np.r_[getattr(ladder, name), getattr(alone, name)] for name in ("centre", "spread", "shared")}
    return replace(ladder, **both, weight=weight / weight.sum()).only(weight > 0)
