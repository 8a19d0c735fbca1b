"""The formulas in macros/, each a `create macro` statement under the comment that describes it."""

import re
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter

import duckdb

from overlift.engine import templates
from overlift.errors import Refusal

_START = re.compile(r"((?:^--.*\n)*)^create macro (\w+)", re.MULTILINE)


@dataclass(frozen=True)
class Macro:
    name: str
    path: str
    description: str
    definition: str

    @property
    def is_stored(self) -> bool:
        """Those under build/ may call Python, so they would fail for an analyst."""
        return not self.path.startswith("macros/build/")

    @property
    def is_table(self) -> bool:
        return re.search(r"\)\s+as\s+table\b", self.definition) is not None

    def create(self, connection: duckdb.DuckDBPyConnection, schema: str) -> None:
        try:
            connection.execute(f"create macro {schema}.{self.name}{self.definition}")
        except duckdb.Error as error:
            raise Refusal(f"{self.path}: {self.name}: {error}") from error


@cache
def read_macros() -> dict[str, Macro]:
    """Every macro by its name, after those that it calls."""
    jinja = templates.environment()
    found = {}
    for file in sorted(templates.MACROS.rglob("*.sql")):
        path = f"macros/{file.relative_to(templates.MACROS).as_posix()}"
        parts = _START.split(templates.from_file(jinja, file).render())
        for comment, name, definition in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            if name in found:
                raise Refusal(f"{path}: there is already a macro named {name}.")
            description = " ".join(line[2:].strip() for line in comment.splitlines())
            found[name] = Macro(name, path, description, definition)
    calls = {name: sorted(_calls(macro.definition) & found.keys()) for name, macro in found.items()}
    return {name: found[name] for name in TopologicalSorter(calls).static_order()}


def called_by(query: str) -> list[Macro]:
    """The macros that a query needs, each after those that it calls."""
    names = _calls(query)
    for macro in reversed(read_macros().values()):
        if macro.name in names:
            names = names | _calls(macro.definition)
    return [macro for name, macro in read_macros().items() if name in names]


@cache
def _calls(sql: str) -> frozenset[str]:
    return frozenset(re.findall(r'\b(\w+)"?\s*\(', sql.lower()))
