"""Some of a table's rows, as text, to test what its header suggests."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from overlift.inputs import queries
from overlift.inputs.part import Part

Item = TypeVar("Item")
ROWS = 2000
BLOCKS = 4
MOST_FILES = 8
SEARCHED_ROWS = 500_000
_EMPTY = set(queries.listed("empties", "cells/values")) - {"none"}  # That could name an arm.
_WHOLE = re.compile(r"(\d+)(\.00?)?|([1-9]\d{0,2}([\s,.'\u2019]\d{3})+)")
_SIGN = rf"([^\w\s#]{{0,2}}|{queries.listed('currency', 'cells/values')})"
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
        return [int(re.sub(r"\.00?$|\D", "", each or "0")) for each in self.values]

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

    def lie_within(self, units: "Cells") -> bool:
        """Whether they are whole numbers, and none is more than its row's `units`."""
        return bool(self.wholes) and all(map(int.__le__, self.wholes, units.wholes))

    def all_match(self, pattern: re.Pattern[str]) -> bool:
        return bool(self.counts) and all(map(pattern.fullmatch, self.counts))


Sample = dict[int, Cells]


def take(run: queries.Run, part: Part, by: int | None = None) -> Sample:
    """All of a small table. Of a large one, a few blocks of rows, or some values of `by` in much larger blocks.

    The blocks run from a file's first rows to its last, since a sorted file has its oddities at one end.
    """
    ((rows, last_row),) = run("evidence/size", part=part)
    searched = ROWS if by is None else SEARCHED_ROWS
    if rows <= 2 * searched:
        return _sampled(run, part, by=by, step=max(1, rows // ROWS), starts=[], files=[])
    files = part.table.files
    files = spaced(files) if files[1:] and by is None else []
    size = min(searched // BLOCKS // (len(files) or 1), last_row)
    starts = [1 + block * (last_row - size) // (BLOCKS - 1) for block in range(BLOCKS)]
    starts = starts if last_row >= BLOCKS * size else list(range(1, last_row + 1, size))
    return _sampled(run, part, by=by, step=searched // ROWS, starts=starts, files=files, rows=size)


def spaced(items: list[Item]) -> list[Item]:
    """A few, from the first to the last."""
    last = len(items) - 1
    return [items[at] for at in sorted({place * last // (MOST_FILES - 1) for place in range(MOST_FILES)})]


def _sampled(run: queries.Run, part: Part, **choice: object) -> Sample:
    return as_sample(part, part.positions, run("evidence/sample", part=part, most_rows=10 * ROWS, **choice))


def as_sample(part: Part, positions: list[int], rows: list[tuple[str | None, ...]]) -> Sample:
    columns = zip(*rows, strict=True) if rows else [()] * len(positions)
    return {
        at: Cells(at, part.header.names[at], [None if not cell or cell.lower() in _EMPTY else cell for cell in cells])
        for at, cells in zip(positions, columns, strict=True)
    }
