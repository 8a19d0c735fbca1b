"""Some of a table's rows, as text, to test what its header suggests."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from overlift.inputs import queries
from overlift.inputs.part import Part

ROWS = 2000
BLOCKS = 4
SEARCHED_ROWS = 500_000
_EMPTY = set(queries.listed("empties", "cells/values")) - {"none"}  # That could name an arm.
_WHOLE = re.compile(r"(\d+)(\.0)?|([1-9]\d{0,2}([\s,.'\u2019]\d{3})+)")
_SIGN = rf"([^\w\s]{{0,2}}|{queries.listed('currency', 'cells/values')})"
_NUMBER = re.compile(rf"{_SIGN}\s?-?[\d.,\s]*\d([eE][-+]?\d+)?\s?{_SIGN}")
_DATE = re.compile(r"(\d{4}-W?\d\d(-\d\d)?|\d{4}[/年]\d\d?[/月]\d\d?日?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2})([ T].*)?")
_TRUE = {"1", "1.0", *queries.listed("yes", "cells/values")}
_FALSE = {"0", "0.0", *queries.listed("no", "cells/values")}
_NUMBERED_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d|1[2-9]\d{8}(\d{3}){0,3}")


@dataclass
class Cells:
    """The sampled cells of one column. An empty one is None."""

    position: int
    name: str
    values: list[str | None]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(filter(None, self.values))

    @cached_property
    def wholes(self) -> list[int]:
        """The cells as whole numbers, with 0 for an empty one. Empty if any is something else."""
        if not self.all_match(_WHOLE):
            return []
        return [int(re.sub(r"\.0$|\D", "", each or "0")) for each in self.values]

    @cached_property
    def are_numbers(self) -> bool:
        return self.all_match(_NUMBER) and not self.all_match(_DATE)

    @cached_property
    def are_dates(self) -> bool:
        return self.all_match(_DATE) or self.all_match(_NUMBERED_DATE)

    @property
    def are_flags(self) -> bool:
        return bool(self.counts) and all(cell.lower() in _TRUE or cell.lower() in _FALSE for cell in self.counts)

    def flagged(self, as_true: bool) -> list[str]:
        """The ways in which a column of flags spells true, or false."""
        return sorted(cell for cell in self.counts if (cell.lower() in _TRUE) == as_true)

    @property
    def are_labels(self) -> bool:
        """Whether they could name things. Fractions can't."""
        return bool(self.counts and (not self.are_numbers or self.wholes))

    def all_match(self, pattern: re.Pattern[str]) -> bool:
        return bool(self.counts) and all(map(pattern.fullmatch, self.counts))


Sample = dict[int, Cells]


def take(run: queries.Run, part: Part, by: int | None = None) -> Sample:
    """All of a small table. Of a large one, a few blocks of rows, or some values of `by` in much larger blocks."""
    ((rows, last_row),) = run("evidence/size", part=part)
    searched = ROWS if by is None else SEARCHED_ROWS
    starts = [1 + block * last_row // BLOCKS for block in range(BLOCKS)] if rows > 2 * searched else []
    step = max(1, (searched if starts else rows) // ROWS)
    most_rows = ROWS // BLOCKS if starts and by is None else 10 * ROWS
    found = run(
        "evidence/sample", part=part, by=by, step=step, starts=starts, rows=searched // BLOCKS, most_rows=most_rows
    )
    return as_sample(part, part.positions, found)


def as_sample(part: Part, positions: list[int], rows: list[tuple[str | None, ...]]) -> Sample:
    columns = zip(*rows, strict=True) if rows else [()] * len(positions)
    return {
        at: Cells(at, part.header.names[at], [None if not cell or cell.lower() in _EMPTY else cell for cell in cells])
        for at, cells in zip(positions, columns, strict=True)
    }
