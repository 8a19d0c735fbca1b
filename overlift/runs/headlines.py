"""What the `overlift headlines` commands do."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

import overlift
from overlift.engine.results import open_history
from overlift.engine.tables import Row, fetch, read_tables
from overlift.errors import Refusal
from overlift.headlines.answers import BUILT_IN, AnswerSheet, Question
from overlift.headlines.examples import Examples, required
from overlift.headlines.files import read_answers
from overlift.headlines.judges import NAMES, load_judge


def bench(
    sources: Sequence[str], out: Path, judge_name: str, model: str | None, all_pairs: bool, **options: Any
) -> str:
    """Have a judge answer, write the report, and return the name under which the judge appears in it."""
    if judge := load_judge(judge_name, out, model):
        # Built elsewhere, so that the last report stays whole if the judge fails.
        with TemporaryDirectory() as aside:
            wanted = ["headline_questions", "headline_examples"]
            with open_history(overlift.build(sources, aside, select=wanted, **options)) as tables:
                judge.answer(tables, list(_by_id(questions(tables, all_pairs)).values()))
    overlift.report(sources, out, **options)
    return judge.sheet.judge if judge else judge_name


def summary(history: Path, judge: str) -> tuple[list[Row], str | None]:
    """Every judge's accuracy and the rules of thumb's; and if `judge` is not among them, the reason."""
    with read_tables(history) as tables:
        rows = tables.rows("headline_accuracy", gap=None) + [
            rule | {"judge": f"rule: {rule['rule']}", "benchmark": "best_against_worst"}
            for rule in tables.rows("headline_rules")
        ]
        splits = {row["split"] for row in rows}
        shown = [
            "judge",
            "benchmark",
            "split",
            "pairs",
            "accuracy",
            "accuracy_low",
            "accuracy_high",
            "first_slot",
            "answered_share",
        ]
        reason = tables.why_empty("headline_examples" if judge == BUILT_IN else "headline_pairs")
        return [
            {column: row.get(column) for column in shown} | {"split": row["split"] or "all"}
            for row in rows
            if row["split"] is None or len(splits) > 2
        ], None if tables.row("headline_accuracy", judge=judge) else reason or "it has answered none of these pairs"


def score(drafts: Sequence[str], history: Path, judge_name: str, model: str | None) -> list[Row]:
    """The drafts and their scores, the best first."""
    from overlift.headlines import ngram

    with open_history(history) as tables:
        judge = load_judge(judge_name, history, model)
        scores = judge.score(tables, drafts) if judge else ngram.score(Examples.read(tables), drafts)
    ranked = sorted(zip(drafts, scores, strict=True), key=lambda scored: -scored[1])
    return [{"headline": draft, "score": round(float(value), 6)} for draft, value in ranked]


def questions(tables: duckdb.DuckDBPyConnection, all_pairs: bool) -> list[Row]:
    rows = fetch(required(tables, "headline_questions"))
    return [row for row in rows if row.pop("is_best_against_worst") or all_pairs]


def import_answers(file: Path, history: Path, judge_name: str) -> int:
    """Store a file's answers under a judge's name, and return how many there were."""
    if judge_name.lower() in NAMES:
        raise Refusal(f"{judge_name} is one of overlift's own judges. Choose another name.")
    sheet = AnswerSheet(history, judge_name)
    with open_history(history) as tables:
        answers = read_answers(file, _by_id(questions(tables, all_pairs=True)))
    sheet.update(answers)
    return len(answers)


def _by_id(rows: list[Row]) -> dict[str, Question]:
    return {row["question"]: (row["first_headline"], row["second_headline"]) for row in rows}
