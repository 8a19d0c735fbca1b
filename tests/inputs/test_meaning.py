"""Inputs that could be misread. Each gives its right result, at once or by following a question's advice."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pytest import approx

from overlift.errors import Refusal

HEADER = "experiment,variant,users,conversions\n"
PAIR = HEADER + "t,control,10000,500\nt,b,10000,570\n"


def units(arm, count, converted, **columns):
    return pd.DataFrame({"variant": arm, "converted": (np.arange(count) < converted).astype(int), **columns})


def with_ids(*frames):
    return pd.concat(frames, ignore_index=True).rename_axis("user_id").reset_index()


def daily(header, days, start="2024-03-01", **arms):
    """Each arm is a function from the day's number to its units and conversions."""
    dates = pd.date_range(start, periods=days).date
    return header + "".join(
        f"t,{arm},{date},{numbers(day)[0]},{numbers(day)[1]}\n"
        for day, date in enumerate(dates)
        for arm, numbers in arms.items()
    )


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        for line in text.splitlines():
            sheet.append(line.split(","))
    book.save(path)
    return path


def test_each_convention_finds_its_control(analyst):
    controls = [
        "A",
        "0",
        "Variant A",
        "holdout",
        "default",
        "false",
        "Control 1",
        "control_v1",
        "A - Control",
        "Original Page",
    ]
    analyst.build(HEADER + "".join(f"{name},{name},10000,600\n{name},x,10000,500\n" for name in controls))
    assert analyst.lifts() == {(name, "x"): -0.167 for name in controls}


@pytest.mark.parametrize("named", [0, 20])
def test_a_history_in_which_every_b_loses_has_no_winner(analyst, named):
    rows = "".join(
        f"t{n},{'control' if n < named else 'A'},20000,{4000 + n}\nt{n},B,20000,{3600 - n}\n" for n in range(30)
    )
    analyst.build(HEADER + rows, tables=["comparisons"])
    found = analyst.rows("comparisons", "arm, lift")
    assert ([arm for arm, _ in found], max(lift for _, lift in found)) == (["B"] * 30, approx(-0.1))


def test_with_no_convention_the_control_is_asked_for(analyst):
    rows = HEADER + "t,ad,10000,600\nt,psa,10000,400\n"
    assert analyst.build(rows, knows=["psa is the control"]).lifts() == {("t", "ad"): 0.5}
    assert analyst.build(rows, knows=["peers"]).rows("experiments", "has_control") == [(False,)]


def test_peers_beside_a_control_leave_it_a_control(analyst):
    analyst.build(PAIR + "u,blue,900,9\nu,red,900,8\n", knows=["peers"])
    assert analyst.rows("experiments", "experiment, has_control") == [("t", True), ("u", False)]


def test_naming_one_tests_control_changes_no_other(analyst):
    analyst.build(PAIR + "u,b,1000,100\nu,c,1000,110\n", knows=["b is the control"])
    assert analyst.lifts() == {("t", "b"): 0.14, ("u", "c"): 0.1}


def test_headlines_are_peers_unless_one_is_a_control(analyst):
    rows = "test,arm,headline,n,clicks\nt,p,One,900,9\nt,q,Two,900,8\nu,control,Old,900,9\nu,q,New,900,8\n"
    assert analyst.build(rows).rows("experiments", "experiment, has_control") == [("t", False), ("u", True)]


def test_bad_things_are_better_when_lower_unless_the_settings_say_otherwise(analyst):
    bad = ["bounce_rate", "churned", "errors", "refunds", "unsubscribes"]
    rows = "metric,variant,users,conversions\n" + "".join(
        f"{name},control,900,50\n{name},b,900,60\n" for name in [*bad, "orders", "returns"]
    )
    analyst.build(
        rows, "--set", 'metrics.orders.role="goal"', "--set", 'metrics.errors.direction="higher"', knows=["lower is"]
    )
    expected = dict.fromkeys([*bad, "returns"], -1) | {"errors": 1, "orders": 1}
    assert dict(analyst.rows("metrics", "metric, direction")) == expected


