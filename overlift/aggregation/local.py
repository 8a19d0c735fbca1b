"""Aggregates files in DuckDB, which spills to disk to stay within a limit on memory."""

import os
from collections.abc import Sequence
from pathlib import Path

import duckdb

from overlift import sources
from overlift.aggregation.warehouse import MODEL, check_unit_rows
from overlift.errors import Refusal
from overlift.output import printable
from overlift.runner.execute import Execution, log
from overlift.runner.graph import Graph
from overlift.settings import Settings

# DuckDB's limit covers its buffers, but not Python, the readers or what the allocator holds back.
BUFFERS_SHARE = 0.55
MEGABYTES_A_THREAD = 250


def aggregate_files(
    connection: duckdb.DuckDBPyConnection, files: Sequence[str], settings: Settings, gigabytes: float, workspace: Path
) -> duckdb.DuckDBPyRelation:
    megabytes = int(1000 * gigabytes * BUFFERS_SHARE)
    threads = max(1, min(os.cpu_count() or 1, megabytes // MEGABYTES_A_THREAD))
    connection.execute(f"set memory_limit = '{megabytes}MB'; set threads = {threads}")
    try:
        return _aggregate(connection, files, settings, workspace)
    except Refusal as refusal:
        if isinstance(refusal.__cause__, duckdb.OutOfMemoryException):
            raise Refusal(f"{gigabytes:g} GB is too little for these rows. Allow more with --memory.") from refusal
        raise


def _aggregate(
    connection: duckdb.DuckDBPyConnection, files: Sequence[str], settings: Settings, workspace: Path
) -> duckdb.DuckDBPyRelation:
    source = sources.load(connection, files, settings, workspace)
    check_unit_rows(files[0], bool(source.unit_metrics))
    log.warning(printable(source.reading or ""))
    graph = Graph(settings=source.settings, source=source)
    execution = Execution(connection, graph)
    for name in graph.plan([MODEL]):
        execution.run(name)
    return connection.table(MODEL)
