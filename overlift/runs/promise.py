"""What to promise for the experiments in an export, under the prior of an earlier report or with none."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from overlift.engine.execute import log
from overlift.engine.results import DATABASE, open_history
from overlift.engine.tables import Row
from overlift.engine.templates import literal
from overlift.errors import Refusal
from overlift.runs.run import open_run
from overlift.settings import Settings
from overlift.text import wording
from overlift.text.output import printable

STAND_INS = {"metrics": "matched_metrics", "priors": "borrowed_priors"}
"""A new experiment takes its priors, and which way is better, from the history. The rest is as in any build.
The order matters: `matched_metrics` is built before any model reads `metrics`, and `borrowed_priors` reads both."""
PROMISE = ("promised_lift", "promised_low", "promised_high")
SHOWN = (
    "experiment",
    "metric",
    "arm",
    "is_best",
    "observed_lift",
    *PROMISE,
    "prob_better",
    "method",
    "caution",
)


def promise(export: Sequence[Any], history: Path | None, history_metric: str | None, settings: Settings) -> list[Row]:
    """A row for each treatment, the best of each experiment first."""
    is_simulated = False
    if history:
        with closing(open_history(history)) as results:
            if not {"priors", "metrics"} <= {name for (name,) in results.table("models").select("name").fetchall()}:
                raise Refusal(f"{history} has no prior. Build it again without --select, or with --select priors.")
            ((is_simulated,),) = results.table("run").select("is_simulated").fetchall()
    rows = _rows(export, history, history_metric, settings)
    return [{name: row[name] for name in SHOWN} | {"sentence": _sentence(row, is_simulated)} for row in rows]


def _rows(export: Sequence[Any], history: Path | None, history_metric: str | None, settings: Settings) -> list[Row]:
    with open_run(settings, history_metric=history_metric) as run:
        run.read(export)
        if history:
            file = history if history.is_file() else history / DATABASE
            run.database.execute(f"attach {literal(file)} as history (type duckdb, read_only)")
            for table in STAND_INS:
                run.supply(f"history_{table}", run.database.connection.table(f"history.{table}"))
        for name, stand_in in STAND_INS.items():
            run.supply(name, run.table(stand_in))
        rows = run.rows("new_promises")
        given = {row["experiment"] for row in run.rows("screened_experiments")}
        reasons = sorted({row["no_inference_reason"] for row in run.rows("arms")} - {None})
    why = f" An arm is not compared if {', or if '.join(reasons)}." if reasons else ""
    if not rows:
        raise Refusal(
            f"The export has no experiment with two arms to compare, each with two units and a variance.{why}"
        )
    if skipped := given - {row["experiment"] for row in rows}:
        log.warning(
            "Skipped, with no two arms to compare: %s.%s",
            printable(wording.shorten(", ".join(sorted(skipped)), 200)),
            why,
        )
    return rows


def _sentence(row: Row, is_simulated: bool) -> str:
    arm = wording.shorten(row["arm"])
    baseline = "the control" if row["has_control"] else "the test's average"
    clauses = [f"{arm} showed {wording.lift(row['observed_lift'])} against {baseline}"]
    if not row["can_promise"]:
        clauses = [f"{arm} gets no promise of a relative lift, because its baseline is too near zero"]
    clauses[0] += f" ({'lower' if row['direction'] < 0 else 'higher'} is better)"
    if row["lead"] is not None:
        clauses.append(
            f"it is {wording.percent(row['lead'])} ahead of the next arm, {wording.shorten(row['next_arm'])}"
        )
    if row["method"] == "overlift":
        past = wording.plural(row["experiments"], "SIMULATED experiment" if is_simulated else "past experiment")
        promised = f"{_promised(row)}, and " if row["can_promise"] else ""
        chance = f"its chance of being truly better is {wording.share(row['prob_better'])}"
        clauses.append(f"going by {past} on {wording.shorten(row['history_metric'])}, {promised}{chance}")
    elif row["method"] == "hybrid":
        corrects = f"corrects for picking the best of {row['candidates']}"
        if row["candidates"] == 1:
            corrects = "has nothing to correct with one treatment, so a barely significant win is still flattered"
        clauses.append(f"{_promised(row)} by the hybrid estimator, which needs no prior ({row['lack']}) and {corrects}")
    elif not row["is_best"]:
        clauses.append("with no prior, only the best arm gets a promise")
    return " ".join(filter(None, [row["caution"], "; ".join(clauses) + ".", row["premises"]]))


def _promised(row: Row) -> str:
    span = " to ".join("unbounded" if row[end] is None else wording.lift(row[end]) for end in PROMISE[1:])
    is_gain = row["direction"] * (row["promised_lift"] or 0) > 0
    return f"promise {'' if is_gain else 'no gain, and expect '}{wording.lift(row['promised_lift'])} ({span})"
