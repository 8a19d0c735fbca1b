"""Splits whole experiments, and keeps of each deal only its winner and what that is set against."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from overlift.stats.deals import Arms, Numbers, split
from overlift.stats.keyed import Keys, subkeys

Columns = dict[str, NDArray[Any]]


def deal_winners(
    arms: Arms,
    sample: Numbers,
    sizes: NDArray[np.int64],
    has_control: NDArray[np.bool_],
    directions: Numbers,
    replicates: int,
) -> Columns:
    """Columns shaped (experiment, replicate). The experiments' `arms` lie end to end, any control first."""
    selected = np.ascontiguousarray(split(arms, sample, replicates).T)
    starts = np.cumsum(sizes) - sizes
    luck = subkeys(~arms.keys[starts, None], np.arange(replicates))
    columns: Columns = {}
    shapes = 2 * sizes + has_control
    for shape in np.unique(shapes):
        rows = np.flatnonzero(shapes == shape)
        at = starts[rows] + np.arange(shape // 2)[:, None]
        units, totals = sample[at, None], selected.take(at, axis=0)
        parts = {
            "selected": (units, totals),
            "held_out": (arms.units[at, None] - units, arms.totals[at, None] - totals),
        }
        for name, values in _winners(parts, int(shape % 2), directions[rows, None], luck[rows]).items():
            if name not in columns:
                columns[name] = np.empty(luck.shape, values.dtype)
            columns[name][rows] = values
    return columns


def _winners(parts: dict[str, tuple[Numbers, Numbers]], controls: int, directions: Numbers, luck: Keys) -> Columns:
    """Experiments of one shape. Each part has its units and totals, shaped (arm, experiment, replicate)."""
    estimates = {part: totals / units for part, (units, totals) in parts.items()}
    winner = controls + _best(directions * estimates["selected"][controls:], luck)
    columns = {
        "position": winner + 1,
        "wins_again": winner == _best(directions * estimates["held_out"], luck >> np.uint64(32)),
    }
    places = winner * np.intp(winner.size) + np.arange(winner.size).reshape(winner.shape)
    for part, (units, totals) in parts.items():
        columns[f"{part}_estimate"] = estimates[part].take(places)
        columns[f"{part}_control_estimate"] = estimates[part][0] if controls else np.array(np.nan)
        columns[f"{part}_average"] = sum(totals) / units.sum(axis=0)
    units = parts["selected"][0]
    return columns | {
        "selected_control_units": units[0] if controls else np.array(np.nan),
        "selected_total_units": units.sum(axis=0),
    }


def _best(gains: Numbers, luck: Keys) -> NDArray[np.int32]:
    """The index along the first axis of the highest gain. Where several have it, `luck` chooses."""
    is_best = gains == gains.max(axis=0)
    best, is_tied = is_best.argmax(axis=0).astype(np.int32), is_best.sum(axis=0, dtype=np.int16) > 1
    tied_so_far = is_best[:, is_tied].cumsum(axis=0, dtype=np.uint64)
    best[is_tied] = (tied_so_far <= luck[is_tied] % tied_so_far[-1]).sum(axis=0)
    return best
