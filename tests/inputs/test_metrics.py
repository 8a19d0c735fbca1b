"""Which way is good, which metric leads, and how a unit's cells make its value."""

from functools import partial

import pytest

from overlift.inputs.doubts import names


@pytest.fixture
def analyst(analyst):
    analyst.build = partial(analyst.build, tables=["estimates", "metrics"])
    return analyst


def table(header, *rows, units=40):
    """The rows for each unit, in which {u} is its id, {arm} its arm, {t} 1 if treated and {k} runs from 1 to 4."""
    cells = [{"u": f"u{u}", "arm": "AB"[u % 2], "t": u % 2, "k": 1 + u // 2 % 4} for u in range(units)]
    return "\n".join([header, *(row.format(**each) for each in cells for row in rows)]) + "\n"


def metrics(analyst):
    return [row[1:] for row in analyst.rows("metrics", "position, metric, direction")]


def means(analyst, metric=None):
    metric = metric or metrics(analyst)[0][0]
    rows = analyst.rows("estimates", "metric, experiment, arm, units, round(estimate, 9)")
    return [row[3:] for row in rows if row[0] == metric]


@pytest.mark.parametrize(("column", "name"), [("cancellations", None), ("Abbrüche", None), ("Opened", "conversion")])
def test_a_chosen_outcome_keeps_its_direction(analyst, column, name):
    analyst.build(f"arm,users,{column}\nA,1000,80\nB,1000,95\n", f"--column=conversions={column}")
    assert metrics(analyst) == [(name or column, 1 if name else -1)]


def test_a_bad_outcome_that_is_called_conversion_is_still_bad(analyst):
    analyst.build("arm,users,churned\nA,1000,80\nB,1000,95\n", "--column=conversions=churned", "--metric=conversion")
    assert metrics(analyst) == [("conversion", -1)]


def test_the_question_about_the_outcome_puts_good_ones_first_and_can_keep_all(analyst):
    rows = "arm,users,Bounces,Unique Clicks\nA,1000,150,31\nB,1000,130,29\n"
    refusal = analyst.run("build", analyst.save(rows), "--out", analyst.folder / "out").stderr
    assert refusal.index("conversions=Unique Clicks") < refusal.index("conversions=Bounces")
    assert metrics(analyst.build(rows, knows=["each of these"])) == [("Unique Clicks", 1), ("Bounces", -1)]


def test_counts_that_are_plainly_outcomes_are_kept_in_every_file(analyst):
    for name in ("one", "two"):
        rows = "arm,visitors,signups,bounces,errors,bounce_rate\nA,1000,50,400,2000,40\nB,1000,55,440,2100,44\n"
        path = analyst.save(rows, f"tests/{name}.csv")
    assert metrics(analyst.build(path.parent)) == [("conversion", 1), ("bounces", -1)]
    assert means(analyst, "bounces") == [(1000, 0.4), (1000, 0.44)] * 2


@pytest.mark.parametrize(
    ("name", "knows", "expected"),
    [
        ("load_time_ms", [], (20, 2.5)),
        ("nps", [], (20, 2.5)),
        ("revenue", [], (40, 1.25)),
        ("weight", ["not measured", "higher"], (20, 2.5)),
        ("weight", ["means 0", "higher"], (40, 1.25)),
    ],
)
def test_an_empty_cell_is_zero_only_for_amounts(analyst, name, knows, expected):
    analyst.build(table(f"user_id,arm,{name}", "{u},{arm},{k}", "{u}x,{arm},"), knows=knows)
    assert means(analyst) == [expected] * 2


@pytest.mark.parametrize(
    ("name", "knows", "mean"),
    [
        ("latency_ms", [], 6.25),
        ("revenue", [], 12.5),
        ("watch_minutes", [], 12.5),
        ("duration", ["averaged"], 6.25),
        ("duration", ["adds"], 12.5),
        ("delivery_minutes", ["averaged"], 6.25),
        ("pickup_delay", ["averaged"], 6.25),
    ],
)
def test_measurements_of_one_event_are_averaged(analyst, name, knows, mean):
    analyst.build(table(f"user_id,arm,{name}", "{u},{arm},{k}", "{u},{arm},10"), knows=[*knows, "lower is better"])
    assert means(analyst) == [(20, mean)] * 2


def test_an_aggregate_is_read_with_the_settings_that_made_it(analyst):
    rows = analyst.save(table("user_id,arm,latency", "{u},{arm},{k}", "{u},{arm},10"))
    out, cap = analyst.folder / "sums.csv", "--set=metrics.latency.cap=1.0"
    assert analyst.run("aggregate", rows, "--out", out, cap).exit_code == 0
    assert means(analyst.build(out, cap)) == [(20, 6.25)] * 2


def test_an_order_total_that_is_repeated_on_its_items_is_refused(analyst):
    header, orders = "user_id,arm,order_id,order_total", ["{u},{arm},{u}a,{k}", "{u},{arm},{u}b,10"]
    joined = analyst.save(table(header, *orders, orders[0]), "joined.csv")
    assert "Keep one row per order_id" in analyst.run("build", joined, "--out", analyst.folder / "out").stderr
    assert means(analyst.build(table(header, *orders))) == [(20, 12.5)] * 2
    assert means(analyst.build(joined, '--set=metrics.order_total.combine="sum"')) == [(20, 15)] * 2


def test_bad_things_in_other_languages():
    bad = "days_to_purchase Ladezeit_ms Kaufabbrüche cancelado tiempo_de_carga erreurs rimborsi fouten 解約率 退款"
    assert {names.direction(name) for name in bad.split()} == {"lower"}
    assert {names.direction(name, needs_proof=True) for name in ("Umsatz", "compras", "売上", "revenue")} == {"higher"}
    assert {names.direction(name) for name in ("fehlerfrei", "sin_errores", "解約防止", "отток")} == {None}


def test_an_unknown_name_in_a_foreign_header_is_a_question(analyst):
    rows = table("user_id,grupa,edad,rezygnacja,pokoje", "{u},{arm},3{k},{t},{k}")
    analyst.build(rows, "--column=arm=grupa", knows=["rezygnacja is the main one, and lower", "column pokoje"])
    assert metrics(analyst) == [("rezygnacja", -1)]


@pytest.mark.parametrize(
    ("columns", "knows", "expected"),
    [
        ("bounced,signed_up", [], ["signed_up", "bounced"]),
        ("cancelled_orders,visits", [], ["visits", "cancelled_orders"]),
        ("no,yes", [], ["yes", "no"]),
        ("married,re78", ["higher"], ["re78"]),
        ("AgeOfStore,Sales", [], ["Sales"]),
        ("churned,monthly_income", [], ["churned"]),
        ("balance,churned", ["churned is the main"], ["churned", "balance"]),
        ("re74,re78", ["re78 is the main"], ["re78", "re74"]),
    ],
)
def test_a_good_outcome_leads(analyst, columns, knows, expected):
    analyst.build(table(f"user_id,arm,{columns}", "{u},{arm},{t},{k}"), knows=knows)
    assert [name for name, _ in metrics(analyst)] == expected


def test_the_lead_can_be_said_to_be_no_metric_beside_other_answers(analyst):
    rows = table("user_id,arm,sales,returns", "{u},{arm},{k},{t}")
    analyst.build(rows, "--ignore-column=sales", '--set=metrics.sales.role="goal"', knows=["lower is better"])
    assert metrics(analyst) == [("returns", -1)]


@pytest.mark.parametrize(
    ("column", "marks", "other"),
    [("metric_role", ("guardrail", "primary"), "guardrail"), ("Is primary", ("No", "Yes"), "driver")],
)
def test_a_column_says_which_metric_is_primary(analyst, column, marks, other):
    rows = [
        f"{arm},{name},{mark},900,90\n" for name, mark in zip(["orders", "shares"], marks, strict=True) for arm in "AB"
    ]
    analyst.build(f"arm,metric,{column},users,conversions\n" + "".join(rows))
    assert [row[1:] for row in analyst.rows("metrics", "position, metric, role")] == [
        ("shares", "goal"),
        ("orders", other),
    ]


def test_a_flag_that_only_the_treated_can_have_does_not_lead(analyst):
    analyst.build(table("user_id,arm,offer_accepted,churned", "{u},{arm},{t},{t}", "{u}x,{arm},0,1", units=600))
    assert metrics(analyst) == [("churned", -1), ("offer_accepted", 1)]


def test_events_are_asked_about_beside_several_amounts(analyst):
    rows = table("user_id,arm,event,price,total", "{u},{arm},Added,{k},", "{u},{arm},Ordered,,{k}0")
    analyst.build(rows, knows=["total its amount", "higher"])
    assert means(analyst, "Ordered") == [(20, 25)] * 2


def test_a_refusal_says_how_to_choose_another_lead(analyst):
    rows = analyst.save(table("user_id,arm,csat,handle_time", "{u},{arm},{k},{k}0"))
    assert "keep csat as the lead metric" in analyst.run("build", rows, "--out", analyst.folder / "out").stderr
    analyst.build(rows, '--set=metrics.handle_time.role="goal"', knows=["lower"])
    assert metrics(analyst) == [("handle_time", -1), ("csat", 1)]
