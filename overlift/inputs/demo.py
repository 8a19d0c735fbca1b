"""A simulated web shop's three years of experiments, with the truth beside every number."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

Floats = NDArray[np.float64]

SETTINGS: dict[str, Any] = {
    "time_kind": "cohort",
    "metrics": {"conversion": {"role": "goal"}, "revenue": {"role": "guardrail"}},
}

EXPERIMENTS = 400
FIRST_DAY = np.datetime64("2023-01-02")
SEGMENTS = np.array(["desktop", "mobile"], dtype=object)


class _Kind(NamedTuple):
    share: float
    rate: float
    lift_scale: float  # of a Student's t with 3 degrees of freedom, on the log scale
    most_treatments: int


KINDS = {
    "copy": _Kind(0.35, 0.035, 0.012, 5),
    "layout": _Kind(0.28, 0.030, 0.015, 3),
    "checkout": _Kind(0.17, 0.080, 0.012, 2),
    "pricing": _Kind(0.14, 0.040, 0.030, 3),
    "aa": _Kind(0.06, 0.040, 0.0, 1),
}

# By position in time. Those in the stretch share one broken release.
FAULTS = {
    **dict.fromkeys([31, 118, 342], "sample_ratio"),
    **dict.fromkeys([75, 301], "sample_ratio_by_segment"),
    **dict.fromkeys(range(205, 227), "sample_ratio_stretch"),
    **dict.fromkeys([52, 365], "simpsons_paradox"),
    **dict.fromkeys([97, 280], "deliberate_split"),
    **dict.fromkeys([140, 322], "novelty"),
    **dict.fromkeys([163, 384], "segment_effect"),
    **dict.fromkeys([12, 259], "guardrail"),
}

# Made-up wording, each part with its true effect on the log of the conversion rate.
OPENINGS = {
    "Our new {}": 0.0,
    "Introducing this season's {}": -0.02,
    "7 {} that customers buy twice": 0.03,
    "Looking for {}?": -0.025,
    "Find your favourite {}": 0.01,
    "HUGE range of {}": -0.03,
    "Save 20% on {}": 0.035,
    'The {} that reviewers call "the best"': 0.015,
}
ENDINGS = {"": 0.0, " (free delivery)": 0.02, " (limited stock)": 0.005, " (terms apply)": -0.02}
ADJECTIVES = ["linen", "wool", "handmade", "recycled", "classic", "lightweight", "organic", "travel"]
PRODUCTS = ["jackets", "blankets", "bags", "slippers", "shirts", "cushions", "scarves", "socks", "hats"]
SYLLABLES = [consonant + vowel for consonant in "lrvz" for vowel in "aeio"]


def simulate(seed: int) -> pd.DataFrame:
    """One row an experiment, arm, metric, daily entry cohort and segment.

    `true_mean` is what the row's `mean` estimates, and `planted_fault` what its experiment was given.
    """
    random = np.random.default_rng(seed % 2**64)
    starts = FIRST_DAY + np.sort(random.integers(0, 3 * 365 - 28, EXPERIMENTS))
    experiments = [_experiment(random, number, start) for number, start in enumerate(starts)]
    cells = {name: np.concatenate([each[name] for each in experiments]) for name in experiments[0]}
    rate, order_value = cells.pop("rate"), cells.pop("order_value")
    units = cells["units"]
    orders = random.binomial(units, rate)

    # Revenue is summed order by order, so that it agrees with the conversions and with its own variance.
    sizes = 0.3 + 0.7 * random.standard_exponential(orders.sum(), dtype=np.float32)
    revenue, squares = np.zeros((2, units.size))
    firsts = (orders.cumsum() - orders)[orders > 0]
    revenue[orders > 0] = np.add.reduceat(sizes, firsts)
    squares[orders > 0] = np.add.reduceat(sizes**2, firsts)

    frame = pd.DataFrame(cells)
    metrics = [
        ("conversion", orders, orders, rate),
        ("revenue", revenue * order_value, squares * order_value**2, rate * order_value),
    ]
    return pd.concat(
        [
            frame.assign(
                metric=metric,
                mean=total / units,
                variance=(total_squares - total**2 / units) / (units - 1),
                true_mean=truth,
            )
            for metric, total, total_squares, truth in metrics
        ],
        ignore_index=True,
    )


def _experiment(random: Generator, number: int, start: np.datetime64) -> dict[str, NDArray[Any]]:
    """One experiment's columns. Arrays here are indexed by day, segment and arm."""
    fault = FAULTS.get(number)
    is_showcase = fault not in (None, "sample_ratio_stretch")
    kind = "pricing" if fault == "guardrail" else "layout"
    if not is_showcase:
        kind = list(KINDS)[random.multinomial(1, [each.share for each in KINDS.values()]).argmax()]
    _, base_rate, lift_scale, most_treatments = KINDS[kind]
    arms = 2 if is_showcase else 1 + min(random.geometric(0.3 if kind == "copy" else 0.65), most_treatments)
    days = 21 if is_showcase else 7 * (1 + random.binomial(3, 0.3))
    visitors = 24_000 if is_showcase else 1000 + random.lognormal(np.log(7000), 0.8)
    dates = start + np.arange(days)[:, None, None]
    is_weekend = ~np.is_busday(dates)
    shape = (days, 2, arms)

    headlines, wording = _headlines(random, arms) if kind == "copy" else ([None] * arms, np.zeros(arms))
    own_effect = lift_scale * np.clip(random.standard_t(3, arms), -12, 12) * (np.arange(arms) > 0)
    lift = np.exp(wording - wording[0] + own_effect * (not is_showcase))
    rate = base_rate * random.lognormal(0, 0.3) * random.lognormal(0, 0.04, (days, 1, 1))
    rate = rate * np.where(is_weekend, 1.08, 1) * np.array([[1.2], [0.87]]) * lift
    order_value = np.full(shape, random.lognormal(np.log(60), 0.2)) * np.array([[1.1], [0.92]])
    traffic = np.full(shape, visitors / arms) * np.where(is_weekend, 0.8, 1.08) * np.array([[0.4], [0.6]])
    plan = np.full(arms, 1 / arms)
    _plant(fault, traffic, rate, order_value, plan)

    columns = {
        "experiment": np.array(f"{number + 1:03}-{kind}", dtype=object),
        "arm": np.array(["control", *"BCDEF"][:arms], dtype=object),
        "is_control": np.arange(arms) == 0,
        "time": dates,
        "segment": SEGMENTS[:, None],
        "units": random.poisson(traffic),
        "started": start,
        "kind": np.array(kind, dtype=object),
        "planned_share": plan,
        "headline": np.array(headlines, dtype=object),
        "planted_fault": np.array(fault, dtype=object),
        "rate": np.minimum(rate, 0.9),
        "order_value": order_value,
    }
    return {name: np.full(shape, column).ravel() for name, column in columns.items()}