def test_an_answer_about_one_metric_does_not_make_it_the_lead(analyst):
    rows = "metric,arm,n,conversions\n" + "".join(
        f"{name},{arm},90,5\n" for name in ("returns", "sales") for arm in "AB"
    )
    assert analyst.build(rows, knows=["lower is"]).rows("metrics", "position, metric")[0] == (1, "sales")


@pytest.mark.parametrize("header", ["experiment,variant,date,uniques,conversions", "test,Gruppe,Datum,Besucher,Käufe"])
def test_a_count_with_an_unknown_name(analyst, header):
    rows = daily(
        header + "\n",
        14,
        control=lambda day: (9000 + 20 * day, 450 + day),
        b=lambda day: (1000 + 100 * day, 70 + 7 * day),
    )
    knows = ["uniques counts", "units=Besucher", "conversions=Käufe", "Datum is the time", "cohort"]
    assert analyst.build(rows, knows=knows).lifts() == {("t", "b"): 0.4}


def test_a_column_that_separates_experiments_by_their_shares(analyst):
    rows = with_ids(
        *(units("control", 900, 90, kampagne="c1"), units("b", 100, 10, kampagne="c1")),
        *(units("control", 100, 50, kampagne="c2"), units("b", 900, 450, kampagne="c2")),
    )
    assert analyst.build(rows, knows=["each kampagne is an"]).lifts() == {("c1", "b"): 0, ("c2", "b"): 0}


def test_a_column_that_separates_experiments_that_share_units(analyst):
    first = with_ids(units("control", 200, 20), units("b", 200, 40)).assign(versuch="one")
    second = first.assign(versuch="two", user_id=np.random.default_rng(1).permutation(400))
    analyst.build(pd.concat([first, second]), knows=["each versuch is an"])
    assert analyst.arms()["two", "b"] == (200, 0.2)


def test_a_column_that_separates_experiments_by_their_arms(analyst):
    rows = "idea,variant,users,conversions\nx,control,900,90\nx,b,900,99\ny,old,900,10\ny,new,900,12\n"
    assert analyst.build(rows, knows=["each idea is an"]).lifts() == {("x", "b"): 0.1, ("y", "new"): 0.2}


def test_a_trait_that_is_out_of_balance_is_kept_for_its_check(stage):
    rows = with_ids(
        units("control", 400, 40, browser=["x", "x", "x", "y"] * 100), units("b", 400, 40, browser=[*"xyyy"] * 100)
    )
    staged = stage(rows.assign(page=rows.variant + " page", note=rows.user_id.astype(str) + "!"))
    assert staged.source.attributes == ["browser"]
    assert staged.connection.table("unit_rows").filter("arm = 'b' and attribute_0 = 'y'").shape[0] == 300


def test_a_folder_per_test(analyst):
    analyst.save("variant,users,conversions\nblue,10000,500\ngold,10000,505\n", "all/test1/results.csv")
    analyst.save("variant,users,conversions\nshort,10000,100\nlong,10000,102\n", "all/test2/results.csv")
    analyst.build(analyst.folder / "all", knows=["blue is", "short is"])
    assert analyst.lifts() == {("test1", "gold"): 0.01, ("test2", "long"): 0.02}


@pytest.mark.parametrize("has_arms", [True, False])
def test_a_file_or_a_sheet_per_arm(analyst, has_arms):
    tables = {
        arm: f"{'variant,' * has_arms}users,conversions\n{f'{arm},' * has_arms}10000,{count}\n"
        for arm, count in (("control", 500), ("test", 570))
    }
    for arm, text in tables.items():
        analyst.save(text, f"shop/{arm}.csv")
    assert analyst.build(analyst.folder / "shop").lifts() == {("shop", "test"): 0.14}
    assert analyst.build(workbook(analyst.folder / "shop.xlsx", **tables)).lifts() == {("shop", "test"): 0.14}


