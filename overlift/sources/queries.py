"""Runs the SQL templates in this package's sql folder."""

from functools import cache
from pathlib import Path
from typing import Any

import duckdb
import jinja2

from overlift.runner import templates
from overlift.sources import limits


def run(connection: duckdb.DuckDBPyConnection, template: str, **variables: Any) -> list[tuple[Any, ...]]:
    """The rows of the template's last statement."""
    return connection.execute(_jinja().get_template(f"{template}.sql.jinja").render(variables)).fetchall()


@cache
def _jinja() -> jinja2.Environment:
    jinja = templates.environment(limits=limits)
    jinja.loader = jinja2.FileSystemLoader(Path(__file__).parent / "sql")
    return jinja
