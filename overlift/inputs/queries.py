"""Runs the SQL templates in this package's sql folder."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import duckdb
import jinja2

from overlift.engine import templates
from overlift.inputs import aggregates, limits

# Takes a template's name and variables, as `run` does once it has a connection.
Run = Callable[..., list[tuple[Any, ...]]]


def run(connection: duckdb.DuckDBPyConnection, template: str, **variables: Any) -> list[tuple[Any, ...]]:
    """The rows of the template's last statement."""
    return connection.execute(render(template, **variables)).fetchall()


def render(template: str, **variables: Any) -> str:
    return _jinja().get_template(f"{template}.sql.jinja").render(variables)


@cache
def _jinja() -> jinja2.Environment:
    jinja = templates.environment(limits=limits, aggregates=aggregates)
    jinja.loader = jinja2.FileSystemLoader(Path(__file__).parent / "sql")
    return jinja
