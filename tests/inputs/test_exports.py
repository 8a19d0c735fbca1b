"""Exports as warehouses and testing tools write them."""

import pandas as pd
import pytest
from pytest import approx

from overlift.errors import Refusal

WHOLE = "metric, arm, units, mean"


def test_the_reading_names_each_role_and_what_was_ignored(stage):
    staged = stage("distinct_id,condition,version,age,bought\n1,a,4.1,30,1\n2,b,4.2,41,0\n")
    assert staged.source.reading == (
        "Each row is a unit: arm = condition; unit = distinct_id; values = bought. Ignored: version, age. "
        "The control is a."
    )


def test_unique_conversions_count_units_and_total_ones_do_not(stage):
    export = "Variation,Visitors,Total Conversions,Unique Conversions\nOriginal,100,60,10\nB,100,70,20\n"
    assert stage(export)("cells", WHOLE) == [("conversion", "B", 100, 0.2), ("conversion", "Original", 100, 0.1)]


def test_a_flag_repeated_on_a_units_rows_counts_once(stage):
    export = "user_id,arm,converted,orders\n1,a,1,1\n1,a,1,1\n2,a,0,0\n3,b,0,0\n"
    assert [row for row in stage(export)("cells", WHOLE) if row[1] == "a"] == [
        ("converted", "a", 2, 0.5),
        ("orders", "a", 2, 1),
    ]


def test_events_before_a_units_exposure_are_left_out_and_reported(stage):
    staged = stage(
        "user_id,variant,event_name,timestamp\n1,,purchase,2024-03-01\n1,a,exposure,2024-03-02\n"
        "1,,purchase,2024-03-03\n2,b,exposure,2024-03-02\n2,,purchase,2024-03-02\n"
    )
    assert staged("cells", "metric, time, mean") == [("purchase", "2024-03-02", 1)] * 2
    assert ("before exposure", 1) in staged("exclusions", "reason, row_count")


def test_an_event_with_only_a_date_counts_on_the_day_of_exposure(stage):
    rows = "".join(f"{arm},{arm},exposure,2024-03-02 10:15\n{arm},,purchase,2024-03-02\n" for arm in "ab")
    assert stage("user_id,variant,event_name,timestamp\n" + rows)("cells", "mean") == [(1,), (1,)]


def test_a_conversion_is_no_version(stage):
    staged = stage("arm,conversion,app_version,appVersion\na,1,4,4\na,0,4,4\nb,0,5,5\n")
    assert staged("metrics", "metric") == [("conversion",)]


@pytest.mark.parametrize("missing", ["NULL", "(not set)", "__multiple__"])
def test_a_placeholder_is_no_arm(stage, missing):
    staged = stage(f"user_id,arm,x\n1,None,1\n2,b,0\n3,{missing},1\n")
    assert staged("arm_labels", "arm") == [("None",), ("b",)]
    assert staged("exclusions", "reason, row_count") == [("no arm", 1)]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("2024-03-01 20:00:00.000 -0800", "2024-03-02 04:00:00"),
        ("1709352000000000", "2024-03-02 04:00:00"),
        ("2025-W01", "2024-12-30"),
        ("2024-03", "2024-03-01"),
        ("Friday", "5"),
    ],
)
def test_times(stage, written, read):
    export = f"arm,time,units,conversions\na,{written},9,1\nb,{written},9,2\n"
    assert stage(export)("observations", "time") == [(read,)] * 2


@pytest.mark.parametrize("name", ["Control (A)", "A (control)", "off"])
def test_usual_names_of_a_control(stage, name):
    labels = stage(f"arm,units,conversions\n{name},9,1\ncontrol panel,9,2\n")("arm_labels", "arm, is_control")
    assert dict(labels) == {name: True, "control panel": False}


def test_a_rate_rounded_to_six_decimals_is_still_a_count(stage):
    staged = stage("arm,units,mean,variance\na,300,0.000000,0.000000\nb,300,0.013333,0.013200\n")
    assert staged("metrics", "is_binary") == [(True,)]
    assert staged("cells", "mean")[1] == (approx(4 / 300, rel=1e-12),)


def test_a_title_that_names_an_arms_column_is_not_the_header(stage):
    assert len(stage("Version,3\n\nvariant,users,conversions\na,9,1\nb,9,2\n")("cells")) == 2


def test_numbered_shards_are_one_experiment(stage, tmp_path):
    for shard in range(2):
        (tmp_path / f"export_{shard:012}.csv").write_text(f"user_id,arm,x\n{shard}1,a,1\n{shard}2,b,{shard}\n")
    assert stage(tmp_path)("cells", "experiment, units") == [("export", 2)] * 2


def test_rises_in_different_experiments_do_not_make_counts_cumulative(stage):
    rows = [(test, arm, week, 3000 * week, 9) for test in range(9) for arm in "ab" for week in (1, 2)]
    with pytest.raises(Refusal, match="--time-kind"):
        stage(pd.DataFrame(rows, columns=["experiment", "arm", "week", "units", "conversions"]))


@pytest.mark.parametrize(
    ("export", "settings", "message"),
    [
        ("arm,users,conversions,revenue\na,9,1,4\nb,9,2,5\n", {"only_metrics": ["revenue"]}, "revenue_sd"),
        ("arm,as_of,users,conversions\na,Sun,9,1\nb,Sun,9,2\n", {}, "Weekdays"),
        (
            "arm,users,conversions\na,9,1\nb,9,2\n",
            {"bad_windows": [{"start": "2024-01-01", "end": "2024-02-01"}]},
            "started=NAME",
        ),
    ],
)
def test_what_would_be_misread_is_refused(stage, export, settings, message):
    with pytest.raises(Refusal, match=message):
        stage(export, **settings)("cells")
