"""Turns one table's cells into typed values, and refuses the first that is bad."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from overlift.engine.database import Database
from overlift.errors import Refusal
from overlift.inputs import aggregates, limits, queries
from overlift.inputs.roles import TEXT_LABELS, Header, Unplaced
from overlift.inputs.shapes import Layout
from overlift.inputs.table import Table
from overlift.settings import Settings

TEXT_ROLES = (*TEXT_LABELS, "metric", "unit", "cluster", "bad_value", aggregates.DEFINITION)
TIME_ROLES = ("time", "started", "entry_time")
SPARE_COLUMNS = 30  # So many columns with no role are looked at, in case they should have one.
JOIN_ADVICE = (
    "If the outcomes are in another file, left join them to the assignments in a .sql file, and give that file: "
    "select * from 'assignments.csv' left join 'orders.csv' using (user_id)"
)
COUNT_ROLES = ("units", "conversions", "untriggered_units", "planned_units", *aggregates.COUNTS)


@dataclass
class Column:
    """A column in one of its roles. `field` is its name once typed."""

    field: str
    role: str
    position: int
    name: str
    type: str = ""
    holds_dates: bool = False
    holds_weekdays: bool = False
    has_odd_text: bool = False
    date_order: str = "month"

    @property
    def is_text(self) -> bool:
        return self.type == "VARCHAR"

    @property
    def is_typed_integer(self) -> bool:
        return self.type.endswith(("INT", "INTEGER"))

    @property
    def is_typed_number(self) -> bool:
        return self.is_typed_integer or self.type.startswith(("DOUBLE", "FLOAT", "DECIMAL", "BOOLEAN"))

    @property
    def is_typed_date(self) -> bool:
        return self.type.startswith(("DATE", "TIMESTAMP"))

    @property
    def is_number(self) -> bool:
        return self.role not in (*TEXT_ROLES, *TIME_ROLES)

    @property
    def is_count(self) -> bool:
        return self.role in COUNT_ROLES

    @property
    def days_a_step(self) -> int:
        return 7 if "week" in self.name.lower() else 1

    @property
    def is_named_as_date(self) -> bool:
        return self.role != "time" or "date" in self.name.lower()


@dataclass
class Part:
    """One table of the input. It makes the relations raw_NAME and typed_NAME."""

    name: str
    table: Table
    header: Header
    layout: Layout
    dialect: str | None = None  # Set where the rows stay in a warehouse.
    decimal_mark: str = "."
    date_format: str | None = None
    columns: list[Column] = field(default_factory=list)
    experiment: str | None = None  # The name of the one experiment that all tables are, if they are.
    positions: list[int] = field(default_factory=list)  # The columns of raw_NAME.
    control_marks: list[str] = field(default_factory=list)  # Where is_control holds words, those that mean true.
    ignored_rows: int = 0  # Those that `ignore_rows` leaves out of raw_NAME.
    attributes: dict[str, int] = field(default_factory=dict)  # Those with no role that typed_NAME keeps.

    @property
    def used(self) -> set[int]:
        """The columns that play a role, or are part of one or of a condition."""
        playing = {column.position for column in list_columns(self, {})}
        return playing | self.header.pieces | set(self.layout.conditions.values())

    @property
    def spare(self) -> list[int]:
        """The other columns of raw_NAME."""
        used = self.used
        return [at for at in self.positions if at not in used]

    def column(self, field: str) -> Column | None:
        return next((column for column in self.columns if column.field == field), None)


def has_several_tables(parts: list[Part]) -> bool:
    """Parquet files that are alike are scanned as one part."""
    return bool(parts[1:] or parts[0].table.parquet[1:])


def read_header(table: Table, settings: Settings) -> Header:
    if len(table.header) > limits.COLUMNS:
        raise Refusal(f"{table.name} has {len(table.header):,} columns; the limit is {limits.COLUMNS:,}.")
    header = Header(table.name, table.header)
    if header.find(aggregates.DEFINITION) is None:  # Otherwise the settings describe the rows that it was made from.
        header.ignore(settings.ignore_columns)
        header.derive(settings.columns.values())
    if not table.sheet and any("@sheet" in pieces for pieces in header.derived.values()):
        raise Refusal(f"{table.name} is not a workbook, so it has no @sheet. Use @file or @folder.")
    return header


def read_cells(database: Database, part: Part) -> None:
    """Makes raw_NAME, with the columns that have a role and the first few that have none."""
    header, table, needed = part.header, part.table, part.used
    is_known = part.layout.publisher or part.layout.is_aggregate
    others = [at for at, name in enumerate(header.names) if name and header.names.count(name) == 1 and not is_known]
    others = [at for at in others if at not in needed | header.ignored | header.derived.keys()][:SPARE_COLUMNS]
    part.positions = sorted({*needed, *others, *header.derived})
    if not part.positions:
        raise header.refusal("has no column that can be read")
    if table.stream:
        database.connection.register("stream", database.connection.from_arrow(table.stream.__arrow_c_stream__()))
        queries.run(database, "cells", part=part, needed=sorted(needed - header.derived.keys()) or others)
    if table.refusal:
        raise table.refusal
    make_view = partial(queries.run, database, "raw", part=part, working_folder=f"{Path.cwd()}/")
    if part.layout.ignore_rows:
        make_view(ignored={})
        ((part.ignored_rows,),) = queries.run(database, "ignored_rows", part=part)
    make_view(ignored=part.layout.ignore_rows)


def type_cells(database: Database, part: Part, settings: Settings) -> None:
    """Makes typed_NAME."""
    if part.layout.is_aggregate:  # These two describe the unit rows that it was made from.
        settings = msgspec.structs.replace(settings, decimal_mark=None, date_format=None)
    raw = database.connection.view(f"raw_{part.name}")
    types = dict(zip(raw.columns, map(str, raw.types), strict=True))
    part.columns = list_columns(part, types)
    _find_odd_text(database, part)
    _settle_spellings(database, part, settings)
    part.date_format = settings.date_format
    queries.run(database, "typed", part=part)
    if not part.layout.has_unit_rows:  # Unit rows are many, so their faults are counted in the scan for their arms.
        refuse_first_fault(partial(queries.run, database), part)


def refuse_first_fault(run: queries.Run, part: Part) -> None:
    for file, row, column, value, rule in run("first_fault", part=part):
        shown = repr(value[:80].strip()) if value and value.strip() else "an empty cell"
        advice = " If the whole row is a note or a total, delete it." * rule.startswith(
            ("is not a number", "is not a date")
        )
        if part.layout.has_unit_rows and rule.startswith("is not a number"):
            advice += " If it stands for a missing value, empty the cell."
        raise Refusal(f"{file}, row {row}, column {column}: {shown} {rule}.{advice}")


def list_columns(part: Part, types: dict[str, str]) -> list[Column]:
    fields = [(role, role, at) for role, at in part.layout.columns.items()]
    for number, measure in enumerate(part.layout.measures):
        fields += [(f"{role}_{number}", role, at) for role, at in measure.columns.items()]
    return [Column(name, role, at, part.header.names[at], types.get(f"c{at}", "")) for name, role, at in fields]


def drop_wrong_guesses(run: queries.Run, part: Part) -> None:
    """Keep a guessed metric if most of its first values are numbers, so that a stray word is refused."""
    measures = part.layout.measures
    guesses = [measure.columns["value"] for measure in measures if measure.is_guess]
    is_numeric: dict[int, bool] = {}
    for rows in (1000, None):
        if unseen := [at for at in guesses if at not in is_numeric]:
            is_numeric |= run("numeric", part=part, positions=unseen, rows=rows)
    measures[:] = [each for each in measures if not each.is_guess or is_numeric.get(each.columns["value"])]
    require_metrics(part)
    if len(measures) > limits.METRICS:
        raise Refusal(f"{part.table.name} has {len(measures):,} metrics; the limit is {limits.METRICS}.")


def require_metrics(part: Part) -> None:
    if not part.layout.measures:
        problem = (
            "has no column that holds numbers. If a column names each row's event or outcome, "
            f"give it with --column metric=NAME. {JOIN_ADVICE}"
        )
        raise Unplaced(part.header.refusal(problem), "metric")


def _find_odd_text(database: Database, part: Part) -> None:
    if columns := [column for column in part.columns if column.role in TEXT_ROLES and not column.is_typed_integer]:
        (found,) = queries.run(database, "odd_names", part=part, columns=columns)
        for column, is_odd in zip(columns, found, strict=True):
            column.has_odd_text = bool(is_odd)


def _settle_spellings(database: Database, part: Part, settings: Settings) -> None:
    """Decide from all of a table's cells what 1,234 and 01/02/2024 mean in it."""
    unsure = []
    for column in part.columns:
        column.holds_dates = column.role in TIME_ROLES
        if (column.holds_dates and not column.is_typed_date) or (column.is_number and column.is_text):
            unsure.append(column)
    if not unsure:
        return
    found = queries.run(database, "spellings", part=part, columns=unsure)
    evidence = [(unsure[index], seen) for index, seen in found]
    part.decimal_mark = settings.decimal_mark or _decimal_mark(part, evidence)
    for column, seen in evidence:
        if column.role in TIME_ROLES:
            column.holds_dates = bool(settings.date_format) or column.is_named_as_date or not seen["is_numeric"]
            column.holds_weekdays = seen["has_weekdays"]
            column.date_order = "day" if seen["day_first"] else "month"
            if not (settings.date_format or seen["day_first"] or seen["month_first"]):
                _refuse_if_seen(part, column, seen["either_first"], 'date_format = "%d/%m/%Y" or "%m/%d/%Y"')


def _decimal_mark(part: Part, evidence: list[tuple[Column, dict[str, Any]]]) -> str:
    points, commas = (sum(seen[mark] or 0 for _, seen in evidence) for mark in ("points", "commas"))
    if points or commas:
        return "," if commas > points else "."
    for column, seen in evidence:
        doubtful = seen["with_comma"] or (None if part.table.expects_decimal_point else seen["with_point"])
        _refuse_if_seen(part, column, doubtful, 'decimal_mark = "." or ","')
    return "."


def _refuse_if_seen(part: Part, column: Column, cell: list[Any] | None, setting: str) -> None:
    if cell:
        row, text = cell
        raise Refusal(
            f"{part.table.name}, row {row}, column {column.name}: {text!r} can be read in two ways, and no "
            f"other value settles it. Set {setting} in a --config file."
        )
