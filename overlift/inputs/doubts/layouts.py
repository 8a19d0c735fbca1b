"""Is the table laid out in a way that no option can read? Then none may be offered."""

import re

from overlift.errors import Refusal
from overlift.inputs.doubts import names
from overlift.inputs.doubts.sample import Cells
from overlift.inputs.roles import ROLES, plain
from overlift.inputs.table import Table

MOST_METRICS = 30
_OUT_OF = re.compile(r"\d[\d,. ]* ?(/|of|out of) ?\d[\d,. ]*")
_ROW_PER_ARM = "Give each arm a row of its own, with columns such as experiment, arm, users and conversions."


def refuse_other_layouts(columns: list[Cells], table: Table) -> None:
    """For a table in which some role has no column."""
    if pair := _side_by_side(columns):
        raise Refusal(f"{table.name} has its arms side by side, as in {' and '.join(pair)}. {_ROW_PER_ARM}")
    if control := _transposed(columns, table):
        raise Refusal(f"{table.name} has a column for each arm, such as {control}. {_ROW_PER_ARM}")
    if both := next((each for each in columns if each.all_match(_OUT_OF) and len(each.counts) > 1), None):
        raise Refusal(
            f"{table.name} has two numbers in each cell of {both.name}, as in {next(iter(both.counts))}. "
            "Split it into two columns, such as conversions and users."
        )
    nested = [each.name for each in columns if any(cell.startswith(("{", "[{")) for cell in each.counts)]
    if nested and (len(columns) - len(nested) < 3 or any(_holds_arms(each) for each in columns if each.name in nested)):
        raise Refusal(
            f"{table.name} has records inside its column {nested[0]}. Flatten them, so that each field is a column "
            "and each row is one arm, unit or event."
        )


def _side_by_side(columns: list[Cells]) -> list[str]:
    """As in `Control visitors` and `Variant visitors`. A lone `baseline_score` is from before the experiment."""
    numbers = [each.name for each in columns if each.are_numbers and len(names.words(each.name).split()) > 1]
    pairs = [
        [control, other]
        for control in filter(names.mentions_control, numbers)
        for other in numbers
        if not names.mentions_control(other)
        and {word for word in names.words(control).split() if not names.mentions_control(word)}
        < set(names.words(other).split())
    ]
    return next((pair for pair in pairs if not names.has(pair[0], "baseline") or names.is_english_arm(pair[1])), [])


def _transposed(columns: list[Cells], table: Table) -> str | None:
    """An arm's name, if it heads a column of numbers, and the first column names metrics or has no name itself."""
    numbers = [each.name for each in columns if each.are_numbers and not each.are_flags]
    first = columns[0]
    lists_once = len(first.counts) == len(first.values)
    lists_metrics = lists_once and any(map(names.is_outcome_word, first.counts))
    is_grid = not table.header[0].strip() and len(first.values) <= MOST_METRICS
    counts_units = lists_once and not {*map(plain, ROLES["units"])}.isdisjoint(map(plain, first.counts))
    if numbers[1:] and (counts_units or (is_grid and len(numbers) == len(columns))):
        return (names.usual_controls(numbers) or numbers)[0]
    return next(iter(names.usual_controls(numbers)), None) if numbers[1:] and (lists_metrics or is_grid) else None


def _holds_arms(column: Cells) -> bool:
    return any(names.has(cell, "variants?|variations?|arms?|control|treatment") for cell in list(column.counts)[:50])
