import gzip
import json
import sqlite3
from contextlib import closing

import duckdb
import pandas as pd
import pytest

from overlift.errors import Refusal
from overlift.inputs import source_name

FRAME = pd.DataFrame(
    {"test": ["1.1", "1.1", "1.10", "1.10"], "arm": ["no", "yes"] * 2, "users": 100, "clicks": [1, 2, 3, 4]}
)
EXPECTED = [
    ("1.1", "no", 100, 0.01),
    ("1.1", "yes", 100, 0.02),
    ("1.10", "no", 100, 0.03),
    ("1.10", "yes", 100, 0.04),
]


def database(path):
    with duckdb.connect(path) as connection:
        connection.from_df(FRAME).create("results")


def query(path):
    FRAME.to_parquet(path.with_name("beside.parquet"))
    path.write_text("-- Mine.\nselect * from 'beside.parquet';")


def workbook(path):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"notes": ["none"]}).to_excel(book, sheet_name="About")
        FRAME.to_excel(book, startrow=2, startcol=1, index=False)


def folder(path):
    (path / "deeper").mkdir(parents=True)
    FRAME[:1].to_csv(path / "a.csv")
    FRAME[1:2].to_json(path / "b.json", orient="records")
    FRAME[2:3].to_parquet(path / "c.parquet")
    FRAME[3:].to_parquet(path / "deeper" / "d.parquet")
    (path / "notes.txt").write_text("Not data.")


WRITERS = {
    "it's [1].CSV": FRAME.to_csv,
    "a.tsv": lambda path: FRAME.to_csv(path, sep="\t"),
    "a.csv.gz": lambda path: path.write_bytes(gzip.compress(FRAME.to_csv().encode())),
    "it's [1].parquet": FRAME.to_parquet,
    "a [1].json": lambda path: FRAME.to_json(path, orient="records"),
    "a.jsonl.gz": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "a.xlsx": workbook,
    "a.duckdb": database,
    "a.sql": query,
    "folder": folder,
    "partitioned": lambda path: FRAME.to_parquet(path, partition_cols=["test"]),
}


def read(staged):
    return staged.connection.table("summary_rows").select("experiment, arm, units, mean").order("all").fetchall()


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_rows_and_names_stay_text(stage, tmp_path, name):
    WRITERS[name](tmp_path / name)
    assert read(stage(tmp_path / name)) == EXPECTED


def test_a_folder_lists_the_files_that_are_not_read(stage, tmp_path):
    folder(tmp_path / "all")
    for name in ("_old.csv", "chart.png", ".DS_Store", "_SUCCESS"):
        (tmp_path / "all" / name).touch()
    listed = stage(tmp_path / "all").source.passed_over
    assert sorted(listed) == [str(tmp_path / "all" / name) for name in ("_old.csv", "chart.png", "notes.txt")]


