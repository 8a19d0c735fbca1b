"""The public data sets. Expected values are their publishers', or were worked out from the raw files."""

import pandas as pd
import pytest
from pytest import approx

from overlift.errors import Refusal


def archive(*tests):
    rows = [(name, *arm) for name, arms in tests for arm in arms]
    frame = pd.DataFrame(rows, columns=["clickability_test_id", "headline", "eyecatcher_id", "impressions"])
    return frame.assign(clicks=10, created_at="2014-01-10 23:00:00.5")


def test_the_archives_filters_and_twins(stage, tmp_path):
    rows = archive(
        ("twins", [("x", "i", 2000)] * 2),
        ("both", [("x", "i", 1000), ("y", "j", 3000), (None, None, 2000)]),
        ("small", [("x", "i", 999), ("y", "i", 5000)]),
        ("lone", [("x", "i", 2000)]),
        ("many", [("x", "i", 2000)] * 13),
    )
    rows.to_csv(path := tmp_path / "upworthy-archive-holdout-packages.csv")
    tables = (staged := stage(path)).tables()
    assert staged("experiments", "experiment, split, varied, arms, has_control, in_bad_window") == [
        ("both", "holdout", "both", 3, False, True),
        ("twins", "holdout", "neither", 2, False, True),
    ]
    assert staged("exclusions", "experiment, row_count") == [("lone", 1), ("many", 13), ("small", 2)]
    rows[::-1].to_csv(path)
    assert stage(path).tables() == tables
    rows.to_parquet(path.with_suffix(".parquet"))
    with pytest.raises(Refusal, match="is in both"):
        stage(tmp_path).tables()


def test_upworthy(stage, shared):
    staged = stage(shared / "data" / "upworthy")
    assert staged("cells", "count(*), sum(units), round(sum(units * mean))") == [(22_607, 80_970_235, 1_229_791)]
    assert staged("exclusions", "sum(row_count)") == [(22_666 - 22_607,)]
    assert staged("experiments", "count_if(in_bad_window), histogram(varied)") == [
        (1042, {"headline": 2301, "image": 1424, "both": 298, "neither": 838})
    ]
    columns = "experiment, arm, units, mean"
    published_layout = stage(shared / "data" / "upworthy-raw-layout")("cells", columns)
    assert len(published_layout) > 200
    assert set(published_layout) <= set(staged("cells", columns))


def test_asos(stage, shared):
    staged = stage(shared / "data" / "asos")
    assert staged("arm_labels", "count_if(is_control), count_if(not is_control)") == [(78, 99)]
    assert staged("metrics", "is_binary") == [(True,), (False,), (False,), (False,)]
    assert staged("exclusions", "experiment, row_count") == [("4db6c7", 0), ("b3280a", 0)]
    assert ("058875",) in staged("experiments", "experiment")
    assert staged.source.settings.time_kind == "cumulative"


def test_hillstrom(stage, shared):
    metrics = ["visit", "conversion", "spend"]
    staged = stage(shared / "data" / "hillstrom", columns={"arm": "segment"}, only_metrics=metrics, no_control=True)
    conversion, spend, visit = (staged("cells", "units, mean, variance")[at : at + 3] for at in (0, 3, 6))
    assert [units for units, _, _ in spend] == [21_307, 21_306, 21_387]
    assert [units * mean for units, mean, _ in visit + conversion] == approx([3894, 2262, 3238, 267, 122, 189])
    assert [mean for _, mean, _ in spend] == approx([1.422617, 0.652789, 1.077202], abs=1e-6)
    assert [variance for _, _, variance in spend] == approx([315.2118, 134.2864, 228.4967], abs=1e-4)
