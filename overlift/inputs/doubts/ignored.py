"""Does a column that has no role matter?"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, groupby

from overlift.inputs.doubts import names, pooled
from overlift.inputs.doubts.evidence import TELLING_GAP, Evidence, Spread, is_mixed, mixed_share, share_gap, tally
from overlift.inputs.doubts.sample import Cells
from overlift.inputs.roles import is_exposure
from overlift.questions import Option, Question

QUICK_ROWS = 200_000  # A table this small is counted in full, whatever its sample shows.
TELLING_MIXES = 5  # Where chance would put so many values in several arms, it seldom puts none there.
MOST_ARMS = 6
MOST_ATTRIBUTES = 12
MOST_ATTRIBUTE_VALUES = 50
_KINDS_OF_ROW = r"((txn|transaction|entry|record|row) )?type"
_PERIODS = (
    r"(week|month|quarter|year|phase|period|wave|version|release|day)s?|[qw] \d+|jan\w*|feb\w*|ma[ry]\w*|ju[nl]\w*"
)


def ignored_control_flags(evidence: Evidence) -> Iterator[Question]:
    """A column such as `Is baseline variation` marks the control, if it is true or false for each whole arm."""
    for column in evidence.spare + evidence.guessed if evidence.is_open("is_control") else []:
        if names.mentions_control(column.name) and len(column.counts) == 2 and column.are_flags:
            flags = tally((*row, 1) for row in zip(evidence.experiments, evidence.arms, column.values, strict=True))
            if not mixed_share(flags):
                yield Question(f"{column.name} marks an arm.", [Option("it is", columns={"is_control": column.name})])


def ignored_control_labels(evidence: Evidence) -> Iterator[Question]:
    """A column such as `role` says control for one whole arm of each experiment. The arms keep their names."""
    if not (evidence.is_open("is_control") and evidence.part.spare) or evidence.settings.no_control:
        return
    for column in evidence.spare:
        if len(column.counts) > 10 or not (marks := control_marks(column)):
            continue
        lineups = defaultdict(set)
        for experiment, arm, label in zip(evidence.experiments, evidence.arms, column.values, strict=True):
            if arm:
                lineups[experiment].add((arm, label))
        compared = [each for each in lineups.values() if len(each) > 1]
        marks_one = all(len(dict(each)) == len(each) and sum(row[1] in marks for row in each) == 1 for each in compared)
        if marks_one and not all(names.names_a_control(dict(each)) for each in compared):
            yield Question(f"{column.name} marks an arm.", [Option("it is", columns={"is_control": column.name})])
            return


def control_marks(column: Cells) -> list[str]:
    """The values that say control in a word."""
    return sorted(value for value in column.counts if names.names_a_control([value]) or value.lower() == "champion")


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
        if _holds_other_arms(evidence, column):
            arm = evidence.sample[evidence.part.layout.columns["arm"]]
            options = [
                Option(f"{each.name} is the one to read now", columns={"arm": each.name}, ignore_columns=[other.name])
                for each, other in ((arm, column), (column, arm))
            ]
            yield Question(f"{arm.name} and {column.name} look like the arms of two experiments. Which is it?", options)
            return
        if sign := _sign_of_experiments(evidence, column):
            options = [Option(f"each {column.name} is an experiment", columns={"experiment": column.name})]
            if column.are_dates and evidence.is_open("time"):
                options.insert(0, Option(f"{column.name} is the time of each row", columns={"time": column.name}))
            arm = evidence.sample[evidence.part.layout.columns["arm"]]
            if len(column.counts) <= MOST_ARMS and "arm" not in evidence.settings.columns and not column.are_dates:
                options.append(Option(f"it names the arm, and {arm.name} does not", columns={"arm": column.name}))
            options.append(Option("all rows are one experiment", columns={"experiment": ""}))
            yield Question(f"The column {column.name} has no role, but {sign}. What is it?", options)
            return


def ignored_groups(evidence: Evidence) -> Iterator[Question]:
    """If all the rows with one value are in one arm, then whatever has that value is what was randomised."""
    unit = evidence.role("unit")
    if not evidence.is_open("cluster") or evidence.has_one_arm:
        return
    fewest = 12 if evidence.rows == len(evidence.arms) else 6
    codes = [each for each in evidence.guessed if len(each.counts) >= fewest and _spans_units(evidence, each)]
    found = [
        column
        for column in evidence.spare + codes
        if column.are_labels
        and 2 * column.counts.total() > len(column.values)
        and not (column.are_numbers and names.describes_units(column.name))
        and len(column.counts) >= (6 if len(column.values) == evidence.rows else 2)
        and _mixed_rows(evidence.sampled_spread(column)) <= 0.1
        and _is_nested(evidence.spread(column), len(set(evidence.arms)))
    ]
    if found:
        options = (
            [] if unit else [Option(f"each {each.name} is one unit", columns={"unit": each.name}) for each in found]
        )
        options += [
            Option(f"the units of each {each.name} were randomised together", columns={"cluster": each.name})
            for each in found
        ]
        options.append(Option(f"each {unit.name if unit else 'row'} was randomised alone", columns={"cluster": ""}))
        yield Question(f"Rows that share a value of {found[0].name} are in one arm. What was randomised?", options)


def ignored_people(evidence: Evidence) -> Iterator[Question]:
    """The rows of one account may be its events, or its people."""
    unit = evidence.role("unit")
    if not (unit and evidence.is_open("cluster")) or "unit" in evidence.settings.columns:
        return
    for column in evidence.spare:
        if names.identifies_people(column.name) and len(column.counts) > 1.5 * len(unit.counts):
            roles = {"unit": column.name, "cluster": unit.name}
            options = [
                Option(f"each {column.name} is a unit, and each {unit.name} was randomised whole", columns=roles),
                Option(f"each {unit.name} is a unit, and its rows are to be added up", columns={"unit": unit.name}),
            ]
            yield Question(f"Each {unit.name} has several values of {column.name}. Which is the unit?", options)
            return


def ignored_events(evidence: Evidence) -> Iterator[Question]:
    """Amounts of different events must not be added up, and an event with no amount may be the outcome."""
    unit, amounts = evidence.role("unit"), [each.name for each in evidence.guessed]
    if not (unit and evidence.is_open("metric") and len(evidence.part.layout.measures) == len(amounts) > 0):
        return
    for column in evidence.spare:
        are_goals = 2 * sum(map(names.is_outcome_word, column.counts)) > len(column.counts)
        is_named = names.has(column.name, "events?|action|activity|kpi|measure|variable|goal")
        is_named |= are_goals and not names.has(column.name, "status|state|page|screen|channel|source|medium|plan")
        is_named |= not amounts[1:] and bool(re.fullmatch(_KINDS_OF_ROW, names.words(column.name)))
        is_named &= not (column.are_numbers or column.are_dates or _is_status(column))
        differs = len(set(zip(unit.values, column.values, strict=True))) > len(unit.counts)
        if (is_named and differs and 1 < len(column.counts) <= 50) or (
            len(column.counts) > 2 and any(map(is_exposure, column.counts))
        ):
            options = [
                Option(f"each event is a metric, and {each} its amount", columns={"metric": column.name, "value": each})
                for each in amounts[:6]
            ]
            kept = f"{amounts[0]} is one metric" if len(amounts) == 1 else "each column of numbers is one metric"
            options += [
                Option("each event is a metric, and is to be counted", columns={"metric": column.name, "value": ""}),
                Option(f"{kept}, whatever the event", columns={"metric": ""}),
            ]
            yield Question(f"The column {column.name} seems to name events. Are they metrics?", options)


def ignored_periods(evidence: Evidence) -> Iterator[Question]:
    """What a unit did before the experiment must not be added to what it did in it."""
    if not (evidence.is_open("metric") and "unit" in evidence.part.layout.columns):
        return
    for column in evidence.spare:
        if _is_before_and_after(column):
            during, before = sorted(column.counts, key=lambda value: names.has(value, "pre|before"))
            amounts = [each.name for each in evidence.values.values()]
            options = [
                Option(
                    f"the outcome is {amount} in the rows marked {during}",
                    columns={"metric": column.name, "value": amount},
                    only_metrics=[amount],
                    metrics={amount: {"column": during, "pre_period": before}},
                )
                for amount in amounts[:6]
            ]
            options.append(Option("all of a unit's rows are to be added up", columns={"metric": ""}))
            yield Question(f"Are the rows whose {column.name} is {before} from before the experiment?", options)


def attributes(evidence: Evidence) -> list[str]:
    """The columns of text that describe units, and so should be in balance. One that repeats the arm is not."""
    return [
        column.name
        for column in evidence.spare
        if 1 < len(column.counts) <= min(MOST_ATTRIBUTE_VALUES, len(column.values) / 2)
        and not (column.are_numbers or column.are_dates or any(map(is_exposure, column.counts)))
        and (
            names.describes_units(column.name)
            or evidence.has_one_arm
            or mixed_share(evidence.sampled_spread(column)) > 0
        )
    ][:MOST_ATTRIBUTES]


def _holds_other_arms(evidence: Evidence, column: Cells) -> bool:
    """One row per user may have a column for each experiment. They are read one at a time."""
    is_named = pooled.is_named_as_experiments(column) or names.has(column.name, "variant|flag|arm")
    if not (is_named and evidence.part.layout.has_unit_rows and len(column.counts) <= MOST_ARMS):
        return False
    has_control = any(len(each) > 1 for each in names.usual_controls(column.counts))  # A and 0 could be anything.
    return has_control and mixed_share(evidence.sampled_spread(column)) > 0.5


def _sign_of_experiments(evidence: Evidence, column: Cells) -> str | None:
    has_unit_rows = evidence.part.layout.has_unit_rows
    spread = evidence.sampled_spread(column)
    # In a table that is sorted by arm, a sample may find a value in one arm only.
    needs_count = evidence.rows < QUICK_ROWS or share_gap(spread) > 0 or mixed_share(spread) < 1
    if has_unit_rows and needs_count and share_gap(evidence.spread(column)) > TELLING_GAP:
        return "the arms have very different shares in its values"
    lineups = {frozenset(arms) for arms in spread if len(arms) > 1}
    differ = any(not (one <= other or other <= one) for one, other in combinations(lineups, 2))
    if not has_unit_rows and differ and all(len(arms) > 1 for arms in spread):
        return "its values have different arms"
    if _follow_in_time(evidence.role("time"), column) and lineups:
        return "its values follow each other in time"
    if has_unit_rows and pooled.is_named_as_experiments(column) and mixed_share(spread) > 0.5:
        return "its name suggests one"
    if not has_unit_rows or mixed_share(spread) <= 0.5:
        return None
    if pooled.are_keys(column):
        return "its values look like the names of experiments"
    if pooled.is_trait(column) or _is_period(column):
        return None
    if pooled.lie_in_blocks(evidence, column):
        return "each of its values has its own block of rows"
    if pooled.effects_differ(evidence, column):
        return "the effect differs between its values far beyond chance"
    return None


def reassigned_units(evidence: Evidence) -> Iterator[Question]:
    """Units that are in several arms, but in only one for each value of a column, were in several experiments."""
    if not evidence.is_open("experiment") or not any(each.are_labels for each in evidence.spare):
        return
    roles = evidence.part.layout.columns
    sample = evidence.by_unit.sample
    units, arms = sample[roles["unit"]].values, sample[roles["arm"]].values

    def mixed(values: list[str | None]) -> int:
        return sum(
            len(each) > 1
            for each in tally((*row, 1) for row in zip(values or [None] * len(arms), units, arms, strict=True))
        )

    if (overall := mixed([])) < max(3, 0.02 * len(set(units))):
        return
    for column in (sample[at] for at in evidence.part.spare):
        by_value = tally((None, *row, 1) for row in zip(column.values, arms, strict=True))
        if 4 * len(column.counts) <= len(arms) and mixed_share(by_value) > 0.5 and mixed(column.values) <= overall / 10:
            options = [
                Option(f"each {column.name} is an experiment", columns={"experiment": column.name}),
                Option("all rows are one experiment, and such units are to be left out", columns={"experiment": ""}),
            ]
            yield Question(f"Many units are in several arms, but in one for each {column.name}. What is it?", options)
            return


def _is_status(column: Cells) -> bool:
    """Such a column gets the question of conditions.voided_amounts."""
    return any(map(names.is_void, column.counts)) and not names.has(column.name, "events?|action|activity")


def _spans_units(evidence: Evidence, column: Cells) -> bool:
    """Whether its values are shared by several units, and are not just repeated on the rows of one."""
    unit = evidence.role("unit")
    return not unit or len(set(zip(unit.values, column.values, strict=True))) >= 2 * len(column.counts)


def _mixed_rows(spread: Spread) -> float:
    """Most amounts occur once, and so in one arm, but their zeros are in all."""
    return sum(each.total() for each in spread if is_mixed(each)) / max(sum(each.total() for each in spread), 1)


def _is_nested(spread: Spread, arms: int) -> bool:
    """Whether the values that recur stay in one arm far more often than chance allows. They may be only a few."""
    sizes: Counter[str] = Counter()
    for each in spread:
        sizes.update(each)
    shares = [size / sizes.total() for size in sizes.values()]
    recurring = [each for each in spread if each.total() > 1]
    mixed_by_chance = sum(1 - sum(share ** each.total() for share in shares) for each in recurring)
    has_many = len(spread) >= 3 * max(arms, 2)
    return has_many and mixed_by_chance >= TELLING_MIXES and sum(map(is_mixed, recurring)) <= mixed_by_chance / 10


def _is_before_and_after(column: Cells) -> bool:
    kinds = ("pre|before", "post|after|during|test|experiment")
    return len(column.counts) == 2 and all(any(names.has(each, kind) for each in column.counts) for kind in kinds)


def _is_period(column: Cells) -> bool:
    periods = sum(names.has(value, _PERIODS) for value in column.counts)
    return column.are_dates or names.has(column.name, _PERIODS) or 2 * periods >= len(column.counts)


def _follow_in_time(time: Cells | None, column: Cells) -> bool:
    is_period = _is_period(column) or any(names.has(value, _PERIODS) for value in column.counts)
    if not time or is_period or column.are_numbers:
        return False
    pairs = {(when[:10], value) for when, value in zip(time.values, column.values, strict=True) if when and value}
    spans = [len(list(days)) for _, days in groupby(sorted(pairs), key=lambda pair: pair[1])]
    return len(spans) == len(column.counts) and min(spans) > 1 and len(pairs) == len({when for when, _ in pairs})
