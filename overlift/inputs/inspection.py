"""The whole reading as a commented settings file. Given back with --config, it reads the input in the same way."""

import textwrap
from datetime import date
from typing import Any

import msgspec

from overlift.inputs import description
from overlift.inputs.part import Part
from overlift.inputs.source import Source
from overlift.questions import Question
from overlift.settings import Metric, Settings
from overlift.text import toml
from overlift.text.output import printable

SHAPES = {"upworthy": "the Upworthy archive", "asos": "the ASOS data set", "aggregates": "an aggregate of unit rows"}


def settings_file(parts: list[Part], source: Source) -> str:
    part, settings = parts[0], source.settings
    known = SHAPES.get(part.layout.publisher or part.layout.shape)
    lines = _comment("How overlift reads this input. Save this, edit it, and give it back with --config.")
    lines += _comment(f"The input is {known}." if known else f"Each row is {description.row_meaning(part, source)}.")
    for sentence in (description.control_sentence(source), *description.assumptions(parts, source)):
        lines += _comment(sentence)
    if ignored := description.ignored_columns(part):
        lines += _comment(f"Ignored columns: {', '.join(ignored[:100])}.")
    if source.attributes:
        lines += _comment(f"Of those, these are checked for balance between the arms: {', '.join(source.attributes)}.")
    lines += ["", *_chosen(settings, but=("columns", "metrics")), "", "[columns]"]
    # A role is written down only if every table gives it to a column of the same name.
    found = [{role: each.header.names[at] for role, at in each.layout.columns.items()} for each in parts]
    shared = {role: name for role, name in found[0].items() if all(each.get(role) == name for each in found)}
    lines += [_line(role, name) for role, name in (({} if known else shared) | settings.columns).items()]
    if "experiment" not in found[0] | settings.columns:
        lines += _comment("The experiment is named after its file.")
    for name, metric in settings.metrics.items():
        lines += ["", f"[metrics.{toml.key(name)}]", *_comment(_kind(name, metric, part, source))]
        lines += [_line("direction", metric.direction or "higher"), _line("role", metric.role)]
        lines += _chosen(metric, but=("direction", "role"))
    return "\n".join(lines) + "\n"


def unanswered_file(settings: Settings, questions: list[Question]) -> str:
    """The settings so far, with each open question's answers as lines to choose from."""
    lines = _comment("The input can be read in more than one way. For each question, remove the # from one answer.")
    for lead in (name for each in questions for name in list(each.options[0].settings.get("metrics", {}))[:1]):
        settings = settings.amended({"metrics": {lead: {}}})
    lines += ["", *_dotted(_changed(settings))]
    for number, question in enumerate(questions, 1):
        lines += ["", *_comment(f"{number}. {question.condition}{question.text}")]
        for option in question.options:
            lines += _comment(f"If {option.meaning}:")
            lines += [f"#   {line}" for line in _dotted(option.settings)]
    return "\n".join(lines) + "\n"


def _kind(name: str, metric: Metric, part: Part, source: Source) -> str:
    if part.layout.has_unit_rows:
        if metric.is_ratio:
            return "A ratio of totals."
        rows = "the largest" if metric.combined_by(name) == "max" else "the sum"
        return (
            f"A mean over units. A unit's value is {rows} of its rows." if source.has_events else "A mean over units."
        )
    measure = next((each for each in part.layout.measures if each.name == name), part.layout.measures[0])
    roles = ", ".join(f"{role} = {part.header.names[at]}" for role, at in measure.columns.items())
    is_rate = "conversions" in measure.columns or part.layout.tally in ("outcomes", "steps")
    return f"{'A conversion rate' if is_rate else 'A mean'}: {roles}."


def _changed(given: Settings | Metric) -> dict[str, Any]:
    """What differs from the defaults. Dates stay dates."""
    usual, own = (msgspec.to_builtins(each, builtin_types=[date]) for each in (type(given)(), given))
    changed = {name: value for name, value in own.items() if value != usual[name]}
    if isinstance(given, Settings):
        metrics = {name: _changed(metric) | {"role": metric.role} for name, metric in given.metrics.items()}
        changed = changed | {"format_version": 2} | ({"metrics": metrics} if metrics else {})
    return changed


def _chosen(given: Settings | Metric, but: tuple[str, ...]) -> list[str]:
    return [_line(name, value) for name, value in _changed(given).items() if name not in but]


def _dotted(table: dict[str, Any]) -> list[str]:
    return [f"{path} = {toml.value(value)}" for path, value in toml.leaves(table) if value != {}]


def _line(name: str, value: Any) -> str:
    return f"{toml.key(name)} = {toml.value(value)}"


def _comment(text: str) -> list[str]:
    return textwrap.wrap(printable(text), 110, initial_indent="# ", subsequent_indent="#   ")