def test_a_folder_per_test_with_a_file_per_arm(analyst):
    for test, converted in (("one", 30), ("two", 40)):
        analyst.save(with_ids(units("", 100, 20)).drop(columns="variant"), f"all/{test}/control.csv")
        analyst.save(units("", 100, converted, user_id=range(100, 200)).drop(columns="variant"), f"all/{test}/b.csv")
    assert analyst.build(analyst.folder / "all").lifts() == {("one", "b"): 0.5, ("two", "b"): 1}


def test_a_sheet_per_test_and_a_sheet_of_notes(analyst):
    text = "variant,users,conversions\nA,1000,100\nB,1000,{}\n"
    analyst.build(workbook(analyst.folder / "all.xlsx", cart=text.format(110), home=text.format(90), notes="Ask Sam"))
    assert analyst.lifts() == {("cart", "B"): 0.1, ("home", "B"): -0.1}
    assert analyst.rows("exclusions", "reason, detail") == [
        ("table not read", "all.xlsx:notes: it has no header that names an arm.")
    ]


def test_files_that_are_named_like_periods_may_be_one_experiment(analyst):
    for month, first in (("2024-01", 0), ("2024-02", 200)):
        rows = with_ids(units("A", 100, 10), units("B", 100, 20))
        analyst.save(rows.assign(user_id=rows.user_id + first), f"shop/{month}.csv")
    assert analyst.build(analyst.folder / "shop", knows=["pieces of one"]).arms()["shop", "B"] == (200, 0.2)


def test_counts_that_fall_are_not_cumulative_whatever_their_name(analyst):
    header = "experiment,variant,snapshot_date,users,conversions\n"
    rows = daily(header, 14, control=lambda day: (1000 - day % 3 * 20, 50), b=lambda day: (1000 - day % 3 * 20, 60))
    analyst.build(rows, knows=["cohort"], tables=["arms"])
    assert analyst.rows("arms", "arm, units") == [("b", 13740), ("control", 13740)]


def test_a_name_used_twice(analyst):
    header = "experiment,variant,snapshot_date,users,conversions\n"
    five, six = (lambda day: (1000 * (day + 1), 50 * (day + 1))), (lambda day: (1000 * (day + 1), 60 * (day + 1)))
    rows = daily(header, 10, "2023-11-01", control=five, b=six) + daily("", 10, "2024-11-01", control=six, b=five)
    assert analyst.build(rows, knows=["separate"]).lifts() == {
        ("t (2023-11-01)", "b"): 0.2,
        ("t (2024-11-01)", "b"): -0.167,
    }


def test_a_name_used_twice_on_unit_rows(analyst):
    runs = [
        with_ids(units("A", 100, 10), units("B", 100, count)).assign(date=day)
        for day, count in (("2023-01-01", 20), ("2024-01-01", 5))
    ]
    analyst.build(pd.concat(runs), knows=["separate"])
    assert analyst.lifts() == {("export (2023-01-01)", "B"): 1, ("export (2024-01-01)", "B"): -0.5}


def test_a_flag_that_a_join_repeated(analyst):
    rows = with_ids(units("control", 100, 20), units("b", 100, 20)).rename(columns={"converted": "gekauft"})
    joined = pd.concat([rows, rows.query("variant == 'b' and gekauft == 1")])
    assert analyst.build(joined, knows=["counted once"]).arms() == {
        ("export", arm): (100, 0.2) for arm in ("b", "control")
    }


def test_a_mean_per_order_is_over_the_orders(analyst):
    rows = "variant,users,orders,avg_order_value,sd_order_value\ncontrol,10000,200,50,40\nb,10000,200,52,40\n"
    analyst.build(rows, knows=["over orders"], tables=["comparisons"])
    assert dict(analyst.rows("comparisons", "metric, p_value"))["order_value"] == approx(0.617, abs=0.001)


