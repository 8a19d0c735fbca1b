"""A history's experiments as rows of evidence."""

from dataclasses import replace

import numpy as np

from overlift.stats.lineups import Block, Floats


def first(blocks: list[Block], count: int) -> list[Block]:
    return [block.only(block.rows < count) for block in blocks if block.rows[0] < count]


def independent_rows(blocks: list[Block], worth: Floats) -> tuple[list[Block], Floats]:
    """Each treatment beside its control, and what it is worth: those that share one repeat part of its evidence."""
    shares = [
        worth[each.rows] / np.sqrt(len(each.means) - 1) if each.has_control else worth[each.rows] for each in blocks
    ]
    split = [_pairs(block) if block.has_control else block for block in blocks]
    return split, np.hstack([np.resize(share, len(block.rows)) for share, block in zip(shares, split, strict=True)])


def _pairs(block: Block) -> Block:
    """Each treatment with its control, or with the first arm, as an experiment of its own."""
    others = len(block.means) - 1

    def paired(values: Floats) -> Floats:
        return np.stack([np.tile(values[0], others), values[1:].reshape(1, -1)])

    means, variances, shares = map(paired, (block.means, block.variances, block.reference_shares))
    repeated = replace(block, means=means[:0], variances=means[:0], reference_shares=means[:0])
    repeated = repeated.only(np.tile(np.arange(len(block.rows)), others))
    return replace(repeated, means=means, variances=variances, reference_shares=shares)


def gaps_of(blocks: list[Block]) -> tuple[Floats, Floats]:
    pairs = [_pairs(block) for block in blocks]
    gaps = np.hstack([pair.means[1, 0] - pair.means[0, 0] for pair in pairs])
    return gaps, np.hstack([pair.variances.sum(0)[0] for pair in pairs])
