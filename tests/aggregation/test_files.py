"""Shards whose columns differ, and names that a spreadsheet would run."""

import pandas as pd
import pytest

ROWS = pd.DataFrame({"arm": ["control", "b"] * 2, "low": 1, "high": 10})
NAMES = ["'=1", "'quoted", "+1", "-10%", "=1+1", "@a", "control"]


@pytest.fixture(params=["files", pytest.param("spark", marks=pytest.mark.spark)])
def reader(request):
    return request.getfixturevalue(request.param)


def save(frame, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    getattr(frame, f"to_{path.suffix[1:]}")(path, index=False)


def means(engine, source):
    return set(pd.read_csv(engine.aggregate(source))[["metric", "units", "mean"]].itertuples(index=False, name=None))


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize("folder", ["test=a b", "test=a/low=7"])
def test_shards_are_matched_by_name_and_keep_their_own_columns(reader, tmp_path, suffix, folder):
    save(ROWS, tmp_path / "rows" / folder / f"part-0.{suffix}")
    save(ROWS[["arm", "high", "low"]], tmp_path / "rows" / folder / f"part-1.{suffix}")
    assert means(reader, tmp_path / "rows") == {("low", 4, 1), ("high", 4, 10)}


@pytest.mark.spark
def test_a_column_that_the_first_shard_lacks_is_read(spark, tmp_path):
    save(ROWS[["arm", "low"]], tmp_path / "rows" / "part-0.parquet")
    save(ROWS, tmp_path / "rows" / "part-1.parquet")
    assert means(spark, tmp_path / "rows") == {("low", 4, 1), ("high", 4, 5)}


def test_a_sample_shows_the_columns_of_all_its_files(files, tmp_path):
    save(ROWS[["arm", "low"]], tmp_path / "rows" / "part-0.parquet")
    save(ROWS, tmp_path / "rows" / "part-1.parquet")
    assert "'high'" in files.run(tmp_path / "rows", "--print-sql").stdout


def test_a_name_is_text_in_a_spreadsheet_and_itself_when_read_back(files, built):
    out = files.aggregate(files.put({"arm": NAMES * 2, "sales": [-1.0] * 7 + [-2.0] * 7}))
    written = pd.read_csv(out)
    assert list(written.arm) == ["''=1", "'quoted", "'+1", "'-10%", "'=1+1", "'@a", "control"]
    assert set(written["mean"]) == {-1.5}
    assert built(out, select="arms").table("arms").select("arm").order("arm").fetchall() == [(name,) for name in NAMES]


def test_the_first_version_wrote_names_unchanged(files, built):
    out = files.aggregate(files.put({"arm": ["control", "b"] * 2, "sales": [1, 2, 3, 4]}))
    pd.read_csv(out).replace({"b": "'=1"}).assign(**{"written by overlift": "0.1.0"}).to_csv(out, index=False)
    assert built(out, select="arms").table("arms").min("arm").fetchall() == [("'=1",)]
