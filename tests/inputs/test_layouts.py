"""Headers that no known name marks, and tables that no option can read."""

import json

import openpyxl
import pytest


def test_a_header_with_no_known_name_under_comments(analyst):
    rows = "# ---\n# Shop, all sites\n# Free form\n# ---\n\n"
    rows += "Experience,Total users,Purchases\nx-Control,900,90\nx-V1,900,99\n"
    assert analyst.build(rows).lifts() == {("export", "x-V1"): 0.1}


def test_a_row_of_data_is_not_taken_for_the_header(analyst):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, gifts in (("Control", "NNNY"), ("Catalog", "NNYY")):
        sheet = book.create_sheet(name)
        for row in [["Who", "Donated"], *([f"{name[:2]}{at}", gift] for at, gift in enumerate(gifts))]:
            sheet.append(row)
    book.save(path := analyst.folder / "gifts.xlsx")
    assert analyst.build(path).lifts() == {("gifts", "Catalog"): 1}


def test_a_header_that_comes_again_is_skipped(analyst):
    header = "test,arm,users,conversions\n"
    analyst.build(f"{header}t,A,90,9\nt,B,90,18\n{header}u,A,90,9\nu,B,90,9\n")
    assert analyst.lifts() == {("t", "B"): 1, ("u", "B"): 0}


def test_a_pivot_tables_names(analyst):
    assert analyst.build("Variant,Sum of Users,Sum of Conversions\nA,90,9\nB,90,18\n").lifts() == {("export", "B"): 1}


def test_scores_before_and_after_are_no_arms(analyst):
    rows = "treat,baseline_score,endline_score\n0,50,50\n0,40,30\n1,45,60\n1,47,60\n"
    assert analyst.build(rows, knows=["arm=treat"]).lifts() == {("export", "1"): 0.5}


@pytest.mark.parametrize(
    ("name", "rows", "advice"),
    [
        ("a.csv", ",Variant,,Control,\nWeek,Visitors,Orders,Visitors,Orders\nWk 1,900,9,900,8\n", "side by side"),
        ("a.csv", "Metric,A (current),B (new)\nSent,900,900\nClicks,70,81\n", "a column for each arm"),
        ("a.csv", ",Blue,Green\nVisitors,900,900\nTrials,70,81\n", "a column for each arm"),
        ("a.csv", "Metric,Blue,Green,Diff\nUsers,900,900,0\nApproved,70,81,11\n", "a column for each arm"),
        ("a.csv", "Variation,Conversions / Visitors\nA,70 / 900\nB,81 / 900\n", "Split it into two"),
        ("a.csv", "Device,arm,n,clicks\nPC,A,90,9\n,B,91,8\nTV,A,80,7\n,B,81,6\n", "stands for the one above"),
        ("a.json", json.dumps([{"event": "buy", "properties": {"variant": "A"}}]), "Flatten them"),
    ],
)
def test_a_table_that_no_option_can_read_is_refused_with_its_remedy(analyst, name, rows, advice):
    result = analyst.run("build", analyst.save(rows, name), "--out", analyst.folder / "out")
    assert (advice in result.stderr, "--column" in result.stderr) == (True, False)


def test_headlines_are_offered_as_the_arms(analyst):
    rows = [f"{test},Story {test} take {at},{at == 0},1000,{50 + 5 * at}\n" for test in range(9) for at in range(3)]
    analyst.build("test_id,headline,is_original,impressions,clicks\n" + "".join(rows), knows=["arm=headline"])
    assert sorted(analyst.lifts().values()) == [0.1] * 9 + [0.2] * 9