def test_orders_are_said_to_be_taken_for_buyers(analyst):
    assert (
        "Each of the orders is taken to be from a different buyer"
        in analyst.build("arm,visitors,orders\nA,90,9\nB,90,8\n").printed
    )


@pytest.mark.parametrize("name", ["All variations", "Gesamt", "Total"])
def test_an_arm_that_is_the_sum_of_the_others_is_left_out(analyst, name):
    rows = PAIR + f"t,{name},20000,1070\n"
    assert analyst.build(rows).lifts() == {("t", "b"): 0.14}
    assert analyst.rows("exclusions", "reason, row_count") == [("total of the arms", 1)]
    assert len(analyst.build(rows, "--keep-arm", name).arms()) == 3


def test_an_arm_with_half_the_traffic_stays_even_where_chance_makes_it_the_sum(analyst):
    rows = "".join(f"t{n},control,1000,50\nt{n},b,1000,50\nt{n},c,2000,{98 + n}\n" for n in range(5))
    assert len(analyst.build(HEADER + rows).arms()) == 15


def test_a_topline_is_used_without_its_dimensions(analyst):
    cuts = {"!statsig_topline": (1.0, 1.05), "shoes": (0.6, 0.7), "bags": (0.4, 0.35)}
    rows = "".join(
        f"{arm},{cut},10000,{mean},0.02\n" for cut, means in cuts.items() for arm, mean in zip("AB", means, strict=True)
    )
    analyst.build("variant,metric_dimension,units,mean,stderr\n" + rows)
    assert analyst.arms() == {("export", "A"): (10000, 1), ("export", "B"): (10000, 1.05)}
    assert analyst.rows("exclusions", "reason, row_count") == [("part of a total", 4)]


@pytest.mark.parametrize("whole", ["All", "Both", ""])
def test_segments_that_add_up_are_used_without_their_total(analyst, whole):
    analyst.build(
        "arm,segment,users,conversions\n" + "".join(f"{arm},{whole},10,3\n{arm},x,6,2\n{arm},y,4,1\n" for arm in "AB")
    )
    assert analyst.rows("observations", "arm, segment, units") == [
        (arm, *cut) for arm in "AB" for cut in (("x", 6), ("y", 4))
    ]


@pytest.mark.parametrize("segments", ["mobile desktop new returning", "Handy Rechner neu bekannt"])
def test_segments_that_overlap_are_not_added(analyst, segments):
    cuts = dict(zip(segments.split(), [(6000, 300), (4000, 200), (7000, 280), (3000, 220)], strict=True))
    rows = "".join(f"{arm},{name},{count},{converted}\n" for arm in "AB" for name, (count, converted) in cuts.items())
    analyst.build("arm,segment,users,conversions\n" + rows, knows=["in exactly one of"])
    assert analyst.arms()["export", "B"] == (10000, 0.05)


def test_equal_rows_that_another_column_tells_apart(analyst):
    rows = "variant,store,users,conversions\n" + "".join(f"{arm},{store},1003,50\n" for arm in "AB" for store in "NS")
    assert analyst.build(rows, knows=["group of units"]).arms()["export", "B"][0] == 2006
    assert analyst.build(rows, knows=["copies"]).arms()["export", "B"][0] == 1003


def test_rows_by_two_dimensions_that_have_no_role(analyst):
    cuts = [(land, gerät) for land in ("de", "fr") for gerät in ("x", "y")]
    rows = "".join(
        f"{arm},{land},{gerät},{100 + 7 * n * n},10\n" for arm in "AB" for n, (land, gerät) in enumerate(cuts)
    )
    analyst.build("variant,land,gerät,users,conversions\n" + rows, knows=["group of units"])
    assert analyst.arms()["export", "B"][0] == 498


