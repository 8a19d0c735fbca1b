"""Carries into a new results.duckdb whatever an analyst added to the last one."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import duckdb

from overlift.engine.macros import read_macros
from overlift.engine.model import Model
from overlift.engine.results import INTERNAL
from overlift.engine.templates import SQL, identifier
from overlift.errors import Refusal


class Stored(NamedTuple):
    kind: str
    schema: str
    name: str


@dataclass(frozen=True)
class Contents:
    """What a results.duckdb holds: overlift's objects, and all others."""

    ours: list[Stored]
    theirs: list[Stored]

    @classmethod
    def read(cls, history: duckdb.DuckDBPyConnection) -> "Contents":
        objects = history.execute((SQL / "queries" / "stored_objects.sql").read_text("utf-8")).fetchall()
        return cls(
            ours=[Stored(*stored) for *stored, is_ours in objects if is_ours],
            theirs=[Stored(*stored) for *stored, is_ours in objects if not is_ours],
        )

    def check_names(self, models: list[Model], file: Path) -> None:
        """Refuse to overwrite an analyst's object. One in the internal schema would also hide a table in main."""
        wanted = {
            (schema, each.name.lower()) for each in models if each.is_stored for schema in (each.schema, INTERNAL)
        }
        wanted |= {("main", macro.name) for macro in read_macros().values() if macro.is_stored}
        for _, schema, name in self.theirs:
            if (schema.lower(), name.lower()) in wanted:
                raise Refusal(
                    f"{file} holds {name if schema == 'main' else f'{schema}.{name}'}, which overlift did not make "
                    "and would now overwrite. Rename it, or use another --out."
                )


def copy_database(file: Path, to: Path) -> None:
    """Copy the file, with any changes that are still in its write-ahead log."""
    for source in (file, file.with_name(f"{file.name}.wal")):
        if source.exists():
            shutil.copy(source, to)


def drop(connection: duckdb.DuckDBPyConnection, objects: list[Stored], but: set[str]) -> None:
    statements = [
        f"drop {kind} results.{schema}.{identifier(name)}" for kind, schema, name in objects if name not in but
    ]
    connection.execute(";".join(["begin", *statements, "commit"]))
