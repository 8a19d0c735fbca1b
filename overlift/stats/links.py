"""How the arms of one experiment go together: drawn one by one, or all from one component."""

from dataclasses import replace

import numpy as np

from overlift.stats.ladder import SMOOTH_WORTH, refine
from overlift.stats.lineups import EXCHANGEABLE, Block, Floats, Prior
from overlift.stats.mixtures import Independent, Linked, normalised

LINKS = np.array([np.nan, 0, EXCHANGEABLE, 0.9])
LINK_ODDS = np.array([0.5, 0.1, 0.3, 0.1])
LINK_WORTH, RAREST_LINK = 4, 0.04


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
    That is how one arm can stand far from a dozen that are alike."""
    usual = weight = (start.weight + 0.1 / len(start.weight)) / 1.1
    share, together = LINK_ODDS[0], np.maximum(start.weight, 1e-9)
    grids = [(Independent(block, start), Linked(block, start).log_evidence, worth[block.rows]) for block in blocks]
    for _ in range(25):
        arms, tests = LINK_WORTH * 5 * usual, LINK_WORTH * np.array([LINK_ODDS[0], 1 - LINK_ODDS[0]])
        linked_tests = SMOOTH_WORTH * np.maximum(start.weight, 1e-9)
        for alone, linked, counts in grids:
            alone.weigh(weight)
            logs = np.vstack([alone.log_evidence + np.log(share), linked + np.log((1 - share) * together)[:, None]])
            seen = normalised(logs)[0] * counts
            arms = arms + alone.moments(1)[0].sum(0) @ seen[0]
            tests, linked_tests = tests + np.r_[seen[0].sum(), seen[1:].sum()], linked_tests + seen[1:].sum(1)
        weight, share, together = arms / arms.sum(), tests[0] / tests.sum(), linked_tests / linked_tests.sum()
    alone_prior = replace(start, shared=start.shared * np.nan, weight=weight).only(weight > 1e-3)
    return alone_prior, share * (share > RAREST_LINK)


def beside(ladder: Prior, alone: Prior, weight: Floats) -> Prior:
    """The ladder's components and then those of `alone`, which share the weight that follows the ladder's, if any."""
    count = len(ladder.weight)
    weight = np.r_[np.maximum(weight[:count], 1e-7), alone.weight / alone.weight.sum() * weight[count:].sum()]
    both = {name: np.r_[getattr(ladder, name), getattr(alone, name)] for name in ("centre", "spread", "shared")}
    return replace(ladder, **both, weight=weight / weight.sum()).only(weight > 0)