def test_days_may_be_an_outcome(analyst):
    analyst.build(with_ids(units("control", 90, 10, days=[0, 1, 2] * 30), units("test", 90, 40, days=[5, 6, 7] * 30)))
    assert (analyst.lifts(), analyst.lifts("days")) == ({("export", "test"): 3}, {("export", "test"): 5})


def test_dates_ids_and_traits_are_no_metrics(analyst):
    rows = with_ids(units("control", 50, 5), units("test", 50, 9)).rename(columns={"converted": "gekauft"})
    others = {"account_age_days": 3, "tenure": 2, "Kaufdatum": 20240301, "Class.ID": 4, "Zeile": rows.user_id + 1}
    analyst.build(rows.assign(**others, __index_level_0__=rows.user_id, Besuche=rows.user_id % 7))
    assert analyst.rows("metrics", "position, metric") == [(1, "gekauft"), (2, "Besuche")]


def test_a_step_called_start_is_a_count(analyst):
    analyst.build("user_id,variant,start,confirm\n1,control,5,1\n2,control,2,0\n3,b,1,1\n4,b,3,1\n")
    assert analyst.arms("start") == {("export", "b"): (2, 2), ("export", "control"): (2, 3.5)}


def test_arms_in_different_letter_case_are_one(analyst):
    analyst.build(with_ids(units("control", 100, 10), units("Treatment", 60, 10), units("treatment", 40, 5)))
    assert analyst.arms()["export", "Treatment"] == (100, 0.15)
    analyst.build(PAIR + "t,B,5000,330\n")
    assert analyst.arms()["t", "b"] == (15000, 0.06)
    assert analyst.rows("metrics", "is_binary") == [(True,)]


@pytest.mark.parametrize("name", ["$multiple", "qa"])
def test_strays_are_left_out_and_reported(analyst, name):
    analyst.build(HEADER + f"t,control,10000,500\nt,b,10000,566\nt,{name},12,3\n", tables=["comparisons", "exclusions"])
    assert analyst.rows("comparisons", "arm, lift, p_value") == [("b", approx(0.132), approx(0.038, abs=0.003))]
    assert f"The arm {name} is left out, with 12 units" in analyst.printed


def test_a_larger_sliver_is_asked_about_and_an_empty_arm_stays(analyst):
    rows = HEADER + "t,control,500000,5000\nt,b,500000,5660\nt,canary,400,3\nt,c,0,0\n"
    assert len(analyst.build(rows, knows=["it is an arm"]).rows("arm_labels", "arm")) == 4
    assert len(analyst.build(rows, knows=["strays"]).rows("arm_labels", "arm")) == 3


def test_ignored_arms_are_left_out_of_unit_rows_and_must_exist(analyst, stage):
    rows = with_ids(units("A", 50, 5), units("B", 50, 10), units("staff", 40, 40))
    assert analyst.build(rows, "--ignore-arm", "staff").lifts() == {("export", "B"): 1}
    assert analyst.rows("exclusions", "reason, row_count") == [("ignored arm", 40)]
    with pytest.raises(Refusal, match="no such arm"):
        stage(rows, ignore_arms=["stuff"])


def test_events_without_amounts_count_one_each(stage):
    rows = (
        "".join(f"{user},{'AB'[user % 2]},exposure,\n" for user in range(8))
        + "0,A,sign_up,\n1,B,sign_up,\n3,B,sign_up,\n1,B,sale,6\n"
    )
    staged = stage("user_id,variant,event_name,value\n" + rows)
    assert staged("cells", "metric, arm, mean") == [
        ("sale", "A", 0),
        ("sale", "B", 1.5),
        ("sign_up", "A", 0.25),
        ("sign_up", "B", 0.5),
    ]
    assert staged.connection.table("unit_rows").filter("is_exposure").shape[0] == 8


