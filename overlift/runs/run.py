"""The one way to run: read an input, then build models of the graph. Every command starts here."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import duckdb

from overlift.engine.database import Database, open_database
from overlift.engine.execute import Execution, Outcome
from overlift.engine.graph import Graph
from overlift.engine.tables import Row, fetch
from overlift.settings import Settings

if TYPE_CHECKING:
    from overlift.inputs import Source


class Run:
    """`options` are those of the `Graph`, which is made when it is first needed: after any input is read."""

    def __init__(self, database: Database, settings: Settings, **options: Any) -> None:
        self.database = database
        self.settings = settings
        self.options = options

    def read(self, inputs: Sequence[Any]) -> "Source":
        """Read files or DataFrames. They choose the adapter in sql/inputs, and may fill in settings."""
        from overlift.inputs import load

        source = load(self.database, inputs, self.settings)
        self.settings = source.settings
        self.options |= {"adapters": source.adapters, "source": source}
        return source

    @cached_property
    def graph(self) -> Graph:
        return Graph(settings=self.settings, **self.options)

    @cached_property
    def execution(self) -> Execution:
        from overlift import udfs

        udfs.register(self.database.connection)
        return Execution(self.database, self.graph)

    def supply(self, name: str, rows: duckdb.DuckDBPyRelation) -> None:
        """Let `rows` stand in for a model, from now on. Nothing upstream of it is then built."""
        rows.create_view(name)
        self.execution.outcomes[name] = Outcome()

    def build(self, *names: str) -> None:
        """Build these models, and whatever they need that is not built yet."""
        self.execution.run_plan(self.graph.plan(names, self.execution.outcomes))

    def table(self, name: str) -> duckdb.DuckDBPyRelation:
        self.build(name)
        return self.database.connection.table(name)

    def rows(self, name: str) -> list[Row]:
        return fetch(self.table(name))


@contextmanager
def open_run(
    settings: Settings, workspace: Path | None = None, results: Path | str = ":memory:", **options: Any
) -> Iterator[Run]:
    """With no `results` file, nothing is kept. With no `workspace`, it spills to a temporary folder."""
    with ExitStack() as stack:
        workspace = workspace or Path(stack.enter_context(TemporaryDirectory()))
        yield Run(stack.enter_context(open_database(workspace, results)), settings, **options)
