"""Per-arm rows."""

from datetime import date

import pytest
from pytest import approx

from overlift.errors import Refusal

COUNTS = "experiment,arm,units,conversions\n"


def over_time(*rows):
    return "arm,day,units,conversions\n" + "".join(f"{arm},{day},{units},10\n" for arm, day, units in rows)


@pytest.mark.parametrize(
    ("names", "numbers"),
    [
        ("mean,variance", "3,2.5"),
        ("avg,std", f"3,{2.5**0.5}"),
        ("mean,se", f"3,{0.5**0.5}"),
        ("sum,sum_sq", "15,55"),
    ],
)
def test_every_spread_gives_the_sample_variance_of_one_to_five(stage, names, numbers):
    staged = stage(f"arm,n,{names}\na,5,{numbers}\nb,5,{numbers}\n")
    assert staged("cells", "metric, units, mean, variance")[0] == ("value", 5, 3, approx(2.5))


def test_counts_give_every_moment_and_an_empty_arm_is_kept(stage):
    staged = stage(COUNTS + "e,a,0,0\ne,b,4,1\ne,c,1,1\ne,d,1e12,5e11\n")
    assert staged("cells", "units, mean, variance, third_moment") == [
        (0, None, None, None),
        (4, 0.25, 0.25, (0.75**3 - 3 * 0.25**3) / 4),
        (1, 1, None, 0),
        (10**12, 0.5, approx(0.25), 0),
    ]
    assert staged("metrics", "metric, is_binary") == [("conversion", True)]


def test_a_wide_table_has_a_metric_for_each_group_of_columns(stage):
    text = "arm,users,clicks,orders,Revenue Mean,Revenue SD,avg_load,var_load,load_n,chats\n"
    text += "a,10,5,1,2.5,3,200,16,8,2\nb,10,6,2,,,210,25,9,3\n"
    staged = stage(text)
    assert staged("cells", "metric, arm, units, mean") == [
        *[("clicks", "a", 10, 0.5), ("clicks", "b", 10, 0.6), ("load", "a", 8, 200), ("load", "b", 9, 210)],
        *[("orders", "a", 10, 0.1), ("orders", "b", 10, 0.2), ("revenue", "a", 10, 2.5)],
    ]
    assert staged("exclusions", "reason, row_count") == [("no value", 0)]
    assert stage(text, only_metrics=["revenue", "chats"])("metrics", "metric") == [("revenue",), ("chats",)]


def test_metrics_take_their_settings_and_goals_lead(stage):
    rows = "".join(f"{metric},{arm},10,2,1\n" for metric in ("latency", "sales") for arm in "ab")
    metrics = {"latency": {"direction": "lower", "role": "guardrail"}, "sales": {"shared": True}}
    staged = stage("metric,arm,units,mean,sd\n" + rows, metrics=metrics)
    assert staged("metrics", "metric, direction, role, is_shared, is_binary, position") == [
        ("sales", 1, "goal", True, False, 1),
        ("latency", -1, "guardrail", False, False, 2),
    ]


@pytest.mark.parametrize(
    ("rows", "settings", "controls"),
    [
        (["challenger,", "Control,"], {}, ["Control"]),
        (["blue,", "red,"], {"no_control": True}, []),
        (["control,no", "old,yes"], {}, ["old"]),
        (["control,", "it's old,"], {"control": "it's old"}, ["it's old"]),
    ],
)
def test_the_control_is_never_just_the_first_arm(stage, rows, settings, controls):
    staged = stage("arm,is_control,units,clicks\n" + "".join(f"{row},9,1\n" for row in rows), **settings)
    assert [arm for arm, is_control in staged("arm_labels", "arm, is_control") if is_control] == controls


def test_labels_and_declarations(stage):
    text = "test,arm,units,clicks,planned_share,started,headline\n"
    text += "e,a,9,1,95,2024-03-01,x\ne,b,9,1,5,2024-03-01,y\nf,a,9,1,,2024-03-02,x\nf,b,9,1,1,2024-03-02,x\n"
    staged = stage(text, aa_tests=["f"], bad_windows=[{"start": "2024-02-01", "end": "2024-03-01"}])
    assert staged("arm_labels", "planned_share") == [(0.95,), (0.05,), (None,), (None,)]
    assert staged("experiments", "started, varied, is_declared_aa, in_bad_window") == [
        (date(2024, 3, 1), "headline", False, True),
        (date(2024, 3, 2), "neither", True, False),
    ]


