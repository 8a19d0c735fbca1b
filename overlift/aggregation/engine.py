"""What overlift needs of a warehouse."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import sqlglot
from sqlglot import exp

from overlift.errors import Refusal
from overlift.inputs.files import File
from overlift.text.output import printable

Rows = tuple[list[str], list[tuple[Any, ...]]]  # The columns' names, and the rows.


@dataclass(frozen=True)
class Step:
    """A named select, which later ones read. One that `is_kept` is costly, and read several times."""

    name: str
    select: exp.Query
    is_kept: bool = False


class Engine(Protocol):
    dialect: str

    def open(self, source: str) -> exp.Query:
        """A select of all the rows that the user named."""

    def types(self, select: exp.Query) -> list[tuple[str, str]]:
        """Each column's name, and its type as the engine spells it."""

    def fetch(self, steps: Sequence[Step], select: exp.Query) -> Rows: ...


def one_query(steps: Sequence[Step], select: exp.Query, dialect: str, pretty: bool = False) -> str:
    # PostgreSQL would copy every row of a step that is read twice.
    inlined = False if dialect == "postgres" else None
    whole = select.copy()
    own = whole.ctes
    whole.set("with_", None)
    for step in steps:
        whole.with_(step.name, as_=step.select.copy(), materialized=None if step.is_kept else inlined, copy=False)
    for cte in own:
        whole.with_(cte.alias, as_=cte.this, copy=False)
    return translate(whole, dialect, pretty)


def translate(select: exp.Query, dialect: str, pretty: bool = False) -> str:
    tree = select.transform(_hide_variables) if dialect == "spark" else select
    try:
        return tree.sql(dialect, pretty=pretty, comments=False, unsupported_level=sqlglot.ErrorLevel.RAISE)
    except sqlglot.errors.UnsupportedError as error:
        raise Refusal(f"The query can't be written for {dialect}: {first_line(error)}") from error


def _hide_variables(node: exp.Expr) -> exp.Expr:
    """Spark replaces ${name} with a setting's value, even between quotes."""
    if not (isinstance(node, exp.Literal) and node.is_string and "${" in node.name):
        return node
    return exp.Anonymous(
        this="concat", expressions=[exp.Literal.string(part) for part in re.split(r"(?<=\$)", node.name)]
    )


def table_or_query(source: str, dialect: str) -> exp.Query:
    """All the rows of a table, or the select in a .sql file, in the engine's own dialect."""
    is_file = source.lower().endswith(".sql") and Path(source).is_file()
    try:
        if not is_file:
            return exp.select("*").from_(sqlglot.parse_one(source, dialect=dialect, into=exp.Table))
        parsed = sqlglot.parse(Path(source).read_text("utf-8-sig"), dialect=dialect)
    except (sqlglot.errors.SqlglotError, OSError, UnicodeError) as error:
        problem = f"can't be read: {first_line(error)}" if is_file else "is no table's name, and no .sql file."
        raise Refusal(f"{source} {problem}") from error
    match [statement for statement in parsed if statement and not isinstance(statement, exp.Semicolon)]:
        case [exp.Query() as select]:
            return select
        case _:
            raise Refusal(f"{source} must hold one select and nothing else.")


def names_files(source: str) -> bool:
    return "/" in source or File(Path(source)).format in ("text", "parquet", "query") or Path(source).exists()


def first_line(error: object) -> str:
    return printable(str(error).strip().partition("\n")[0][:400])