def _headlines(random: Generator, arms: int) -> tuple[list[str], Floats]:
    product = f"{ADJECTIVES[random.integers(len(ADJECTIVES))]} {PRODUCTS[random.integers(len(PRODUCTS))]}"
    picks = random.permutation(len(OPENINGS) * len(ENDINGS))
    # Without made-up names, all the headlines would be near-identical, and leave no story to hold out.
    line, brand = ("".join(SYLLABLES[pick // 2] for pick in three).title() for three in (picks[-3:], picks[-6:-3]))
    product = f"{line} {product} by {brand}"
    parts = [(list(OPENINGS)[pick // len(ENDINGS)], list(ENDINGS)[pick % len(ENDINGS)]) for pick in picks[:arms]]
    return (
        [opening.format(product) + ending for opening, ending in parts],
        np.array([OPENINGS[opening] + ENDINGS[ending] for opening, ending in parts]),
    )


def _plant(fault: str | None, traffic: Floats, rate: Floats, order_value: Floats, plan: Floats) -> None:
    """Changes the arrays in place. Arm 1 is the first treatment."""
    match fault:
        case "sample_ratio" | "sample_ratio_stretch":  # A redirect loses visitors.
            traffic[..., 1] *= 0.92
        case "sample_ratio_by_segment":  # The totals hide it.
            traffic[..., 1] *= [1.06, 0.96]
        case "simpsons_paradox":  # The ramp's first week falls in a sale.
            traffic[:7] *= [1.8, 0.2]
            rate[:7] *= 2.2
            rate[..., 1] *= 1.08
            plan[:] = np.nan
        case "deliberate_split":
            plan[:] = 0.9, 0.1
            traffic *= 2 * plan
        case "novelty":
            rate[..., 1] *= 1 + 0.45 * np.exp(-np.arange(len(rate)) / 4)[:, None]
        case "segment_effect":
            rate[..., 1] *= [0.92, 1.18]
        case "guardrail":  # A discount wins orders and loses money.
            rate[..., 1] *= 1.12
            order_value[..., 1] *= 0.78
