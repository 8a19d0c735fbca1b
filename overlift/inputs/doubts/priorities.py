"""Which metrics matter most, by what the cells say?"""

import re
from collections import defaultdict

from overlift.inputs.doubts import names
from overlift.inputs.doubts.evidence import Evidence
from overlift.inputs.doubts.sample import Cells

FEWEST_ROWS = 200
_ROLES = {"goal": "primary|goal|main", "driver": "secondary|driver|supporting", "guardrail": "guardrail"}


def stated_roles(evidence: Evidence) -> dict[str, str]:
    """The roles in a column such as `metric_role` or `is_primary`, if it gives each metric one, and some are goals."""
    named = evidence.role("metric")
    for column in evidence.spare if named else []:
        if named and column.counts and all(_role(column, cell) for cell in column.counts):
            found = defaultdict(set)
            for metric, cell in evidence.run(
                "evidence/pairs", part=evidence.part, one=named.position, other=column.position
            ):
                found[metric].add(_role(column, cell or ""))
            roles = {metric: role for metric, each in found.items() if len(each) == 1 and (role := each.pop())}
            if "goal" in roles.values():
                return roles
    return {}


def marks_of_treatment(evidence: Evidence) -> list[str]:
    """The flags that are never true in some arm, and often in another. One such as `offer_accepted` is no goal."""
    found = []
    for column in (each for each in evidence.values.values() if each.are_flags):
        by_arm, marks = defaultdict(list), column.flagged(True)
        for arm, cell in zip(evidence.arms, column.values, strict=True):
            by_arm[arm].append(cell in marks)
        shares = [sum(flags) / len(flags) for arm, flags in by_arm.items() if arm and flags[FEWEST_ROWS:]]
        if shares and min(shares) == 0 and max(shares) > 0.05:
            found.append(column.name)
    return found


def _role(column: Cells, cell: str) -> str | None:
    if column.are_flags:
        is_named = names.has(column.name, "primary") and cell
        return ("goal" if cell in column.flagged(True) else "driver") if is_named else None
    return next(
        (role for role, words in _ROLES.items() if re.fullmatch(f"({words})( metric)?", names.words(cell))), None
    )
