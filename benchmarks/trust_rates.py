"""Measures each trust check's false-alarm and detection rate, through the real models.

    python -m benchmarks.trust_rates [SEED]

Each history mixes clean experiments with a few of every fault, so that the checks which control the false
discovery rate have discoveries to make: on a history that is all clean they flag next to nothing.
"""

import sys
import tempfile
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

import overlift
from overlift.engine.results import open_history

# What is planted, and the check that should find it.
SUMMARY_FAULTS = {
    "one arm loses 4% of its units": "sample_ratio",
    "the same, with no plan given": "sample_ratio",
    "one arm loses 8% in one segment": "sample_ratio_by_segment",
    "one arm loses 15% on 3 days of 14": "sample_ratio_by_period",
    "a 90/10 first week with twice the rate": "simpsons_paradox",
    "+40% in week one, none in week two": "novelty",
    "+25% in week one, none in week two": "novelty",
    "+40% in one segment, none in the other": "segment_effects",
    "+25% in one segment, none in the other": "segment_effects",
    "conversion +15%, the guardrail -15%": "guardrail",
    "a data-quality metric moves 15%": "data_quality",
    "a declared A/A test differs by 15%": "aa_test",
    "a run of 5 days": "short_run",
}
SAFARI = "36% of one arm use Safari, against 30%"
UNIT_FAULTS = {
    "2% of units are in both arms": "contamination",
    "1% of units have no arm": "unassigned_units",
    "the pre-period differs by 0.15 sd": "pre_period_imbalance",
    SAFARI: "attribute_balance",
    "one order is 100 times the mean": "outliers",
    "56% trigger against 50%": "trigger_rate",
    "+0.3 sd only in one arm of another test": "interaction",
    "events: +25% in a unit's first week only": "novelty",
    "untriggered units gain 0.15 sd": "untriggered_units",
    "a flag is empty for 3% of one arm, against 1%": "empty_values",
}
HARMLESS = ["a ramp: 10%, 25%, then 50%", "90/10 with no plan"]


def summaries(random: Generator, planted: list[str]) -> pd.DataFrame:
    """Two arms of 50,000 units over 14 daily cohorts and two segments. True lifts have an sd of 5%."""
    fault = np.array(planted, dtype=object)
    has = {name: fault == name for name in [*SUMMARY_FAULTS, *HARMLESS]}
    (
        lost,
        unplanned,
        segment,
        period,
        simpson,
        strong_novelty,
        novelty,
        very_uneven,
        uneven,
        guardrail,
        quality,
        aa,
        short,
        ramp,
        ninety,
    ) = has.values()
    shape = (len(fault), 14, 2, 2)
    traffic = np.full(shape, 50_000 / 28)
    traffic[lost | unplanned, ..., 1] *= 0.96
    traffic[segment, :, 0, 1] *= 0.92
    traffic[period, 5:8, :, 1] *= 0.85
    traffic[simpson, :7] *= [1.8, 0.2]
    traffic[ramp, :3] *= [1.8, 0.2]
    traffic[ramp, 3:6] *= [1.5, 0.5]
    traffic[ninety] *= [1.8, 0.2]
    traffic[short, 5:] = 0
    units = random.poisson(traffic)

    base = 0.05 * random.lognormal(0, 0.05, (len(fault), 14, 1, 1)) * np.array([[1.2], [0.8]]) * np.ones(shape)
    rates = {name: base.copy() for name in ("conversion", "retention", "logging")}
    is_aa = aa | ((fault == "clean") & (np.arange(len(fault)) % 5 == 0))
    lift = np.where(
        is_aa | guardrail | novelty | strong_novelty | uneven | very_uneven, 1, random.lognormal(0, 0.05, len(fault))
    )
    rates["conversion"][..., 1] *= lift[:, None, None]
    rates["conversion"][simpson, :7] *= 2
    rates["conversion"][strong_novelty, :7, :, 1] *= 1.4
    rates["conversion"][very_uneven, :, 0, 1] *= 1.4
    rates["conversion"][novelty, :7, :, 1] *= 1.25
    rates["conversion"][uneven, :, 0, 1] *= 1.25
    rates["conversion"][guardrail | aa, ..., 1] *= 1.15
    rates["retention"][guardrail, ..., 1] *= 0.85
    rates["logging"][quality, ..., 1] *= 1.15

    number, day, part, arm = np.indices(shape).reshape(4, -1)
    frame = pd.DataFrame(
        {
            "experiment": number,
            "arm": np.array(["control", "B"])[arm],
            "time": day,
            "segment": part,
            "kind": np.where(is_aa, "aa", "ab")[number],
            "planned_share": np.where(unplanned | simpson | ramp | ninety, np.nan, 0.5)[number],
            "units": units.ravel(),
        }
    )
    rows = pd.concat(
        frame.assign(metric=name, conversions=random.binomial(units, rate).ravel()) for name, rate in rates.items()
    )
    return rows[rows["units"] > 0]


