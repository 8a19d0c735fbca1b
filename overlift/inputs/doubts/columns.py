"""Is each column what its name suggests, and does one with no role matter? These look at a table before it is typed."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, groupby
from statistics import median

from overlift.inputs import queries
from overlift.inputs.doubts import names
from overlift.inputs.doubts.sample import Cells, Sample, take
from overlift.inputs.part import Part
from overlift.inputs.roles import is_exposure, is_outcome
from overlift.questions import Option, Question
from overlift.settings import Settings

QUICK_ROWS = 200_000  # A table this small is counted in full, whatever its sample shows.
MOST_ATTRIBUTES = 12
MOST_ATTRIBUTE_VALUES = 50
# An arm's share must differ by this much between two values of a column before they look like two experiments.
TELLING_GAP = 0.25
_LETTER = re.compile("[A-Za-z]")
_PERIODS = (
    r"(week|month|quarter|year|phase|period|wave|version|release|day)s?|[qw] \d+|jan\w*|feb\w*|ma[ry]\w*|ju[nl]\w*"
)

# The units of each arm, for each value of a column.
Spread = list[Counter[str]]


@dataclass
class Evidence:
    run: queries.Run
    part: Part
    settings: Settings

    @cached_property
    def sample(self) -> Sample:
        return take(self.run, self.part)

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
    def spare(self) -> list[Cells]:
        return [self.sample[at] for at in self.part.spare]

    @property
    def guessed(self) -> list[Cells]:
        """The columns that are metrics only because they hold numbers."""
        return [self.sample[each.columns["value"]] for each in self.part.layout.measures if each.is_guess]

    def sampled_spread(self, column: Cells) -> Spread:
        experiments = cells.values if (cells := self.role("experiment")) else [None] * len(self.arms)
        return _spread((*row, 1) for row in zip(experiments, column.values, self.arms, strict=True))

    def spread(self, column: Cells) -> Spread:
        """From the whole table. Of a column with very many values, a fiftieth of them are enough."""
        step = 50 if len(column.counts) > 0.9 * len(column.values) and self.rows > 100_000 else 1
        return _spread(self.run("evidence/spread", part=self.part, at=column.position, step=step))

    @cached_property
    def rows(self) -> int:
        return int(self.run("evidence/size", part=self.part)[0][0])


def misnamed_times(evidence: Evidence) -> Iterator[Question]:
    """`start` may be a step of a funnel, and `days` or `time` an outcome."""
    header, roles = evidence.part.header, evidence.part.layout.columns
    weak = {"started": ["start", "started"], "time": ["days", "time"] if evidence.part.layout.has_unit_rows else []}
    for role, usual in weak.items():
        if role in evidence.settings.columns or role not in roles or header.plain[roles[role]] not in usual:
            continue
        column = evidence.sample[roles[role]]
        if not column.are_numbers or column.are_dates or min(column.wholes or [0]) > 40_000:
            continue
        outcome = Option(f"{column.name} is an outcome", columns={role: ""})
        unit = evidence.role("unit")
        are_events = unit and len(unit.counts) < unit.counts.total()
        if role == "started" or (header.plain[column.position] == "days" and not are_events):
            yield Question(f"{column.name} holds no dates.", [outcome])
        elif not column.wholes or max(column.wholes) > 400 or _gap(evidence.sampled_spread(column)) > TELLING_GAP:
            since = Option("it counts days since the experiment began", columns={role: column.name})
            yield Question(f"Is {column.name} an outcome, or the time of each row?", [outcome, since])


def drop_false_metrics(evidence: Evidence) -> None:
    """Dates, row numbers and ids are no metrics. Nor are F and M, although F alone would be false."""
    found = set()
    for column in evidence.guessed:
        numbers = sorted(column.wholes)
        is_unique = len(column.counts) == len(numbers) >= 30
        steps = Counter(map(int.__sub__, numbers[1:], numbers))
        is_id = is_unique and (steps[1] > 0.9 * len(numbers) or numbers[0] >= 10**7)
        are_letters = column.all_match(_LETTER) and not {each.lower() for each in column.counts} <= {*"tfyn"}
        if column.are_dates or is_id or are_letters:
            found.add(column.position)
    measures = evidence.part.layout.measures
    measures[:] = [each for each in measures if each.columns.get("value") not in found] or measures


def totals_taken_for_units(evidence: Evidence) -> Iterator[Question]:
    """Rows of totals have large counts, and each arm has exactly one row for each time or other label."""
    if not evidence.is_open("unit") or "units" in evidence.settings.columns:
        return
    numbers = [evidence.sample[each.columns["value"]] for each in evidence.part.layout.measures]
    wholes = [each for each in numbers + evidence.spare if each.wholes and not each.are_dates]
    roles = [evidence.role(role) for role in ("experiment", "time", "segment")]
    labels = [each for each in roles + [each for each in evidence.spare if not each.are_numbers] if each]
    labels = [each for each in labels if 2 * len(each.counts) <= len(each.values)]
    # Nobody tests one unit per arm each day, so there even small counts tell.
    is_daily = any(each.are_dates and len(each.counts) >= 7 for each in labels) and _is_grid(evidence, labels)
    counts = [each for each in wholes if is_outcome(each.name) and median(each.wholes) >= (3 if is_daily else 20)]
    if not (counts := sorted(counts, key=lambda each: -sum(each.wholes))):
        return
    converted = evidence.part.header.candidates("conversions", {counts[0].position})
    numbered = [[], *([each] for each in wholes if each is not counts[0])]
    extra = next((each for each in numbered if _is_grid(evidence, labels + each)), None)
    # Hardly any unit converts five times.
    many = [each for each in _within(counts[0], wholes) if each.position in converted and median(each.wholes) >= 5]
    if extra is None and not any(names.has(each.name, r"conver\w+|successes|signups") for each in many):
        return
    options = []
    for units in (each for each in counts if each not in (extra or []) and each.position not in converted):
        meaning, roles_given = f"{units.name} counts the units", {"units": units.name}
        within = [] if converted else [each for each in _within(units, wholes) if each not in (extra or [])]
        options += [
            Option(f"{meaning}, and {each.name} those that converted", columns=roles_given | {"conversions": each.name})
            for each in within
        ] or [Option(meaning, columns=roles_given)]
    options = [*options[:6], Option("each row is one unit", columns={"unit": ""})]
    yield Question("The rows look like totals, but no column counts its units by a name that overlift knows.", options)


def ignored_experiments(evidence: Evidence) -> Iterator[Question]:
    """Between experiments, the arms or their shares differ, units change arm, or one follows another in time."""
    if not evidence.is_open("experiment") or not (evidence.part.spare or evidence.guessed):
        return
    codes = [each for each in evidence.guessed if names.has(each.name, "experiment|test|campaign|study|trial")]
    for column in evidence.spare + codes:
        if not column.are_labels or names.describes_units(column.name) or not 1 < len(column.counts) <= 500:
            continue
        if 2 * len(column.counts) > len(column.values) or any(map(is_exposure, column.counts)):
            continue
        if sign := _sign_of_experiments(evidence, column):
            options = [Option(f"each {column.name} is an experiment", columns={"experiment": column.name})]
            if column.are_dates and evidence.is_open("time"):
                options.insert(0, Option(f"{column.name} is the time of each row", columns={"time": column.name}))
            options.append(Option("all rows are one experiment", columns={"experiment": ""}))
            yield Question(f"The column {column.name} has no role, but {sign}. What is it?", options)
            return


def ignored_groups(evidence: Evidence) -> Iterator[Question]:
    """If all the rows with one value are in one arm, then whatever has that value is what was randomised."""
    has_ids = "unit" in evidence.part.layout.columns
    if not evidence.is_open("cluster"):
        return
    codes = [] if has_ids else [each for each in evidence.guessed if len(each.counts) >= 12]
    found = [
        column
        for column in evidence.spare + codes
        if column.are_labels
        and not (column.are_numbers and names.describes_units(column.name))
        and len(column.counts) >= (6 if len(column.values) == evidence.rows else 2)
        and _mixed_share(evidence.sampled_spread(column)) <= 0.05
        and _is_nested(evidence.spread(column), len(set(evidence.arms)))
    ]
    if found:
        options = (
            [] if has_ids else [Option(f"each {each.name} is one unit", columns={"unit": each.name}) for each in found]
        )
        options += [
            Option(f"the units of each {each.name} were randomised together", columns={"cluster": each.name})
            for each in found
        ]
        options.append(Option(f"each {'id' if has_ids else 'row'} was randomised alone", columns={"cluster": ""}))
        yield Question(f"Each value of {found[0].name} has several rows, all in one arm. What was randomised?", options)


def ignored_events(evidence: Evidence) -> Iterator[Question]:
    """Amounts of different events must not be added up."""
    if (
        evidence.is_open("metric")
        and "unit" in evidence.part.layout.columns
        and len(evidence.part.layout.measures) == len(evidence.guessed) == 1
    ):
        amount = evidence.guessed[0].name
        for column in evidence.spare:
            if len(column.counts) > 2 and any(map(is_exposure, column.counts)):
                events = Option("each event is a metric", columns={"metric": column.name, "value": amount})
                whole = Option(f"{amount} is one metric, whatever the event", columns={"metric": ""})
                yield Question(f"The column {column.name} seems to name events. Are they metrics?", [events, whole])


OF_UNIT_ROWS = (misnamed_times, totals_taken_for_units, ignored_events, ignored_groups, ignored_experiments)
OF_ARM_TOTALS = (misnamed_times, ignored_experiments)


def attributes(evidence: Evidence) -> list[str]:
    """The columns of text that describe units, and so should be in balance. One that repeats the arm is not."""
    return [
        column.name
        for column in evidence.spare
        if 1 < len(column.counts) <= min(MOST_ATTRIBUTE_VALUES, len(column.values) / 2)
        and not (column.are_numbers or column.are_dates or any(map(is_exposure, column.counts)))
        and (names.describes_units(column.name) or _mixed_share(evidence.sampled_spread(column)) > 0)
    ][:MOST_ATTRIBUTES]


def _sign_of_experiments(evidence: Evidence, column: Cells) -> str | None:
    has_unit_rows = evidence.part.layout.has_unit_rows
    spread = evidence.sampled_spread(column)
    # In a table that is sorted by arm, a sample may find a value in one arm only.
    needs_count = evidence.rows < QUICK_ROWS or _gap(spread) > 0 or _mixed_share(spread) < 1
    if has_unit_rows and needs_count and _gap(evidence.spread(column)) > TELLING_GAP:
        return "the arms have very different shares in its values"
    lineups = {frozenset(arms) for arms in spread if len(arms) > 1}
    differ = any(not (one <= other or other <= one) for one, other in combinations(lineups, 2))
    if not has_unit_rows and differ and all(len(arms) > 1 for arms in spread):
        return "its values have different arms"
    if _follow_in_time(evidence.role("time"), column) and lineups:
        return "its values follow each other in time"
    if has_unit_rows and names.has(column.name, "experiment|exp|ab test") and _mixed_share(spread) > 0.5:
        return "its name suggests one"
    return None


def reassigned_units(evidence: Evidence) -> Iterator[Question]:
    """Units that are in several arms, but in only one for each value of a column, were in several experiments."""
    if not evidence.is_open("experiment") or not evidence.part.spare:
        return
    roles = evidence.part.layout.columns
    sample = take(evidence.run, evidence.part, by=roles["unit"])
    units, arms = sample[roles["unit"]].values, sample[roles["arm"]].values

    def mixed(values: list[str | None]) -> int:
        return sum(
            len(each) > 1
            for each in _spread((*row, 1) for row in zip(values or [None] * len(arms), units, arms, strict=True))
        )

    if (overall := mixed([])) < max(3, 0.02 * len(set(units))):
        return
    for column in (sample[at] for at in evidence.part.spare):
        by_value = _spread((None, *row, 1) for row in zip(column.values, arms, strict=True))
        if (
            4 * len(column.counts) <= len(arms)
            and _mixed_share(by_value) > 0.5
            and mixed(column.values) <= overall / 10
        ):
            options = [
                Option(f"each {column.name} is an experiment", columns={"experiment": column.name}),
                Option("all rows are one experiment, and such units are to be left out", columns={"experiment": ""}),
            ]
            yield Question(f"Many units are in several arms, but in one for each {column.name}. What is it?", options)
            return


def _spread(rows: Iterable[tuple[str | None, str | None, str | None, int]]) -> Spread:
    found: dict[tuple[str | None, str], Counter[str]] = defaultdict(Counter)
    for experiment, value, arm, units in rows:
        if value and arm:
            found[experiment, value][arm.casefold()] += units
    return list(found.values())


def _is_mixed(arms: Counter[str]) -> bool:
    """A few rows in another arm are slips."""
    return max(arms.values()) < 0.96 * arms.total()


def _mixed_share(spread: Spread) -> float:
    return sum(map(_is_mixed, spread)) / max(len(spread), 1)


def _is_nested(spread: Spread, arms: int) -> bool:
    """Two rows fall in the same one of two arms half the time, so 20 such repeats are no chance."""
    repeats = sum(each.total() - 1 for each in spread)
    has_many = len(spread) >= 3 * max(arms, 2)
    return has_many and _mixed_share(spread) <= 0.05 and repeats >= max(20, len(spread) / 5)


def _gap(spread: Spread) -> float:
    """The most by which an arm's share differs between two values, beyond what chance explains."""
    compared = [each for each in spread if _is_mixed(each)]
    gaps = [0.0]
    for arm in {arm for each in compared for arm in each}:
        shares = [(each[arm] / each.total(), 1.5 / math.sqrt(each.total())) for each in compared]
        gaps.append(max(share - error for share, error in shares) - min(share + error for share, error in shares))
    return max(gaps) + 0.05 if max(gaps) else 0


def _within(units: Cells, columns: list[Cells]) -> list[Cells]:
    return [each for each in columns if each is not units and all(map(int.__le__, each.wholes, units.wholes))]


def _is_grid(evidence: Evidence, labels: list[Cells]) -> bool:
    """Whether each arm has one row for each set of labels. A row may have been exported twice."""
    keys = set(zip(evidence.arms, *(each.values for each in labels), strict=True))
    rows = max(len(set(zip(*(each.values for each in evidence.sample.values()), strict=True))), len(evidence.arms) / 2)
    shared = sum(count for count in Counter(key[1:] for key in keys).values() if count > 1)
    return len(keys) >= 0.9 * rows and shared >= 0.8 * rows


def _follow_in_time(time: Cells | None, column: Cells) -> bool:
    is_period = column.are_dates or any(names.has(name, _PERIODS) for name in (column.name, *column.counts))
    if not time or is_period or column.are_numbers:
        return False
    pairs = {(when[:10], value) for when, value in zip(time.values, column.values, strict=True) if when and value}
    spans = [len(list(days)) for _, days in groupby(sorted(pairs), key=lambda pair: pair[1])]
    return len(spans) == len(column.counts) and min(spans) > 1 and len(pairs) == len({when for when, _ in pairs})
