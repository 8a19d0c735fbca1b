"""Rows and cells that may not count, outcomes that are not numbers, and directions that a column gives."""

import numpy as np
import pandas as pd
import pytest

from overlift.errors import Refusal
from overlift.inputs.doubts import names

USERS = 240


@pytest.fixture(params=[0, 1])
def random(request):
    return np.random.default_rng(request.param)


def users(**columns):
    return pd.DataFrame({"user_id": range(USERS), "variant": ["control", "b"] * (USERS // 2), **columns})


def means(rows, column):
    by_user = rows.groupby(["variant", "user_id"])[column].sum().groupby("variant")
    return {("export", arm): (len(each), round(each.mean(), 9)) for arm, each in by_user}


def amounts(random):
    return random.gamma(2, 20, USERS).round(2)


def directions(analyst):
    return dict(analyst.rows("metrics", "metric, direction"))


@pytest.mark.parametrize(
    ("column", "marks"), [("is_bot", (0, 1)), ("Internal user", ("no", "Yes")), ("user_type", ("customer", "employee"))]
)
def test_flagged_rows_are_asked_about_and_accounted_for(analyst, random, column, marks):
    is_marked = random.random(USERS) < 0.2
    rows = users(revenue=amounts(random), **{column: np.where(is_marked, marks[1], marks[0])})
    assert analyst.build(rows, knows=["left out"]).arms() == means(rows[~is_marked], "revenue")
    assert analyst.rows("exclusions", "reason, row_count") == [("ignored rows", is_marked.sum())]
    assert analyst.build(rows, knows=["like any other"]).arms() == means(rows, "revenue")


def test_any_rows_can_be_left_out_by_their_values(analyst, stage):
    rows = "test,arm,window,users,conversions\nt,A,7d,90,9\nt,B,7d,90,18\nt,A,28d,90,20\nt,B,28d,90,20\nTotal,,,1,1\n"
    assert analyst.build(rows, '--set=ignore_rows.window=["28D", ""]').lifts() == {("t", "B"): 1}
    with pytest.raises(Refusal, match="no column 'widow'"):
        stage(rows, ignore_rows={"widow": ["28d"]})


def test_cancelled_orders_can_be_left_out_while_their_users_stay(analyst, random):
    states = ["paid", "Cancelled", "refunded"]
    rows = pd.concat([users(order_status=random.choice(states, USERS), amount=amounts(random)) for _ in range(2)])
    paid = rows.assign(amount=rows.amount * (rows.order_status == "paid"))
    assert analyst.build(rows, knows=["left out"]).arms() == means(paid, "amount")


def test_amounts_in_several_currencies_are_not_added_unasked(analyst, random):
    rows = users(currency=random.choice(["USD", "JPY"], USERS), revenue=amounts(random))
    in_dollars = rows.assign(revenue=rows.revenue * (rows.currency == "USD"))
    assert analyst.build(rows, knows=["in USD"]).arms() == means(in_dollars, "revenue")
    assert analyst.build(rows.rename(columns={"revenue": "revenue_usd"})).arms() == means(rows, "revenue")


@pytest.mark.parametrize("code", [-1, 99, -999])
def test_a_code_for_no_value_is_not_a_value(analyst, random, code):
    rows = users(rating=np.where(random.random(USERS) < 0.3, code, random.integers(1, 6, USERS)))
    assert analyst.build(rows, knows=["missing"]).arms() == means(rows[rows.rating != code], "rating")
    assert analyst.build(rows, knows=["real value"]).arms() == means(rows, "rating")


@pytest.mark.parametrize("others", [[], ["seats"]])
@pytest.mark.parametrize(
    ("column", "cells", "answer"),
    [
        ("converted_at", ("", "2024-03-01 10:00:00"), "converted_at marks"),
        ("outcome", ("browsed", "purchased"), "is purchased"),
        ("Renewed?", ("", "x"), "is x"),
    ],
)
def test_an_outcome_may_be_a_date_or_a_word(analyst, random, column, cells, answer, others):
    truth = users(did=random.random(USERS) < 0.3)
    rows = users(**{column: np.where(truth.did, cells[1], cells[0])}, **dict.fromkeys(others, random.poisson(3, USERS)))
    assert analyst.build(rows, knows=[answer]).arms() == means(truth, "did")


def test_conditions_apply_to_named_events_and_to_an_aggregate(analyst, random):
    seen = users(event_name="exposure", state="", value=None)
    orders = users(event_name="order", state=random.choice(["ok", "test"], USERS), value=amounts(random))
    source, out = analyst.save(pd.concat([seen, orders])), analyst.folder / "sums.csv"
    assert analyst.run("aggregate", source, "--out", out, '--set=metrics.order.where.state=["ok"]').exit_code == 0
    assert analyst.build(out).arms() == means(orders.assign(value=orders.value * (orders.state == "ok")), "value")


@pytest.mark.parametrize("words", [("WAHR", "FALSCH"), ("ja", "nein"), ("Sim", "Não"), ("有", "無")])
def test_yes_and_no_in_other_languages(analyst, random, words):
    truth = users(did=random.random(USERS) < 0.3)
    rows = users(converted=np.where(truth.did, *words), locale=random.choice(["ja", "ja", "en"], USERS))
    assert analyst.build(rows).arms() == means(truth, "did")


@pytest.mark.parametrize("cell", ["R$ {:.2f}", "{:.2f} zł", "CHF {:.2f}", "{:.2f}円", "$({:.2f})"])
def test_amounts_with_their_currency(analyst, random, cell):
    rows = users(revenue=amounts(random))
    truth = rows.assign(revenue=-rows.revenue) if "(" in cell else rows
    assert analyst.build(rows.assign(revenue=rows.revenue.map(cell.format))).arms() == means(truth, "revenue")


@pytest.mark.parametrize("name", ["id_cliente", "CUSTOMER_KEY", "Kundennummer", "Donor ID"])
def test_a_persons_id_under_another_name_is_the_unit(analyst, random, name):
    rows = users(converted=random.integers(0, 2, USERS)).assign(user_id=random.choice(10**5, USERS, replace=False))
    analyst.build(pd.concat([rows, rows[:9]]).rename(columns={"user_id": name}))
    assert (analyst.arms(), list(directions(analyst))) == (means(rows, "converted"), ["converted"])


def test_serial_numbers_constants_and_the_past_do_not_lead(analyst, random):
    others = {"Beleg": 10**5 + random.choice(10**5, USERS), "completed": 1, "past_purchases": random.poisson(2, USERS)}
    analyst.build(users(rating=random.integers(1, 6, USERS), **others))
    assert analyst.rows("metrics", "position, metric") == [(1, "rating"), (2, "completed")]


def test_a_balance_is_not_added_up_unasked(analyst, random):
    days = [users(orders=random.poisson(1, USERS), balance=amounts(random)) for _ in range(3)]
    largest = pd.concat(days).groupby(["user_id", "variant"], as_index=False).balance.max()
    assert analyst.build(pd.concat(days), knows=["largest"]).arms("balance") == means(largest, "balance")


def test_line_items_are_found_in_a_large_shuffled_table(analyst, random):
    orders = pd.DataFrame({"user_id": random.integers(20_000, size=40_000), "total": random.gamma(2, 20, 40_000)})
    orders = orders.assign(variant=np.where(orders.user_id % 2, "b", "control"), order_id=orders.index)
    source = analyst.save(pd.concat([orders, orders[:2000]]).sample(frac=1, random_state=random))
    assert "Keep one row per order_id" in analyst.run("build", source, "--out", analyst.folder / "out").stderr


@pytest.mark.parametrize(("column", "held"), [("is_holdout", 1), ("control", True), ("treated", 0)])
def test_a_flag_that_names_the_arm_says_which_value_is_the_control(analyst, column, held):
    rows = f"{column},users,conversions\n{held},1000,100\n{type(held)(not held)},1000,150\n"
    assert list(analyst.build(rows, f"--column=arm={column}").lifts().values()) == [0.5]


@pytest.mark.parametrize(("column", "cells"), [("direction", ("Decrease", "Increase")), ("inverse", ("true", "false"))])
def test_a_column_may_give_each_metrics_direction(analyst, column, cells):
    rows = "".join(
        f"{name},{cell},{arm},90,9\n" for name, cell in zip(("holds", "sales"), cells, strict=True) for arm in "AB"
    )
    assert directions(analyst.build(f"metric,{column},arm,users,conversions\n" + rows)) == {"holds": -1, "sales": 1}


def test_a_log_whose_conversions_are_sometimes_a_bad_thing(analyst):
    rows = "test,goal,arm,users,conversions\nt,signup,A,90,9\nt,signup,B,90,8\nu,churn,A,90,9\nu,churn,B,90,8\n"
    assert directions(analyst.build(rows, knows=["of its own"])) == {"signup": 1, "churn": -1}
    assert directions(analyst.build(rows.replace("churn", "order"))) == {"conversion": 1}


@pytest.mark.parametrize(
    "rows", ["user_id,arm,ghosted\n1,A,1\n2,B,0\n3,A,0\n4,B,1\n", "arm,users,ghosted\nA,90,9\nB,90,8\n"]
)
def test_a_lead_whose_name_is_unknown_is_not_taken_to_be_good(analyst, rows):
    assert directions(analyst.build(rows, knows=["lower is better"])) == {"ghosted": -1}
    assert directions(analyst.build(rows, "--metric=ghosted")) == {"ghosted": 1}
    assert "Higher is better for ghosted" in analyst.printed


@pytest.mark.parametrize("name", ["late_orders", "lost_sales", "declined_payments", "handle_time"])
def test_a_word_that_may_spoil_a_good_name(name):
    assert names.direction(name) is None


def test_refunds_are_subtracted_once(analyst, random):
    rows = pd.concat(
        [users(type=random.choice(["charge", "charge", "refund"], USERS), amount=amounts(random)) for _ in "ab"]
    )
    signed = rows.assign(amount=rows.amount * np.where(rows.type == "refund", -1, 1))
    assert analyst.build(rows, knows=["subtracted"]).arms() == means(signed, "amount")
    assert analyst.build(signed).arms() == means(signed, "amount")


def test_yes_and_no_as_1_and_2(analyst, random):
    truth = users(did=random.random(USERS) < 0.7)
    assert analyst.build(users(converted=2 - truth.did), knows=["1 means yes"]).arms() == means(truth, "did")


def test_0_on_a_scale_from_1_to_5(analyst, random):
    rows = users(csat=random.integers(0, 6, USERS))
    assert analyst.build(rows, knows=["missing"]).arms() == means(rows[rows.csat > 0], "csat")
    rows = users(nps=random.integers(0, 11, USERS))
    assert analyst.build(rows).arms() == means(rows, "nps")


def test_an_outcome_that_is_not_yet_known_is_not_0(analyst, random):
    days = random.integers(10, 20, USERS)
    rows = users(installed=[f"2024-03-{day}" for day in days], retained=random.integers(0, 2, USERS))
    analyst.build(rows.assign(retained=rows.retained.where(days < 17)), knows=["not measured"])
    assert analyst.arms() == means(rows[days < 17], "retained")


def test_a_flag_of_each_session_is_not_added_up_unasked(analyst, random):
    rows = pd.concat([users(bounced=random.random(USERS) < 0.4) for _ in range(3)]).sample(500, random_state=random)
    analyst.build(rows, knows=["averaged"], tables=["estimates"])
    rates = rows.groupby("variant").bounced.mean().to_dict()
    assert dict(analyst.rows("estimates", "arm, estimate")) == pytest.approx(rates)


def test_a_far_date_may_stand_for_never(analyst, random):
    truth = users(did=random.random(USERS) < 0.3)
    rows = users(cancelled_on=np.where(truth.did, "2024-03-01", "9999-12-31"))
    assert analyst.build(rows, knows=["cancelled_on marks"]).arms() == means(truth, "did")
    assert directions(analyst) == {"cancelled": -1}


def test_a_column_for_each_experiment(analyst, random):
    rows = users(exp_shipping=random.choice(["on", "off", "not_enrolled"], USERS), revenue=amounts(random))
    truth = rows.assign(variant=rows.exp_shipping).query("variant != 'not_enrolled'")
    assert analyst.build(rows, knows=["exp_shipping is the one"]).arms() == means(truth, "revenue")


def test_an_accountants_dash_is_0(analyst, random):
    rows = users(revenue=amounts(random) * (random.random(USERS) < 0.2))
    spelled = rows.revenue.map(lambda amount: f"R$ {amount:.2f}" if amount else "R$ -")
    assert analyst.build(rows.assign(revenue=spelled)).arms() == means(rows, "revenue")


def test_a_status_that_says_who_cancelled_may_be_the_outcome(analyst, random):
    is_cancelled = random.random(USERS) < 0.2
    rows = users(status=np.where(is_cancelled, "rider_cancelled", "completed"), revenue=amounts(random) * ~is_cancelled)
    analyst.build(rows, knows=["status is rider_cancelled"])
    assert analyst.arms() == means(users(cancelled=is_cancelled), "cancelled")