def unit_rows(
    random: Generator, planted: list[str], size: int = 6000, clustered: bool = False
) -> Iterator[pd.DataFrame]:
    """Two rows a unit, a week apart. Each experiment shares its units with one neighbour."""
    other_arm = np.zeros(size, int)
    for number, fault in enumerate(planted):
        mixed, armless, before, safari, outlier, trigger, interaction, novelty, spill, empty = (
            fault == name for name in UNIT_FAULTS
        )
        unit = np.arange(size)
        arm = random.integers(2, size=size)[unit // 5 if clustered else unit]
        habit = random.normal(size=size)
        revenue = random.lognormal(0, 1, (2, size)) * (random.random((2, size)) < 0.05)
        revenue[0, 0] += outlier * 100 * np.exp(0.5)
        visits = random.poisson(random.gamma(2, 1, size) * (1 + novelty * 0.25 * arm * np.array([[1], [0]])))
        score = 5 + 0.5 * habit + random.normal(size=(2, size)) + interaction * 0.3 * 3**0.5 / 2 * arm * other_arm
        saw = random.random(size) < 0.5 + trigger * 0.06 * arm
        seen = 5 + random.normal(size=size) + spill * 0.15 * arm * ~saw
        # Where clusters are randomised, their units share a browser.
        is_safari = random.random(size)[unit // 5 if clustered else unit] < 0.3 + safari * 0.06 * arm
        flag = np.where(random.random(size) < 0.01 + empty * 0.02 * arm, np.nan, random.random(size) < 0.2)
        names = np.tile(np.array(["control", "B"], dtype=object)[arm], (2, 1))
        if mixed:
            names[1, : size // 50] = np.where(arm[: size // 50], "control", "B")
        if armless:
            names[:, : size // 100] = None
        yield pd.DataFrame(
            {
                "experiment": number,
                "unit": np.tile(unit + number // 2 * size, 2),
                "cluster": np.tile(unit // 5, 2),
                "arm": names.ravel(),
                "time": np.repeat([0, 13], size),
                "revenue": revenue.ravel(),
                "visits": visits.ravel(),
                "score": score.ravel(),
                "before": np.tile(habit + before * 0.15 * arm, 2),
                "saw": np.tile(saw, 2).astype(int),
                "seen": np.tile(seen, 2),
                "converted": np.tile(flag, 2),
                "browser": np.tile(np.where(is_safari, "Safari", "Chrome"), 2),
            }
        )
        other_arm = arm


def verdicts(rows: pd.DataFrame, planted: list[str], **settings: Any) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        path = overlift.build(rows, folder, select="trust_checks", **settings)
        with open_history(path) as history:
            found: pd.DataFrame = history.table("trust_checks").df()
    return found.assign(
        planted=np.array(planted)[found["experiment"].astype(int)],
        is_flagged=found["verdict"].isin(["warn", "fail"]),
    )


def report(found: pd.DataFrame, faults: dict[str, str]) -> None:
    for fault, check in faults.items():
        own = found[found["check_name"] == check]
        clean = own[own["planted"] == "clean"]
        if check == "aa_test":
            clean = clean[clean["verdict"] != "not_applicable"]
        p_values = clean["p_value"].dropna()
        small = f"{(p_values < 0.05).mean():.1%}" if len(p_values) else "no p-value"
        hits = own.loc[own["planted"] == fault, "is_flagged"]
        print(
            f"| `{check}` | {clean['is_flagged'].sum()} of {len(clean):,} ({clean['is_flagged'].mean():.2%}) "
            f"| {small} | {fault} | {hits.mean():.0%} of {len(hits)} |"
        )


def stretches(random: Generator, histories: int = 20, size: int = 500) -> None:
    """Histories of `size` experiments, one a day; in every other one, half of those in 30 days lose 4%."""
    flagged: dict[bool, list[bool]] = {False: [], True: []}
    for is_broken in [False, True] * histories:
        inside = (np.arange(size) // 30 == 8) & is_broken
        traffic = np.full((size, 2), 50_000.0)
        traffic[inside & (random.random(size) < 0.5), 1] *= 0.96
        units = random.poisson(traffic).ravel()
        rows = pd.DataFrame(
            {
                "experiment": np.repeat(np.arange(size), 2),
                "started": np.repeat(pd.date_range("2024-01-01", periods=size), 2),
                "arm": ["control", "B"] * size,
                "units": units,
                "conversions": random.binomial(units, 0.05),
            }
        )
        with (
            tempfile.TemporaryDirectory() as folder,
            open_history(overlift.build(rows, folder, select="failure_stretches")) as history,
        ):
            flagged[is_broken].append(len(history.table("failure_stretches")) > 0)
    print(
        f"| `failure_stretch` | {sum(flagged[False])} of {histories} histories | no p-value "
        f"| half of 30 days' tests lose 4% | {np.mean(flagged[True]):.0%} of {histories} |"
    )


def twyman(random: Generator, histories: int = 20, size: int = 500) -> None:
    """Histories whose true lifts have an sd of 5%. In each, one arm's conversions are counted twice."""
    found = []
    for _ in range(histories):
        planted = ["one arm's conversions count twice"] + ["clean"] * (size - 1)
        rates = 0.05 * np.c_[np.ones(size), random.lognormal(0, 0.05, size)]
        rates[0, 1] *= 2
        rows = pd.DataFrame({"experiment": np.repeat(np.arange(size), 2), "arm": ["control", "B"] * size})
        found.append(verdicts(rows.assign(units=50_000, conversions=random.binomial(50_000, rates.ravel())), planted))
    report(pd.concat(found), {planted[0]: "twyman"})


def unit_checks(random: Generator) -> None:
    planted = ["clean"] * 300 + [name for fault in UNIT_FAULTS for name in ("partner", fault)] * 40
    metrics = {
        "revenue": {},
        "visits": {},
        "score": {"pre_period": "before"},
        "seen_score": {"column": "seen", "trigger": "saw", "combine": "max"},
        "converted": {},
    }
    report(verdicts(pd.concat(unit_rows(random, planted)), planted, metrics=metrics), UNIT_FAULTS)
    in_clusters = "clusters of 5: 36% use Safari, against 30%"
    rows = pd.concat(unit_rows(random, ["clean"] * 300 + [SAFARI] * 40, clustered=True))
    found = verdicts(rows, ["clean"] * 300 + [in_clusters] * 40, metrics=metrics)
    report(found, {in_clusters: "attribute_balance"})


def main(seed: int) -> None:
    random = np.random.default_rng(seed)
    print("| check | false alarms | clean p under 0.05 | planted fault | found |\n|---|---|---|---|---|")
    planted = ["clean"] * 6000 + [*SUMMARY_FAULTS] * 200 + HARMLESS * 500
    rows = summaries(random, planted)
    roles = {"retention": {"role": "guardrail"}, "logging": {"role": "data_quality"}}
    found = verdicts(rows, planted, time_kind="cohort", metrics=roles)
    report(found, SUMMARY_FAULTS)
    failed = found[found["verdict"] == "fail"].drop_duplicates("experiment")["planted"].value_counts()
    untrusted = {name: f"{failed.get(name, 0)} of {planted.count(name)}" for name in ["clean", *HARMLESS]}

    totals = rows[rows["metric"] == "conversion"].copy()
    counts = ["units", "conversions"]
    totals[counts] = totals.groupby(["experiment", "arm", "segment"])[counts].cumsum()
    fading = "+40% in week one, none in week two"
    renamed = [f"cumulative: {name}" if name == fading else name for name in planted]
    report(verdicts(totals, renamed, time_kind="cumulative"), {f"cumulative: {fading}": "novelty"})

    unit_checks(np.random.default_rng(seed))
    stretches(random)
    twyman(random)
    print(f"\nNot trusted, though sound: {untrusted}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1)
