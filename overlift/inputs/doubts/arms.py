"""Is each arm a real one? It may be another's name in other letter case, their total, or a few strays."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from overlift.errors import Refusal
from overlift.inputs import queries
from overlift.inputs.changes import Changes, Note
from overlift.inputs.doubts import names
from overlift.inputs.roles import tidy
from overlift.questions import Option, Question
from overlift.settings import Settings

# An arm is a sliver if the second largest is this many times its size, and too small to use under this many units.
SLIVER = 50
FEW_UNITS = 200


class ArmRow(NamedTuple):
    """A row of sql/reading/evidence/arms.sql."""

    experiment: str
    arm: str | None
    file: str | None
    day: float | None
    row_count: int
    units: float
    most_units: int  # On any one row.
    with_id: int
    mark: int | None
    planned: int
    faults: int
    gaps: int  # The empty values of unit rows.


@dataclass(slots=True)
class Arm:
    row_count: int = 0
    units: float = 0
    most_units: int = 0
    marks: frozenset[int] = frozenset()  # The values of is_control.
    is_planned: bool = False


Lineups = dict[str, dict[str, Arm]]
"""Each experiment's arms, by name."""


def gather(rows: list[ArmRow], changes: Changes) -> Lineups:
    """The arms that are left after the changes."""
    lineups: Lineups = defaultdict(lambda: defaultdict(Arm))
    for row in rows:
        if row.arm and (name := changes.arms.get((row.experiment, row.arm), row.arm)):
            arm = lineups[changes.run_of(row.experiment, row.day) if changes.runs else row.experiment][name]
            arm.row_count += int(row.row_count)
            arm.units += float(row.units)
            arm.most_units = max(arm.most_units, row.most_units)
            arm.is_planned |= row.planned > 0
            if row.mark is not None:
                arm.marks |= {row.mark}
    return lineups


def leave_out_ignored(lineups: Lineups, settings: Settings, changes: Changes, must_exist: bool) -> None:
    unseen = ignored = {tidy(name).lower() for name in settings.ignore_arms}
    for experiment, arms in lineups.items() if ignored else ():
        for name in [name for name in arms if name.lower() in ignored]:
            unseen = unseen - {name.lower()}
            _leave_out(experiment, arms, name, "ignored arm", "ignore_arms names it", changes)
    if unseen and must_exist:
        raise Refusal(f"ignore_arms names {min(unseen)!r}, but the input has no such arm.")


def merge_spellings(lineups: Lineups, settings: Settings, changes: Changes) -> None:
    """The spelling with the most units is kept."""
    for experiment, arms in lineups.items():
        if len({name.lower() for name in arms}) == len(arms):
            continue
        kept: dict[str, str] = {}
        for name in sorted(arms.keys() - settings.keep_arms, key=lambda name: (-arms[name].units, name)):
            if (usual := kept.setdefault(name.lower(), name)) != name and usual not in settings.keep_arms:
                changes.arms[experiment, name] = usual
                changes.notes.append(Note(experiment, "one arm, two spellings", 0, f"{name} is read as {usual}."))
                arms[usual].units += arms.pop(name).units


def leave_out_totals(lineups: Lineups, run: queries.Run, settings: Settings, changes: Changes) -> None:
    """Of per-arm rows. An arm that was planned at half the traffic can equal the others' sum by chance, but it won't
    in most of its experiments."""
    halves: list[tuple[str, str]] = []
    named: list[tuple[str, str]] = []
    for experiment, arms in lineups.items():
        whole = sum(arm.most_units for arm in arms.values())
        for name, arm in arms.items() if len(arms) > 2 else ():
            if abs(2 * arm.most_units - whole) <= arm.most_units / 4:
                (named if names.is_whole(name) else halves).append((experiment, name))
    left_out = [key for key, new_name in changes.arms.items() if new_name is None]
    found = run("evidence/sums", label="arm", left_out=left_out) if halves else []
    sums = {(experiment, name) for experiment, name, is_sum, _, total in found if is_sum and total}
    hits = Counter(name for _, name in sums)
    tries = Counter(name for arms in lineups.values() if sums and len(arms) > 2 for name in arms)
    for experiment, name in named + [each for each in halves if each in sums and 2 * hits[each[1]] > tries[each[1]]]:
        if _may_go(name, lineups[experiment], settings):
            _leave_out(
                experiment, lineups[experiment], name, "total of the arms", "it is the sum of the others", changes
            )
    for experiment, name in ((experiment, name) for experiment, arms in lineups.items() for name in arms):
        if name.lower() in ("total", "totals", "grand total") and name not in settings.keep_arms:
            raise Refusal(f"In {experiment}, {name!r} marks a row of totals. Delete the row, or rename the arm.")


def strays(lineups: Lineups, settings: Settings, changes: Changes) -> Iterator[Question]:
    """Leaves out placeholders and slivers that are too small to use, and asks about larger slivers and roll-outs."""
    doubtful, rollouts = {}, set()
    for experiment, arms in lineups.items():
        if len(arms) < 3:
            continue
        *_, second, _ = sizes = sorted(arm.units for arm in arms.values())
        for name, arm in sorted(arms.items()):
            is_placeholder = names.is_placeholder(name)
            if names.is_rollout(name) and _may_go(name, arms, settings):
                rollouts.add(name)
            is_odd = is_placeholder or 0 < arm.units * SLIVER < second
            if not is_odd or arm.is_planned or not _may_go(name, arms, settings):
                continue
            if is_placeholder or arm.units < FEW_UNITS:
                why = "its name marks units that had no one arm" if is_placeholder else "it is a sliver of the others"
                _leave_out(experiment, arms, name, "stray arm", why, changes)
            elif arm.units * SLIVER * 4 < second:
                doubtful[name] = f"In {experiment}, the arm {name} has {arm.units / sum(sizes):.2%} of the units."
    for name, text in doubtful.items():
        options = [Option("its units are strays", ignore_arms=[name]), Option("it is an arm", keep_arms=[name])]
        yield Question(f"{text} Is it real?", options)
    for name in sorted(rollouts - doubtful.keys()):
        later = Option("it was sent after the test", ignore_arms=[name])
        text = f"{name} is named like the winner's roll-out. Was it randomised with the other arms?"
        yield Question(text, [later, Option("it is an arm", keep_arms=[name])])


def _may_go(name: str, arms: dict[str, Arm], settings: Settings) -> bool:
    """Two arms must stay, and so must a control."""
    is_control = 1 in arms[name].marks or name in settings.controls or name in names.usual_controls(arms)
    return len(arms) > 2 and not is_control and name not in settings.keep_arms


def _leave_out(experiment: str, arms: dict[str, Arm], name: str, reason: str, why: str, changes: Changes) -> None:
    arm = arms.pop(name)
    spellings = [key for key, new_name in changes.arms.items() if key[0] == experiment and new_name == name]
    changes.arms |= dict.fromkeys([(experiment, name), *spellings])
    detail = f"The arm {name} is left out, with {arm.units:,.0f} units: {why}."
    changes.notes.append(Note(experiment, reason, arm.row_count, detail))
