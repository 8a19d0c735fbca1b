"""Scores overlift's promises on simulated histories whose true lifts are known.

    python -m benchmarks.promises

Each simulated history is one metric of a real build, so it gets a prior of its own.
"""

import tempfile
from collections.abc import Callable
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

import overlift
from overlift.engine.results import open_history
from overlift.engine.tables import Row, fetch
from overlift.text.output import print_rows

WORLDS: dict[str, Callable[[Generator, int], NDArray[np.float64]]] = {
    "no effects": lambda rng, size: np.zeros(size),
    "normal": lambda rng, size: rng.normal(0, 0.06, size),
    "normal, mean +3%": lambda rng, size: rng.normal(0.03, 0.04, size),
    "heavy-tailed": lambda rng, size: np.clip(0.04 * rng.standard_t(3, size), -0.8, 3),
    "mostly null": lambda rng, size: (rng.random(size) < 0.15) * rng.normal(0, 0.15, size),
    "faint": lambda rng, size: rng.normal(0, 0.015, size),
}
SCORES = Path(__file__).with_suffix(".sql")


def simulate(
    world: str, experiments: int, histories: int = 1, *, seed: int, binary: bool = True, has_control: bool = True
) -> pd.DataFrame:
    """Experiments with a control and one to four treatments, at rates of 2 to 10%, with about 15,000 units per arm."""
    rng = np.random.default_rng(seed)
    count = experiments * histories
    sizes = rng.integers(2, 6, count)
    experiment = np.repeat(np.arange(count), sizes)
    place = np.arange(len(experiment)) - (np.cumsum(sizes) - sizes)[experiment]
    lift = WORLDS[world](rng, len(place)) * ((place > 0) | (not has_control))
    units = rng.lognormal(9.6, 0.6, count).astype(int)[experiment]
    buyers = rng.binomial(units, rng.uniform(0.02, 0.1, count)[experiment] * (1 + lift))
    total = squares = buyers.astype(float)
    if not binary:
        # Orders are exponential with mean 40: their total is a gamma, and their squares follow it.
        total = rng.gamma(buyers, 40)
        squares = total**2 / buyers * (2 + 2 * rng.standard_normal(len(place)) / np.sqrt(buyers))
    average = (np.bincount(experiment, lift) / sizes)[experiment]
    return pd.DataFrame(
        {
            "experiment": experiment.astype(str),
            "metric": np.char.add("history ", (experiment // experiments).astype(str)),
            "arm": np.where((place == 0) & has_control, "control", place.astype(str)),
            "is_control": (place == 0) & has_control,
            "units": units,
            "mean": total / units,
            "variance": (squares - total**2 / units) / (units - 1),
            "true_lift": lift if has_control else (lift - average) / (1 + average),
        }
    )


def score(results: duckdb.DuckDBPyConnection, history: pd.DataFrame) -> Row:
    results.register("truth", history)
    return fetch(results.sql(SCORES.read_text()))[0]


def measure(history: pd.DataFrame, **settings: int) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        tables = ["arm_estimates", "comparisons", "impact"]
        with open_history(
            overlift.build(history.drop(columns="true_lift"), folder, select=tables, **settings)
        ) as results:
            return score(results, history)


def main() -> None:
    for label, experiments, histories, shape, settings in [
        ("rates", 20, 100, {}, {"min_experiments": 15}),
        ("rates", 200, 40, {}, {}),
        ("rates", 3000, 8, {}, {}),
        ("revenue", 200, 40, {"binary": False}, {}),
        ("rates with no control", 200, 40, {"has_control": False}, {}),
        ("hybrid estimator, rates", 4000, 1, {}, {"min_experiments": 10**6}),
    ]:
        print(f"\n{label}: {histories} histories of {experiments} experiments")
        simulated = ((world, simulate(world, experiments, histories, seed=7, **shape)) for world in WORLDS)
        print_rows([{"world": world} | measure(history, **settings) for world, history in simulated], "table")


if __name__ == "__main__":
    main()
