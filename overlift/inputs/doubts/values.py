"""How do a unit's cells make its value: is an empty one 0, and do its rows add up?"""

import re
from collections import Counter
from collections.abc import Collection, Iterator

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

Repeats = dict[str, tuple[int, int]]
"""For each metric, the units whose rows repeat one value, and those whose rows differ."""


def measurements(metrics: dict[str, Metric], counted_events: Collection[str]) -> list[str]:
    """The waits, scores and ratings. An event that has no amounts is counted, whatever its name."""
    columns = {name: metric.column or name for name, metric in metrics.items() if not metric.is_ratio}
    return [name for name, column in columns.items() if names.is_measurement(column) and column not in counted_events]


def with_empties(metrics: dict[str, Metric], measured: Collection[str]) -> dict[str, Metric]:
    return metrics | {name: replace(metrics[name], empty=metrics[name].empty or "skip") for name in measured}


def unclear_empties(evidence: Evidence, metrics: dict[str, Metric]) -> Iterator[Question]:
    """A column with empty cells and no zeros may leave out its zeros, or what was never measured."""
    for name, cells in sampled(evidence, metrics).items():
        if metrics[name].empty or metrics[name].is_ratio or metrics[name].trigger or None not in cells.values:
            continue
        if cells.flagged(False) if cells.are_flags else any(not re.search("[1-9]", cell) for cell in cells.counts):
            sign = _sign_of_unknowns(evidence, cells)
        else:
            sign = "empty cells and no zeros" if len(cells.counts) > 2 and not names.adds_up(cells.name) else None
        if sign:
            options = [
                setting("it was not measured, and the unit is to be left out", metrics, name, empty="skip"),
                setting("it means 0", metrics, name, empty="zero"),
                *no_metric(name, metrics, evidence.part),
            ]
            yield Question(f"{cells.name} has {sign}. What does an empty cell mean?", options)


def _sign_of_unknowns(evidence: Evidence, cells: Cells) -> str | None:
    """Beside zeros, the outcome is empty on whole days: those too recent for it to be known."""
    for dates in filter(None, [evidence.role("time"), *(each for each in evidence.spare if each.are_dates)]):
        days = Counter((day[:10], cell is None) for day, cell in zip(dates.values, cells.values, strict=True) if day)
        empty, filled = ({day for day, is_empty in days if is_empty == wanted} for wanted in (True, False))
        on_whole_days = sum(days[day, True] for day in empty - filled)
        if filled and on_whole_days >= max(20, 0.7 * cells.values.count(None), 5 * len(empty - filled)):
            return f"zeros, but is empty for whole days of {dates.name}"
    return None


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


def unclear_sums(metrics: dict[str, Metric], repeats: Repeats, part: Part, hints: Hints) -> Iterator[Question]:
    """A unit's rows are summed only if the name is an amount's, and they do not just repeat the unit's own value."""
    for name, (same, varied) in repeats.items():
        column = metrics[name].column or name
        adds = [setting("each row adds to it", metrics, name, combine="sum"), *no_metric(name, metrics, part)]
        if _is_join(same, varied):
            once = setting("it is the unit's own value, to be counted once", metrics, name, combine="max")
            yield Question(f"{name} is the same on all the rows of each unit. Should they be added up?", [once, *adds])
        elif varied and not metrics[name].per_event and not _adds_up(column, hints):
            mean = setting("it is to be averaged over the rows", metrics, name, per_event=True)
            most = setting("its largest value counts", metrics, name, combine="max")
            yield Question(f"A unit has several values of {name}. Should they be added up?", [mean, most, *adds])


def sampled(evidence: Evidence, metrics: dict[str, Metric]) -> dict[str, Cells]:
    return {name: cells for name, cells in evidence.values.items() if name in metrics}


def is_summed(name: str, metric: Metric) -> bool:
    return not metric.combine and not metric.is_ratio and metric.combined_by(name) == "sum"


def _adds_up(column: str, hints: Hints) -> bool:
    """The sum of `bounced` over a user's sessions grows with the sessions, and is no bounce rate."""
    is_state = column in hints.flags and names.words(column).endswith("ed")
    return not is_state and names.may_be_summed(column, column in hints.counts)


def _is_join(same: int, varied: int) -> bool:
    return same >= TELLING_REPEATS and not varied
