"""How do a unit's cells make its value: is an empty one 0, and do its rows add up?"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from overlift.inputs import queries
from overlift.inputs.doubts import names
from overlift.inputs.doubts.evidence import Evidence
from overlift.inputs.doubts.metrics import Hints, no_metric, setting
from overlift.inputs.doubts.sample import Cells
from overlift.inputs.part import Part
from overlift.questions import Question
from overlift.settings import Metric

# So many units must repeat a value, and none vary, before it looks like the work of a join.
TELLING_REPEATS = 3
HEAD_ROWS = 50_000
TELLING_EMPTIES = 0.01  # A smaller share of empty cells, beside zeros, is only reported.

Repeats = dict[str, tuple[int, int]]
"""For each metric, the units whose rows repeat one value, and those whose rows differ."""


def measurements(metrics: dict[str, Metric], counted_events: Collection[str]) -> list[str]:
    """The waits, scores and ratings. An event that has no amounts is counted, whatever its name."""
    columns = {name: metric.column or name for name, metric in metrics.items() if not metric.is_ratio}
    return [name for name, column in columns.items() if names.is_measurement(column) and column not in counted_events]


def with_empties(metrics: dict[str, Metric], measured: Collection[str]) -> dict[str, Metric]:
    return metrics | {name: replace(metrics[name], empty=metrics[name].empty or "skip") for name in measured}


def unclear_empties(evidence: Evidence, metrics: dict[str, Metric], has_events: bool) -> Iterator[Question]:
    """An export may leave out its zeros, or what was never measured. For a table that has some empty value."""
    columns = {
        name: cells
        for name, cells in sampled(evidence, metrics).items()
        if not (metrics[name].empty or metrics[name].is_ratio or metrics[name].trigger or metrics[name].where)
        and not metrics[name].unless
        and _may_be_unknown(cells, has_events)
    }
    rows = evidence.run("evidence/empties", numbers=list(map(list(metrics).index, columns))) if columns else []
    for place, (name, cells) in enumerate(columns.items()):
        arms = [_Empties(test, size, *counts[2 * place : 2 * place + 2]) for test, size, *counts in rows]
        if sign := _sign_of_unknowns(cells, arms):
            options = [
                setting("it was not measured, and the unit is to be left out", metrics, name, empty="skip"),
                setting("it means 0", metrics, name, empty="zero"),
                *no_metric(name, metrics, evidence.part),
            ]
            yield Question(f"{cells.name} has {sign}. What does an empty cell mean?", options)


class _Empties(NamedTuple):
    experiment: str
    rows: int
    empties: int
    zeros: int


def _may_be_unknown(cells: Cells, has_events: bool) -> bool:
    """Not so if empty is plainly how the column writes none, or if an amount is only on the events that have one."""
    has_zeros = cells.flagged(False) if cells.are_flags else any(not re.search("[1-9]", cell) for cell in cells.counts)
    if has_zeros:
        return cells.are_flags or not has_events
    return len(cells.counts) > 2 and not names.adds_up(cells.name)


def _sign_of_unknowns(cells: Cells, arms: list[_Empties]) -> str | None:
    """Empty cells in one arm alone are a fault that no answer mends. The trust checks name it beside the result."""
    empties, zeros = sum(each.empties for each in arms), sum(each.zeros for each in arms)
    if not zeros:
        return "empty cells and no zeros" if empties and not names.adds_up(cells.name) else None
    lacking = Counter(each.experiment for each in arms if each.empties >= TELLING_EMPTIES * each.rows)
    are_zeros_usual = cells.are_flags or not names.adds_up(cells.name) or 10 * zeros >= empties
    return "both zeros and empty cells" if are_zeros_usual and max(lacking.values(), default=0) > 1 else None


def count_repeats(run: queries.Run, metrics: dict[str, Metric], step: int) -> Repeats:
    """Of the metrics that would be summed only by default."""
    summed = {number: name for number, (name, metric) in enumerate(metrics.items()) if is_summed(name, metric)}
    found: Repeats = {}
    # The first rows nearly always show a unit whose rows differ, which spares a look at the rest.
    for rows, every in dict.fromkeys([(HEAD_ROWS, 1), (HEAD_ROWS * step, step), (None, step)]):
        if summed:
            (counts,) = run("evidence/repeated_values", numbers=list(summed), rows=rows, step=every)
            found |= zip(summed.values(), zip(counts[::2], counts[1::2], strict=True), strict=True)
            summed = {number: name for number, name in summed.items() if not found[name][1]}
    return found


def averaged(metrics: dict[str, Metric], repeats: Repeats, measured: Collection[str]) -> dict[str, Metric]:
    """Two requests of 200 ms are not one of 400."""
    several = [name for name, counts in repeats.items() if name in measured and any(counts) and not _is_join(*counts)]
    return metrics | {name: replace(metrics[name], per_event=True) for name in several}


def unclear_sums(metrics: dict[str, Metric], repeats: Repeats, part: Part, hints: Hints) -> dict[str, Question]:
    """A unit's rows are summed only if the name is an amount's, and they do not just repeat the unit's own value."""
    found = {}
    for name, (same, varied) in repeats.items():
        column = metrics[name].column or name
        adds = [setting("each row adds to it", metrics, name, combine="sum"), *no_metric(name, metrics, part)]
        if _is_join(same, varied):
            once = setting("it is the unit's own value, to be counted once", metrics, name, combine="max")
            text = f"{name} is the same on all the rows of each unit, as after a join or a repeated export."
            found[name] = Question(f"{text} Should they be added up?", [once, *adds])
        elif varied and not metrics[name].per_event and not _adds_up(column, hints):
            mean = setting("it is to be averaged over the rows", metrics, name, per_event=True)
            most = setting("its largest value counts", metrics, name, combine="max")
            found[name] = Question(
                f"A unit has several values of {name}. Should they be added up?", [mean, most, *adds]
            )
    return found


def sampled(evidence: Evidence, metrics: dict[str, Metric]) -> dict[str, Cells]:
    return {name: cells for name, cells in evidence.values.items() if name in metrics}


def is_summed(name: str, metric: Metric) -> bool:
    return not metric.combine and metric.adds_rows(name)


def _adds_up(column: str, hints: Hints) -> bool:
    """The sum of `bounced` over a user's sessions grows with the sessions, and is no bounce rate."""
    is_state = column in hints.flags and names.words(column).endswith("ed")
    return not is_state and names.may_be_summed(column, column in hints.counts)


def _is_join(same: int, varied: int) -> bool:
    return same >= TELLING_REPEATS and not varied
