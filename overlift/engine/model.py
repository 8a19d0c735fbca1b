"""One SQL model: the header that describes it, and its rendered select."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from overlift.engine.results import INTERNAL
from overlift.engine.templates import identifier
from overlift.errors import Refusal

STORED_KINDS = ("table", "finding")
KINDS = (*STORED_KINDS, "scratch", "view", "audit", "need", "given")
_NOTE = re.compile(r"([a-z_][a-z0-9_]*): (.+)")
_KEYS = {"experiment": "the experiment's id, as text", "metric": "the metric's name", "arm": "the arm's name, as text"}
_INTERVAL_END = re.compile(r"(.+)_(low|high)")


@dataclass
class Model:
    name: str
    path: str
    sql: str
    refs: Sequence[str]
    description: str = ""
    kind: str = "table"
    is_internal: bool = False
    needs: list[str] = field(default_factory=list)
    audits: list[str] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)

    @property
    def is_stored(self) -> bool:
        return self.kind in STORED_KINDS

    @property
    def is_staging(self) -> bool:
        return self.path.startswith(("sql/inputs/", "sql/staging/"))

    @property
    def schema(self) -> str | None:
        """Where in results.duckdb it is stored, if it is."""
        return (INTERNAL if self.is_internal else "main") if self.is_stored else None

    @property
    def target(self) -> str:
        return f"{f'results.{self.schema}' if self.schema else 'memory.main'}.{identifier(self.name)}"

    @classmethod
    def parse(cls, name: str, path: str, text: str, refs: Sequence[str]) -> "Model":
        """Read the comment lines that open `text`. An indented one continues the line above it."""
        lines = text.strip().splitlines()
        header = [line[2:] for line in takewhile(lambda line: line.startswith("--"), lines)]
        model = cls(name, path, "\n".join(lines[len(header) :]).strip().removesuffix(";"), refs)
        prose = []
        for line in map(str.strip, re.sub(r"\n {2,}", " ", "\n".join(header)).splitlines()):
            if line.startswith("@"):
                model._direct(*line.split())
            elif note := _NOTE.fullmatch(line):
                model.notes[note[1]] = note[2]
            elif line:
                prose.append(line)
        model.description = " ".join(prose)
        return model

    def _direct(self, directive: str, *words: str) -> None:
        if directive == "@needs":
            self.needs += words
        elif directive == "@audit":
            self.audits += words
        elif directive == "@internal" and not words:
            self.is_internal = True
        elif directive == "@kind" and len(words) == 1 and words[0] in KINDS:
            self.kind = words[0]
        else:
            raise Refusal(
                f"{self.path}: can't read '{' '.join((directive, *words))}'. "
                f"Write @needs NAME, @audit NAME, @internal, or @kind and one of {', '.join(KINDS)}."
            )


def usual_note(column: str) -> str | None:
    """The note of a column that needs none of its own: a key, or an interval's end such as lift_low."""
    end = _INTERVAL_END.fullmatch(column)
    return f"the {end[2]} end of the 95% interval for {end[1]}" if end else _KEYS.get(column)
