"""Would adding up a unit's rows count something twice, or count what came before the experiment?"""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from overlift.errors import Refusal
from overlift.inputs.doubts import names
from overlift.inputs.doubts.evidence import Evidence
from overlift.inputs.doubts.metrics import no_metric, setting
from overlift.inputs.doubts.sample import Cells
from overlift.inputs.doubts.values import TELLING_REPEATS, Repeats, is_summed, sampled
from overlift.inputs.part import Part, has_several_tables
from overlift.questions import Option, Question
from overlift.settings import Metric

TELLING_STEPS = 20
_ENTRY = r"assign\w*|expos\w*|enrol\w*|enter\w*|entry|bucketed|randomi[sz]\w*|allocat\w*"
_OWN_IDS = "(order|transaction|txn|payment|invoice) (id|no|number)"
_RUNNING = "to date|cumulative|cum|running|lifetime|ltv|[mqy]td|so far"


def summed(metrics: dict[str, Metric], repeats: Repeats) -> dict[str, Metric]:
    """The metrics that are added up only by default, and whose values differ within some unit."""
    return {name: metrics[name] for name, (_, varied) in repeats.items() if varied and is_summed(name, metrics[name])}


def refuse_line_items(evidence: Evidence, unit: Cells, metrics: dict[str, Metric], sums: dict[str, Metric]) -> None:
    """A join to an order's items repeats the order's total on each of them."""
    for name, cells in sampled(evidence, sums).items():
        for column in evidence.spare:
            if not column.are_dates and _repeats_within(column, unit, cells):
                raise Refusal(
                    f"{cells.name} is the same on all the rows of each {column.name}, so its sum would count it "
                    f"several times. Keep one row per {column.name}, and all the rows that have none. "
                    f"If each row does add to it, use {_to_add(metrics, name)}"
                )
        if _repeats_by_no_chance(evidence, unit, cells):
            raise Refusal(
                f"A unit often has the very same {cells.name} on several rows, as when an order's total is on each of "
                "its items. Its sum would then count it several times. Keep one row per order, and all the rows that "
                f"have none. If each row does add to it, use {_to_add(metrics, name)}"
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


def unread_entry_times(evidence: Evidence, unit: Cells) -> Iterator[Question]:
    """A join of assignments to orders, with no condition on their times, brings in each unit's earlier orders."""
    time = evidence.role("time")
    dates = [each for each in (*evidence.spare, time) if each and each.are_dates]
    entries = [each for each in dates if names.has(each.name, _ENTRY) and not _varies_within(unit, each)]
    events = [each for each in dates if _varies_within(unit, each)]
    if entries and events and evidence.is_open("entry_time"):
        options = [
            Option(
                f"a row counts if {event.name} is not before {entry.name}",
                columns={"unit": unit.name, "time": event.name, "entry_time": entry.name},
            )
            for entry in entries
            for event in ([time] if time in events and time else events)
        ]
        yield Question("Which dates say when a unit entered, and when each of its rows happened?", options)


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


def _never_falls(unit: Cells, amount: Cells) -> bool:
    if not amount.all_match(re.compile(r"\d+(\.\d+)?")):
        return False
    steps = [(float(a), float(b)) for values in _by_unit(unit, amount) if values[2:] for a, b in pairwise(values)]
    # Two kinds of row may always come in one order, so one step is no evidence. Nor is a rise from 0.
    return sum(0 < a < b for a, b in steps) >= TELLING_STEPS and not any(b < a for a, b in steps)


def _repeats_by_no_chance(evidence: Evidence, unit: Cells, amount: Cells) -> bool:
    """Whether an amount that seldom recurs between units often does within one, at one time and in one order."""
    apart = [each for each in (*evidence.spare, evidence.role("time")) if each and each.are_dates]
    apart += [each for each in evidence.spare if names.has(each.name, _OWN_IDS)]
    rows = zip(amount.values, unit.values, *(each.values for each in apart), strict=True)
    rows_of = Counter(row for row in rows if re.search("[1-9]", row[0] or ""))
    repeats = rows_of.total() - len(rows_of)
    return repeats >= max(TELLING_STEPS, 0.15 * rows_of.total()) and 2 * len(amount.counts) > len(rows_of)


def _repeats_within(key: Cells, unit: Cells, amount: Cells) -> bool:
    """Whether each value of `key` has one unit and one amount, and several amounts are repeated."""
    groups = defaultdict(list)
    for value, *row in zip(key.values, unit.values, amount.values, strict=True):
        if value and all(row):
            groups[value].append(tuple(row))
    repeated = {rows[0][1] for rows in groups.values() if rows[1:]}
    return len(repeated) >= TELLING_REPEATS and all(len(set(rows)) == 1 for rows in groups.values())
