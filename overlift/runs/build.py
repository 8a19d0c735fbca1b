"""One build, from the sources to a finished results.duckdb in the folder's draft."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import duckdb
import msgspec

import overlift
from overlift.engine.execute import Outcome, log
from overlift.engine.graph import Plan
from overlift.engine.macros import read_macros
from overlift.engine.model import STORED_KINDS
from overlift.engine.results import DATABASE, FORMAT_VERSION
from overlift.engine.tables import Row, fetch
from overlift.engine.templates import literal
from overlift.inputs import Source
from overlift.runs import carry
from overlift.runs.folder import Folder
from overlift.runs.run import Run, open_run
from overlift.settings import Settings

SAME_RUN = ("format_version", "settings", "inputs", "versions")


def build_draft(
    inputs: Sequence[Any],
    settings: Settings,
    folder: Folder,
    history: duckdb.DuckDBPyConnection | None,
    select: Sequence[str],
    own_models: Path | None,
) -> None:
    """`history` is the folder's last database, if it has one."""
    old = carry.Contents.read(history) if history else carry.Contents([], [])
    is_copied = bool(history and (old.theirs or select))
    if is_copied:
        carry.copy_database(folder.path / DATABASE, folder.draft)
    with open_run(
        settings, folder.workspace, folder.draft / DATABASE, own_models=own_models, folder=folder.path
    ) as run:
        about = run.options["run"] = _describe(run.read(inputs))
        plan = run.graph.plan([*select, "run"] if select else run.graph.stored)
        old.check_names([run.graph[name] for name in plan], folder.path / DATABASE)
        kept = _still_true(history, plan, about if select else None) if history else []
        if is_copied:
            carry.drop(run.database.connection, old.ours, but={model["name"] for model in kept})
        run.database.store_macros()
        plan.pop("models", None)  # It lists the others, so it is built after them.
        run.execution.is_build = True
        run.execution.run_plan(plan)
        _record_models(run, kept)
        run.database.execute("checkpoint results")


def _describe(source: Source) -> Row:
    """The row of the table `run`."""
    libraries = {library: version(library) for library in ("duckdb", "numpy", "scipy")}
    return {
        "format_version": FORMAT_VERSION,
        "source": source.name,
        "is_simulated": source.is_simulated,
        "attribution": source.attribution,
        "reading": source.reading,
        "inspection": source.inspection,
        "settings": msgspec.json.encode(source.settings).decode(),
        "inputs": json.dumps([{"name": name, "sha256": digest} for name, digest in sorted(source.inputs)]),
        "versions": json.dumps({"overlift": overlift.__version__} | libraries),
    }


def _still_true(history: duckdb.DuckDBPyConnection, plan: Plan, partial_run: Row | None) -> list[Row]:
    """The last build's models that stay. A partial build leaves the others in place if nothing has changed."""
    others = [model for model in fetch(history.table("models")) if model["name"] not in {*plan, "models"}]
    (last_run,) = fetch(history.table("run"))
    if partial_run and all(last_run[name] == partial_run[name] for name in SAME_RUN):
        return [model for model in others if model["kind"] != "macro"]
    if gone := {model["name"] for model in others if model["kind"] in STORED_KINDS}:
        why = "the input or settings changed" if partial_run else "this build has no model for them"
        log.warning("Dropping %d tables of the last build, such as %s: %s.", len(gone), min(gone), why)
    return []


def _record_models(run: Run, kept: list[Row]) -> None:
    rows = kept + [
        {field: getattr(run.graph[name], field) for field in ("name", "kind", "schema", "path", "description", "sql")}
        | asdict(outcome)
        for name, outcome in (run.execution.outcomes | {"models": Outcome()}).items()
    ]
    for row in rows:  # The results get shared, and the folder's path is private.
        row["sql"] = row["sql"].replace(literal(run.options["folder"]), literal("."))
    rows += [
        {"name": macro.name, "kind": "macro", "schema": "main", "path": macro.path, "description": macro.description}
        for macro in read_macros().values()
        if macro.is_stored
    ]
    run.database.connection.execute(f"set variable built_models = {literal(json.dumps(rows))}")
    run.execution.run("models", run.database.connection)
