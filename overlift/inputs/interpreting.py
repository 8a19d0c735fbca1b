"""From typed tables to `summary_rows` or `unit_rows`, by way of every doubt about their rows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from overlift.engine.database import Database
from overlift.errors import Refusal
from overlift.inputs import aggregates, limits, published, queries
from overlift.inputs.changes import Changes, Note
from overlift.inputs.description import describe_reading
from overlift.inputs.doubts import (
    arms,
    conditions,
    controls,
    ignored,
    metrics,
    overcounts,
    tables,
    times,
    totals,
    values,
)
from overlift.inputs.doubts.evidence import Evidence
from overlift.inputs.inspection import settings_file
from overlift.inputs.part import Part, has_several_tables, refuse_first_fault
from overlift.inputs.readers import refusing
from overlift.inputs.repeats import has_repeated_ids
from overlift.inputs.roles import FURTHER_MOMENTS, is_exposure, is_outcome
from overlift.inputs.source import Source
from overlift.questions import Question, ask
from overlift.settings import Metric, Settings

SAMPLED_ROWS = 200_000
OF_VALUES = (
    conditions.voided_amounts,
    conditions.mixed_currencies,
    conditions.codes_for_none,
    conditions.numbered_answers,
)


class Interpreter:
    """Works on `source` step by step, and gathers the questions. `run` may be a warehouse's."""

    def __init__(self, run: queries.Run, parts: list[Part], source: Source) -> None:
        self.run, self.parts, self.layout = run, parts, parts[0].layout
        self.changes = Changes()
        self.questions: list[Question] = []
        self.rows: list[arms.ArmRow] = []
        self.events: dict[str, int] = {}  # The count of amounts that each has.
        self.measured: list[str] = []
        self.hints = metrics.Hints()
        if ignored_rows := sum(part.ignored_rows for part in parts):
            detail = f"The setting ignore_rows leaves out {ignored_rows:,} of the rows."
            self.changes.notes.append(Note(None, "ignored rows", ignored_rows, detail))
        dated = {column.holds_dates for part in parts if (column := part.column("time"))}
        if len(dated) > 1:
            raise Refusal("Some files give times as dates and others as numbers. Write them all one way.")
        roles = frozenset(column.role for part in parts for column in part.columns)
        self.source = replace(source, roles=roles, times_are_dates=True in dated, attributes=list(parts[0].attributes))

    @property
    def settings(self) -> Settings:
        return self.source.settings

    def set(self, **settings: object) -> None:
        self.source = replace(self.source, settings=msgspec.structs.replace(self.settings, **settings))

    def find_arms(self) -> None:
        """Which experiments and arms there are, and which arms are controls."""
        is_known = bool(self.layout.publisher or self.layout.is_aggregate)
        if self.layout.shape == "upworthy" and not (self.settings.controls or self.settings.ignore_arms):
            return  # Its arms are numbered, and peers.
        relations = {f"typed_{part.name}": {column.role for column in part.columns} for part in self.parts}
        is_unnamed = not any("experiment" in each for each in (self.settings.columns, *relations.values()))
        by_file = is_unnamed and has_several_tables(self.parts)
        relations = relations if self.layout.has_unit_rows else {"summary_rows": set(self.source.roles)}
        by_day = self.source.times_are_dates and not is_known
        is_one = is_unnamed and not by_file and not self.parts[0].dialect
        fields = {f"typed_{each.name}": [c.field for c in each.columns if c.role == "value"] for each in self.parts}
        rows = self.run(
            "evidence/arms", relations=relations, value_columns=fields, by_file=by_file, by_day=by_day, is_one=is_one
        )
        self.rows = list(map(arms.ArmRow._make, rows))
        for part in self.parts if any(row.faults for row in self.rows) else []:
            refuse_first_fault(self.run, part)
        ask(tables.tables_as_experiments(self.rows, self.parts))
        lineups = arms.gather(self.rows, self.changes)
        arms.leave_out_ignored(lineups, self.settings, self.changes, must_exist=not self.layout.is_aggregate)
        if not is_known:
            arms.merge_spellings(lineups, self.settings, self.changes)
            self.questions += arms.strays(lineups, self.settings, self.changes)
            if not self.layout.has_unit_rows:
                arms.leave_out_totals(lineups, self.run, self.settings, self.changes)
            self.questions += times.names_used_twice(self.rows, self.settings, self.changes)
        if self.changes.arms or self.changes.runs:
            lineups = arms.gather(self.rows, self.changes)
        found = controls.find_controls(lineups, self.settings)
        self.questions += controls.unclear_controls(lineups, found, self.settings, self.parts)
        chosen = {experiment: names[0] for experiment, names in found.items() if names}
        self.source = replace(self.source, experiments=len(found), controls=chosen)

    def find_unit_metrics(self) -> None:
        names = [measure.name for measure in self.layout.measures if measure.name] or self._event_metrics()
        ignored_ones = set(self.settings.ignore_columns) - set(names)
        self.set(metrics={name: each for name, each in self.settings.metrics.items() if name not in ignored_ones})
        found = metrics.described(names, self.settings, self.parts[0], self.hints)
        if counted := [name for name, metric in found.items() if metric.units]:
            raise Refusal(f"The units of {counted[0]} are a setting for per-arm rows. Give it a denominator instead.")
        if lead := list(metrics.unclear_lead(found, self.settings, self.parts[0])):
            ask(self.questions + lead)  # The answers to later questions name the lead.
        self.questions += metrics.unclear_directions(found, self.parts[0])
        self.measured = values.measurements(found, [name for name, amounts in self.events.items() if not amounts])
        self.set(time_kind="cohort" if "time" in self.source.roles else None)
        self._define(values.with_empties(found, self.measured))

    def _define(self, found: dict[str, Metric]) -> None:
        self.set(metrics=self.settings.metrics | found)
        self.source = replace(self.source, unit_metrics=found, has_exposures=any(map(is_exposure, self.events)))

    def unit_rows(self) -> str:
        """The statement that makes `unit_rows`."""
        return queries.render(
            "unit_rows",
            parts=self.parts,
            metrics=self.source.unit_metrics,
            changes=self.changes,
            attributes=self.source.attributes,
            exposures=list(filter(is_exposure, self.events)),
            with_amounts=[name for name, amounts in self.events.items() if amounts],
        )

    def doubt_events(self, step: int) -> values.Repeats:
        """Looks at one unit in `step`. Gives the repeats of the metrics that it has no question about."""
        found = self.source.unit_metrics
        if self.events and not self.measured:
            return {}
        repeats = values.count_repeats(self.run, found, step)
        self._define(values.averaged(found, repeats, self.measured))
        asked = {} if self.events else values.unclear_sums(self.source.unit_metrics, repeats, self.parts[0], self.hints)
        self.questions += asked.values()
        return {name: counts for name, counts in repeats.items() if name not in asked}

    def doubt_sums(self, evidence: Evidence, repeats: values.Repeats, step: int) -> None:
        evidence = evidence.by_unit if any(each.are_labels for each in evidence.spare) else evidence
        found, unit = self.source.unit_metrics, evidence.sample[self.layout.columns["unit"]]
        sums = overcounts.summed(found, repeats)
        ask(overcounts.unread_entry_times(evidence, unit))
        overcounts.refuse_line_items(evidence, unit, found, sums)
        overcounts.refuse_repeated_exports(evidence, self.parts, found, sums, step)
        self.questions += overcounts.running_totals(evidence, unit, found, sums)

    def read_arm_totals(self) -> None:
        roles = self.source.roles
        if self.layout.is_aggregate:
            self.source = replace(self.source, settings=aggregates.restore(self.settings, self.run("definitions")))
            self.set(time_kind="cohort")
        elif not self.layout.publisher:
            _check_summary_settings(self.settings, roles)
            if "time" in roles:
                totals.leave_out_blank_times(self.run, self.changes)
            ask(totals.rows_told_apart(self.run, self.parts, self.settings))
            if "segment" in roles:
                self.questions += totals.overlapping_segments(self.run, self.settings, self.changes)
        else:
            _check_summary_settings(self.settings, roles)
        self.find_arms()
        if respelled := {(experiment, arm) for (experiment, _), arm in self.changes.arms.items() if arm}:
            self.run("pool_spellings", arms=sorted(respelled))
        if self.changes.arms or self.changes.runs:
            self.run("relabel", changes=self.changes)
        found = metrics.described(
            [name for (name,) in self.run("metric_names")], self.settings, self.parts[0], self.hints
        )
        self.questions += [
            *metrics.unclear_directions(found, self.parts[0]),
            *metrics.means_over_buyers(self.run, self.parts[0], found),
        ]
        self.set(metrics=self.settings.metrics | found)
        if "time" not in roles:
            self.set(time_kind=None)
        elif not self.settings.time_kind:
            kinds = times.time_kinds(self.run, self.parts)
            self.questions += times.unclear_time_kind(kinds)
            self.set(time_kind=kinds[0])

    def finish(self) -> Source:
        ask(self.questions)
        source = self.source
        if self.settings.ignore_segments and (self.layout.shape != "arm_totals" or "segment" not in source.roles):
            raise Refusal("ignore_segments needs per-arm rows with a segment column. Otherwise, filter the rows first.")
        if self.settings.time_kind == "cumulative" and any(
            each.holds_weekdays for part in self.parts for each in part.columns
        ):
            raise Refusal("Weekdays don't show which snapshot is the last. Write dates, or number the days.")
        if "entry_time" in source.roles and not source.times_are_dates:
            raise Refusal("entry_time is a date, so the time of each row must be one too.")
        if self.settings.bad_windows and "started" not in source.roles and not source.times_are_dates:
            raise Refusal("bad_windows needs each experiment's date. Name its column with --column started=NAME.")
        publishers = sorted({part.layout.publisher for part in self.parts if part.layout.publisher})
        if "upworthy" in publishers and published.UPWORTHY_BAD_WINDOW not in self.settings.bad_windows:
            self.set(bad_windows=[*self.settings.bad_windows, published.UPWORTHY_BAD_WINDOW])
        source = replace(
            self.source,
            attribution=" ".join(published.CREDITS[name] for name in publishers) or None,
            notes=self.changes.notes,
        )
        return replace(
            source, reading=describe_reading(self.parts, source), inspection=settings_file(self.parts, source)
        )

    def _event_metrics(self) -> list[str]:
        for name, amounts in self.run("event_names", parts=self.parts):
            self.events[name] = self.events.get(name, 0) + amounts
        events, settings = list(self.events), self.settings
        if not 0 < len(events) <= limits.METRICS:
            raise Refusal(f"{self.parts[0].table.name} must name from 1 to {limits.METRICS} metrics.")
        helpers = {event for metric in settings.metrics.values() for event in metric.companions.values()}
        outcomes = sorted(set(filter(is_outcome, events)) - helpers)
        names = settings.only_metrics or [*settings.metrics, *outcomes] or events
        for name in names:
            metric = settings.metrics.get(name, Metric())
            if absent := {metric.column or name, *metric.companions.values()} - set(events):
                raise Refusal(
                    f"The input has no metric named {min(absent)!r}. It has: {', '.join(events)}. "
                    "For a column of amounts, use --column value=NAME."
                )
        return names


