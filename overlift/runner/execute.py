"""Builds a plan's models.

Staging runs first, on all of DuckDB's threads, because it alone grows with traffic. The other models
run side by side on one thread each: a sum then always adds in the same order, so the tables are
identical to the last bit on any number of cores.
"""

import logging
import os
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from graphlib import TopologicalSorter

import duckdb

from overlift.errors import Refusal
from overlift.runner import database
from overlift.runner.graph import Graph
from overlift.runner.model import Model
from overlift.runner.templates import identifier, literal

SHOWN_FAULTS = 5
MOST_WORKERS = 8

log = logging.getLogger("overlift")


@dataclass(frozen=True)
class Outcome:
    row_count: int | None = None
    skipped_reason: str | None = None


class Execution:
    def __init__(self, connection: duckdb.DuckDBPyConnection, graph: Graph) -> None:
        self.connection = connection
        self.graph = graph
        self.outcomes: dict[str, Outcome] = {}

    def run_plan(self, plan: dict[str, set[str]], on_done: Callable[[str], None]) -> None:
        readers = self.graph.readers(plan)

        def finish(name: str) -> None:
            """Frees each scratch table after its last reader."""
            on_done(name)
            for table in [table for table in readers if name in readers[table]]:
                readers[table].remove(name)
                if not readers[table]:
                    self.connection.execute(f"drop table memory.main.{identifier(table)}")

        for name in plan:
            if self.graph[name].is_staging:
                self.run(name)
                finish(name)
        # The input's rows are spent, and a checkpoint compresses what is stored so far.
        self.connection.execute("drop table if exists summary_rows; checkpoint results; set threads = 1")
        sorter = TopologicalSorter({n: plan[n] - set(self.outcomes) for n in plan if n not in self.outcomes})
        sorter.prepare()
        running: dict[Future[None], tuple[str, duckdb.DuckDBPyConnection]] = {}
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_WORKERS)) as pool:
            try:
                while sorter.is_active():
                    for name in sorter.get_ready():
                        cursor = database.cursor(self.connection)
                        running[pool.submit(self.run, name, cursor)] = name, cursor
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        name, cursor = running.pop(future)
                        cursor.close()
                        future.result()
                        finish(name)
                        sorter.done(name)
            finally:
                pool.shutdown(wait=False, cancel_futures=True)
                for _, cursor in running.values():
                    cursor.interrupt()

    def supply(self, name: str, rows: duckdb.DuckDBPyRelation) -> None:
        """Let `rows` stand in for a model."""
        rows.create_view(name)
        self.outcomes[name] = Outcome()

    def run_with_refs(self, name: str) -> None:
        """Build one model, after whatever it reads that is not yet there, and then its audits. Needs count as met."""
        if name not in self.outcomes:
            for ref in self.graph[name].refs:
                self.run_with_refs(ref)
        if name not in self.outcomes:  # An audit of something that it reads may have built it.
            self.run(name)
            for audit in self.graph[name].audits:
                self.run_with_refs(audit)

    def run(self, name: str, cursor: duckdb.DuckDBPyConnection | None = None) -> None:
        model, started = self.graph[name], time.perf_counter()
        try:
            self.outcomes[name] = self._materialise(model, cursor or self.connection)
        except database.DISK_FAULTS:
            raise
        except duckdb.Error as error:
            raise Refusal(f"{model.path} failed: {error}\n\nThe query:\n{model.sql}") from error
        log.debug("%6.2f s  %s", time.perf_counter() - started, name)

    def comment(self) -> None:
        """Copy each stored model's header into the database, as comments on its table and columns."""
        statements = []
        for model in (self.graph[name] for name in sorted(self.outcomes)):
            if model.is_stored:
                table = f"results.main.{identifier(model.name)}"
                statements.append(f"comment on table {table} is {literal(model.description or None)}")
                statements += [
                    f"comment on column {table}.{identifier(column)} is {literal(note)}"
                    for column in self.connection.sql(f"from {table}").columns
                    if (note := self.graph.note(model.name, column))
                ]
        self.connection.execute(";".join(["begin", *statements, "commit"]))

    def _materialise(self, model: Model, cursor: duckdb.DuckDBPyConnection) -> Outcome:
        reason = self._first_reason(model.needs)
        # The line breaks keep a closing comment from swallowing the bracket.
        query = f"from (\n{model.sql}\n) limit 0" if reason else f"(\n{model.sql}\n)"
        if model.kind == "need":
            unmet = cursor.execute(f"select reason from ({query}) limit 1").fetchone()
            return Outcome(skipped_reason=reason or (unmet[0] if unmet else None))
        if model.kind == "audit":
            faults = cursor.execute(f"select message from ({query}) limit {SHOWN_FAULTS + 1}").fetchall()
            if faults:
                more = ["... and more."] * (len(faults) > SHOWN_FAULTS)
                raise Refusal("\n".join([message for (message,) in faults[:SHOWN_FAULTS]] + more))
            return Outcome()
        target = f"{'results' if model.is_stored else 'memory'}.main.{identifier(model.name)}"
        if model.kind == "view":
            cursor.execute(f"create view {target} as {query}")
            return Outcome(skipped_reason=reason)
        ((row_count,),) = cursor.execute(f"create table {target} as {query}").fetchall()
        return Outcome(row_count, None if row_count else reason or self._first_reason(list(model.refs)))

    def _first_reason(self, names: list[str]) -> str | None:
        reasons = (self.outcomes.get(name, Outcome()).skipped_reason for name in names)
        return next(filter(None, reasons), None)
