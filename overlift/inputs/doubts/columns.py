"""Is each column what its name suggests?"""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import median

from overlift.inputs.doubts import names
from overlift.inputs.doubts.evidence import TELLING_GAP, Evidence, mixed_share, share_gap
from overlift.inputs.doubts.sample import Cells
from overlift.inputs.roles import is_outcome
from overlift.questions import Option, Question

MOST_OPTIONS = 12
TEAM_NAMES = ("team", "teamname", "squad", "ownerteam", "owningteam")
_CLOCK = re.compile(r".*:.*")
_LETTER = re.compile("[A-Za-z]")


def misnamed_arms(evidence: Evidence) -> Iterator[Question]:
    """`group` may be an age group, and the arm numbered 0 may be no control, if another column says which is."""
    roles = evidence.part.layout.columns
    if evidence.settings.columns.keys() & {"arm", "is_control"} or not (evidence.part.spare or "segment" in roles):
        return
    arm = evidence.sample[roles["arm"]]
    if len(arm.counts) > 50 or names.names_a_control(arm.counts):
        return
    others = [each for each in (*evidence.spare, evidence.role("segment")) if each]
    for column in (each for each in others if 1 < len(each.counts) <= 10 and names.names_a_control(each.counts)):
        controls = names.usual_controls(column.counts)
        theirs = {name for name, value in zip(arm.values, column.values, strict=True) if name and value in controls}
        if theirs not in ({*names.usual_controls(arm.counts)}, {*evidence.settings.controls}):
            options = [Option(f"{each.name} names the arm", columns={"arm": each.name}) for each in (column, arm)]
            yield Question(
                f"{arm.name} is named like the arm, but {column.name} holds a control. Which is it?", options
            )
            return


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
        elif not column.wholes or max(column.wholes) > 400 or share_gap(evidence.sampled_spread(column)) > TELLING_GAP:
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
        # Amounts that filled their range so closely would repeat about ten times or more.
        is_id = is_id or (is_unique and len(numbers) ** 2 > 20 * _span(numbers))
        is_id = is_id or (_are_serials(column) and not names.is_known(column.name))
        are_letters = column.all_match(_LETTER) and not {each.lower() for each in column.counts} <= {*"tfyn"}
        is_time_of_day = column.all_match(_CLOCK) and not names.is_duration(column.name)
        if column.are_dates or is_id or are_letters or is_time_of_day:
            found.add(column.position)
    measures = evidence.part.layout.measures
    measures[:] = [each for each in measures if each.columns.get("value") not in found]


def find_unit(evidence: Evidence) -> None:
    """A column that is named after a person is the unit's id if it has many values, each in one arm."""
    for column in evidence.spare if evidence.is_open("unit") else []:
        is_id = names.identifies_people(column.name) and len(column.counts) >= 30 and None not in column.values
        if is_id and column.are_labels and mixed_share(evidence.sampled_spread(column)) <= 0.05:
            evidence.part.layout.columns["unit"] = column.position
            return


def find_team(evidence: Evidence) -> None:
    """A column that is named after a team says who ran each experiment, if none of several has two."""
    header, part = evidence.part.header, evidence.part
    named = [at for at in part.spare if header.plain[at] in TEAM_NAMES]
    for column in (evidence.sample[at] for at in named if evidence.is_open("team")):
        owners = {each for each in zip(evidence.experiments, column.values, strict=True) if each[1]}
        if len(owners) == len(dict(owners)):
            part.layout.columns["team"] = column.position
            return


def totals_taken_for_units(evidence: Evidence) -> Iterator[Question]:
    """Rows of totals have large counts, and each arm has exactly one row for each time or other label."""
    if not evidence.is_open("unit") or "units" in evidence.settings.columns:
        return
    numbers = list(evidence.values.values())
    wholes = [each for each in numbers + evidence.spare if each.wholes and not each.are_dates]
    roles = [evidence.role(role) for role in ("experiment", "time", "segment")]
    labels = [each for each in roles + [each for each in evidence.spare if not each.are_numbers] if each]
    labels = [each for each in labels if 2 * len(each.counts) <= len(each.values) and not _restates(evidence, each)]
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
    counts = [each for each in counts if each not in (extra or [])]
    # An advert's clicks are an outcome of its impressions, and the units of its conversions.
    counts = [each for each in counts if _within(each, wholes) or each.position not in converted]
    options = [Option(f"{each.name} counts the units", columns={"units": each.name}) for each in counts[:MOST_OPTIONS]]
    options += [
        Option("another column counts them", columns={"units": "NAME"}),
        Option("each row is one unit", columns={"unit": ""}),
    ]
    yield Question("The rows look like totals, but no column counts its units by a name that overlift knows.", options)


def _span(numbers: list[int]) -> int:
    """Of sorted numbers: twice the range of their middle half."""
    return 2 * (numbers[3 * len(numbers) // 4] - numbers[len(numbers) // 4])


def _are_serials(column: Cells) -> bool:
    """Ids are long and of one length, where amounts vary in size."""
    has_one_length = len(set(map(len, column.counts))) == 1 and column.all_match(re.compile(r"\d{5,}"))
    return has_one_length and None not in column.values and len(column.counts) >= max(30, len(column.values) / 20)


def _restates(evidence: Evidence, column: Cells) -> bool:
    """Whether it only gives each arm another name."""
    pairs = set(zip(evidence.arms, column.values, strict=True))
    return 1 < len(pairs) == len(set(evidence.arms)) == len(column.counts)


def _within(units: Cells, columns: list[Cells]) -> list[Cells]:
    return [each for each in columns if each is not units and each.lie_within(units)]


def _is_grid(evidence: Evidence, labels: list[Cells]) -> bool:
    """Whether each arm has one row for each set of labels. A row may have been exported twice."""
    keys = set(zip(evidence.arms, *(each.values for each in labels), strict=True))
    rows = max(len(set(zip(*(each.values for each in evidence.sample.values()), strict=True))), len(evidence.arms) / 2)
    shared = sum(count for count in Counter(key[1:] for key in keys).values() if count > 1)
    return len(keys) >= 0.9 * rows and shared >= 0.8 * rows