def interpret(database: Database, parts: list[Part], evidence: Evidence, source: Source) -> Source:
    """The tables are in `database`, and `evidence` is the first one's."""
    reader = Interpreter(partial(queries.run, database), parts, source)
    reader.hints = metrics.find_hints(evidence)
    if reader.layout.has_unit_rows:
        with refusing(parts[0].table.name):  # This is the first scan of all their cells.
            reader.find_arms()
        reader.find_unit_metrics()
        database.execute(reader.unit_rows())
        rows, with_id = (sum(getattr(row, count) for row in reader.rows) for count in ("row_count", "with_id"))
        has_events = "unit" in reader.source.roles and (
            with_id < rows or "entry_time" in reader.source.roles or has_repeated_ids(database, rows)
        )
        has_armless_rows = has_events and any(row.arm is None for row in reader.rows)
        reader.source = replace(reader.source, has_events=has_events, has_armless_rows=has_armless_rows)
        if has_events:
            ask(ignored.reassigned_units(evidence))
            step = max(1, rows // SAMPLED_ROWS)
            reader.doubt_sums(evidence, reader.doubt_events(step), step)
        for doubt in OF_VALUES:
            reader.questions += doubt(evidence, reader.source.unit_metrics)
        if any(row.gaps for row in reader.rows):
            reader.questions += values.unclear_empties(evidence, reader.source.unit_metrics, has_events)
    else:
        reader.read_arm_totals()
    source = reader.finish()
    unread = [
        Note(None, "table not read", 0, f"{Path(name).name}: {why}.")
        for name, why in source.passed_over.items()
        if why != "it is not a data file"
    ]
    _give(database, "controls", ["experiment", "arm"], list(source.controls.items()))
    _give(database, "reader_notes", Note._fields, source.notes + unread)
    return source


def _give(database: Database, name: str, fields: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> None:
    """Fill a model of the kind `given`. With no rows, its own empty select stands."""
    if rows:
        database.execute(queries.render("given", name=name, fields=fields), [msgspec.json.encode(rows).decode()])


def _check_summary_settings(settings: Settings, roles: frozenset[str]) -> None:
    if not roles.isdisjoint(FURTHER_MOMENTS):
        return  # The rows were aggregated with these settings.
    for name, metric in settings.metrics.items():
        plain = Metric(metric.direction, metric.role, metric.shared, metric.units)
        if metric not in (plain, msgspec.structs.replace(plain, empty="zero")):
            raise Refusal(
                f"The settings of the metric {name} need unit rows, but the input has a row for each arm. "
                "Keep only its direction, role, shared and units."
            )
