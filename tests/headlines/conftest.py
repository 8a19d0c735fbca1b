import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from overlift.cli import main

WORDS = [first + vowel + last for first in "bdfgklmnprst" for vowel in "aeiou" for last in "bdgkmnpt"]


@pytest.fixture(scope="session")
def simulate():
    """Tests of random six-word headlines. One that ends in "kittens" truly gets `effect` more clicks."""

    def history(tests=60, arms=3, effect=0.8, width=0.0, units=4000, seed=0):
        random = np.random.default_rng(seed)
        size = tests * arms
        has_kittens = random.random(size) < 0.5
        rates = np.repeat(random.uniform(0.02, 0.06, tests), arms) * (1 + effect * has_kittens)
        return pd.DataFrame(
            {
                "experiment": np.repeat([f"test {number}" for number in range(tests)], arms),
                "arm": np.tile(list("pqrstu")[:arms], tests),
                "headline": [
                    " ".join([*random.choice(WORDS, 5), "kittens" if it else "budgets"]) for it in has_kittens
                ],
                "units": units,
                "conversions": random.binomial(units, rates * (1 + width * random.standard_normal(size))),
            }
        )

    return history


@pytest.fixture(scope="session")
def cli():
    return lambda *words, **options: CliRunner().invoke(
        main, ["headlines", *map(str, words)], catch_exceptions=False, **options
    )


@pytest.fixture
def headline_tables_only(monkeypatch):
    """Makes `bench` build just the tables that it prints, which spares the tests a whole report."""
    import overlift

    wanted = ["headline_accuracy", "headline_rules", "headline_examples"]
    monkeypatch.setattr(
        overlift,
        "report",
        lambda sources, out, **options: overlift.build(sources, out, select=wanted, **options),
    )
