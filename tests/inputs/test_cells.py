"""Cells that once gave a wrong number with no message."""

import json
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from overlift.errors import Refusal


def widened(text):
    return "".join(chr(ord(each) + 0xFEE0) for each in text)


def column(staged, name, table="summary_rows"):
    return [value for (value,) in staged.connection.table(table).select(name).fetchall()]


@pytest.mark.parametrize("mark", ["-", "\u2013", " $ -  ", "- €", "."])
def test_a_column_that_is_mostly_dashes_is_still_a_metric(stage, mark):
    rows = [f"{'ab'[at % 2]},1,{25 if at == 0 else mark},{mark}\n" for at in range(10)]
    staged = stage("arm,pages,revenue,note\n" + "".join(rows))
    assert sorted(staged("cells", "metric, arm, mean")) == [
        ("pages", "a", 1),
        ("pages", "b", 1),
        ("revenue", "a", 5),
        ("revenue", "b", 0),
    ]


def test_a_dash_among_an_arms_totals_is_refused(stage):
    with pytest.raises(Refusal, match="row 2, column sd: '-' could mean zero or unknown"):
        stage("arm,units,mean,sd\na,10,2,-\n")


@pytest.mark.parametrize("form", ["xlsx", "json", "frame"])
@pytest.mark.parametrize("settings", [{}, {"decimal_mark": ","}])
def test_a_stored_number_ignores_the_decimal_mark_of_text(stage, tmp_path, form, settings):
    rows = pd.DataFrame(
        {"test": 1.5, "arm": [*"abcd"], "units": 10, "mean": [1.234, "2,5", 0.5, "1.234 "], "sd": 1.125}
    )
    rows.to_excel(tmp_path / "a.xlsx", index=False)
    (tmp_path / "a.json").write_text(json.dumps(rows.to_dict("records")))
    staged = stage(rows if form == "frame" else tmp_path / f"a.{form}", **settings)
    assert column(staged, "mean") == [1.234, 2.5, 0.5, 1234]
    assert set(column(staged, "(experiment, variance)")) == {("1.5", 1.125**2)}


@pytest.mark.parametrize("form", ["excel", "parquet", "csv"])
def test_ids_that_lost_their_digits_are_refused(stage, tmp_path, form):
    path = tmp_path / f"a.{form.replace('excel', 'xlsx')}"
    rows = pd.DataFrame({"user_id": [float(1234567890123456789 + at) for at in range(4)], "arm": [*"abab"], "sales": 1})
    getattr(rows, f"to_{form}")(path, index=False)
    with pytest.raises(Refusal, match=r"column user_id: .* has lost its last digits"):
        stage(path)
    getattr(rows.assign(user_id=[123456789012345 + at for at in range(4)]), f"to_{form}")(path, index=False)
    assert len(set(column(stage(path), "unit", "unit_rows"))) == 4


@pytest.mark.parametrize("name", ["date", "day", "week", "timestamp"])
def test_serial_dates_are_dates_under_any_name(stage, name):
    staged = stage(f"arm,{name},sales\na,45352,1\nb,45353,2\n")
    assert staged.source.times_are_dates
    assert column(staged, "cast(date_of(instant) as varchar)", "unit_rows") == ["2024-03-01", "2024-03-02"]


def test_full_width_characters_and_odd_spaces_read_as_plain_ones(stage):
    rows = f"Test\u00a01,{widened('control')},{widened('10')},1\nTest\u3000{widened('1')},日本,10,1\n"
    staged = stage(f"experiment,{widened('arm')},units,conversions\n{rows}", control=widened("control"))
    assert column(staged, "units") == [10, 10]
    assert sorted(staged("arm_labels", "experiment, arm, is_control")) == [
        ("Test 1", "control", True),
        ("Test 1", "日本", False),
    ]


@given(
    moments=st.lists(st.datetimes(datetime(2020, 1, 1, 12), datetime(2025, 1, 1)), min_size=1, max_size=5),
    zone=st.sampled_from(["America/Los_Angeles", "Asia/Kolkata", "America/Argentina/Salta", "Etc/GMT+5", "UTC"]),
)
def test_a_named_zone_is_converted_to_utc(stage, moments, zone):
    moments = [each.replace(hour=23, microsecond=0) for each in moments]  # No clock there changes at that hour.
    staged = stage("arm,time,sales\n" + "".join(f"a,{each} {zone},1\na,{each},1\n" for each in moments))
    expected = [each.replace(tzinfo=where).timestamp() for each in moments for where in (ZoneInfo(zone), UTC)]
    assert column(staged, "round(instant * 86400)", "unit_rows") == expected


def test_a_word_after_the_time_is_never_ignored(stage):
    assert column(stage("arm,time,sales\na,1970-01-02 06:00:00 PM,1\n"), "instant", "unit_rows") == [1.75]
    for word in ("CST", "Nowhere/Town"):
        with pytest.raises(Refusal, match=f"{word}' is not a date"):
            stage(f"arm,time,sales\na,2024-03-01 23:30:00 {word},1\n")
