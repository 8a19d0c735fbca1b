"""Rows whose plain sum, or plain reading, would count the wrong thing."""

import numpy as np
import pandas as pd
import pytest

from overlift.inputs.doubts import names

USERS = 240


@pytest.fixture(params=[0, 1])
def random(request):
    return np.random.default_rng(request.param)


def users(**columns):
    return pd.DataFrame({"user_id": range(USERS), "variant": ["control", "b"] * (USERS // 2), **columns})


def means(rows, column, test="export"):
    return {(test, arm): (len(each), round(each.mean(), 9)) for arm, each in rows.groupby("variant")[column]}


def refusal(analyst, source):
    result = analyst.run("build", source, "--out", analyst.folder / ".out", "--select=observations")
    assert result.exit_code == 1
    return result.stderr


def test_a_running_total_is_not_added_up(analyst, random):
    rows = pd.concat([users(spend=random.gamma(1, 9, USERS).round(2)) for _ in range(4)]).sort_values("user_id")
    running = rows.assign(spend=rows.groupby("user_id").spend.cumsum())
    truth = means(rows.groupby(["user_id", "variant"], as_index=False).spend.sum(), "spend")
    assert analyst.build(running, knows=["running total"]).arms() == truth
    assert analyst.build(rows).arms() == truth


def test_two_exports_of_the_same_users_are_not_added_up(analyst, random):
    first = users(revenue=random.gamma(1, 9, USERS).round(2))
    analyst.save(first.assign(experiment="e"), "pulls/first.csv")
    second = analyst.save(first.assign(experiment="e", revenue=first.revenue + 1), "pulls/second.csv")
    assert "Name only the latest file" in refusal(analyst, second.parent)


def test_daily_files_of_the_same_users_are_added_up(analyst, random):
    days = [users(experiment="e", date=f"2024-03-0{day}", revenue=random.gamma(1, 9, USERS).round(2)) for day in (1, 2)]
    files = [analyst.save(rows, f"days/{at}.csv") for at, rows in enumerate(days)]
    totals = pd.concat(days).groupby(["user_id", "variant"], as_index=False).revenue.sum()
    assert analyst.build(files[0].parent).arms() == means(totals, "revenue", "e")


@pytest.mark.parametrize("spelling", ["2024-03-{} {}:00:00", "3/{}/2024 {}:00"])
def test_orders_from_before_assignment_are_not_counted(analyst, random, spelling):
    def orders(day, hour):
        times = {"assigned_at": spelling.format(20, 12), "order_created_at": spelling.format(day, hour)}
        return users(**times, revenue=random.gamma(1, 9, USERS).round(2))

    early, later = pd.concat([orders(15, 13), orders(20, 11)]), pd.concat([orders(20, 13), orders(22, 10)])[9:-9]
    later = later[later.user_id > 20]  # The others have only earlier orders, and count as 0.
    totals = pd.concat([later, users(revenue=0)]).groupby(["user_id", "variant"], as_index=False).revenue.sum()
    assert analyst.build(pd.concat([early, later])).arms() == means(totals, "revenue")
    assert dict(analyst.rows("exclusions", "reason, row_count"))["before exposure"] == len(early)
    assert analyst.build(pd.concat([early, later]), "--column=entry_time=").arms() != means(totals, "revenue")


def test_growing_daily_traffic_is_not_taken_for_running_totals(analyst, random):
    visitors = np.repeat((400 * 1.15 ** np.arange(14)).astype(int), 2)
    rows = pd.DataFrame(
        {
            "date": np.repeat(pd.date_range("2024-03-01", periods=14), 2),
            "variant": ["control", "b"] * 14,
            "visitors": visitors,
            "signups": random.binomial(visitors, 0.1),
        }
    )
    sums = rows.groupby("variant")[["visitors", "signups"]].sum()
    truth = {("export", arm): (row.visitors, round(row.signups / row.visitors, 9)) for arm, row in sums.iterrows()}
    assert analyst.build(rows, knows=["cohort"]).arms() == truth


def test_numbered_stores_are_clusters_beside_a_user_id(analyst, random):
    rows = users(shop=101 + np.arange(USERS) % 20, spend=random.gamma(1, 9, USERS).round(2))
    assert (
        analyst.build(rows, knows=["cluster=shop"], tables=["arms"]).rows("arms", "metric, units")
        == [("spend", 10)] * 2
    )


def test_an_accounts_people_may_be_the_units(analyst, random):
    rows = users(account_id=np.arange(USERS) % 20, orders=random.poisson(3, USERS))
    rows = rows.assign(email=[f"u{each}@example.org" for each in rows.pop("user_id")])
    found = analyst.build(rows, knows=["unit=email"], tables=["arms"]).rows("arms", "arm, round(mean, 9)")
    assert found == [(arm, mean) for (_, arm), (_, mean) in sorted(means(rows, "orders").items())]


def test_events_are_counted_although_none_is_an_exposure(analyst, random):
    sent = users(event="delivered", code=250, has_clicked=random.random(USERS) < 0.3)
    clicks = sent[sent.has_clicked].assign(event="click", code=None)
    rows = pd.concat([sent, clicks]).drop(columns="has_clicked")
    assert analyst.build(rows, knows=["to be counted"]).arms("click") == means(sent, "has_clicked")


def test_daily_totals_are_known_beside_another_name_for_each_arm(analyst, random):
    rows = pd.DataFrame(
        {
            "date": np.repeat(pd.date_range("2024-03-01", periods=14), 2),
            "variant": ["control", "b"] * 14,
            "campaign": ["Brand", "Brand trial"] * 14,
            "Impr.": random.poisson(20_000, 28),
            "conversions": random.poisson(40, 28),
        }
    )
    found = analyst.build(rows, knows=["units=Impr.", "cohort"]).arms()
    assert found["export", "b"][0] == rows["Impr."][1::2].sum()


def test_arms_side_by_side_are_refused_by_name(analyst):
    text = "Test name,Control visitors,Control conversions,Variant visitors,Variant conversions\n"
    assert "side by side" in refusal(analyst, analyst.save(text + "a,900,40,910,50\nb,800,30,790,45\n"))


def test_a_players_days_are_offered_as_one_unit(analyst, random):
    rows = pd.concat([users(day=day, sessions=1 + random.poisson(2, USERS), crashes=day % 2) for day in range(3)])
    rows = rows.assign(player_id=[f"p{each}" for each in rows.pop("user_id")])
    totals = rows.groupby(["player_id", "variant"], as_index=False).sessions.sum()
    assert analyst.build(rows, knows=["unit=player_id", "each row adds"]).arms("sessions") == means(totals, "sessions")


@pytest.mark.parametrize("name", ["http_5xx", "spamreport", "tickets_opened", "exceptions"])
def test_faults_are_better_when_lower(name):
    assert names.direction(name) == "lower"


@pytest.mark.parametrize("order_id", ["#{}", "{}.5", "ORD-{}", None])
def test_an_orders_total_on_each_of_its_lines_is_refused_however_orders_are_numbered(analyst, random, order_id):
    orders = pd.concat(users(order_total=random.gamma(2, 20, USERS).round(2)) for _ in range(2)).reset_index(drop=True)
    orders = orders.assign(order_id=[order_id.format(at) for at in orders.index]) if order_id else orders
    lines = orders.loc[orders.index.repeat(random.integers(1, 4, len(orders)))]
    assert "Keep one row per order" in refusal(analyst, analyst.save(lines))
    by_user = orders.groupby(["variant", "user_id"], as_index=False).order_total.sum()
    assert analyst.build(orders).arms() == means(by_user, "order_total")


def test_an_adverts_clicks_may_be_the_units_of_its_conversions(analyst):
    rows = 'arm,Impr.,Clicks,Conversions\nA,"210,450","9,000",360.00\nB,"208,900","8,000",400.00\n'
    analyst.build(rows, '--set=decimal_mark="."', knows=["units=Clicks"])
    assert analyst.arms() == {("export", "A"): (9000, 0.04), ("export", "B"): (8000, 0.05)}


@pytest.mark.parametrize(("name", "knows"), [("buyer_id", []), ("konto", ["each konto is one unit"])])
def test_an_id_that_only_a_few_rows_repeat_is_the_unit(analyst, random, name, knows):
    people = pd.DataFrame({name: [f"k{at:x}" for at in range(6000)], "variant": random.choice(["control", "b"], 6000)})
    rows = pd.concat([people, people[:150]]).sample(frac=1, random_state=random).assign(gmv=random.integers(0, 9, 6150))
    by_person = rows.groupby(["variant", name], as_index=False).gmv.sum()
    assert analyst.build(rows, knows=knows).arms() == means(by_person, "gmv")


def test_a_value_that_rows_share_by_chance_is_no_unit(analyst, random):
    rows = pd.DataFrame({"variant": random.choice(["control", "b"], 6000, p=[0.9, 0.1])})
    rows = rows.assign(postbox=[f"p{at}" for at in random.integers(0, 90_000, 6000)], gmv=random.integers(0, 9, 6000))
    assert analyst.build(rows).arms() == means(rows, "gmv")


def test_a_length_of_time_is_in_seconds_and_a_time_of_day_is_no_metric(analyst, random):
    seconds = 6 * random.integers(1, 1500, USERS)
    clock = [f"{each // 3600}:{each // 60 % 60:02}:{each % 60:02}" for each in seconds]
    analyst.build(users(handle_time=clock, called=clock), knows=["lower"], tables=["observations"])
    assert analyst.arms() == means(users(seconds=seconds), "seconds")
    assert analyst.rows("metrics", "metric") == [("handle_time",)]


def test_a_group_that_is_a_queue_may_give_way_to_the_real_arm(analyst, random):
    rows = users(orders=random.integers(0, 4, USERS), Group=random.choice(["Billing", "Returns", "Tech"], USERS))
    rows = rows.assign(variant=rows.variant.map({"control": "no_assist", "b": "ai_assist"}))
    analyst.build(rows.rename(columns={"variant": "Experiment tag"}), knows=["names the arm", "no_assist is"])
    assert analyst.arms() == means(rows, "orders")


def test_a_status_that_is_no_outcome_still_voids_orders_and_early_ones_do_not_count(analyst, random):
    orders = pd.concat(
        users(
            gmv=random.gamma(2, 20, USERS).round(2), created_at=day, status=random.choice(["paid", "cancelled"], USERS)
        )
        for day in ("2024-02-20", "2024-03-05", "2024-03-09")
    ).assign(assigned_at="2024-03-01")
    analyst.build(orders.rename(columns={"user_id": "buyer_id"}), knows=["none of these", "to be left out"])
    earned = orders.assign(gmv=orders.gmv * ((orders.status == "paid") & (orders.created_at > "2024-03")))
    assert analyst.arms() == means(earned.groupby(["variant", "user_id"], as_index=False).gmv.sum(), "gmv")


def test_the_winners_roll_out_is_no_arm(analyst):
    rows = "variant,users,clicks\nA,1000,50\nB,1000,55\nWinner (remainder),8000,520\n"
    assert analyst.build(rows, knows=["after the test"]).lifts() == {("export", "B"): 0.1}


@pytest.mark.parametrize("name", ["n_client", "store_no"])
def test_numbers_that_never_repeat_although_they_lie_close_are_ids(analyst, random, name):
    rows = users(churned=random.integers(0, 2, USERS), **{name: random.permutation(3 * USERS)[:USERS]})
    analyst.build(rows.drop(columns="user_id"))
    assert analyst.rows("metrics", "metric") == [("churned",)]


@pytest.mark.parametrize(("name", "knows"), [("first_click_rank", []), ("order_weight", ["averaged"])])
def test_a_known_word_in_its_name_does_not_make_a_number_add_up(analyst, random, name, knows):
    rows = pd.concat(users(**{name: random.integers(1, 9, USERS)}) for _ in range(2))
    analyst.build(rows, knows=[*knows, "lower is better"], tables=["estimates"])
    expected = rows.groupby("variant")[name].mean()
    assert dict(analyst.rows("estimates", "arm, estimate")) == pytest.approx(expected.to_dict())


def test_a_funnel_with_counts_of_events_beside_its_users(analyst):
    rows = "arm,Event name,Total users,Event count\nA,view,1000,2400\nA,buy,40,45\nB,view,1000,2500\nB,buy,50,51\n"
    assert analyst.build(rows, knows=["steps of a funnel"]).lifts() == {("export", "B"): 0.25}
