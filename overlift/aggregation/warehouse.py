"""Reads a warehouse's table as `overlift report` reads a file, and lines up the same models over it."""

from dataclasses import replace
from functools import partial
from typing import Any

import sqlglot
from sqlglot import exp

from overlift.aggregation.engine import Engine, Step
from overlift.engine.execute import log
from overlift.engine.graph import Graph
from overlift.errors import Refusal
from overlift.inputs import Source, queries
from overlift.inputs.interpreting import Interpreter
from overlift.inputs.layout import find_layout
from overlift.inputs.part import TIME_ROLES, Part, drop_wrong_guesses, list_columns
from overlift.inputs.roles import Header
from overlift.inputs.table import Table
from overlift.questions import settle
from overlift.settings import Settings
from overlift.text.output import printable

MODEL = "aggregated_units"
PREFIX = "overlift_"  # So that no step hides a table of the user's.

Type = exp.DataType.Type
# The kinds of type that reading tells apart, under DuckDB's names. Any other is read as text.
KINDS = {
    "BOOLEAN": {Type.BOOLEAN},
    "BIGINT": exp.DataType.INTEGER_TYPES - {Type.BIT},
    "DOUBLE": exp.DataType.REAL_TYPES - {Type.MONEY},
    "TIMESTAMP": {Type.DATE, Type.TIMESTAMP, Type.TIMESTAMPNTZ, Type.TIMESTAMP_S, Type.TIMESTAMP_MS, Type.TIMESTAMP_NS},
    "TIMESTAMP WITH TIME ZONE": {Type.TIMESTAMPTZ, Type.TIMESTAMPLTZ},
}


class Warehouse:
    """The rows that `select` gives on `engine`. With no experiment column, they are the one called `name`."""

    def __init__(self, engine: Engine, select: exp.Query, name: str, settings: Settings) -> None:
        self._engine, self._select, self._name = engine, select, name
        self._part = self._read_header(settings)
        self._settle_times(settings)
        self._reader = Interpreter(self._ask_rows, [self._part], Source(name, settings, "unit_rows"))
        self._reader.source = replace(self._reader.source, has_events="unit" in self._reader.source.roles)
        self._reader.find_arms()
        self._reader.find_unit_metrics()
        if self._reader.source.has_events:
            self._reader.doubt_events(step=1)
        self.source = self._reader.finish()

    def plan(
        self, dialect: str, select: exp.Query | None = None, most_rows: int | None = None
    ) -> tuple[list[Step], exp.Query]:
        """The steps and the last select of the aggregation, over `select` in place of the rows that were read."""
        graph = Graph(self.source.adapters, settings=self.source.settings, source=self.source)
        texts = self._reading(dialect)
        texts["unit_rows"] = self._reader.unit_rows()
        models = graph.plan([MODEL], built=texts)
        texts |= {name: graph[name].sql for name in models}
        kept = {name for name in models if graph[name].kind == "scratch"}
        return _link(select or self._select, texts, queries.render("warehouse/result", most_rows=most_rows), kept)

    def _read_header(self, settings: Settings) -> Part:
        columns = self._engine.types(self._select)
        names, types = [name for name, _ in columns], [kind for _, kind in columns]
        header = Header(self._name, names)
        header.ignore(settings.ignore_columns)
        part = Part("0", Table(self._name, names), header, find_layout(header, settings), self._engine.dialect)
        self._part = part
        check_unit_rows(self._name, part.layout.has_unit_rows)
        kinds = {f"c{at}": _kind(type_name, self._engine.dialect) for at, type_name in enumerate(types)}
        part.columns = list_columns(part, kinds)
        drop_wrong_guesses(self._ask_cells, part)
        part.columns = list_columns(part, kinds)
        return part

    def _settle_times(self, settings: Settings) -> None:
        for column in self._part.columns:
            is_time = column.role in TIME_ROLES
            if column.is_text and (
                settings.date_format if is_time else column.is_number and settings.decimal_mark == ","
            ):
                raise Refusal(
                    f"{self._name}, column {column.name} is text, and only files are read by date_format or "
                    "decimal_mark. Give it a type, in a view or a .sql file."
                )
            column.holds_dates = is_time and (
                column.is_typed_date
                or column.is_named_as_date
                or not self._ask_cells("counts_days", column=column, rows=1000)[0][0]
            )

    def _raw(self) -> dict[str, str]:
        positions = sorted({column.position for column in self._part.columns})
        return {"raw_0": queries.render("warehouse/raw", part=self._part, positions=positions)}

    def _reading(self, dialect: str) -> dict[str, str]:
        checked = queries.render("typed", part=replace(self._part, dialect=dialect))
        return self._raw() | {"checked": checked, "typed_0": queries.render("warehouse/sound_rows")}

    def _ask_cells(self, template: str, **variables: Any) -> list[tuple[Any, ...]]:
        question = queries.render(f"warehouse/{template}", **variables)
        return self._engine.fetch(*_link(self._select, self._raw(), question, set()))[1]

    def _ask_rows(self, template: str, **variables: Any) -> list[tuple[Any, ...]]:
        question = queries.render(template, **variables)
        texts = self._reading(self._engine.dialect)
        if self._reader.source.unit_metrics:
            texts["unit_rows"] = self._reader.unit_rows()
        return self._engine.fetch(*_link(self._select, texts, question, set()))[1]


def read_warehouse(engine: Engine, select: exp.Query, name: str, settings: Settings) -> Warehouse:
    warehouse = settle(partial(Warehouse, engine, select, name), settings)
    log.warning(printable(warehouse.source.reading or ""))
    return warehouse


def check_unit_rows(name: str, has_unit_rows: bool) -> None:
    if not has_unit_rows:
        raise Refusal(
            f"{name} already has a row for each arm, so there is nothing to aggregate: report on it as it is."
        )


def _kind(type_name: str, dialect: str) -> str:
    try:
        found = exp.DataType.build(type_name, dialect=dialect, udt=True).this
    except sqlglot.errors.SqlglotError:
        return "VARCHAR"
    return next((kind for kind, types in KINDS.items() if found in types), "VARCHAR")


def _link(source: exp.Query, texts: dict[str, str], last: str, kept: set[str]) -> tuple[list[Step], exp.Query]:
    """Parses the selects in `texts` and `last`, each of which may read `source` and those before it."""

    def parse(text: str, number: int) -> exp.Query:
        tree = sqlglot.parse_one(text, dialect="duckdb")
        select = tree.expression if isinstance(tree, exp.Create) else tree
        renamed = {name: PREFIX + name for name in ("source", *texts)}
        # For Spark, all CTEs are moved into one list, so each needs a name of its own.
        for cte in select.find_all(exp.CTE):
            renamed[cte.alias] = f"{PREFIX}{number}_{cte.alias}"
            cte.args["alias"].set("this", exp.to_identifier(renamed[cte.alias]))
        for table in select.find_all(exp.Table):
            if table.name in renamed:
                table.set("alias", table.args.get("alias") or exp.TableAlias(this=exp.to_identifier(table.name)))
                table.set("this", exp.to_identifier(renamed[table.name]))
        assert isinstance(select, exp.Query)
        return select

    steps = [Step(PREFIX + name, parse(texts[name], at), name in kept) for at, name in enumerate(texts)]
    return [Step(PREFIX + "source", source), *steps], parse(last, len(texts))
