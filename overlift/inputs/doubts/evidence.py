"""What the cells of one table show, before they are typed: a sample, and how a column spreads over the arms."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from overlift.inputs import queries
from overlift.inputs.doubts.sample import Cells, Sample, take
from overlift.inputs.part import Part
from overlift.settings import Settings

# An arm's share must differ by this much between two values of a column before they look like two experiments.
TELLING_GAP = 0.25
COUNTED_ROWS = 100_000

Spread = list[Counter[str]]
"""The units of each arm, for each value of a column."""


@dataclass
class Evidence:
    run: queries.Run
    part: Part
    settings: Settings

    @cached_property
    def sample(self) -> Sample:
        return take(self.run, self.part)

    @cached_property
    def by_unit(self) -> "Evidence":
        """The same, from all the rows of some units. In a shuffled table, a block of rows shows none twice."""
        found = replace(self)
        is_whole = self.rows <= len(self.arms)
        found.sample = self.sample if is_whole else take(self.run, self.part, by=self.part.layout.columns["unit"])
        return found

    def role(self, role: str) -> Cells | None:
        at = self.part.layout.columns.get(role)
        return None if at is None else self.sample[at]

    def is_open(self, role: str) -> bool:
        """Whether no column plays the role, and the settings don't say that none does."""
        return role not in self.part.layout.columns and role not in self.settings.columns

    @property
    def arms(self) -> list[str | None]:
        return self.sample[self.part.layout.columns["arm"]].values

    @property
    def has_one_arm(self) -> bool:
        return len(set(self.arms) - {None}) < 2

    @property
    def experiments(self) -> list[str | None]:
        return cells.values if (cells := self.role("experiment")) else [None] * len(self.arms)

    @property
    def spare(self) -> list[Cells]:
        return [self.sample[at] for at in self.part.spare]

    @property
    def values(self) -> dict[str | None, Cells]:
        """The column of each metric of unit rows, if it has one."""
        measures = self.part.layout.measures
        return {each.name: self.sample[each.columns["value"]] for each in measures if "value" in each.columns}

    @property
    def guessed(self) -> list[Cells]:
        """The columns that are metrics only because they hold numbers."""
        return [self.sample[each.columns["value"]] for each in self.part.layout.measures if each.is_guess]

    def sampled_spread(self, column: Cells) -> Spread:
        return tally((*row, 1) for row in zip(self.experiments, column.values, self.arms, strict=True))

    def spread(self, column: Cells) -> Spread:
        """From the whole table. In a large one, some of the units are enough, or some of very many values."""
        unit, has_many = self.part.layout.columns.get("unit"), len(column.counts) > 0.9 * len(column.values)
        by = column.position if has_many or unit is None else unit
        step = max(1, self.rows // COUNTED_ROWS) if has_many or unit is not None else 1
        rows = self.run("evidence/spread", part=self.part, at=column.position, by=by, step=step)
        # A file is taken for an experiment, but one that holds a single arm is only a piece of one.
        arms = Counter(test for test, _ in {(test, arm) for test, _, arm, _ in rows})
        return tally((test if arms[test] > 1 else None, value, arm, units) for test, value, arm, units in rows)

    @cached_property
    def rows(self) -> int:
        return int(self.run("evidence/size", part=self.part)[0][0])


def stack(evidence: Evidence, parts: list[Part]) -> Evidence:
    """The evidence of the parts together. They share its header."""
    evidence.run("evidence/stacked", name="stacked", parts=parts)
    table = replace(evidence.part.table, parquet=[], stacked=[file for part in parts for file in part.table.files])
    return replace(evidence, part=replace(evidence.part, name="stacked", table=table))


def tally(rows: Iterable[tuple[str | None, str | None, str | None, int]]) -> Spread:
    found: dict[tuple[str | None, str], Counter[str]] = defaultdict(Counter)
    for experiment, value, arm, units in rows:
        if value and arm:
            found[experiment, value][arm.casefold()] += units
    return list(found.values())


def is_mixed(arms: Counter[str]) -> bool:
    """A few rows in another arm are slips."""
    return max(arms.values()) < 0.96 * arms.total()


def mixed_share(spread: Spread) -> float:
    return sum(map(is_mixed, spread)) / max(len(spread), 1)


def share_gap(spread: Spread) -> float:
    """The most by which an arm's share differs between two values, beyond what chance explains."""
    compared = [each for each in spread if is_mixed(each)]
    gaps = [0.0]
    for arm in {arm for each in compared for arm in each}:
        shares = [(each[arm] / each.total(), 1.5 / math.sqrt(each.total())) for each in compared]
        gaps.append(max(share - error for share, error in shares) - min(share + error for share, error in shares))
    return max(gaps) + 0.05 if max(gaps) else 0
