"""What to promise for the experiments in an export, under the prior of an earlier report or the default one."""

from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import duckdb

from overlift.engine.execute import log
from overlift.engine.results import open_history
from overlift.engine.tables import Row
from overlift.errors import Refusal
from overlift.runs.history import attach_history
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
            ((is_simulated,),) = results.table("run").select("is_simulated").fetchall()
    rows = _rows(export, history, history_metric, settings)
    return [{name: row[name] for name in SHOWN} | {"sentence": _sentence(row, is_simulated)} for row in rows]


def _rows(export: Sequence[Any], history: Path | None, history_metric: str | None, settings: Settings) -> list[Row]:
    with open_run(settings, history_metric=history_metric) as run:
        run.read(export)
        if history:
            attach_history(run.database, history)
            run.supply("history_metrics", run.database.connection.table("history.metrics"))
            run.supply("history_priors", run.database.connection.sql("from whole_priors('history.priors')"))
            with suppress(duckdb.CatalogException):  # It was built with --select, or by an earlier release.
                run.supply("history_fades", run.database.connection.table("history.promise_fade"))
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
    if row["method"] != "observed":
        source = f"public experiments ({row['lack']})"
        if row["method"] == "overlift":
            past = wording.plural(row["experiments"], "SIMULATED experiment" if is_simulated else "past experiment")
            source = f"{past} on {wording.shorten(row['history_metric'])}"
        promised = f"{_promised(row)}, and " if row["can_promise"] else ""
        clauses.append(
            f"going by {source}, {promised}its chance of being truly better is {wording.chance(row['prob_better'])}"
        )
    fade = wording.fade(row) if row["can_promise"] else None
    return " ".join(filter(None, [row["caution"], "; ".join(clauses) + ".", fade, row["premises"]]))


def _promised(row: Row) -> str:
    span = " to ".join("unbounded" if row[end] is None else wording.lift(row[end]) for end in PROMISE[1:])
    is_gain = row["direction"] * (row["promised_lift"] or 0) > 0
    return f"promise {'' if is_gain else 'no gain, and expect '}{wording.lift(row['promised_lift'])} ({span})"
