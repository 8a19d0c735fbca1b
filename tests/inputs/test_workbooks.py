"""Workbooks as people lay them out give the plain table's rows, or a message that names the cause."""

from zipfile import ZipFile

import openpyxl
import pytest

from overlift.errors import Refusal
from overlift.inputs.files import File
from overlift.inputs.workbooks import read_workbook

HEADER = ["experiment", "variant", "users", "conversions"]
ROWS = [["t", "control", 1000, 50], ["t", "b", 1000, 57]]
EXPECTED = [("t", "b", 1000, 0.057), ("t", "control", 1000, 0.05)]


@pytest.fixture
def book(tmp_path):
    def save(merged=(), **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
            for cells in merged:
                sheet.merge_cells(cells)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def read(staged):
    return staged.connection.table("summary_rows").select("experiment, arm, units, mean").order("all").fetchall()


def test_every_sheet_with_a_header_is_read_and_the_others_are_listed(stage, book):
    path = book(
        about=[["Owner", "Ann"], ["Year", 2024]], one=[HEADER, ROWS[0]], two=[["Title"], HEADER, ROWS[1]], no=[]
    )
    staged = stage(path)
    assert read(staged) == EXPECTED
    assert staged.source.passed_over == {f"{path}:about": "it has no header that names an arm"}
    assert read(stage(f"{path}:two")) == EXPECTED[:1]
    with pytest.raises(Refusal, match="It has: about, one, two, no"):
        stage(f"{path}:three")


@pytest.mark.parametrize("is_header", [lambda row: "variant" in row, lambda row: 0])
def test_a_sheet_is_not_dropped_for_a_column_with_another_name(book, is_header):
    path = book(one=[HEADER, *ROWS], two=[["Title"], ["experiment", "cell", "users", "conversions"], *ROWS])
    tables = read_workbook(File(path), is_header, {})
    assert [(table.sheet, table.header[1]) for table in tables] == [("one", "variant"), ("two", "cell")]


@pytest.mark.parametrize("name", ["t", 101])
def test_a_merged_label_belongs_to_each_of_its_rows(stage, book, name):
    path = book(["A2:A3"], one=[HEADER, [name, *ROWS[0][1:]], ROWS[1]])
    assert read(stage(path)) == [(str(name), *row[1:]) for row in EXPECTED]


def test_a_merged_count_is_not_given_to_each_arm(stage, book):
    with pytest.raises(Refusal, match="row 3, column users: an empty cell"):
        stage(book(["C2:C3"], one=[HEADER, *ROWS]))


@pytest.mark.parametrize(
    ("merged", "header"),
    [
        (["A1:A2", "B1:B2", "C1:D1"], [["experiment", "variant", "Results"], [None, None, "users", "conversions"]]),
        ([], [["experiment", "variant", "Results"], [None, None, "users", "conversions"]]),
        (["A1:B1", "C1:D1"], [["Setup", None, "Results"], HEADER]),
        ([], [[None, None, "users", "conversions"], ["experiment", "variant"]]),
    ],
)
def test_a_header_of_two_rows_reads_like_one(stage, book, merged, header):
    assert read(stage(book(merged, one=[*header, *ROWS]))) == EXPECTED


def test_the_upper_row_of_a_header_names_the_metrics(stage, book):
    header = [["arm", "users", "revenue", None, "pages"], [None, None, "mean", "sd", "mean", "sd"]]
    staged = stage(book(["A1:A2", "B1:B2", "C1:D1", "E1:F1"], one=[*header, ["control", 10, 5, 2, 7, 3]]))
    rows = staged.connection.table("summary_rows").select("metric, mean, variance").order("all").fetchall()
    assert rows == [("pages", 7, 9), ("revenue", 5, 4)]


@pytest.mark.parametrize(("stored", "is_read"), [(b"<v />", False), (b"<v>0</v>", False), (b"<v>57</v>", True)])
def test_a_formula_needs_its_stored_value(stage, book, tmp_path, stored, is_read):
    path = book(about=[["=1+1"]], one=[HEADER, ROWS[0], ["t", "b", 1000, "=50+7"]])
    with ZipFile(path) as old, ZipFile(tmp_path / "saved.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<v></v>", b"<v />").replace(b"<v />", stored))
    if is_read:
        assert read(stage(tmp_path / "saved.xlsx")) == EXPECTED
    else:
        with pytest.raises(Refusal, match="sheet one, cell D3: its formula has no stored value"):
            stage(tmp_path / "saved.xlsx")
