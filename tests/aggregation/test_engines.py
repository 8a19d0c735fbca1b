"""Every engine's aggregate must give what the raw rows give, and what pandas works out."""

import numpy as np
import pandas as pd
import pyarrow.csv
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import overlift
from overlift.engine.results import open_history

AWKWARD = '=1+1, "it\'s"\n\\n %s ${env:HOME} é'
CONFIG = """
control = "007"
[columns]
arm = "cell"
[metrics.sales]
pre_period = "before"
denominator = "orders"
trigger = "saw"
cap = 0.9
[metrics."it's \\\\ ${x}"]
column = "sales"
empty = "skip"
direction = "lower"
[metrics.saw]
combine = "max"
"""
TABLES = ("metrics", "experiments", "arm_labels", "observations", "exclusions", "comparisons", "trust_checks")
NEED_RAW_ROWS = ("outliers", "interaction", "novelty", "attribute_balance")


def history():
    """Four experiments: sound, with units in two arms, randomised by cluster, and with one arm."""
    random = np.random.default_rng(1)
    user = random.integers(0, 900, 3000)
    experiment = np.array([AWKWARD, "mixed", "NA"])[user % 3]
    cluster = np.where(experiment == "NA", user // 15, user % 7)
    is_treated = np.where(experiment == "NA", cluster, user) % 2 == 1
    rows = pd.DataFrame(
        {
            "experiment": experiment,
            "user_id": pd.array([f"u{each}" for each in user], "string"),
            "cell": np.where(is_treated, AWKWARD, "007"),
            "cluster": cluster,
            # They cross a change of the clocks in America, and midnight in every zone.
            "timestamp": pd.Timestamp("2024-03-05") + pd.to_timedelta(random.integers(0, 9 * 86400_000, 3000), "ms"),
            "segment": random.choice(["all", "Zed"], 3000),
            "is_control": pd.array(np.where(is_treated, False, None), "boolean"),
            "planned_share": 50.0,
            "started": "2024-03-01",
            "kind": random.choice(["b", "C"], 3000),
            "sales": np.where(random.random(3000) < 0.3, np.nan, random.lognormal(1, 1, 3000)),
            "orders": random.integers(1, 4, 3000),
            "before": np.sqrt(user),
            "saw": random.random(3000) < 0.4,
        }
    )
    mixed = rows.index[rows.experiment == "mixed"]
    rows.loc[mixed[:20], "cell"] = "stray"
    rows.loc[mixed[20:25], "user_id"] = None
    rows.loc[mixed[25:28], ["user_id", "cell"]] = "armless", None
    rows.loc[mixed[28:32], ["experiment", "cell"]] = "lonely", "007"
    rows.loc[mixed[32], ["user_id", "timestamp"]] = "timeless", None
    return rows.astype({"timestamp": "datetime64[us]"})


def tables(source, folder, **options):
    with open_history(overlift.build(source, folder, select=TABLES, **options)) as results:
        found = {name: results.table(name).df() for name in TABLES}
    checks = found["trust_checks"]
    return found | {"trust_checks": checks[~checks.check_name.isin(NEED_RAW_ROWS)].reset_index(drop=True)}


def assert_same(got, expected):
    for name in TABLES:
        pd.testing.assert_frame_equal(got[name], expected[name], rtol=1e-6, atol=1e-9, obj=name)


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    path = tmp_path_factory.mktemp("config") / "overlift.toml"
    path.write_text(CONFIG)
    return path


@pytest.fixture(scope="module")
def raw(tmp_path_factory, config):
    return tables(history(), tmp_path_factory.mktemp("raw"), config=config)


def test_the_history_has_the_faults_that_must_survive(raw):
    verdicts = raw["trust_checks"].set_index(["check_name", "experiment"])
    assert dict(verdicts.verdict["contamination"]) == {AWKWARD: "pass", "NA": "pass", "mixed": "fail"}
    assert verdicts.verdict["unassigned_units", "mixed"] == "warn"
    assert "tests and intervals count clusters" in verdicts.detail["randomisation_unit", "NA"]
    assert {"fewer than 2 arms", "no arm", "no unit id", "empty values", "before trigger"} < set(
        raw["exclusions"].reason
    )


def test_a_report_on_the_aggregate_is_the_report_on_the_rows(engine, raw, config, tmp_path):
    out = engine.aggregate(engine.put(history()), "--config", config)
    assert_same(tables(out, tmp_path / "report"), raw)

    rows = history().query("experiment == @AWKWARD")
    users = rows.groupby("user_id").agg(
        {"cell": "first", "sales": "sum", "orders": "sum", "before": "first", "saw": "any", "timestamp": "min"}
    )
    triggered = rows.timestamp.where(rows.saw).groupby(rows.user_id).transform("min")
    pretrigger = rows[rows.timestamp < triggered].groupby("user_id")[["sales", "orders"]].sum()
    pretrigger = pretrigger.reindex(users.index, fill_value=0)
    users[["sales", "orders"]] = (users[["sales", "orders"]] - pretrigger).round(9)
    users["segment"] = rows.sort_values("timestamp").groupby("user_id").segment.first()
    scale = (users.sales[users.sales > 0].quantile(0.9) / users.sales).clip(upper=1)
    users[["sales", "orders"]] = users[["sales", "orders"]].mul(scale, axis=0)
    users = users.query("cell == '007' and segment == 'Zed' and timestamp < '2024-03-06'")
    seen = users[users.saw]
    written = pd.read_csv(out).query("metric == 'sales' and arm == '007'")
    written = written[written.experiment == f"'{AWKWARD}"]
    expected = {
        "assigned_units": len(users),
        "units": len(seen),
        "mean": seen.sales.mean(),
        "variance": seen.sales.var(),
        "third_moment": ((seen.sales - seen.sales.mean()) ** 3).mean(),
        "denominator_covariance": seen.sales.cov(seen.orders),
        "pre_covariance": seen.sales.cov(seen.before),
        "untriggered_total": users.sales[~users.saw].sum() + pretrigger.sales[users.index].sum(),
    }
    assert dict(written.query("time == '2024-03-05' and segment == 'Zed'").iloc[0][list(expected)]) == approx(expected)


def test_the_printed_query_gives_the_same_in_any_time_zone(engine, raw, config, tmp_path):
    printed = engine.run(engine.put(history()), "--print-sql", "--config", config)
    pyarrow.csv.write_csv(engine.paste(printed.stdout), tmp_path / "pasted.csv")
    assert_same(tables(tmp_path / "pasted.csv", tmp_path / "report", config=config), raw)


MOMENTS = pd.to_datetime(["2024-03-10 00:30", "2024-03-10 23:30"]).as_unit("us")


@pytest.mark.parametrize(
    "times",
    [MOMENTS.tz_localize("UTC"), ["2024-03-09T19:30:00-05:00", "2024-03-10 23:30"], [20240310, 1710113400]],
    ids=["zoned", "text", "numbers"],
)
def test_days_are_those_of_utc(engine, times):
    source = engine.put(pd.DataFrame({"arm": ["a", "b"], "ds": times, "sales": [1, 2]}))
    pasted = engine.paste(engine.run(source, "--print-sql").stdout)
    assert list(map(str, pasted["time"].to_pylist())) == ["2024-03-10"] * 2


def test_events_named_in_a_column(engine):
    rows = {"user": [1, 1, 1, 2, 3], "arm": [*"aaaab"], "event_name": ["view", "buy", "buy", "view", "view"]}
    out = engine.aggregate(engine.put(rows | {"week": [1, 2, 2, 1, 2]}), suffix=".parquet")
    assert pd.read_parquet(out)[["experiment", "metric", "arm", "time", "units", "mean"]].to_numpy().tolist() == [
        ["events", "buy", "a", 7, 2, 1],
        ["events", "buy", "b", 14, 1, 0],
        ["events", "view", "a", 7, 2, 1],
        ["events", "view", "b", 14, 1, 1],
    ]


def test_events_before_exposure_are_left_out(engine):
    rows = {"user": [1, 1, 2, 2], "arm": [*"aabb"], "event_name": ["buy", "exposure", "exposure", "buy"]}
    written = pd.read_csv(engine.aggregate(engine.put(rows | {"day": [1, 2, 1, 2]})))
    assert written[["arm", "mean", "early_rows"]].to_numpy().tolist() == [["a", 0, 1], ["b", 1, 1]]


def test_numbers_are_metrics_and_nan_is_empty(engine, tmp_path):
    rows = {"arm": [*"aabb"], "city": [*"wxyz"], "paid": ["yes", "no", " 1.0", "NA"], "sales": [np.nan, 2, 3, 4]}
    result = engine.run(engine.put(rows), "--out", tmp_path / "out.csv")
    assert "sales is empty for 1 units, which count as 0" in result.stderr
    assert pd.read_csv(tmp_path / "out.csv")["mean"].tolist() == [0.5, 0.5, 1, 3.5]


@pytest.mark.parametrize(
    ("sales", "words"),
    [([1, 2, -np.inf, 1e200], "is past the limit"), (["1", "2", "3", "lots"], "'lots' is not a number")],
)
def test_a_bad_value_is_refused_even_through_a_printed_query(engine, tmp_path, sales, words):
    source = engine.put({"arm": [*"aabb"], "sales": sales})
    refusal = engine.refusal(source)
    assert "column sales" in refusal and words in refusal
    if engine.name != "spark":  # The refusal came from the same query, and Spark is slow to start one.
        pasted = engine.paste(engine.run(source, "--print-sql").stdout)
        with pytest.raises(overlift.Refusal, match=words):
            overlift.build(pasted, tmp_path / "report")


def test_a_wrong_source_is_refused(engine):
    assert "nowhere" in engine.refusal("nowhere")
    assert "nothing to aggregate" in engine.refusal(engine.put({"arm": ["a"], "users": [9], "conversions": [1]}))


@settings(max_examples=5)
@given(seed=st.integers(0, 10**6), rows=st.integers(30, 200), offset=st.sampled_from([0, -5, 1e9]))
@pytest.mark.parametrize("name", ["files", pytest.param("postgres", marks=pytest.mark.postgres)])
def test_any_events_give_the_moments_of_their_units(request, name, seed, rows, offset):
    engine, random = request.getfixturevalue(name), np.random.default_rng(seed)
    user = random.integers(0, rows // 2, rows)
    events = pd.DataFrame({"user": user, "arm": (user + (random.random(rows) < 0.1)) % 2})
    events["sales"] = offset + random.normal(size=rows)
    users = events.groupby("user").agg(arm=("arm", "min"), arms=("arm", "nunique"), sales=("sales", "sum"))
    expected = users[users.arms == 1].groupby("arm").sales.agg(["count", "mean", "var"])
    got = pd.read_csv(engine.aggregate(engine.put(events)))
    assert got[["units", "mean", "variance"]].to_numpy() == approx(expected.to_numpy(), nan_ok=True)
    assert set(got.mixed_units) == {(users.arms > 1).sum()}


def test_conditions_and_entry_times_apply_in_every_engine(engine, tmp_path):
    random, user = np.random.default_rng(2), np.arange(600) % 100
    rows = pd.DataFrame(
        {
            "user_id": user,
            "arm": np.where(user % 2, "b", "control"),
            "is_bot": user < 10,
            "joined": pd.Timestamp("2024-03-03 12:00"),
            "timestamp": pd.Timestamp("2024-03-01 00:30") + pd.to_timedelta(random.integers(0, 200, 600), "h"),
            "state": random.choice(["Paid", "void", "refund"], 600),
            "sales": random.integers(1, 50, 600),
        }
    ).astype({"joined": "datetime64[us]", "timestamp": "datetime64[us]"})
    settings = [
        'ignore_rows.is_bot=["true"]',
        'columns.entry_time="joined"',
        'metrics.sales={unless={state=["void"]}, minus={state=["refund"]}}',
        'metrics.bought={column="", combine="max", where={state=["paid"]}}',
    ]
    out = engine.aggregate(engine.put(rows), *(f"--set={each}" for each in settings))
    late, signs = rows.timestamp >= rows.joined, rows.state.map({"Paid": 1, "void": 0, "refund": -1})
    kept = rows.assign(sales=rows.sales * signs * late, bought=(signs == 1) & late)[~rows.is_bot]
    expected = kept.groupby(["arm", "user_id"]).agg({"sales": "sum", "bought": "max"}).groupby("arm").mean()
    written = pd.read_csv(out).query("units > 0").set_index(["arm", "metric"])
    assert set(written.units) == {45}
    assert written["mean"].to_dict() == approx(expected.stack().to_dict())
