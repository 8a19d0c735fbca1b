"""Known data, renamed, reordered and reshaped at random, never gives a wrong number without a question."""

import numpy as np
import pandas as pd
import pytest

NAMES = {
    "experiment": ["experiment", "Test Name", "campaign", "Versuch", "実験"],
    "arm": ["variant", "Group", "cell", "Variante", "群"],
    "unit": ["user_id", "Customer ID", "member", "Nutzer"],
    "units": ["users", "Visitors", "uniques", "Besucher", "人数"],
    "converted": ["converted", "bought", "gekauft", "購入"],
    "conversions": ["conversions", "Orders", "wins", "Käufe"],
    "time": ["date", "Datum", "日付"],
    "segment": ["segment", "store", "Land"],
}
ARMS = [("control", "b"), ("A", "B"), ("0", "1"), ("Original", "Variation 1"), ("psa", "ad"), ("Kontrolle", "Neu")]


def draw_units(random, experiments):
    """The experiments differ in their rates and their splits, so that pooling them gives a wrong lift."""
    frames = []
    for number in range(experiments):
        size = random.integers(1500, 2500)
        is_treated = random.random(size) < [0.5, 0.1, 0.88][number]
        frames.append(
            pd.DataFrame(
                {
                    "experiment": f"test {number}",
                    "arm": is_treated.astype(int),
                    "time": random.choice(pd.date_range("2024-03-01", periods=3).strftime("%Y-%m-%d"), size),
                    "segment": random.choice(["north", "south"], size, p=[0.6, 0.4]),
                    "converted": (random.random(size) < 0.1 + 0.2 * number + 0.05 * is_treated).astype(int),
                }
            )
        )
    rows = pd.concat(frames, ignore_index=True)
    return rows.assign(unit=[f"u{each}" for each in random.permutation(len(rows))])


def as_unit_rows(random, rows):
    if random.random() < 0.4:  # A join has repeated the rows of some units.
        return pd.concat([rows, rows.sample(frac=0.5, random_state=random)]).drop(columns=["time", "segment"])
    return rows.drop(columns=[name for name in ("unit", "time", "segment") if random.random() < 0.5])


def as_totals(random, rows):
    keys = ["experiment", *(name for name in ("time", "segment") if random.random() < 0.4)]

    def totals(by):
        return rows.groupby(by, as_index=False).agg(units=("converted", "size"), conversions=("converted", "sum"))

    extras = [
        totals(keys).assign(arm="Summe"),
        totals(keys).assign(arm="(not set)", units=2, conversions=1),
        totals([*keys, "arm"]),
        *([totals([*keys[:-1], "arm"]).assign(segment="Alle")] * ("segment" in keys)),
    ]
    return pd.concat([totals([*keys, "arm"]), *(each for each in extras if random.random() < 0.25)])


@pytest.mark.parametrize("seed", range(40))
def test_the_result_is_right_once_any_questions_are_answered_truly(analyst, seed):
    random = np.random.default_rng(seed)
    truth = draw_units(random, experiments := random.choice([1, 2, 3]))
    rows = [as_unit_rows, as_totals][seed % 2](random, truth)
    arms = ARMS[random.integers(len(ARMS))]
    name = {role: str(random.choice(usual)) for role, usual in NAMES.items()}
    rows = rows.assign(arm=rows.arm.map(lambda arm: arms[arm] if arm in (0, 1) else arm), exported="by Sam")
    rows = rows.sample(frac=1, random_state=random) if random.random() < 0.5 else rows.sort_values("arm")
    rows = rows[random.permutation(rows.columns)]
    place = random.choice(["", "", "{}.csv", "{}/results.csv"])
    for test, part in rows.groupby("experiment") if place and experiments > 1 else []:
        analyst.save(part.drop(columns="experiment").rename(columns=name), "all/" + place.format(test))
    if not (analyst.folder / "all").exists():
        analyst.save(rows.drop(columns=["experiment"] * int(experiments == 1)).rename(columns=name), "all/test 0.csv")

    knows = [
        f"{name['units']} counts the units, and {name['conversions']} ",
        f"each {name['experiment']} is an experiment, and {name['segment']} ",
        *(f"{role}={name[role]} " for role in ("arm", "units", "conversions", "experiment", "segment", "time")),
        f"each {name['unit']} is one unit",
        f"If {arms[0]} is the control",
        "each folder is an experiment",
        "--time-kind cohort",
        "the unit's own value",
    ]
    analyst.build(analyst.folder / "all", knows=knows)
    counted = truth.groupby(["experiment", "arm"]).converted.agg(["size", "mean"])
    assert analyst.arms() == {
        (test, arms[arm]): (size, round(mean, 9)) for (test, arm), size, mean in counted.itertuples()
    }
    assert {arm for arm, is_control in analyst.rows("arm_labels", "arm, is_control") if is_control} == {arms[0]}