def save(frame, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".json":
        frame.to_json(path, orient="records")
    else:
        getattr(frame, f"to_{path.suffix[1:].replace('xlsx', 'excel')}")(path, index=False)


@pytest.mark.parametrize("suffix", ["csv", "parquet", "json", "xlsx"])
@pytest.mark.parametrize("folders", ["test={}", "test={}/users=7", "Users=7/test={}"])
def test_a_folder_gives_a_column_unless_the_file_has_its_own(stage, tmp_path, suffix, folders):
    for name, rows in FRAME.groupby("test"):
        save(rows.drop(columns="test"), tmp_path / folders.format(name.replace(".", "%2E")) / f"data.{suffix}")
    assert read(stage(tmp_path)) == EXPECTED


def test_parquet_keeps_its_own_column_and_blank_rows_get_none_from_folders(stage, tmp_path):
    save(FRAME, tmp_path / "one" / "test=other" / "x.parquet")
    assert read(stage(tmp_path / "one")) == EXPECTED
    (tmp_path / "test=1.1").mkdir()
    (tmp_path / "test=1.1" / "x.csv").write_text("arm,users,clicks\nno,100,1\n\n,,\nyes,100,2\n")
    assert read(stage(tmp_path / "test=1.1")) == EXPECTED[:2]


@pytest.mark.parametrize("sign", ["_delta_log/0.json", "metadata/v1.metadata.json", ".hoodie/hoodie.properties"])
@pytest.mark.parametrize("source", ["", "table", "table/data", "table/**/*.parquet"])
def test_a_table_that_keeps_superseded_files_is_refused(stage, tmp_path, sign, source):
    save(FRAME, tmp_path / "table" / "data" / "part-0.parquet")
    (tmp_path / "table" / sign).parent.mkdir()
    (tmp_path / "table" / sign).write_text("{}")
    with pytest.raises(Refusal, match="also hold deleted and replaced rows"):
        stage(tmp_path / source)


@pytest.mark.parametrize("keys", [10, 100])
def test_json_may_have_many_optional_keys(stage, tmp_path, keys):
    records = [
        {name: str(value) for name, value in record.items()} | {f"note_{at}_{key}": "x" for key in range(keys)}
        for at, record in enumerate(FRAME.to_dict("records"))
    ]
    (tmp_path / "a.json").write_text(json.dumps(records))
    assert read(stage(tmp_path / "a.json")) == EXPECTED


def test_a_sqlite_file_is_refused_before_duckdb_opens_it(stage, tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as connection:
        FRAME.to_sql("results", connection)
    with pytest.raises(Refusal, match="is a SQLite database"):
        stage(tmp_path / "a.db")


def test_a_refusal_holds_nothing_that_a_terminal_would_obey(stage):
    name = "t\x1b]0;HI\x07\x9b2J\u202e"
    with pytest.raises(Refusal) as refusal:
        stage(f"experiment,arm,users,clicks\n{name},a,10,1\n{name},a,10,2\n").tables()
    assert r"t\x1b]0;HI\x07\x9b2J\u202e" in str(refusal.value)


def test_frames_globs_and_named_tables(stage, tmp_path):
    FRAME[:2].to_csv(tmp_path / "one.csv")
    FRAME[2:].to_csv(tmp_path / "two.csv")
    database(tmp_path / "a.duckdb")
    assert read(stage(FRAME.set_index("test"))) == EXPECTED
    assert read(stage(tmp_path / "*.csv", tmp_path / "one.csv")) == EXPECTED
    assert read(stage(f"{tmp_path}/a.duckdb:results")) == EXPECTED
    with pytest.raises(Refusal, match="It has: results"):
        stage(f"{tmp_path}/a.duckdb:other")


def test_a_file_is_one_experiment_unless_it_is_a_shard(stage, tmp_path):
    (tmp_path / "all" / "checkout").mkdir(parents=True)
    for at, name in enumerate(["banner.v2.csv", "checkout/part-0.csv", "checkout/part-1.csv"]):
        (tmp_path / "all" / name).write_text(f"arm,sales\na,{at}\nb,1\n")
    assert stage(tmp_path / "all")("experiments", "experiment") == [("banner.v2",), ("checkout",)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.parquet", "junk", "a.parquet can't be read"),
        ("a.xlsx", "junk", "can't be read as a workbook"),
        ("a.json", "{junk", "a.json can't be read"),
        ("a.csv.gz", "junk", "a.csv.gz can't be read"),
        ("a.duckdb", "junk", "a.duckdb can't be read"),
        ("a.sql", "create table t as select 1", "one select and nothing else"),
        ("a.pdf", "junk", "can't tell its format"),
    ],
)
def test_a_broken_file_is_refused(stage, tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(Refusal, match=message):
        stage(tmp_path / name)


def test_a_bad_value_in_parquet_names_its_own_file_and_row(stage, tmp_path):
    FRAME.to_parquet(tmp_path / "a.parquet")
    FRAME.assign(clicks=[1, 2, 300, 4]).to_parquet(tmp_path / "b.parquet")
    with pytest.raises(Refusal, match=r"b\.parquet, row 3, column clicks: '300'"):
        stage(tmp_path)


def test_a_file_never_counts_twice_under_a_path_with_a_colon(stage, tmp_path):
    rows, folder = pd.DataFrame({"test": "e", "arm": [*"abab"], "sales": [1, 2, 3, 4]}), tmp_path / "10:30"
    save(rows, folder / "a.csv")
    save(rows, tmp_path / "a.xlsx")
    for sources in ([folder, folder / ".." / "10:30" / "a.csv"], [tmp_path / "a.xlsx", f"{tmp_path}/a.xlsx:Sheet1"]):
        assert stage(*sources)("cells", "units") == [(2,), (2,)]
    save(rows, folder / "a copy.csv")
    with pytest.raises(Refusal, match="are the same file"):
        stage(folder)


def test_files_that_would_count_twice_or_do_not_match_are_refused(stage, tmp_path):
    for name in ("a.csv", "a copy.csv"):
        (tmp_path / name).write_text("test,arm,sales\ne,a,1\ne,b,2\n")
    with pytest.raises(Refusal, match="are the same file"):
        stage(tmp_path)
    with pytest.raises(Refusal, match="Give files of one kind"):
        stage(tmp_path / "a.csv", FRAME)
    with pytest.raises(Refusal, match="does not exist"):
        stage(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("demo", "demo"),
        ("a/My tests.csv.gz", "My-tests"),
        ("exports/*.csv", "exports"),
        ("w.duckdb:ab", "w-ab"),
    ],
)
def test_source_name(source, name):
    assert source_name([source]) == name