@pytest.mark.parametrize("spell", [lambda n: f"s{n}", lambda n: 100 + n])
def test_weekly_rows_of_each_store_are_one_unit(analyst, spell):
    random = np.random.default_rng(1)
    rows = pd.DataFrame(
        [(spell(n), "AB"[n % 2], week) for n in range(40) for week in range(4)], columns=["filiale", "arm", "week"]
    )
    analyst.build(rows.assign(sales=random.normal(50, 5, 160)), knows=["each filiale is one unit"])
    assert [count for count, _ in analyst.arms("sales").values()] == [20, 20]


def test_units_that_were_randomised_in_groups(stage):
    rows = with_ids(*(units("AB"[n % 2], 10, n % 5, **{"Class.ID": n}) for n in range(20)))
    with pytest.raises(Refusal, match=r"--column cluster=Class\.ID"):
        stage(rows)


@pytest.mark.parametrize("blank", ["2026-03-02,control,,", "2026-03-02,control"])
def test_an_empty_day_is_left_out_and_reported(analyst, blank):
    analyst.build(
        f"date,variant,new_users,conversions\n2026-03-01,control,1000,50\n2026-03-01,b,1000,55\n{blank}\n2026-03-02,b,1000,56\n"
    )
    assert [count for count, _ in analyst.arms().values()] == [2000, 1000]
    assert analyst.rows("exclusions", "reason, row_count") == [("empty row", 1)]


def test_small_daily_counts_are_not_taken_for_units(analyst):
    rows = daily("test,arm,date,leads,wins\n", 10, A=lambda day: (10 + day % 2 * 4, 2), B=lambda day: (12, 3))
    assert analyst.build(rows, knows=["units=leads", "conversions=wins", "cohort"]).lifts() == {("t", "B"): 0.5}


def test_ordinary_unit_rows_are_asked_nothing(analyst):
    random, size = np.random.default_rng(1), 6000
    traits = {"sex": [*"FFM"], "land": ["US", "DE", "FR", "UK", "ES", "IT", "NL"], "variant": ["control", "b"]}
    rows = pd.DataFrame({name: random.choice(values, size) for name, values in traits.items()})
    rows = rows.assign(seconds=random.integers(30, 900, size), clicks=random.poisson(6, size), page=rows.variant + "!")
    for order in ("seconds", "variant", "land"):
        assert analyst.build(rows.sort_values(order)).rows("metrics", "metric") == [("clicks",), ("seconds",)]


def test_revenue_that_varies_too_little_to_include_zeros_is_asked_about(analyst):
    rows = "variant,users,orders,revenue_mean,revenue_sd\ncontrol,10000,200,{0}\nb,10000,200,{0}\n"
    assert analyst.build(rows.format("50,40"), knows=["over orders"]).arms("revenue")["export", "b"] == (200, 50)
    assert analyst.build(rows.format("1,9")).arms("revenue")["export", "b"] == (10000, 1)


def test_a_column_that_holds_a_control_outweighs_one_that_is_named_like_the_arm(analyst):
    rows = "variant_id,label,users,conversions\n0,New cart,1000,120\n1,Control,1000,100\n"
    assert analyst.build(rows).lifts() == {("export", "0"): 0.2}
    agreeing = "variant_id,label,users,conversions\n1,New cart,1000,120\n0,Control,1000,100\n"
    assert analyst.build(agreeing).lifts() == {("export", "1"): 0.2}


def test_a_flag_with_an_unusual_name_marks_the_control(analyst):
    rows = "variant,Is Baseline Variation,users,conversions\nA,false,1000,120\nB,true,1000,100\n"
    assert analyst.build(rows).lifts() == {("export", "A"): 0.2}


def test_rows_from_before_the_experiment_are_not_added_to_its_outcome(analyst):
    rows = "".join(f"{n},{'AB'[n % 2]},pre,{9 + n}\n{n},{'AB'[n % 2]},post,{n}\n" for n in range(6))
    analyst.build("user_id,arm,period,spend\n" + rows, knows=["the outcome is spend"])
    assert analyst.rows("observations", "metric, arm, mean, pre_mean") == [("spend", "A", 2, 11), ("spend", "B", 3, 12)]
