"""Which arm is each experiment's control?"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from overlift.errors import Refusal
from overlift.inputs.doubts import names
from overlift.inputs.doubts.arms import Arm, Lineups
from overlift.inputs.doubts.evidence import Evidence
from overlift.inputs.part import Part
from overlift.inputs.roles import tidy
from overlift.questions import Option, Question
from overlift.settings import Settings

MOST_QUESTIONS = 20
MOST_OPTIONS = 12


def flags_of_the_control(evidence: Evidence) -> Iterator[Question]:
    """Where the arm's column is named like `is_holdout`, true marks the control."""
    at, settings = evidence.part.layout.columns["arm"], evidence.settings
    name = evidence.part.header.names[at]
    is_named = names.mentions_control(name) or names.has(name, "hold ?(out|back)|held out|suppressed|placebo")
    if not is_named or settings.controls or settings.no_control:
        return
    if (arm := evidence.sample[at]).are_flags and (marks := arm.flagged(True)):
        marks += arm.flagged(False) if names.has(name, r"test|treat\w*|vs|or") else []
        options = [Option(f"{mark} is the control", control=[mark]) for mark in marks]
        yield Question(f"Which value of {name} marks the control?", options)


def find_controls(lineups: Lineups, settings: Settings) -> dict[str, list[str]]:
    """Each experiment's candidates: named by the settings, or else marked by is_control, or else conventional."""
    named = {tidy(name) for name in settings.controls}
    lowered = {name.lower() for name in named}
    usual = cache(names.usual_controls)
    if named:
        known = {each.lower() for name, arms in lineups.items() for arm in arms for each in (arm, f"{name}={arm}")}
        if lineups and (unknown := sorted(name for name in named if name.lower() not in known)) == sorted(named):
            some = ", ".join(sorted({arm for arms in lineups.values() for arm in arms})[:10])
            raise Refusal(f"No arm is named '{unknown[0]}', so it can't be the control. Arms include: {some}.")

    def candidates(experiment: str, arms: dict[str, Arm]) -> list[str]:
        if found := named and (
            [arm for arm in arms if f"{experiment}={arm}".lower() in lowered]
            or [arm for arm in arms if arm in named]
            or [arm for arm in arms if arm.lower() in lowered]
        ):
            return sorted(found)
        if settings.no_control:
            return []
        marked = sorted(name for name, arm in arms.items() if 1 in arm.marks)
        return marked or [name for name in usual(frozenset(arms)) if not arms[name].marks]

    return {experiment: candidates(experiment, arms) for experiment, arms in lineups.items() if len(arms) > 1}


def unclear_controls(
    lineups: Lineups, controls: dict[str, list[str]], settings: Settings, parts: list[Part]
) -> Iterator[Question]:
    """Experiments with the same arms share a question."""
    part, may_be_peers = parts[0], any("headline" in each.layout.columns for each in parts)
    unclear = defaultdict(list)
    for experiment, found in sorted(controls.items()):
        arms = lineups[experiment]
        are_peers = may_be_peers or settings.no_control or all(arm.marks == {0} for arm in arms.values())
        if found[1:] or not (found or are_peers):
            unclear[tuple(sorted(arms)), tuple(found)].append(experiment)
    if not unclear:
        return
    homes = defaultdict(set)
    for experiment, arms in lineups.items():
        for arm in arms:
            homes[arm.lower()].add(experiment)

    def naming(arm: str, experiments: list[str]) -> list[str]:
        """The bare name would also choose it wherever else it is an arm."""
        elsewhere = [each for each in homes[arm.lower()] - set(experiments) if controls.get(each, [arm]) != [arm]]
        is_safe = not elsewhere and not any(each in settings.controls for each in lineups[experiments[0]])
        return [arm] if is_safe else [f"{experiment}={arm}" for experiment in experiments]

    clear = defaultdict(list)
    for experiment, found in sorted(controls.items()):
        if len(found) == 1:
            clear[found[0]].append(experiment)
    others = [name for arm, experiments in clear.items() for name in naming(arm, experiments)]
    others = list(dict.fromkeys(settings.controls + others))
    peers = Option("the arms are peers, with no control", no_control=True, **({"control": others} if others else {}))
    for (lineup, several), experiments in list(unclear.items())[:MOST_QUESTIONS]:
        where = experiments[0] + (f" and {len(experiments) - 1:,} more have" if experiments[1:] else " has")
        problem = f"several controls: {', '.join(several)}" if several else "no arm that is named as a control"
        options = [
            Option(f"{arm} is the control", control=settings.controls + naming(arm, experiments))
            for arm in (several or lineup)[:MOST_OPTIONS]
        ]
        if part.spare and not (several or clear or "arm" in settings.columns or "arm" not in part.layout.columns):
            column = part.header.names[part.layout.columns["arm"]]
            options.append(Option(f"another column than {column} names the arm", columns={"arm": "NAME"}))
        yield Question(f"Experiment {where} {problem}. Which arm is the control?", [*options, peers])
