"""How do rows over time add up, and is one name used for two runs?"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import pairwise
from statistics import median

from overlift.inputs import queries
from overlift.inputs.changes import Changes, Note
from overlift.inputs.doubts.arms import ArmRow
from overlift.inputs.part import Part
from overlift.inputs.roles import plain
from overlift.questions import Option, Question
from overlift.settings import Settings, TimeKind

TELLING_NAMES: dict[TimeKind, str] = {
    "cumulative": "^(cumulative|snapshot|asof|timesincestart)",
    "cohort": "^(cohort|entrydate|firstseen|newusers)",
    "activity": "^activeusers",
}
MEANINGS: dict[TimeKind, str] = {
    "cohort": "each unit is counted once, when it entered",
    "cumulative": "each row includes the earlier ones",
    "activity": "a unit is counted in every period in which it was active",
}
# Steady traffic rises 8 times in a row once in 9! = 362,880 times. A first period or two may be short, so those
# rises are no evidence.
TELLING_RISES = 6
SHORTEST_GAP = 28


def time_kinds(run: queries.Run, parts: list[Part]) -> list[TimeKind]:
    """The kinds that the rows could be. Counts that often fall are not cumulative, whatever their name."""
    names = {plain(column.name) for part in parts for column in part.columns if column.role in ("time", "units")}
    told = [kind for kind, pattern in TELLING_NAMES.items() if any(re.match(pattern, name) for name in names)]
    if len(told) == 1 and (told != ["cumulative"] or parts[0].layout.publisher):
        return told
    ((steps, falls, rises, grows, may_be_rollout),) = run("evidence/time_steps")
    if told == ["cumulative"]:
        is_flat = steps and steps > 4 and not grows
        return list(MEANINGS) if is_flat or (falls or 0) >= max(2, (steps or 0) / 5) else told
    if not steps:
        return ["cohort"]
    return ["cumulative"] if not falls and grows and rises >= TELLING_RISES and not may_be_rollout else list(MEANINGS)


def unclear_time_kind(kinds: list[TimeKind]) -> Iterator[Question]:
    if kinds[1:]:
        options = [Option(MEANINGS[kind], time_kind=kind) for kind in kinds]
        yield Question("The rows are over time, and their counts do not show how they add up (time_kind).", options)


def names_used_twice(rows: list[ArmRow], settings: Settings, changes: Changes) -> Iterator[Question]:
    """Splits experiments where the settings say, and otherwise asks about a gap that is long beside the usual step."""
    days: dict[str, Counter[int]] = defaultdict(Counter)
    arms = Counter(experiment for experiment, arm in {row[:2] for row in rows} if arm)
    for row in rows:
        if row.arm and row.day is not None and arms[row.experiment] > 1:
            days[row.experiment][int(row.day)] += int(row.units)
    found = []
    for experiment, units in sorted(days.items()):
        steps = list(pairwise(sorted(units)))
        if settings.split_after_days is None:
            found += [
                (after - before, experiment, before) for before, after in steps if _is_break(units, before, after)
            ]
        elif starts := [after for before, after in steps if 0 < settings.split_after_days < after - before]:
            runs = [f"{experiment} ({_date(day)})" for day in (min(units), *starts)]
            changes.runs += [(experiment, day, run) for day, run in zip([None, *starts], runs, strict=True)]
            changes.notes += [
                Note(run, "name used twice", 0, f"One of {len(runs)} runs of {experiment}.") for run in runs
            ]
    if found:
        gap, experiment, before = min(found)
        options = [
            Option("the name was used for separate experiments", split_after_days=gap - 1),
            Option("it is one experiment", split_after_days=0),
        ]
        yield Question(
            f"Experiment {experiment} has no rows for {gap - 1:,} days after {_date(before)}. Did it run twice?",
            options,
        )


def _is_break(units: Counter[int], before: int, after: int) -> bool:
    if after - before <= SHORTEST_GAP:
        return False
    others = [end - start for start, end in pairwise(sorted(units)) if start != before]
    earlier = [count for day, count in units.items() if day <= before]
    # A few late rows are no run, and nor is a last snapshot that was taken long after.
    is_shared = 0.05 < sum(earlier) / max(units.total(), 1) < 0.95
    goes_on = len(earlier) == len(units) - 1 > 1 and units[after] >= units[before]
    return after - before > 4 * median(others or [30]) and is_shared and not goes_on


def _date(day: int) -> date:
    return date(1970, 1, 1) + timedelta(day)
