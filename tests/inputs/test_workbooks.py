"""Workbooks as people lay them out give the plain table's rows, or a message that names the cause."""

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
    assert staged.source.passed_over == {f"{path}:about": "it has no header"}
    assert read(stage(f"{path}:two")) == EXPECTED[:1]
    with pytest.raises(Refusal, match="It has: about, one, two, no"):
        stage(f"{path}:three")


@pytest.mark.parametrize("is_header", [lambda row: "variant" in row, lambda row: 0])
def test_a_sheet_is_not_dropped_for_a_column_with_another_name(book, is_header):
    path = book(one=[HEADER, *ROWS], two=[["Title"], ["experiment", "cell", "users", "conversions"], *ROWS])
    tables = read_workbook(File(path), is_header, {})
    assert [(table.sheet, table.header[1]) for table in tables] == [("one", "variant"), ("two", "cell")]
