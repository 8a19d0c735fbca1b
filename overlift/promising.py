"""What to promise for the experiments in an export, under the prior of an earlier report or with none."""

import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from overlift import sources, wording
from overlift.errors import Refusal
from overlift.history import open_history
from overlift.runner import database
from overlift.runner.execute import Execution, Outcome
from overlift.runner.folder import DATABASE
from overlift.runner.graph import Graph
from overlift.runner.templates import literal
from overlift.settings import Settings
from overlift.stats.hybrid import Winner

Row = dict[str, Any]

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
    "sentence",
)


def promise(export: Sequence[Any], history: Path | None, settings: Settings) -> list[Row]:
    """A row for each treatment, the best of each experiment first."""
    is_simulated = False
    if history:
        with closing(open_history(history)) as results:
            if not {"priors", "metrics"} <= {name for (name,) in results.table("models").select("name").fetchall()}:
                raise Refusal(f"{history} has no prior. Build it again without --select, or with --select priors.")
            ((is_simulated,),) = results.table("run").select("is_simulated").fetchall()
    rows = _rows(export, history, settings)
    if not rows:
        raise Refusal("The export has no experiment with two arms to compare, each with two units and a variance.")
    for row in rows:
        row["method"] = "observed" if row["prob_better"] is None else "overlift"
        if (winner := row["winner"]) and min(winner["errors"]) > 0:
            signed = Winner(**winner).hybrid()
            lift, *ends = (None if value is None else row["direction"] * value for value in signed)
            row |= dict(zip(PROMISE, [lift, *ends[:: row["direction"]]], strict=True), method="hybrid")
        row["sentence"] = _sentence(row, history is not None, is_simulated)
    return [{name: row[name] for name in SHOWN} for row in rows]


def _rows(export: Sequence[Any], history: Path | None, settings: Settings) -> list[Row]:
    with tempfile.TemporaryDirectory() as name, database.writing(Path(name)) as connection:
        source = sources.load(connection, export, settings, Path(name))
        graph = Graph(settings=source.settings, source=source, folder=Path(name))
        database.create_macros(connection)
        execution = Execution(connection, graph)
        if history:
            file = history if history.is_file() else history / DATABASE
            connection.execute(f"attach {literal(file)} as history (type duckdb, read_only)")
            connection.table("history.metrics").create_view("known_metrics")
            connection.table("history.priors").create_view("priors")
            execution.outcomes = {"known_metrics": Outcome(), "priors": Outcome()}
        else:
            execution.run("no_priors")
            connection.table("no_priors").create_view("priors")
            execution.outcomes["priors"] = Outcome()
        # As a view, it never works out the critical values, which would load SciPy.
        graph["lineups"].kind = "view"
        _build(execution, "new_promises")
        promises = connection.table("new_promises")
        return [dict(zip(promises.columns, row, strict=True)) for row in promises.fetchall()]


def _build(execution: Execution, name: str) -> None:
    """Builds a model after whatever it refers to that is not yet there, and then runs its audits."""
    model = execution.graph[name]
    for ref in model.refs:
        if ref not in execution.outcomes:
            _build(execution, ref)
    if name not in execution.outcomes:
        execution.run(name)
        for audit in model.audits:
            _build(execution, audit)


def _sentence(row: Row, has_history: bool, is_simulated: bool) -> str:
    arm, baseline = wording.shorten(row["arm"]), "the control" if row["has_control"] else "the test's average"
    observed = f"{arm} showed {wording.lift(row['observed_lift'])} against {baseline}"
    if row["observed_lift"] is None:
        observed = f"{arm} has no relative lift, because {baseline} is too near zero"
    if row["direction"] < 0:
        observed += " (lower is better)"
    span = " to ".join("unbounded" if row[end] is None else wording.lift(row[end]) for end in PROMISE[1:])
    promised = f"promise {wording.lift(row['promised_lift'])} ({span})"
    if row["promised_lift"] is not None and row["direction"] * row["promised_lift"] <= 0:
        promised = f"promise no gain, and expect {wording.lift(row['promised_lift'])} ({span})"
    if row["method"] == "overlift":
        past = wording.plural(row["experiments"], "SIMULATED experiment" if is_simulated else "past experiment")
        chance = f"its chance of being truly better is {wording.share(row['prob_better'])}"
        return (
            f"{observed}; going by {past}, "
            + (chance if row["observed_lift"] is None else f"{promised}, and {chance}")
            + "."
        )
    lack = "too little history on this metric" if has_history else "no history"
    if row["method"] == "hybrid":
        corrects = f"corrects for picking the best of {row['candidates']}"
        if row["candidates"] == 1:
            corrects = "has nothing to correct with one treatment, so a barely significant win is still flattered"
        return f"{observed}; {promised} by the hybrid estimator, which needs no prior (there is {lack}) and {corrects}."
    return f"{observed}." if row["is_best"] else f"{observed}; with {lack}, only the best arm gets a promise."
