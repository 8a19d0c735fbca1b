"""False positives of the stopping rules on identical arms: python -m benchmarks.sequential_levels"""

import tempfile

import numpy as np
import pandas as pd

import overlift
from overlift.engine.results import open_history
from overlift.stats.boundaries import bounds
from overlift.text.output import print_rows

EXPERIMENTS, DAYS, PATHS = 5000, 14, 1_000_000
# Units a day, the conversion rate, the treatment's share in each week, and whether the metric is revenue.
SCENARIOS = {
    "conversions": (10_000, 0.05, (0.5, 0.5), False),
    "rare conversions": (400, 0.01, (0.5, 0.5), False),
    "conversions, ramped from 10% to 50%": (10_000, 0.05, (0.1, 0.5), False),
    "revenue": (2_000, 0.05, (0.5, 0.5), True),
    "revenue, split 90/10": (2_000, 0.05, (0.1, 0.1), True),
}


def cohorts(random, daily, rate, shares, is_revenue):
    grid = pd.MultiIndex.from_product([range(EXPERIMENTS), range(DAYS), ["control", "b"]])
    frame = grid.to_frame(index=False, name=["experiment", "time", "arm"])
    share = np.take(shares, frame.time // 7)
    frame["units"] = random.poisson(daily * np.where(frame.arm == "b", share, 1 - share))
    orders = random.binomial(frame.units, rate)
    if not is_revenue:
        return frame.assign(conversions=orders)
    rows, values = np.repeat(frame.index, orders), random.lognormal(3, 1, orders.sum())
    total, squares = (np.bincount(rows, each, len(frame)) for each in (values, values**2))
    return frame.assign(total=total, total_squares=squares)


def replayed(random, scenario):
    with tempfile.TemporaryDirectory() as folder:
        database = overlift.build(cohorts(random, *scenario), folder, select="real_paths", time_kind="cohort")
        with open_history(database) as results:
            return dict(results.table("real_paths").order("rule").select("rule, declares").fetchall())


def at_250_looks(random):
    """The looks' gaps are lognormal, and span more than five orders of magnitude."""
    fractions = random.lognormal(0, 2.5, 250).cumsum()
    fractions /= fractions[-1]
    families = ["ld_obf", "ld_pocock", "obrien_fleming", "pocock"]
    limits = np.array([bounds(family, None, 0.05, 2, fractions) for family in families]) * np.sqrt(fractions)
    total, crossed = np.zeros(PATHS), np.zeros((len(families), PATHS), bool)
    for gap, limit in zip(np.diff(fractions, prepend=0), limits.T, strict=True):
        total += random.normal(0, np.sqrt(gap), PATHS)
        crossed |= np.abs(total) > limit[:, None]
    return dict(zip(families, crossed.mean(axis=1), strict=True))


if __name__ == "__main__":
    random = np.random.default_rng(0)
    print_rows([at_250_looks(random)], "table")
    print_rows([{"scenario": name} | replayed(random, each) for name, each in SCENARIOS.items()], "table")
