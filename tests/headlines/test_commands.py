import csv
import io
import json
import shutil
import sys

import pytest

import overlift
from overlift.headlines.answers import AnswerSheet


@pytest.fixture(scope="module")
def export(tmp_path_factory, simulate):
    file = tmp_path_factory.mktemp("export") / "tests.csv"
    history = simulate(tests=30)
    history.loc[0, "headline"] = '=HYPERLINK("x"), </td><img src=x> $a_b^$ kittens'
    history.to_csv(file, index=False)
    overlift.build(file, file.parent / "history", select=["headline_questions", "headline_examples"])
    return file


@pytest.fixture
def history(export, tmp_path):
    return shutil.copytree(export.parent / "history", tmp_path / "history")


@pytest.fixture
def questions(cli, history):
    return list(csv.DictReader(io.StringIO(cli("export", "--history", history).stdout)))


def test_score_ranks_drafts_as_people_save_them(cli, history, tmp_path):
    drafts = tmp_path / "drafts.txt"
    drafts.write_bytes('\ufeffOur "budgets", again\r\n\r\n  Some kittens \r\n=1+1\r\n'.encode())
    header, *rows = csv.reader(io.StringIO(cli("score", drafts, "--history", history).stdout))
    assert header == ["headline", "score"]
    assert [headline for headline, _ in rows] == ["Some kittens", "'=1+1", 'Our "budgets", again']


@pytest.mark.parametrize(
    ("drafts", "message"),
    [(b"\n \n", "is empty"), (b"caf\xe9", "not UTF-8"), (b"a\n" + b"b" * 2001, "line 2")],
)
def test_bad_drafts_are_refused(cli, history, drafts, message):
    result = cli("score", "-", "--history", history, input=drafts)
    assert result.exit_code == 1
    assert message in result.stderr


def test_score_says_why_a_history_cannot_teach(cli, simulate, tmp_path):
    overlift.build(simulate(tests=3), tmp_path, select=["headline_examples"])
    assert "at least 20 stories" in cli("score", "-", "--history", tmp_path, input="a").stderr


def test_the_export_has_both_orders_and_no_outcome(cli, history, questions):
    assert list(questions[0]) == ["question", "first_headline", "second_headline", "probability"]
    asked = {(row["first_headline"], row["second_headline"]) for row in questions}
    assert len(asked) == 30 * 3 * 2
    assert asked == {(second, first) for first, second in asked}
    assert not any(first.startswith("=") for first, _ in asked)
    assert len(json.loads(cli("export", "--history", history, "--best-and-worst", "--format", "json").stdout)) == 60


def test_imported_answers_show_in_every_later_report(cli, export, history, questions, tmp_path):
    answers = tmp_path / "answers.csv"
    lines = [f"{row['question']};{'0,9' if 'kittens' in row['first_headline'] else '0,2'}" for row in questions]
    answers.write_text("\r\n".join(["\ufeffQuestion;Probability", "", *lines]), "utf-8")
    assert cli("import", answers, "--history", history, "--judge", "mine").exit_code == 0

    rows = json.loads(cli("bench", export, "--out", history, "--format", "json").stdout)
    (mine,) = [row for row in rows if (row["judge"], row["benchmark"]) == ("mine", "best_against_worst")]
    tests = [[row["headline"].endswith("kittens") for row in test] for test in _tests(export)]
    assert mine["accuracy"] == pytest.approx(sum(0.5 + (test[-1] - test[0]) / 2 for test in tests) / 30)
    findings = json.loads((history / "findings.json").read_text("utf-8"))
    assert not [fault for fault in findings["faults"] if "headline" in fault or "text_prior" in fault]
    page = (history / "report.html").read_text("utf-8")
    assert ">mine<" in page
    assert "<img src=x>" not in page


def _tests(export):
    with export.open() as file:
        rows = list(csv.DictReader(file))
    return [sorted(rows[at : at + 3], key=lambda row: int(row["conversions"])) for at in range(0, len(rows), 3)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("question,probability\n{0},1.2", "row 2, column probability: '1.2'"),
        ("question,probability\n\n{0},nan", "row 3, column probability: 'nan'"),
        ("question,probability\nq0,0.5", "no question 'q0'"),
        ("question,probability\n{0},0.5\n{0},0.6", "already has another probability"),
        ("question,probability\n{0},0.5", "no pair in both orders"),
        ("question,score\n{0},0.5", "needs the columns question and probability"),
    ],
)
def test_bad_answers_are_refused_and_nothing_is_stored(cli, history, questions, tmp_path, text, message):
    (tmp_path / "answers.csv").write_text(text.format(questions[0]["question"]))
    result = cli("import", tmp_path / "answers.csv", "--history", history, "--judge", "mine")
    assert result.exit_code == 1
    assert message in result.stderr
    assert not (history / "judges").exists()


@pytest.mark.parametrize("name", ["../up", "ngram", "Jev", ""])
def test_an_imported_judge_needs_a_plain_name_of_its_own(cli, export, history, name):
    assert "name" in cli("import", export, "--history", history, "--judge", name).stderr


def test_an_unknown_judge_or_a_missing_extra_is_explained(cli, export, history, monkeypatch):
    assert "Choose from ngram, transformer, jev" in cli("bench", export, "--out", history, "--judge", "x").stderr
    monkeypatch.delitem(sys.modules, "overlift.headlines.jev", raising=False)
    monkeypatch.setitem(sys.modules, "typesafe_sdk", None)
    assert "pip install '.[jev]'" in cli("bench", export, "--out", history, "--judge", "jev").stderr


def test_a_sheet_survives_half_a_line(tmp_path):
    sheet = AnswerSheet(tmp_path, "mine")
    sheet.update({("a\nb", "c"): 0.25})
    sheet.file.write_bytes(sheet.file.read_bytes() + b'["c","a')
    with sheet.adding() as add:
        add(("c", "d"), 1.0)
    assert sheet.read() == {("a\nb", "c"): 0.25, ("c", "d"): 1.0}


@pytest.mark.parametrize(
    "content", [b"my notes", b'{"about":"headline answers written by overlift","format_version":2}\n']
)
def test_a_file_that_is_not_ours_to_read_is_left_alone(tmp_path, content):
    sheet = AnswerSheet(tmp_path, "mine")
    sheet.file.parent.mkdir()
    sheet.file.write_bytes(content)
    with pytest.raises(overlift.Refusal, match="upgrade"):
        sheet.update({("a", "b"): 0.5})
    assert sheet.file.read_bytes() == content


def test_a_build_names_the_answers_that_it_cannot_read(export, history):
    (history / "judges").mkdir()
    (history / "judges" / "notes.jsonl").write_text("my notes")
    with pytest.raises(overlift.Refusal, match=r"^\S+notes\.jsonl does not hold answers"):
        overlift.build(export, history, select=["headline_accuracy"])
