"""Says how an input was read, so that a column in the wrong role is seen at once."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from overlift.inputs.doubts import names
from overlift.inputs.part import Part, has_several_tables
from overlift.inputs.source import Source
from overlift.settings import Values
from overlift.text.wording import shorten

MOST_NAMED = 12
MOST_NOTES = 3
TIME_KINDS = {
    "cumulative": " so far",
    "cohort": " for the units that entered at one time",
    "activity": " for the units that were active at one time",
}


def describe_reading(parts: list[Part], source: Source) -> str | None:
    """None for a layout that is known, and so involves no guess."""
    part = parts[0]
    if part.layout.publisher or part.layout.is_aggregate:
        return None
    header = part.header.names
    outcomes = dict.fromkeys(at for measure in part.layout.measures for at in measure.columns.values())
    roles = [f"{role} = {shorten(header[at])}" for role, at in part.layout.columns.items()]
    if part.layout.has_unit_rows:
        measured = [f"values = {some(header[at] for at in outcomes)}"] if outcomes else []
        measured += [f"the metrics are {some(source.unit_metrics)}"] * ("metric" in part.layout.columns)
    else:
        playing = [each for each in part.columns if each.position in outcomes]
        measured = [
            f"{role} = {some(dict.fromkeys(each.name for each in playing if each.role == role))}"
            for role in dict.fromkeys(each.role for each in playing)
        ]
    goals = [name for name, metric in source.settings.metrics.items() if metric.role == "goal"]
    lower = [name for name, metric in source.settings.metrics.items() if metric.direction == "lower"]
    unknown = [name for name in source.settings.metrics if name not in lower and not names.is_known(name)]
    sentences = [
        f"Each row is {row_meaning(part, source)}: {'; '.join([*roles, *measured])}.",
        f"Ignored: {some(ignored_columns(part))}." if ignored_columns(part) else "",
        control_sentence(source),
        f"The lead metric is {shorten(goals[0])}." if goals and len(source.settings.metrics) > 1 else "",
        f"Lower is better for {some(lower)}." if lower else "",
        f"Higher is better for {some(unknown)}." if unknown else "",
        *assumptions(parts, source),
    ]
    return " ".join(filter(None, sentences))


def row_meaning(part: Part, source: Source) -> str:
    if part.layout.has_unit_rows:
        return "an event of its unit" if source.has_events else "a unit"
    return f"an arm's total{TIME_KINDS.get(source.settings.time_kind or '', '')}"


def ignored_columns(part: Part) -> list[str]:
    used = part.used
    return [name for at, name in enumerate(part.header.names) if name and at not in used]


def control_sentence(source: Source) -> str:
    if not source.controls:
        return "The arms are peers, with no control."
    usual = some(name for name, _ in Counter(sorted(source.controls.values())).most_common())
    lacking = source.experiments - len(source.controls)
    named = f"The controls are named {usual}" if len(set(source.controls.values())) > 1 else f"The control is {usual}"
    return named + (f". {lacking:,} of the experiments have none." if lacking > 0 else ".")


def assumptions(parts: list[Part], source: Source) -> list[str]:
    """What was pooled, split, left out or taken for granted."""
    part, found = parts[0], []
    if "experiment" not in part.layout.columns and has_several_tables(parts):
        found.append(
            f"All the {'sheets' if part.table.is_one_of_sheets else 'files'} are one experiment."
            if source.experiments == 1
            else "Each file's name is its experiment."
        )
    if part.layout.tally == "steps":
        found.append("The largest step counts the units, and each other step is a metric.")
    elif part.layout.tally:
        found.append("Each row counts the units with one outcome, so an arm's rows are added up.")
    for column in part.columns:
        may_recur = names.has(column.name, "orders|purchases|clicks|transactions|bookings")
        if column.role == "conversions" and may_recur and not names.has(column.name, "unique"):
            whom = "visitor" if names.has(column.name, "clicks") else "buyer"
            found.append(f"Each of the {shorten(column.name)} is taken to be from a different {whom}.")
    if skipped := [name for name, metric in source.unit_metrics.items() if metric.empty == "skip"]:
        found.append(f"A unit with no value is left out of {some(skipped)}.")
    if averaged := [name for name, metric in source.unit_metrics.items() if metric.per_event]:
        found.append(f"The mean is over events, not units, for {some(averaged)}.")
    summed = [name for name, metric in source.unit_metrics.items() if metric.adds_rows(name)]
    if source.has_events and summed:
        found.append(f"A unit's rows are added up for {some(summed)}.")
    found += _conditions("The reading leaves out", source.settings.ignore_rows)
    for name, metric in source.unit_metrics.items():
        is_flag = metric.column == ""
        for verb, condition in (
            ("is 1 only for" if is_flag else "counts only", metric.where),
            ("is 0 for" if is_flag else "leaves out", metric.unless),
            ("subtracts", metric.minus),
        ):
            found += _conditions(f"{shorten(name)} {verb}", condition)
    reasons = Counter(note.reason for note in source.notes)
    found += [f"In {shorten(where)}: {detail}" if where else detail for where, *_, detail in source.notes[:MOST_NOTES]]
    if source.notes[MOST_NOTES:]:
        found.append(f"The table exclusions has all {len(source.notes):,} such notes ({some(reasons)}).")
    if source.passed_over:
        found.append(f"Not read: {some(Path(name).name for name in source.passed_over)}.")
    return found


def _conditions(start: str, condition: Values) -> list[str]:
    listed = {column: some(each or "empty" for each in given) for column, given in condition.items() if given}
    return [f"{start} the rows whose {shorten(column)} is {given}." for column, given in listed.items()]


def some(items: Iterable[str]) -> str:
    listed = list(items)
    more = f" and {len(listed) - MOST_NAMED:,} more" if len(listed) > MOST_NAMED else ""
    return ", ".join(map(shorten, listed[:MOST_NAMED])) + more
