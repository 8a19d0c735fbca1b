"""Carries into a new results.duckdb whatever an analyst added to the last one."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import duckdb

from overlift.errors import Refusal
from overlift.runner.macros import read_macros
from overlift.runner.templates import identifier


@dataclass(frozen=True)
class Contents:
    """What a results.duckdb holds, as (kind, name): overlift's objects, and the names of all others."""

    ours: list[tuple[str, str]]
    theirs: list[str]

    @classmethod
    def read(cls, history: duckdb.DuckDBPyConnection, query: str) -> "Contents":
        objects = history.execute(query).fetchall()
        return cls(
            ours=[(kind, name) for kind, name, is_ours in objects if is_ours],
            theirs=[name for _, name, is_ours in objects if not is_ours],
        )

    def check_names(self, tables: list[str], file: Path) -> None:
        wanted = {name.lower() for name in tables} | {macro.name for macro in read_macros() if macro.is_stored}
        for name in self.theirs:
            if name.lower() in wanted:
                raise Refusal(
                    f"{file} holds {name}, which overlift did not make and would now overwrite. "
                    "Rename it, or use another --out."
                )


def copy_database(file: Path, to: Path) -> None:
    """Copy the file, with any changes that are still in its write-ahead log."""
    for source in (file, file.with_name(f"{file.name}.wal")):
        if source.exists():
            shutil.copy(source, to)


def drop(connection: duckdb.DuckDBPyConnection, objects: list[tuple[str, str]]) -> None:
    statements = [f"drop {kind} results.main.{identifier(name)}" for kind, name in objects]
    connection.execute(";".join(["begin", *statements, "commit"]))