def test_every_input_row_is_used_or_accounted_for(stage):
    rows = [
        "e,m,a",
        "e,m,a",
        "e,m,a",
        "e,m,b",
        "e,other,a",
        "e,other,a",
        "lone,m,a",
        "lone,m,a",
        "lone,other,a",
    ]
    staged = stage("test,metric,arm,units,clicks\n" + "".join(f"{row},9,1\n" for row in rows), only_metrics=["m"])
    assert staged("cells", "arm, units") == [("a", 9), ("b", 9)]
    assert staged("exclusions", "experiment, reason, row_count") == [
        ("e", "metric not chosen", 2),
        ("e", "repeated row", 2),
        ("lone", "fewer than 2 arms", 3),
    ]


def test_a_falling_cumulative_count_is_named_and_the_last_snapshot_kept(stage):
    rows = [("a", 1, 1000), ("a", 2, 1200), ("a", 3, 900), ("b", 1, 1000), ("b", 2, 1100), ("b", 3, 1200)]
    staged = stage(over_time(*rows), time_kind="cumulative")
    assert staged("cells", "time, units") == [(None, 900), (None, 1200)]
    ((detail,),) = staged("exclusions", "detail")
    assert detail.startswith("In export, arm a falls from 1,200 to 900 units at 3.")


@pytest.mark.parametrize(
    ("kind", "units", "note"),
    [
        ("cohort", [50, 20, 90, 60, 30], []),
        ("cumulative", [20, 30], ["cumulative count falls"] * 2 + ["earlier snapshot used"]),
        ("activity", [50, 60], ["one period used"]),
    ],
)
def test_rows_add_up_only_where_units_are_disjoint(stage, kind, units, note):
    staged = stage(over_time(("a", 1, 50), ("b", 1, 60), ("a", 2, 20), ("b", 2, 30), ("a", 10, 90)), time_kind=kind)
    assert [count for (count,) in staged("cells", "units")] == units
    assert [reason for (reason,) in staged("exclusions", "reason")] == note


def test_the_kind_of_time_is_inferred_only_when_plain(stage):
    rising = [(arm, day, 100 * day) for arm in "ab" for day in range(1, 10)]
    assert stage(over_time(*rising)).source.settings.time_kind == "cumulative"
    assert stage(over_time(*rising).replace("day", "cohort")).source.settings.time_kind == "cohort"
    for unclear in (rising[:3], [*rising, ("a", 10, 50)]):
        with pytest.raises(Refusal, match="time_kind"):
            stage(over_time(*unclear))


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        (COUNTS + "e,a,9,1\ne,b,9,1\ne,a,9,2\n", {}, "row 2 and .*row 4 give different numbers .* arm a"),
        (COUNTS + "e,a,9,1\n", {}, "No experiment can be analysed: e has fewer than 2 arms"),
        (COUNTS + "e,a,9,1\ne,b,9,1\n", {"control": "c"}, "No arm is named 'c'.* a, b"),
        (COUNTS + "e,a,9,1\ne,b,9,1\n", {"only_metrics": ["m"]}, "no metric named 'm'. It has: conversion"),
        (COUNTS + "e,a,9,1\ne,b,9,1\n", {"aa_tests": ["f"]}, "aa_tests names 'f'"),
        (COUNTS + "e,a,9,1\ne,b,9,1\n", {"metrics": {"conversion": {"cap": 0.99}}}, "need unit rows"),
        (COUNTS + "".join(f"e,{arm},9,1\n" for arm in range(501)), {}, "501 arms; the limit is 500"),
        ("arm,is_control,n,clicks\na,1,9,1\nb,1,9,1\n", {}, "several controls: a, b"),
        (over_time(("a", 1, 50), ("b", 1, 50), ("a", "", 50)), {}, "row 4: the time is empty"),
        ("arm,headcount,wins\na,100,5\nb,100,7\n", {}, "no column counts its units"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_unsound_rows_are_refused(stage, text, settings, message):
    with pytest.raises(Refusal, match=message):
        stage(text, **settings).tables()


def test_a_misspelled_experiment_does_not_lose_its_arm(stage):
    with pytest.raises(Refusal, match="'Shop' has one arm, and differs from 'shop'"):
        stage("experiment,arm,users,conversions\nShop,a,9,1\nshop,b,9,2\nshop,c,9,3\n", no_control=True)("cells")
