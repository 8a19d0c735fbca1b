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
from overlift import sources
from overlift.history import DATABASE, FORMAT_VERSION
from overlift.progress import progress
from overlift.runner import carry, database
from overlift.runner.execute import Execution, Outcome, log
from overlift.runner.folder import Folder
from overlift.runner.graph import Graph
from overlift.runner.macros import read_macros
from overlift.runner.model import STORED_KINDS
from overlift.settings import Settings


def build_draft(
    inputs: Sequence[Any],
    settings: Settings,
    folder: Folder,
    history: duckdb.DuckDBPyConnection | None,
    select: Sequence[str],
    own_models: Path | None,
) -> None:
    """`history` is the folder's last database, if it has one."""
    old = carry.Contents.read(history, Graph()["stored_objects"].sql) if history else carry.Contents([], [])
    is_copied = bool(history and (old.theirs or select))
    if is_copied:
        carry.copy_database(folder.path / DATABASE, folder.draft)
    with database.writing(folder.workspace, folder.draft / DATABASE) as connection:
        source = sources.load(connection, inputs, settings, folder.workspace)
        run = _describe_run(source)
        graph = Graph(own_models, settings=source.settings, source=source, folder=folder.path, run=run)
        plan = graph.plan(select and [*select, "run"])
        plan.pop("models", None)  # It lists the others, so it is built after them.
        old.check_names([name for name in plan if graph[name].is_stored], folder.path / DATABASE)
        last = _last_models(history) if history else []
        rebuilt = {*plan, "models"}
        # A partial build leaves the other tables in place while they are still true.
        is_same_run = select and history and _last_run(history) == run
        kept = [model for model in last if model["name"] not in rebuilt] if is_same_run else []
        kept_names = {model["name"] for model in kept}
        if gone := {model["name"] for model in last if model["kind"] in STORED_KINDS} - rebuilt - kept_names:
            why = "the input or settings changed" if select else "this build has no model for them"
            log.warning("Dropping %d tables of the last build, such as %s: %s.", len(gone), min(gone), why)
        if is_copied:
            carry.drop(connection, [(kind, name) for kind, name in old.ours if name not in kept_names])
        database.create_macros(connection)
        execution = Execution(connection, graph)
        with progress("Building", len(plan)) as advance:
            execution.run_plan(plan, advance)
        _record_models(execution, kept)
        execution.comment()
        connection.execute("checkpoint results")


def _describe_run(source: sources.Source) -> dict[str, Any]:
    libraries = {library: version(library) for library in ("duckdb", "numpy", "scipy")}
    return {
        "format_version": FORMAT_VERSION,
        "settings": msgspec.json.encode(source.settings).decode(),
        "inputs": json.dumps([{"name": name, "sha256": digest} for name, digest in sorted(source.inputs)]),
        "versions": json.dumps({"overlift": overlift.__version__} | libraries),
    }


def _last_run(history: duckdb.DuckDBPyConnection) -> dict[str, Any]:
    last = history.table("run").select("format_version", "settings", "inputs", "versions")
    return dict(zip(last.columns, last.fetchall()[0], strict=True))


def _last_models(history: duckdb.DuckDBPyConnection) -> list[dict[str, Any]]:
    models = history.table("models").to_arrow_table().to_pylist()
    return [model for model in models if model["kind"] != "macro"]


def _record_models(execution: Execution, kept: list[dict[str, Any]]) -> None:
    graph = execution.graph
    rows = kept + [
        {field: getattr(graph[name], field) for field in ("name", "kind", "path", "description", "sql")}
        | asdict(outcome)
        for name, outcome in (execution.outcomes | {"models": Outcome()}).items()
    ]
    rows += [
        {"name": macro.name, "kind": "macro", "path": macro.path, "description": macro.description}
        for macro in read_macros()
        if macro.is_stored
    ]
    execution.connection.execute("set variable built_models = ?", [json.dumps(rows)])
    execution.run("models")
