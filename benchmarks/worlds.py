"""Simulated histories like real teams', whose true lifts are known. Each history is one metric of an export."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
LOOKS = 21
TRUTHS = ["true_lift", "age", "size"]
"""The columns that no export has. The last two are ranks from 0 to 1."""
SHAPES: dict[str, Callable[[np.random.Generator, int], Floats]] = {
    "no effects": lambda rng, size: np.zeros(size),
    "normal": lambda rng, size: rng.normal(0, 0.06, size),
    "normal, mean +3%": lambda rng, size: rng.normal(0.03, 0.04, size),
    "heavy-tailed": lambda rng, size: np.clip(0.04 * rng.standard_t(3, size), -0.8, 3),
    "mostly null": lambda rng, size: (rng.random(size) < 0.15) * rng.normal(0, 0.15, size),
    "faint": lambda rng, size: rng.normal(0, 0.015, size),
}


@dataclass(frozen=True)
class World:
    """Two-arm tests with a control. A true lift is `centre` plus `scale` times Student's t."""

    tests: int = 100
    centre: float = -0.003
    scale: float = 0.015
    freedom: float = 3
    rate: float = 0.05
    users: tuple[int, int] = (5_000, 500_000)
    """The fewest and most users per arm. Between them, sizes are log-uniform."""
    size_power: float = 0
    """Lifts scale with the standard error to this power."""
    stops: str = ""
    """Which results stop a test at one of its daily looks: "wins", or "any" that is significant."""
    stop_z: float = 1.96
    missing: float = 0
    """The share of the flat tests that nobody recorded."""
    dispersion: float = 1
    aa_tests: int = 0
    decay: float = 1
    """The size of the newest lifts over that of the oldest, four years before."""
    boldness: float = 1
    """The size of the bold team's lifts over that of the timid team's. It runs 30% of the tests."""


def simulate(world: World, histories: int, seed: int) -> pd.DataFrame:
    """A row per arm. Beside the export's columns, it has TRUTHS."""
    rng = np.random.default_rng(seed)
    each = world.tests + world.aa_tests
    count = each * histories
    is_aa = np.arange(count) % each >= world.tests
    age, size, is_bold = rng.random(count), rng.random(count), rng.random(count) < 0.3
    range_ = world.users[1] / world.users[0]
    planned = (world.users[0] * range_**size).astype(int)
    stretch = range_ ** (world.size_power * (0.5 - size) / 2) * world.decay ** (0.5 - age) * world.boldness**is_bold
    lift = np.clip(stretch * (world.centre + world.scale * rng.standard_t(world.freedom, count)), -0.8, 3) * ~is_aa
    rates = world.rate * rng.lognormal(0, 0.15, count) * np.stack([np.ones(count), 1 + lift])
    rates += np.sqrt((world.dispersion - 1) * rates * (1 - rates) / planned) * rng.standard_normal(rates.shape)
    users, conversions, z = _run(world, planned, np.clip(rates, 0, 1), rng)
    tests = pd.DataFrame(
        {
            "experiment": np.arange(count).astype(str),
            "metric": np.char.add("history ", (np.arange(count) // each).astype(str)),
            "units": users,
            "kind": np.where(is_aa, "aa", ""),
            "team": np.where(is_bold, "bold", "timid") if world.boldness != 1 else "",
            "started": (pd.Timestamp("2025-01-01") - pd.to_timedelta(age * 1461, "D")).date,
            "age": age,
            "size": size,
        }
    )
    is_recorded = (abs(z) > 1.96) | (rng.random(count) >= world.missing)
    control = tests.assign(arm="control", conversions=conversions[0], true_lift=0.0)
    treatment = tests.assign(arm="b", conversions=conversions[1], true_lift=lift)
    return pd.concat([control[is_recorded], treatment[is_recorded]], ignore_index=True)


def _run(world: World, planned: Floats, rates: Floats, rng: np.random.Generator) -> tuple[Floats, Floats, Floats]:
    """Each test's users per arm, its arms' conversions and its z-score, when it stops."""
    looks = LOOKS if world.stops else 1
    daily = planned // looks
    users = daily * np.arange(1, looks + 1)[:, None]
    conversions = rng.binomial(daily, rates, (looks, *rates.shape)).cumsum(0)
    pooled = conversions.mean(1) / users
    z = (conversions[:, 1] - conversions[:, 0]) / np.sqrt(np.maximum(2 * users * pooled * (1 - pooled), 1e-9))
    stops = (z if world.stops == "wins" else abs(z)) > world.stop_z
    stops[-1] = True
    look, test = stops.argmax(0), np.arange(len(planned))
    return users[look, test], conversions[look, :, test].T, z[look, test]


def several_arms(
    shape: str,
    experiments: int,
    histories: int = 1,
    *,
    seed: int,
    binary: bool = True,
    has_control: bool = True,
    arms: tuple[int, int] = (2, 5),
) -> pd.DataFrame:
    """Experiments whose arms' lifts have one of SHAPES, at rates of 2 to 10%, with about 15,000 units per arm."""
    rng = np.random.default_rng(seed)
    count = experiments * histories
    sizes = rng.integers(arms[0], arms[1] + 1, count)
    experiment = np.repeat(np.arange(count), sizes)
    place = np.arange(len(experiment)) - (np.cumsum(sizes) - sizes)[experiment]
    lift = SHAPES[shape](rng, len(place)) * ((place > 0) | (not has_control))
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
