"""From what the user named to typed tables, and from those to a Source."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import Any

import msgspec

from overlift.engine.database import Database
from overlift.errors import Refusal
from overlift.inputs import layout, published, queries
from overlift.inputs.doubts import (
    columns,
    conditions,
    controls,
    directions,
    ignored,
    layouts,
    metrics,
    roles,
    tallies,
)
from overlift.inputs.doubts.evidence import Evidence, stack
from overlift.inputs.doubts.sample import spaced
from overlift.inputs.files import File, PassedOver, find_files, is_path, source_name
from overlift.inputs.interpreting import interpret
from overlift.inputs.part import Part, drop_wrong_guesses, read_cells, read_header, require_metrics, type_cells
from overlift.inputs.readers import read_files, read_frame, refusing
from overlift.inputs.roles import ROLES, Header, Unplaced
from overlift.inputs.shapes import Layout
from overlift.inputs.source import Source
from overlift.inputs.table import Table
from overlift.questions import ask, settle
from overlift.settings import Settings

# The doubts about a table's cells, in order: each answer changes the evidence for those after it.
_OF_ANY_TABLE = (
    conditions.unwanted_rows,
    tallies.tallies_taken_for_totals,
    ignored.ignored_control_labels,
    columns.misnamed_arms,
    ignored.ignored_control_flags,
    controls.flags_of_the_control,
    columns.misnamed_times,
)
OF_ARM_TOTALS = (*_OF_ANY_TABLE, ignored.ignored_experiments, directions.ignored_goals)
OF_SEVERAL_ARMS = (ignored.ignored_groups, ignored.ignored_experiments)
OF_UNIT_ROWS = (
    *_OF_ANY_TABLE,
    columns.totals_taken_for_units,
    ignored.ignored_events,
    ignored.ignored_periods,
    conditions.outcomes_in_words,
    ignored.ignored_people,
    *OF_SEVERAL_ARMS,
)


def load(database: Database, sources: Sequence[Any], settings: Settings) -> Source:
    """Raises OpenQuestions if the input can be read in two ways."""
    if any(_is_named(each, "demo") for each in sources):
        if sources[1:]:
            raise Refusal("The demo is simulated, so it can't be mixed with other sources. Name it alone.")
        return _load_demo(database, settings)
    passed_over: PassedOver = {}
    files = _files([each for each in sources if is_path(each)], passed_over)
    hashing = ThreadPoolExecutor(1)
    digests = hashing.submit(_digests, files)  # It takes about as long as checking the cells, so it runs meanwhile.
    hashing.shutdown(wait=False)
    attempts = count()

    def read(settings: Settings) -> Source:
        if next(attempts):
            _forget(database, "")
        frames = [each for each in sources if not is_path(each)]
        framed = [read_frame(frame, f"dataframe{at + 1 if at else ''}") for at, frame in enumerate(frames)]
        is_header = partial(layout.is_header, settings=settings)
        tables = read_files(database.connection, files, settings.encoding, is_header, passed_over)
        reader = _Reader(database, settings, files, source_name(sources))
        for table in chain(tables, (table for table, _ in framed)):
            reader.add(table)
        reader.check_named_columns()
        reader.compare_tables()
        hashed = digests.result() | {table.name: digest for table, digest in framed}
        _check_copies(reader.parts[0], files, hashed)
        inputs = [(Path(name).name, digest) for name, digest in hashed.items()]
        source = Source(reader.name, settings, reader.parts[0].layout.shape, inputs, passed_over=passed_over)
        return interpret(database, reader.parts, reader.evidence[0], source)

    source = settle(read, settings)
    if not source.unit_metrics:
        _forget(database, "cells_")
    return source


class _Reader:
    """Types one table after another. The first with each header stands for all that share it."""

    def __init__(self, database: Database, settings: Settings, files: list[File], name: str) -> None:
        self.database, self.settings, self.files, self.name = database, settings, files, name
        self.run = partial(queries.run, database)
        self.parts: list[Part] = []
        self.evidence: list[Evidence] = []
        self.attributes: list[str] = []

    def add(self, table: Table) -> None:
        with refusing(table.name):
            evidence = self._open(table)
            part = evidence.part
            self._doubt(evidence)
            part.attributes = {
                part.header.names[at]: at for at in part.spare if part.header.names[at] in self.attributes
            }
            if not part.layout.is_aggregate and (marks := evidence.role("is_control")):
                part.control_marks = ignored.control_marks(marks)
            type_cells(self.database, part, self.settings)
            if part.layout.tally:
                for file, row in self.run("tally", part=part, apart=tallies.kept_apart(evidence)):
                    raise Refusal(f"{file}, row {row}: the funnel's largest step is missing or smaller in this arm.")
        self.parts.append(part)
        _check_alike(self.parts[0], part)
        if not part.layout.has_unit_rows:
            self.run("summary_rows", part=part)

    def _open(self, table: Table) -> Evidence:
        header = read_header(table, self.settings)
        part = Part(str(len(self.parts)), table, header, Layout("unit_rows", {}))
        part.experiment = self.name if self.settings.columns.get("experiment") == "" else None
        evidence = Evidence(self.run, part, self.settings)
        try:
            part.layout = layout.find_layout(header, self._settings_for(header, table))
            read_cells(self.database, part)
            drop_wrong_guesses(self.run, part)
            if part.layout.has_unit_rows and not self._twin(part):
                columns.drop_false_metrics(evidence)
                columns.find_unit(evidence)
                require_metrics(part)
            elif not part.layout.has_unit_rows:
                columns.find_team(evidence)
        except Unplaced as missing:
            if not part.positions:
                read_cells(self.database, part)
            if missing.role == "arm" or "arm" not in self.settings.columns:
                layouts.refuse_other_layouts(list(evidence.sample.values()), table)
            cells = {at: each for at, each in evidence.sample.items() if at in part.spare}
            if missing.role == "metric":
                ask(conditions.outcomes_in_words(evidence))
            if missing.placed:
                ask(tallies.outcomes_in_rows(cells, missing.placed))
            ask(roles.unplaced_role(missing, cells, table, self.files))
            raise
        return evidence

    def _twin(self, part: Part) -> Part | None:
        return next((each.part for each in self.evidence if each.part.header.names == part.header.names), None)

    def _settings_for(self, header: Header, table: Table) -> Settings:
        """Among several tables, one that lacks a named column may give that role one of its usual names."""
        if not (self.files[1:] or table.is_one_of_sheets):
            return self.settings
        roles = self.settings.columns
        lacking = {role for role, name in roles.items() if name and header.find(name) is None}
        usual = {role for role in lacking & ROLES.keys() if header.candidates(role, set())}
        return msgspec.structs.replace(
            self.settings, columns={role: roles[role] for role in roles if role not in usual}
        )

    def check_named_columns(self) -> None:
        """Each column that the settings name must be in some table. An aggregate has other columns than its rows."""
        named = {name: f"the role {role}" for role, name in self.settings.columns.items() if name}
        for name, purpose in (named | dict.fromkeys(self.settings.ignore_columns, "ignore_columns")).items():
            if not any(each.layout.is_aggregate or each.header.find(name) is not None for each in self.parts):
                self.parts[0].header.require(name, purpose)

    def compare_tables(self) -> None:
        """Tables that are pieces of one experiment show only together how a column spreads over the arms."""
        first = self.evidence[0]
        twins = spaced([each for each in self.parts if self._twin(each) is first.part])
        if not (twins[1:] and first.part.layout.has_unit_rows):
            return
        named = self.run("evidence/first_experiments", parts=twins) if first.is_open("experiment") else []
        if first.has_one_arm or len(set(named)) < len(named):
            together = stack(first, twins)
            for doubt in OF_SEVERAL_ARMS:
                ask(doubt(together))

    def _doubt(self, evidence: Evidence) -> None:
        part = evidence.part
        if twin := self._twin(part):
            kept = [each for each in part.layout.measures if not each.is_guess or each in twin.layout.measures]
            part.layout.measures = kept if part.layout.has_unit_rows else twin.layout.measures
            part.layout.columns = twin.layout.columns
            return
        self.evidence.append(evidence)
        if part.layout.has_unit_rows:
            for doubt in OF_UNIT_ROWS:
                ask(doubt(evidence))
            self.attributes = self.attributes if self.parts else ignored.attributes(evidence)
        elif part.layout.shape == "arm_totals" and not part.layout.publisher:
            for doubt in OF_ARM_TOTALS:
                ask(doubt(evidence))
            metrics.keep_counted_outcomes(evidence)


def _forget(database: Database, prefix: str) -> None:
    for (statement,) in queries.run(database, "forget", prefix=prefix):
        database.execute(statement)


def _is_named(source: Any, name: str) -> bool:
    return isinstance(source, str) and source == name


def _load_demo(database: Database, settings: Settings) -> Source:
    from overlift.inputs import demo

    defaults = msgspec.to_builtins(Settings())
    chosen = {name: value for name, value in msgspec.to_builtins(settings).items() if value != defaults[name]}
    history = demo.simulate(settings.seed)
    source = load(database, [history], msgspec.convert(demo.SETTINGS | chosen, Settings))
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
