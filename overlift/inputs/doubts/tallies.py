"""Does each row count the units with one outcome, or those that reached one step of a funnel?"""

from collections import Counter
from collections.abc import Iterator

from overlift.inputs.doubts import names
from overlift.inputs.doubts.evidence import Evidence
from overlift.inputs.doubts.sample import Cells, Sample
from overlift.questions import Option, Question

MOST_STEPS = 50
_KEYS = ("arm", "experiment", "time", "segment")


def tallies_taken_for_totals(evidence: Evidence) -> Iterator[Question]:
    """`converted` may say yes or no, and `count` how many did. Such rows may also pass for a handful of units."""
    layout = evidence.part.layout
    if layout.tally or "metric" in layout.columns or not evidence.is_open("unit"):
        return
    if "units" in evidence.settings.columns and not evidence.settings.columns["units"]:
        return
    for measure in layout.measures:
        outcome = evidence.sample.get(measure.columns.get("conversions", measure.columns.get("value", -1)))
        if not outcome or not (outcome.are_flags or min(outcome.wholes or [1]) == 0):
            continue
        counted = [evidence.sample[measure.columns["units"]]] if "units" in measure.columns else evidence.guessed
        counted = [each for each in counted if each is not outcome and max(each.wholes or [0]) >= 20]
        if len(counted) != 1 or not _tallies(outcome, evidence.sample, layout.columns, counted[0]):
            continue
        options = [_of_values(outcome, counted[0])]
        if layout.has_unit_rows:
            options.append(Option("each row is one unit", columns={"unit": ""}))
        elif not outcome.are_flags:
            options.append(Option("another column tells the rows apart", columns={"segment": "NAME"}))
        yield Question(f"Each arm has one row for each value of {outcome.name}. What do the rows count?", options)
        return


def outcomes_in_rows(sample: Sample, roles: dict[str, int]) -> Iterator[Question]:
    """A table that counts units, and has no other outcome, may have one row per answer or step."""
    count, options = sample[roles["units"]], []
    keys = {roles.get(role) for role in (*_KEYS, "units")}
    others = [each for at, each in sample.items() if at not in keys and not each.are_dates]
    others = [each for each in others if each.are_numbers or len(each.counts) <= MOST_STEPS]
    found = [each for each in others if count.wholes and _tallies(each, sample, roles, count)]
    if any(each.lie_within(count) and each not in found and not _recurs(each) for each in others):
        return  # That may be the outcome.
    found = [each for each in found if not names.describes_units(each.name) or names.has(each.name, "status|plan")]
    for column in sorted(found, key=lambda each: (not each.are_flags, each.are_numbers))[:2]:
        options += _readings(column, count)
    if options:
        options.append(Option("another column counts the units that converted", columns={"conversions": "NAME"}))
        yield Question(f"Each arm has several rows, and no outcome beside {count.name}. What are they?", options)


def kept_apart(evidence: Evidence) -> list[int]:
    """The columns with no role whose values must not be added up unasked."""
    outcome = evidence.role("metric") or evidence.sample[evidence.part.layout.measures[0].columns["mean"]]
    return [each.position for each in _labels(outcome, evidence.spare)]


def _labels(outcome: Cells, others: list[Cells]) -> list[Cells]:
    """The columns that divide the units further. A step's number does not: it only restates the outcome."""
    return [
        each
        for each in others
        if each is not outcome
        and each.are_labels
        and (_recurs(each) or not each.are_numbers)
        and len(set(zip(outcome.values, each.values, strict=True))) > len(set(outcome.values))
    ]


def _readings(column: Cells, count: Cells) -> list[Option]:
    if column.are_flags:
        return [_of_values(column, count)]
    sizes: Counter[str] = Counter()
    for value, units in zip(column.values, count.wholes, strict=True):
        if value:
            sizes[value] += units
    rising = sorted(sizes, key=sizes.__getitem__)
    funnel = Option(
        f"the rows are the steps of a funnel, from {rising[-1]} (all the units) to {rising[0]}",
        columns={"metric": column.name, "reached": count.name},
        metrics={rising[0]: {}},
    )
    if column.are_numbers:
        return [_of_values(column, count), funnel]
    roles = {"metric": column.name, "frequency": count.name}
    outcomes = [
        Option(f"each unit has one {column.name}, and the outcome is {value}", columns=roles, only_metrics=[value])
        for value in rising[:4]
    ]
    return [funnel, *outcomes] if rising[2:] else [*outcomes, funnel]


def _of_values(outcome: Cells, count: Cells) -> Option:
    meaning = f"{count.name} counts the units with each value of {outcome.name}"
    return Option(meaning, columns={"value": outcome.name, "frequency": count.name})


def _recurs(column: Cells) -> bool:
    return 1.5 * len(column.counts) <= len(column.values)


def _tallies(outcome: Cells, sample: Sample, roles: dict[str, int], count: Cells) -> bool:
    """Whether the outcome, and nothing else, tells an arm's rows apart."""
    keys = [sample[roles[role]] for role in _KEYS if role in roles]
    keys += _labels(outcome, [each for each in sample.values() if each is not count])
    groups = Counter(zip(*(each.values for each in keys), strict=True))
    rows = set(zip(outcome.values, *(each.values for each in keys), strict=True))
    shared = sum(size for size in groups.values() if size > 1)
    return len(outcome.counts) > 1 and _recurs(outcome) and len(rows) == groups.total() and shared >= 0.6 * len(rows)
