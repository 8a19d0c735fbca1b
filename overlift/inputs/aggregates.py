"""What the table of `overlift aggregate` holds beyond moments, and the settings that travel in it."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
import pyarrow as pa

from overlift.engine.results import MARK
from overlift.errors import Refusal
from overlift.inputs import queries
from overlift.settings import Metric, Settings

DEFINITION = "overlift_definition"  # A header with this column is an aggregate's.
SIGNATURE = MARK  # A column of the files that the command itself wrote.
COLUMNS: dict[str, str] = queries.listed("aggregate_columns")
COUNTS = [name for name, kind in COLUMNS.items() if kind == "bigint"]
# In CSV, text that starts like this gets one more apostrophe, so that a spreadsheet does not run it as a formula.
FORMULA = r"('*[-=+@\t\r])"
REQUIRED = ("assigned_units", "empty_units", "arm_rows", "armless_units", "armless_rows")


class Definition(Metric, frozen=True, omit_defaults=True):
    """How a metric was aggregated, with what else the settings said of it."""

    place: int | None = None
    control: str | list[str] | None = None
    no_control: bool = False

    @property
    def metric(self) -> Metric:
        return Metric(**{name: getattr(self, name) for name in Metric.__struct_fields__})


def is_signed(path: Path) -> bool:
    """Whether a CSV file is one that `overlift aggregate` wrote."""
    with path.open("rb") as file:
        return file.readline(4096).rstrip().endswith(f"{DEFINITION},{SIGNATURE}".encode())


def unescape(rows: pa.RecordBatch) -> pa.RecordBatch:
    """The text of an aggregate's CSV file as it was before it was written. Version 0.1.0 added no apostrophes."""
    import pyarrow.compute as pc

    is_plain = pc.match_substring_regex(rows.columns[-1], r"^0\.1\.")
    columns = [
        pc.if_else(is_plain, each, pc.replace_substring_regex(each, f"^'{FORMULA}", r"\1")) for each in rows.columns
    ]
    return pa.record_batch(columns, schema=rows.schema)


def define(metrics: dict[str, Metric], settings: Settings) -> dict[str, str]:
    """Each metric's definition, as JSON."""
    places = {name: place for place, name in enumerate(settings.only_metrics or settings.metrics)}
    return {
        name: msgspec.json.encode(
            Definition(
                **msgspec.structs.asdict(metric),
                place=places.get(name),
                control=settings.control,
                no_control=settings.no_control,
            )
        ).decode()
        for name, metric in metrics.items()
    }


def restore(settings: Settings, recorded: Iterable[tuple[str, str]]) -> Settings:
    """The settings that the metrics were aggregated with, under any that are given now."""
    found: dict[str, Definition] = {}
    controls: list[str | list[str]] = []
    for name, text in recorded:
        try:
            definition = msgspec.json.decode(text or "", type=Definition)
        except msgspec.MsgspecError as error:
            raise Refusal(f"The {DEFINITION} of {name} can't be read ({error}). Aggregate the rows again.") from error
        first = found.setdefault(name, definition)
        if _measured(first.metric) != _measured(definition.metric):
            raise Refusal(f"The metric {name} was aggregated in two ways. Aggregate every file with one --config.")
        if definition.control is not None and definition.control not in controls:
            controls.append(definition.control)
    if len(controls) > 1 and settings.control is None:
        raise Refusal("The files were aggregated with different controls. Name one with --control.")
    metrics = dict(settings.metrics)
    for name, definition in sorted(found.items(), key=lambda each: each[1].place or 0):
        given = metrics.get(name)
        if given and not _agrees(given, definition.metric):
            raise Refusal(f"The metric {name} was aggregated with other settings. Aggregate the rows again with these.")
        if given:
            meaning = {"direction": given.direction or definition.direction, "role": given.role, "shared": given.shared}
            metrics[name] = msgspec.structs.replace(definition.metric, **meaning)
        elif definition.place is not None:
            metrics[name] = definition.metric
    if settings.control or settings.no_control:
        return msgspec.structs.replace(settings, metrics=metrics)
    no_control = any(definition.no_control for definition in found.values())
    return msgspec.structs.replace(settings, metrics=metrics, control=next(iter(controls), None), no_control=no_control)


def _agrees(given: Metric, recorded: Metric) -> bool:
    """What the settings leave open may have been settled from the rows."""
    per_event = given.per_event or (recorded.per_event and not given.combine and not given.denominator)
    settled = msgspec.structs.replace(given, empty=given.empty or recorded.empty, per_event=per_event)
    return _measured(given) == Metric() or _measured(settled) == _measured(recorded)


def _measured(metric: Metric) -> Metric:
    """Only the settings that change what is aggregated."""
    empty = None if metric.empty == "zero" else metric.empty
    return msgspec.structs.replace(metric, direction=None, role="goal", shared=False, empty=empty)
