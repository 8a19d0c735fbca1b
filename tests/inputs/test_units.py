"""Unit and event rows."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from overlift.errors import Refusal

EVERYTHING = {"sales": {"pre_period": "before", "denominator": "orders", "trigger": "saw"}, "saw": {}}


def events(seed, rows=600):
    random = np.random.default_rng(seed)
    user = random.integers(0, 200, rows)
    return pd.DataFrame(
        {
            "user_id": user,
            "variant": np.where(user % 2, "b", "control"),
            "sales": random.lognormal(1, 1, rows),
            "orders": random.integers(1, 4, rows),
            "before": np.sqrt(user),
            "saw": random.random(rows) < 0.5,
        }
    )


def both_arms(**columns):
    return pd.concat([pd.DataFrame(columns).assign(arm=arm) for arm in "ab"])


def test_moments_agree_with_pandas(stage):
    rows = events(1)
    users = rows[rows.variant == "b"].groupby("user_id")
    users = users.agg({"sales": "sum", "orders": "sum", "before": "first", "saw": "any"})
    seen, unseen = users[users.saw], users[~users.saw]
    cov = seen.cov()
    assert stage(rows, metrics=EVERYTHING)("cells")[0][6:] == approx(
        (
            *(len(seen), seen.sales.mean(), cov.sales.sales, ((seen.sales - seen.sales.mean()) ** 3).mean()),
            *(seen.orders.mean(), cov.orders.orders, cov.sales.orders),
            *(seen.before.mean(), cov.before.before, cov.sales.before, cov.orders.before),
            *(len(unseen), unseen.sales.sum(), unseen.orders.sum()),
        ),
        rel=1e-7,
    )


@settings(max_examples=4)
@given(seed=st.integers(0, 1000))
def test_row_order_changes_nothing_and_the_moments_read_back(stage, seed):
    rows = events(seed)
    rows["date"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(rows.orders, "D")
    staged = stage(rows, metrics=EVERYTHING)
    tables = staged.tables()
    assert stage(rows.sample(frac=1, random_state=seed), metrics=EVERYTHING).tables() == tables
    moments = staged.connection.table("observations").df()
    assert stage(moments, metrics=EVERYTHING, time_kind="cohort").tables() == tables | {"exclusions": []}


def test_a_large_mean_costs_no_digits(stage):
    staged = stage(both_arms(value=1e9 + np.array([0, 0, 0, 4])))
    assert staged("cells", "variance, third_moment")[0] == approx((4, 6))


def test_a_unit_in_two_arms_or_none_is_left_out_and_reported(stage):
    staged = stage("user_id,arm,sales\nu1,A,1\nu1,B,1\nu2,A,2\nu3,B,3\nu4,,4\n,A,5\nu1,C,1\n")
    assert staged("cells", "arm, units, mean") == [("A", 1, 2), ("B", 1, 3), ("C", 0, None)]
    assert staged("exclusions", "reason, row_count") == [
        ("no arm", 1),
        ("no unit id", 1),
        ("unit in several arms", 3),
    ]


@pytest.mark.parametrize(("empty", "expected"), [("zero", (10, 0.6, 16.4 / 9)), ("skip", (2, 3, 2))])
def test_count_mean_and_variance_agree_on_empty_values(stage, empty, expected):
    staged = stage(both_arms(revenue=[2, 4] + [None] * 8), metrics={"revenue": {"empty": empty}})
    assert staged("cells", "units, mean, variance")[0] == approx(expected)
    assert staged("exclusions", "detail")[0][0].startswith("revenue is empty for 16 units, which")


def test_nan_in_parquet_is_an_empty_value(stage, tmp_path):
    pq.write_table(pa.table({"arm": [*"aabb"], "revenue": [np.nan, 2, 3, 4]}), tmp_path / "rows.parquet")
    assert stage(tmp_path / "rows.parquet")("cells", "mean") == [(1,), (3.5,)]


@pytest.mark.parametrize(("last_user", "units"), [(99, 100), (0, 99)])
def test_one_repeated_id_is_found_in_whichever_slice(stage, monkeypatch, last_user, units):
    monkeypatch.setattr("overlift.inputs.repeats.SLICE_ROWS", 16)
    staged = stage(pd.DataFrame({"user": [*range(99), last_user], "arm": [*"a" * 50, *"b" * 49, "a"], "sales": 1}))
    assert (staged.source.has_events, sum(n for (n,) in staged("cells", "units"))) == (units < 100, units)


def test_late_decimals_are_not_rounded(stage):
    staged = stage("arm,revenue\nb,0\n" + "a,0\n" * 30_000 + "a,0.49\na,19.99\n")
    assert staged("cells", "units * mean")[0] == approx((20.48,))


def test_a_cap_is_taken_among_values_that_are_not_zero(stage):
    rare = both_arms(revenue=[0] * 995 + [50] * 5)
    assert stage(rare, metrics={"revenue": {"cap": 0.99}})("cells", "mean") == [(0.25,)] * 2
    staged = stage(both_arms(revenue=[0, 1, 2, 900]), metrics={"revenue": {"cap": 0.5}})
    assert staged("cells", "mean") == [(1.25,)] * 2
    assert max(staged("unit_values", "value")) == (2,)


def test_both_sides_of_a_ratio_are_capped_together(stage):
    orders = pd.DataFrame({"user": [*range(100), *[0] * 9], "revenue": 20})
    orders["arm"] = orders.user % 2
    staged = stage(orders, metrics={"revenue": {"per_event": True, "cap": 0.9}})
    assert staged("cells", "mean, denominator_mean") == [(20, 1)] * 2


def test_a_unit_belongs_to_its_first_day_and_segment(stage):
    staged = stage(
        "user,arm,timestamp,segment,sales\n1,a,2024-05-03 08:00,app,1\n1,a,2024-05-02 23:59,web,2\n"
        "2,b,2024-05-01 12:00,app,4\n"
    )
    assert staged("cells", "time, day, segment, mean") == [
        ("2024-05-02", 1, "web", 3),
        ("2024-05-01", 0, "app", 4),
    ]


def test_events_named_in_a_column(stage):
    text = "user,arm,event_name\n1,a,view\n1,a,buy\n1,a,buy\n2,a,view\n3,b,view\n"
    metrics = {"bought": {"column": "buy", "combine": "max"}, "buy": {"denominator": "view"}}
    assert stage(text, metrics=metrics)("cells", "metric, units, mean, denominator_mean")[::2] == [
        ("bought", 2, 0.5, None),
        ("buy", 2, 1, 1),
    ]


def test_columns_of_numbers_are_metrics_but_ids_and_words_are_not(stage):
    header = "user_id,order_id,arm,country,sessions,paid,pre_sessions\n"
    staged = stage(header + "1,7,a,NZ,3,true,1\n2,8,b,FR,4,false,1\n")
    assert staged("metrics", "metric, is_binary") == [("paid", True), ("sessions", False)]
    with pytest.raises(Refusal, match="row 4, column sessions: 'lots'"):
        stage(header + "1,7,a,NZ,3,true,1\n2,8,b,FR,4,false,1\n3,9,b,FR,lots,false,1\n")
