"""Aggregates files in DuckDB, which spills to disk to stay within a limit on memory."""

import os
from collections.abc import Sequence

import duckdb

from overlift.aggregation.warehouse import MODEL, check_unit_rows
from overlift.engine.execute import log
from overlift.errors import Refusal
from overlift.runs.run import Run
from overlift.text.output import printable

# DuckDB's limit covers its buffers, but not Python, the readers or what the allocator holds back.
BUFFERS_SHARE = 0.55
MEGABYTES_A_THREAD = 250


def aggregate_files(run: Run, files: Sequence[str], gigabytes: float) -> duckdb.DuckDBPyRelation:
    megabytes = int(1000 * gigabytes * BUFFERS_SHARE)
    threads = max(1, min(os.cpu_count() or 1, megabytes // MEGABYTES_A_THREAD))
    run.database.execute(f"set memory_limit = '{megabytes}MB'; set threads = {threads}")
    try:
        source = run.read(files)
        check_unit_rows(files[0], bool(source.unit_metrics))
        log.warning(printable(source.reading or ""))
        return run.table(MODEL)
    except Refusal as refusal:
        if isinstance(refusal.__cause__, duckdb.OutOfMemoryException):
            raise Refusal(f"{gigabytes:g} GB is too little for these rows. Allow more with --memory.") from refusal
        raise
