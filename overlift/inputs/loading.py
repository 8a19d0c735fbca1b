"""From what the user named to `summary_rows` or `unit_rows`, and the Source that describes them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from overlift.engine.database import Database
from overlift.errors import Refusal
from overlift.inputs import aggregates, layout, limits, published, queries
from overlift.inputs.description import describe_reading
from overlift.inputs.files import File, PassedOver, find_files, is_path, source_name
from overlift.inputs.part import Part, read_part
from overlift.inputs.readers import read_files, read_frame, refusing
from overlift.inputs.repeats import has_events
from overlift.inputs.roles import FURTHER_MOMENTS, is_outcome
from overlift.inputs.source import Source
from overlift.inputs.time_kind import infer_time_kind
from overlift.settings import Metric, Settings, TimeKind


def load(database: Database, sources: Sequence[Any], settings: Settings, workspace: Path) -> Source:
    connection = database.connection
    if any(_is_named(each, "demo") for each in sources):
        if sources[1:]:
            raise Refusal("The demo is simulated, so it can't be mixed with other sources. Name it alone.")
        return _load_demo(database, settings, workspace)
    passed_over: PassedOver = {}
    files = _files([each for each in sources if is_path(each)], passed_over)
    frames = [each for each in sources if not is_path(each)]
    framed = [read_frame(frame, f"dataframe{at + 1 if at else ''}") for at, frame in enumerate(frames)]
    digests = _digests(files) | {table.name: digest for table, digest in framed}
    tables = read_files(connection, files, settings.encoding, partial(layout.is_header, settings=settings), passed_over)
    parts = []
    for number, table in enumerate(chain(tables, (table for table, _ in framed))):
        with refusing(table.name):
            parts.append(part := read_part(database, str(number), table, settings))
        _check_alike(parts[0], part)
        if not part.layout.has_unit_rows:
            queries.run(database, "summary_rows", part=part)
    _check_copies(parts[0], files, digests)
    inputs = [(Path(name).name, digest) for name, digest in digests.items()]
    source = Source(source_name(sources), settings, parts[0].layout.shape, inputs, passed_over=passed_over)
    return _describe(database, parts, source)


def _is_named(source: Any, name: str) -> bool:
    return isinstance(source, str) and source == name


def _load_demo(database: Database, settings: Settings, workspace: Path) -> Source:
    from overlift.inputs import demo

    defaults = msgspec.to_builtins(Settings())
    chosen = {name: value for name, value in msgspec.to_builtins(settings).items() if value != defaults[name]}
    history = demo.simulate(settings.seed)
    source = load(database, [history], msgspec.convert(demo.SETTINGS | chosen, Settings), workspace)
    database.connection.from_df(history[["experiment", "metric", "arm", "units", "true_mean"]]).create("simulated_rows")
    return replace(source, name="demo", is_simulated=True, reading=None, inputs=[("demo", source.inputs[0][1])])


def _files(paths: list[Any], passed_over: PassedOver) -> list[File]:
    found: list[File] = []
    for path in paths:
        if _is_named(path, "upworthy"):
            from overlift.inputs.download import cache_folder, fetch_all

            found += map(File, fetch_all(published.UPWORTHY_FILES, cache_folder() / "upworthy"))
        else:
            found += find_files(path, passed_over)
    for file in found:
        passed_over.pop(str(file), None)
    whole = {file.path.resolve() for file in found if not file.table and file.format == "workbook"}
    found = [file for file in found if not (file.table and file.path.resolve() in whole)]
    return list({(file.path.resolve(), file.table): file for file in found}.values())


def _digests(files: list[File]) -> dict[str, str]:
    digests = {}
    for file in files:
        with refusing(str(file)):
            digests[str(file)] = file.sha256()
    return digests


def _check_alike(first: Part, other: Part) -> None:
    def kind(part: Part) -> str:
        if part.layout.is_aggregate:
            return f"an aggregate of rows {'with' if part.column('mixed_units') else 'without'} unit ids"
        if not part.layout.has_unit_rows:
            shape = part.layout.shape
            return {"upworthy": "the Upworthy archive", "arm_totals": "per-arm rows"}.get(shape, shape)
        names = sorted(measure.name or "metric" for measure in part.layout.measures)
        return f"unit rows with {', '.join(sorted(part.layout.columns.keys() - {'experiment'}) + names)}"

    if kind(first) != kind(other):
        raise Refusal(
            f"{first.table.name} holds {kind(first)}, but {other.table.name} holds {kind(other)}. "
            "Give files of one kind, or choose their metrics with --metric."
        )


def _check_copies(part: Part, files: list[File], digests: dict[str, str]) -> None:
    """Per-arm rows have keys, which show up repeats. Other rows would silently be counted twice."""
    if part.layout.shape not in ("unit_rows", "upworthy"):
        return
    places = {str(file): (file.path.resolve().parent, file.table) for file in files}
    seen: dict[object, str] = {}
    for name, digest in digests.items():
        if (first := seen.setdefault((places.get(name), digest), name)) != name:
            raise Refusal(f"{first} and {name} are the same file. Remove one, or its rows count twice.")


def _describe(database: Database, parts: list[Part], source: Source) -> Source:
    settings, publishers = source.settings, {part.layout.publisher for part in parts}
    roles = frozenset(column.role for part in parts for column in part.columns)
    dated = {column.holds_dates for part in parts if (column := part.column("time"))}
    if len(dated) > 1:
        raise Refusal("Some files give times as dates and others as numbers. Write them all one way.")
    unit_metrics = {}
    if parts[0].layout.has_unit_rows:
        unit_metrics = find_unit_metrics(partial(queries.run, database), parts, settings)
        queries.run(database, "unit_rows", parts=parts, metrics=unit_metrics)
        time_kind: TimeKind | None = "cohort"
    elif parts[0].layout.is_aggregate:
        settings = aggregates.restore(settings, queries.run(database, "definitions"))
        time_kind = "cohort"
    else:
        _check_summary_settings(settings, roles)
        time_kind = (settings.time_kind or infer_time_kind(database, parts)) if dated else None
    if time_kind == "cumulative" and any(column.holds_weekdays for part in parts for column in part.columns):
        raise Refusal("Weekdays don't show which snapshot is the last. Write dates, or number the days.")
    if settings.bad_windows and "started" not in roles and True not in dated:
        raise Refusal("bad_windows needs each experiment's date. Name its column with --column started=NAME.")
    are_events = "unit" in roles and has_events(database)
    windows = settings.bad_windows + [published.UPWORTHY_BAD_WINDOW] * ("upworthy" in publishers)
    return replace(
        source,
        settings=msgspec.structs.replace(settings, time_kind=time_kind if dated else None, bad_windows=windows),
        attribution=" ".join(published.CREDITS[name] for name in sorted(filter(None, publishers))) or None,
        roles=roles,
        times_are_dates=True in dated,
        unit_metrics=unit_metrics,
        has_events=are_events,
        has_armless_rows=are_events and "time" in roles and queries.run(database, "armless")[0][0],
        reading=describe_reading(parts[0], time_kind, are_events, unit_metrics),
    )


def find_unit_metrics(run: queries.Run, parts: list[Part], settings: Settings) -> dict[str, Metric]:
    names = [measure.name for measure in parts[0].layout.measures if measure.name]
    if not names:
        events = [name for (name,) in run("event_names", parts=parts)]
        if not 0 < len(events) <= limits.METRICS:
            raise Refusal(f"{parts[0].table.name} must name from 1 to {limits.METRICS} metrics.")
        helpers = {event for metric in settings.metrics.values() for event in metric.companions.values()}
        names = (
            settings.only_metrics or [*settings.metrics, *sorted(set(filter(is_outcome, events)) - helpers)] or events
        )
        for name in names:
            metric = settings.metrics.get(name, Metric())
            if absent := {metric.column or name, *metric.companions.values()} - set(events):
                raise Refusal(
                    f"The input has no metric named {min(absent)!r}. It has: {', '.join(events)}. "
                    "For a column of amounts, use --column value=NAME."
                )
    return {name: settings.metrics.get(name, Metric()) for name in names}


def _check_summary_settings(settings: Settings, roles: frozenset[str]) -> None:
    if not roles.isdisjoint(FURTHER_MOMENTS):
        return  # The rows were aggregated with these settings.
    for name, metric in settings.metrics.items():
        if metric != Metric(metric.direction, metric.role, metric.shared):
            raise Refusal(
                f"The settings of the metric {name} need unit rows, but the input has a row for each arm. "
                "Keep only its direction, role and shared."
            )
