"""Runs the templates in sql/reading, which turn cells into typed rows before any model is built."""

from collections.abc import Callable
from functools import cache
from typing import Any

import jinja2

from overlift.engine import templates
from overlift.engine.database import Database
from overlift.inputs import limits

# Takes a template's name and variables, as `run` does once it has a database.
Run = Callable[..., list[tuple[Any, ...]]]


def run(database: Database, template: str, **variables: Any) -> list[tuple[Any, ...]]:
    """The rows of the template's last statement."""
    return database.execute(render(template, **variables)).fetchall()


def render(template: str, **variables: Any) -> str:
    return _jinja().get_template(f"reading/{template}.sql").render(variables)


def listed(name: str, file: str = "staging") -> Any:
    """What a Jinja file in macros/ sets under this name."""
    return getattr(_jinja().get_template(f"{file}.jinja").module, name)


@cache
def _jinja() -> jinja2.Environment:
    jinja = templates.environment(limits=limits)
    jinja.loader = jinja2.FileSystemLoader([templates.MACROS, templates.SQL])
    return jinja
