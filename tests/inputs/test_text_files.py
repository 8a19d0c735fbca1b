"""Encodings, short rows and headers of two rows."""

import gzip
import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from overlift.errors import Refusal
from overlift.inputs.delimited import read_delimited
from overlift.inputs.files import File

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
NAMES = ["plain", "é", "café", "Größe", "año", "€5 off", "it\u2019s", "™", "variação", "Å"]


def cells(path, encoding=None):
    table = read_delimited(File(path), encoding, lambda row: "arm" in row)
    rows = [list(row.values()) for row in table.stream.read_all().to_pylist()]
    if table.refusal:
        raise table.refusal
    return [table.header, *rows]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_small_file_with_one_accent_reads_alike_in_each_encoding(tmp_path, encoding):
    for name in NAMES:
        for gap in ",;\t":
            rows = [["arm", "units", "conversions"], [name, "10", "1"]]
            (tmp_path / "a.csv").write_bytes("\r\n".join(map(gap.join, rows)).encode(encoding))
            assert cells(tmp_path / "a.csv") == rows


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_json_and_compressed_files_may_have_any_of_the_encodings(stage, tmp_path, encoding):
    records = json.dumps([{"arm": "café", "units": 10, "conversions": 1}], ensure_ascii=False)
    (tmp_path / "a.json").write_bytes(records.encode(encoding))
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress("arm,units,conversions\ncafé,10,1\n".encode(encoding)))
    for name in ("a.json", "a.csv.gz"):
        assert stage(tmp_path / name).connection.table("summary_rows").select("arm").fetchall() == [("café",)]


def test_the_setting_overrides_the_encoding(tmp_path):
    (tmp_path / "a.csv").write_bytes("arm,sales\nДЖ,1\n".encode("cp1251"))
    assert cells(tmp_path / "a.csv", "cp1251")[1] == ["ДЖ", "1"]
    with pytest.raises(Refusal, match="can't be decoded"):
        cells(tmp_path / "a.csv", "utf-8")


def check_short_rows(path, rows):
    lines = [",".join(f'"{cell}"' if "," in cell else cell for cell in row) for row in rows]
    path.write_text("".join(f"{line.rstrip(',')}\n" for line in ["arm,b,c,d", *lines]))
    assert cells(path)[1:] == rows


ROW = st.tuples(st.just("a"), st.just("1"), *[st.sampled_from(["", "2", "x,y"])] * 2).map(list)


@given(rows=st.lists(ROW, min_size=1, max_size=30))
def test_a_row_without_its_trailing_separators_reads_like_one_with_them(tmp_path, rows):
    check_short_rows(tmp_path / "a.csv", rows)


@pytest.mark.parametrize("share", [0.001, 0.5, 1])
def test_short_rows_keep_their_places_in_a_long_file(tmp_path, share):
    draw = random.Random(1).random
    rows = [["a" * 100, str(number), "2", "" if draw() < share else "3"] for number in range(30_000)]
    check_short_rows(tmp_path / "a.csv", rows)


@pytest.mark.parametrize("ending", ["Source: our dashboard\n", 'b,"2\nc,3,4\n', 'b,"2'])
def test_a_note_or_an_open_quote_is_no_short_row(tmp_path, ending):
    (tmp_path / "a.csv").write_text(f"arm,sales,pages\na,1,2\n{ending}")
    with pytest.raises(Refusal, match=r"row 3: .* does not have the header's 3 fields"):
        cells(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("arm,Revenue,,Pages,\n,mean,sd,mean,sd\n", "arm,Revenue mean,Revenue sd,Pages mean,Pages sd"),
        (",Revenue,,Pages,\narm,mean,sd,mean,sd\n", "arm,Revenue mean,Revenue sd,Pages mean,Pages sd"),
        ("Test,Checkout,May\n,arm,x,y,z\n", ",arm,x,y,z"),
        ("Test,Checkout,May,,\n,arm,x,y,z\n", ",arm,x,y,z"),
        ("arm,x,y,z,\n", "arm,x,y,z,"),
    ],
)
def test_a_second_row_of_names_joins_the_header_and_a_title_does_not(tmp_path, text, header):
    (tmp_path / "a.csv").write_text(f"{text}a,b,c,d,e\n")
    assert cells(tmp_path / "a.csv") == [header.split(","), [*"abcde"]]
