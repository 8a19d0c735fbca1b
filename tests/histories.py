"""Simulated histories whose truth is known."""

import numpy as np
import pandas as pd


def conversions(rates, experiments=300, units=4000, seed=1, control=False):
    """Every experiment has one arm for each of `rates`. With `control`, the first is named so; else none is."""
    rates = np.broadcast_to(rates, (experiments, np.shape(rates)[-1]))
    frame = _arms(rates.shape, units, control)
    return frame.assign(conversions=np.random.default_rng(seed).binomial(frame.units, rates.ravel()))


def means(true_means, sd=10.0, experiments=300, units=4000, seed=1, control=False):
    true_means = np.broadcast_to(true_means, (experiments, np.shape(true_means)[-1]))
    frame, random = _arms(true_means.shape, units, control), np.random.default_rng(seed)
    spread = np.broadcast_to(sd, true_means.shape).ravel()
    return frame.assign(
        mean=random.normal(true_means.ravel(), spread / np.sqrt(frame.units)),
        variance=spread**2 * random.chisquare(frame.units - 1) / (frame.units - 1),
    )


def _arms(shape, units, control):
    names = ["control" if control and not arm else f"v{arm}" for arm in range(shape[1])]
    return pd.DataFrame(
        {
            "experiment": np.repeat([f"e{number:05}" for number in range(shape[0])], shape[1]),
            "arm": np.tile(names, shape[0]),
            "units": np.broadcast_to(units, shape).ravel(),
        }
        | ({} if control else {"is_control": False})
    )


def rows(results, query):
    return results.sql(query).to_arrow_table().to_pylist()


def row(results, query):
    (only,) = rows(results, query)
    return only
