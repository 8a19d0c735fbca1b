"""Builds a plan's models.

The inputs and staging are built one model at a time, because they alone grow with traffic, and so that bad input
always meets the same audit first. The other models run side by side.
"""

import logging
import os
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from heapq import nlargest

import duckdb

from overlift.engine.database import DISK_FAULTS, Database
from overlift.engine.graph import Graph, Plan
from overlift.engine.model import Model
from overlift.engine.templates import identifier, literal
from overlift.errors import Refusal
from overlift.text.progress import progress

SHOWN_FAULTS = 5
MOST_WORKERS = 8

log = logging.getLogger("overlift")


@dataclass(frozen=True)
class Outcome:
    row_count: int | None = None
    skipped_reason: str | None = None


@dataclass
class Execution:
    database: Database
    graph: Graph
    is_build: bool = False
    """A build runs one plan. It shows its progress, comments on what it stores, and frees the rest once it is read."""
    outcomes: dict[str, Outcome] = field(default_factory=dict)

    def run_plan(self, plan: Plan) -> None:
        readers = Counter(ref for name in plan for ref in self.graph[name].refs)
        for name in plan:
            self.database.make_macros_for(self.graph[name].sql)
        with progress("Building", len(plan), is_shown=self.is_build) as advance:

            def finish(name: str) -> None:
                advance(name)
                if self.is_build and self.graph[name].kind != "view":
                    self._release(name, readers)

            for name in plan:
                if self.graph[name].is_staging:
                    self.run(name, self.database.connection)
                    finish(name)
            # A checkpoint compresses what is stored so far.
            self.database.execute("checkpoint results")
            if rest := {name: plan[name].difference(self.outcomes) for name in plan if name not in self.outcomes}:
                self._run_side_by_side(rest, finish)

    def _run_side_by_side(self, plan: Plan, finish: Callable[[str], None]) -> None:
        """Of the models that are ready, the one with the most work waiting on it goes first."""
        cores = os.cpu_count() or 1
        workers = min(cores, MOST_WORKERS)
        # A worker runs its own model, so DuckDB's threads are for the cores that are left. No result depends on them.
        self.database.execute(f"set threads = {cores - workers + 1}")
        work = dict.fromkeys(plan, 0)
        for name in reversed(plan):
            work[name] += len(self.graph[name].sql)  # A rough guide to its time.
            work |= {parent: max(work[parent], work[name]) for parent in plan[name]}
        running: dict[Future[None], tuple[str, duckdb.DuckDBPyConnection]] = {}
        with ThreadPoolExecutor(workers) as pool:
            try:
                while plan or running:
                    ready = [name for name in plan if not plan[name]]
                    for name in nlargest(workers - len(running), ready, key=work.__getitem__):
                        del plan[name]
                        cursor = self.database.cursor()
                        running[pool.submit(self.run, name, cursor)] = name, cursor
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        name, cursor = running.pop(future)
                        cursor.close()
                        future.result()
                        finish(name)
                        for awaited in plan.values():
                            awaited.discard(name)
            finally:
                for _, cursor in running.values():
                    cursor.interrupt()

    def run(self, name: str, cursor: duckdb.DuckDBPyConnection) -> None:
        model, started = self.graph[name], time.perf_counter()
        try:
            self.outcomes[name] = self._materialise(model, cursor)
        except DISK_FAULTS:
            raise
        except duckdb.Error as error:
            model = self._culprit(model, cursor)
            raise Refusal(f"{model.path} failed: {error}\n\nThe query:\n{model.sql}") from error
        log.debug("%6.2f s  %s", time.perf_counter() - started, name)

    def _culprit(self, failed: Model, cursor: duckdb.DuckDBPyConnection) -> Model:
        """A view is not checked until it is read, so the fault may be in one that `failed` reads."""
        for view in (self.graph[ref] for ref in failed.refs if self.graph[ref].kind == "view"):
            try:
                cursor.execute(f"describe {identifier(view.name)}")
            except duckdb.Error:
                return self._culprit(view, cursor)
        return failed

    def _release(self, reader: str, readers: Counter[str]) -> None:
        """Drop each table that `reader` was the last to need. A view needs its own for as long as it is needed."""
        readers.subtract(self.graph[reader].refs)
        for model in [self.graph[ref] for ref in self.graph[reader].refs if readers[ref] == 0]:
            if model.kind == "view":
                self._release(model.name, readers)
            elif model.kind in ("scratch", "given"):
                # Given rows may be a view, which holds no memory.
                with suppress(duckdb.CatalogException):
                    self.database.connection.execute(f"drop table {model.target}")

    def _comment(self, model: Model, cursor: duckdb.DuckDBPyConnection) -> None:
        """Copy a model's header into the database, as comments on its table and columns."""
        statements = [f"comment on table {model.target} is {literal(model.description or None)}"] + [
            f"comment on column {model.target}.{identifier(column)} is {literal(note)}"
            for column in cursor.sql(f"from {model.target}").columns
            if (note := self.graph.note(model.name, column))
        ]
        cursor.execute(";".join(["begin", *statements, "commit"]))

    def _materialise(self, model: Model, cursor: duckdb.DuckDBPyConnection) -> Outcome:
        reason = self._first_reason(model.needs)
        # The line breaks keep a closing comment from swallowing the bracket.
        query = f"from (\n{model.sql}\n) limit 0" if reason else f"(\n{model.sql}\n)"
        match model.kind:
            case "need":
                unmet = cursor.execute(f"select reason from ({query}) limit 1").fetchone()
                return Outcome(skipped_reason=reason or (unmet[0] if unmet else None))
            case "audit":
                faults = cursor.execute(f"select message from ({query}) limit {SHOWN_FAULTS + 1}").fetchall()
                if faults:
                    more = ["... and more."] * (len(faults) > SHOWN_FAULTS)
                    raise Refusal("\n".join([message for (message,) in faults[:SHOWN_FAULTS]] + more))
                return Outcome()
            case "given":
                cursor.execute(f"create table if not exists {model.target} as {query}")
                return Outcome()
            case "view":
                cursor.execute(f"create view {model.target} with (defer_binding) as {query}")
                return Outcome(skipped_reason=reason)
        ((row_count,),) = cursor.execute(f"create table {model.target} as {query}").fetchall()
        if self.is_build and model.is_stored:
            self._comment(model, cursor)
        return Outcome(row_count, None if row_count else reason or self._first_reason(list(model.refs)))

    def _first_reason(self, names: list[str]) -> str | None:
        reasons = (self.outcomes.get(name, Outcome()).skipped_reason for name in names)
        return next(filter(None, reasons), None)
