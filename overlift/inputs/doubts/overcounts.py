"""Would adding up a unit's rows count something twice, or count what came before the experiment?"""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, permutations

from overlift.errors import Refusal
from overlift.inputs.doubts import names
from overlift.inputs.doubts.evidence import Evidence
from overlift.inputs.doubts.metrics import no_metric, setting
from overlift.inputs.doubts.sample import Cells
from overlift.inputs.doubts.values import TELLING_REPEATS, Repeats, is_summed, sampled
from overlift.inputs.part import Part, has_several_tables
from overlift.questions import Question
from overlift.settings import Metric

TELLING_STEPS = 20
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d.*")
_ENTRY = r"assign\w*|expos\w*|enrol\w*|enter\w*|entry|bucketed|randomi[sz]\w*|allocat\w*"
_RUNNING = "to date|cumulative|cum|running|lifetime|ltv|[mqy]td|so far"


def summed(metrics: dict[str, Metric], repeats: Repeats) -> dict[str, Metric]:
    """The metrics that are added up only by default, and whose values differ within some unit."""
    return {name: metrics[name] for name, (_, varied) in repeats.items() if varied and is_summed(name, metrics[name])}


def refuse_line_items(evidence: Evidence, unit: Cells, metrics: dict[str, Metric], sums: dict[str, Metric]) -> None:
    """A join to an order's items repeats the order's total on each of them."""
    for name, cells in sampled(evidence, sums).items():
        for column in evidence.spare:
            if column.are_labels and not column.are_dates and _repeats_within(column, unit, cells):
                raise Refusal(
                    f"{cells.name} is the same on all the rows of each {column.name}, so its sum would count it "
                    f"several times. Keep one row per {column.name}, and all the rows that have none. "
                    f"If each row does add to it, use {_to_add(metrics, name)}"
                )


def refuse_repeated_exports(
    evidence: Evidence, parts: list[Part], metrics: dict[str, Metric], sums: dict[str, Metric], step: int
) -> None:
    """One query that was run twice gives files with one row per unit, and many of the same units."""
    if not (sums and has_several_tables(parts)) or "metric" in parts[0].layout.columns:
        return
    ((rows, within_files, overall),) = evidence.run("evidence/repeated_units", parts=parts, step=step)
    if rows == within_files and overall <= 0.9 * rows:
        raise Refusal(
            "Each file has one row per unit, and many units are in several files, so they look like one export "
            "taken at different times. Name only the latest file. If each file does add to the others, use "
            + " ".join(_to_add(metrics, name) for name in sums)
        )


def refuse_early_outcomes(evidence: Evidence, unit: Cells) -> None:
    """A join of assignments to orders, with no condition on their times, brings in each unit's earlier orders."""
    dates = [each for each in (*evidence.spare, evidence.role("time")) if each and each.all_match(_ISO_DATE)]
    for entry, event in permutations(dates, 2):
        if not names.has(entry.name, _ENTRY) or _varies_within(unit, entry) or not _varies_within(unit, event):
            continue
        pairs = zip(event.values, entry.values, strict=True)
        if any(_precedes(when, entered) for when, entered in pairs if when and entered):
            raise Refusal(
                f"In some rows {event.name} is before {entry.name}, so the experiment can't have caused them. "
                f"Add `{event.name} >= {entry.name}` to the condition of the join, so that units with no later rows "
                f"stay in. To count those rows anyway, use {shlex.join(['--ignore-column', entry.name])}"
            )


def running_totals(
    evidence: Evidence, unit: Cells, metrics: dict[str, Metric], sums: dict[str, Metric]
) -> Iterator[Question]:
    """Amounts go up and down from row to row, but a running total never falls."""
    for name, cells in sampled(evidence, sums).items():
        if names.has(cells.name, _RUNNING) or _never_falls(unit, cells):
            options = [
                setting("it is a running total, and the largest value counts", metrics, name, combine="max"),
                setting("each row adds to it", metrics, name, combine="sum"),
                *no_metric(name, metrics, evidence.part),
            ]
            yield Question(f"{cells.name} looks like a running total. Should a unit's rows be added up?", options)


def _to_add(metrics: dict[str, Metric], name: str) -> str:
    return shlex.join(setting("", metrics, name, combine="sum").arguments)


def _by_unit(unit: Cells, column: Cells) -> list[list[str]]:
    found = defaultdict(list)
    for key, value in zip(unit.values, column.values, strict=True):
        if key and value:
            found[key].append(value)
    return list(found.values())


def _varies_within(unit: Cells, column: Cells) -> bool:
    lists = [values for values in _by_unit(unit, column) if values[1:]]
    return 2 * sum(len(set(values)) > 1 for values in lists) > len(lists)


def _precedes(when: str, other: str) -> bool:
    """To the second, or to the day if either has only a date."""
    size = min(len(when), len(other), 19)
    return when[:size].replace("T", " ") < other[:size].replace("T", " ")


def _never_falls(unit: Cells, amount: Cells) -> bool:
    if not amount.all_match(re.compile(r"\d+(\.\d+)?")):
        return False
    steps = [(float(a), float(b)) for values in _by_unit(unit, amount) if values[2:] for a, b in pairwise(values)]
    # Two kinds of row may always come in one order, so one step is no evidence. Nor is a rise from 0.
    return sum(0 < a < b for a, b in steps) >= TELLING_STEPS and not any(b < a for a, b in steps)


def _repeats_within(key: Cells, unit: Cells, amount: Cells) -> bool:
    """Whether each value of `key` has one unit and one amount, and several amounts are repeated."""
    groups = defaultdict(list)
    for value, *row in zip(key.values, unit.values, amount.values, strict=True):
        if value and all(row):
            groups[value].append(tuple(row))
    repeated = {rows[0][1] for rows in groups.values() if rows[1:]}
    return len(repeated) >= TELLING_REPEATS and all(len(set(rows)) == 1 for rows in groups.values())
