"""Where whole clusters were randomised, every table counts clusters."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from overlift.aggregation.run import aggregate
from overlift.settings import read_settings

METRICS = {
    "minutes": {},
    "bought": {},
    "adjusted": {"column": "minutes", "pre_period": "before"},
    "per_visit": {"column": "minutes", "denominator": "visits"},
    "seen": {"column": "minutes", "trigger": "saw"},
    "capped": {"column": "minutes", "cap": 0.95},
}
LIFT = 0.1


def stores(random, sizes, lift=0.0, by_cluster=True):
    """Every column has a part that a store's units share. Each store spans days and segments."""
    store = np.repeat(np.arange(len(sizes)), sizes)
    size = len(store)
    arm = store % 2 if by_cluster else random.integers(2, size=size)
    habit, own, reach = random.normal(size=(3, len(sizes)))[:, store]
    return pd.DataFrame(
        {
            "cluster": store,
            "arm": np.array(["control", "b"])[arm],
            "time": random.integers(0, 3, size) + store % 3 * 4,
            "segment": random.choice(["new", "old"], size),
            "browser": np.where(random.normal(size=size) + reach > 0, "Chrome", "Safari"),
            "before": habit + random.normal(size=size),
            "minutes": (10 + habit + own + random.normal(size=size)) * (1 + lift * arm),
            "visits": 1 + random.poisson(2, size),
            "saw": (random.normal(size=size) + reach > 0).astype(int),
            "bought": (random.normal(size=size) + own > 0.5).astype(int),
        }
    )


def test_equal_clusters_give_welchs_test_of_their_means(built):
    rows = stores(np.random.default_rng(0), [50] * 40, LIFT).drop(columns="visits")
    results = built(rows, select=["comparisons", "trust_checks"], only_metrics=["minutes", "bought"])
    for metric in ("minutes", "bought"):
        means = rows.groupby(["arm", "cluster"])[metric].mean()
        test = stats.ttest_ind(means["b"], means["control"], equal_var=False)
        found = "select p_value, difference_low, difference_high from comparisons where metric = ?"
        assert results.execute(found, [metric]).fetchone() == approx((test.pvalue, *test.confidence_interval()))
    said = "select verdict, detail from trust_checks where check_name = 'randomisation_unit'"
    verdict, detail = results.execute(said).fetchone()
    assert verdict == "pass" and "2,000 units were randomised in 40 clusters" in detail


def test_the_estimate_is_still_the_mean_per_unit(built):
    random = np.random.default_rng(1)
    rows = stores(random, random.integers(2, 80, 40), LIFT).astype({"cluster": "Int64"})
    rows.loc[:9, "cluster"] = None
    arms = built(rows, select="arms", metrics=METRICS).table("arms").df().set_index(["metric", "arm"])
    b = rows[rows.arm == "b"]
    expected = {
        "minutes": b.minutes.mean(),
        "bought": b.bought.mean(),
        "per_visit": b.minutes.sum() / b.visits.sum(),
        "seen": b.minutes[b.saw == 1].mean(),
        "capped": b.minutes.clip(upper=rows.minutes.quantile(0.95)).mean(),
    }
    assert {metric: arms.estimate[metric, "b"] for metric in expected} == approx(expected)
    assert arms.triggered_share["seen", "b"] == approx(b.saw.mean())
    assert arms.units["minutes", "b"] == b.cluster.nunique() + b.cluster.isna().sum()


def test_a_clustered_experiment_changes_nothing_in_another(built):
    random = np.random.default_rng(2)
    single = stores(random, [30] * 40, by_cluster=False).assign(experiment="single")
    both = pd.concat([single, stores(random, [30] * 40).assign(experiment="stores")])
    alone, together = (
        built(rows, select="comparisons", metrics=METRICS)
        .sql("from comparisons join arms using (experiment, metric, arm) where experiment = 'single' order by metric")
        .df()
        for rows in (single.drop(columns="cluster"), both)
    )
    pd.testing.assert_frame_equal(alone, together)


@pytest.mark.parametrize("spread", [0.2, 0.9], ids=["similar sizes", "very unequal sizes"])
def test_intervals_and_checks_hold_their_level(built, spread):
    random, experiments = np.random.default_rng(3), 1000
    rows = pd.concat(
        stores(random, 2 + random.lognormal(2, spread, 40).astype(int), LIFT).assign(experiment=number)
        for number in range(experiments)
    )
    metrics = METRICS | {"seen": {"column": "bought", "trigger": "saw"}}
    results = built(rows, select=["comparisons", "trust_checks"], metrics=metrics, min_experiments=2 * experiments)
    missed = """
        select metric, avg((if(metric in ('bought', 'seen'), 0, ?) not between lift_low and lift_high)::int)
        from comparisons where metric != 'capped' group by metric"""
    rates = dict(results.execute(missed, [LIFT]).fetchall())
    limit = 0.05 + 3 * np.sqrt(0.05 * 0.95 / experiments)
    assert len(rates) == 5 and all(0.02 < rate < limit for rate in rates.values()), rates
    small = "select check_name, avg((p_value < 0.05)::int) from trust_checks where p_value is not null group by all"
    checks = dict(results.sql(small).fetchall())
    assert {"attribute_balance", "pre_period_imbalance", "trigger_rate", "untriggered_units"} < set(checks)
    assert max(checks.values()) < limit, checks


def test_impact_counts_the_units_in_the_clusters(built):
    random = np.random.default_rng(5)
    rows = pd.concat(stores(random, [10] * 40, lift=0.5).assign(experiment=number) for number in range(20))
    results = built(rows.drop(columns="visits"), select="shipped_winners", only_metrics=["minutes"])
    baselines = rows[rows.arm == "control"].groupby("experiment").minutes.mean()
    found = results.sql("select sum(exposure) from internal.shipped_winners").fetchall()
    assert found == [(approx(400 * baselines.sum()),)]


def test_an_aggregate_of_units_in_clusters_from_the_first_release_still_warns(built, tmp_path):
    rows = stores(np.random.default_rng(4), [50] * 40)[["arm", "minutes"]].assign(experiment="e")
    rows.to_csv(tmp_path / "rows.csv", index=False)
    aggregate([str(tmp_path / "rows.csv")], "duckdb", None, tmp_path / "small.parquet", read_settings(), 2)
    old = pd.read_parquet(tmp_path / "small.parquet").assign(clusters=20, is_clustered=True)
    said = "select verdict, detail from trust_checks where check_name = 'randomisation_unit'"
    verdict, detail = built(old, select="trust_checks").execute(said).fetchone()
    assert verdict == "warn" and "aggregate the rows again" in detail
