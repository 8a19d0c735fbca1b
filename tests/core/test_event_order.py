"""What a unit did before it met the change can't be the change's doing."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

TABLES = ["comparisons", "exclusions", "trust_checks"]
TRIGGERED = {"only_metrics": ["purchase"], "metrics": {"purchase": {"trigger": "opened"}}}


def events(**arms):
    """Each arm lists (units, their events), and an event is a name with its day and hour in March 2024."""
    rows = [
        (f"{arm} {group} {unit}", arm, name, f"2024-03-{when}")
        for arm, groups in arms.items()
        for group, (units, story) in enumerate(groups)
        for unit in range(units)
        for name, when in story
    ]
    return pd.DataFrame(rows, columns=["user_id", "variant", "event_name", "timestamp"])


EXPOSED, OPENED = ("exposure", "10 12:00"), ("opened", "15 12:00")
EARLY, BETWEEN, LATE = (("purchase", when) for when in ("10 09:00", "12 09:00", "16 09:00"))


def test_outcomes_before_exposure_are_left_out(built):
    rows = events(
        control=[(100, [EXPOSED, EARLY]), (100, [EXPOSED, LATE]), (300, [EXPOSED])],
        b=[(100, [EXPOSED, EARLY]), (200, [EXPOSED, LATE, ("exposure", "20 12:00")]), (200, [EXPOSED])],
    )
    results = built(rows, select=TABLES)
    assert results.sql("select lift from comparisons").fetchall() == [(approx(1),)]
    assert results.sql("select row_count from exclusions where reason = 'before exposure'").fetchall() == [(200,)]


@pytest.mark.parametrize(("untriggered_buyers", "verdict", "diluted"), [(50, "pass", 50 / 230), (120, "warn", None)])
def test_outcomes_before_a_trigger_are_left_out(built, untriggered_buyers, verdict, diluted):
    def arm(after, untriggered):
        return [
            (100, [EXPOSED, BETWEEN, OPENED]),
            (after, [EXPOSED, OPENED, LATE]),
            (300 - after, [EXPOSED, OPENED]),
            (untriggered, [EXPOSED, LATE]),
            (600 - untriggered, [EXPOSED]),
        ]

    results = built(events(control=arm(80, 50), b=arm(130, untriggered_buyers)), select=TABLES, **TRIGGERED)
    assert results.sql("select lift, diluted_lift from comparisons").fetchall() == [approx((0.625, diluted))]
    assert results.sql("select row_count from exclusions where reason = 'before trigger'").fetchall() == [(200,)]
    checked = results.sql("select verdict from trust_checks where check_name = 'untriggered_units'")
    assert checked.fetchall() == [(verdict,)]


def test_the_checks_of_untriggered_units_and_empty_values_hold_their_level(built):
    random, experiments, size = np.random.default_rng(0), 1000, 400
    arm, saw = random.integers(2, size=(2, experiments * size))
    bought = random.random(len(arm)) < 0.2 + 0.2 * arm * saw
    rows = pd.DataFrame(
        {
            "experiment": np.arange(len(arm)) // size,
            "arm": np.array(["control", "b"])[arm],
            "saw": saw,
            "bought": bought.astype(int),
            "paid": np.where(random.random(len(arm)) < 0.2, np.nan, bought),
        }
    )
    metrics = {"bought": {"trigger": "saw"}, "paid": {"empty": "zero"}}
    results = built(rows, select="trust_checks", metrics=metrics, min_experiments=2 * experiments)
    small = "select avg((p_value < 0.05)::int), count(p_value) from trust_checks where check_name = ?"
    for check in ("untriggered_units", "empty_values"):
        assert results.execute(small, [check]).fetchone() == (approx(0.05, abs=0.021), experiments)
