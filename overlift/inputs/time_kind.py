"""Tells cumulative snapshots, entry cohorts and activity apart, where the input leaves no doubt."""

import re

from overlift.engine.database import Database
from overlift.errors import Refusal
from overlift.inputs import queries
from overlift.inputs.part import Part
from overlift.inputs.roles import plain
from overlift.settings import TimeKind

TELLING_NAMES: dict[TimeKind, str] = {
    "cumulative": "^(cumulative|snapshot|asof|timesincestart)",
    "cohort": "^(cohort|entrydate|firstseen|newusers)",
    "activity": "^activeusers",
}
# Steady traffic rises 8 times in a row once in 9! = 362,880 times. A first period or two may be short, so those
# rises are no evidence.
TELLING_RISES = 6


def infer_time_kind(database: Database, parts: list[Part]) -> TimeKind:
    names = {plain(column.name) for part in parts for column in part.columns if column.role in ("time", "units")}
    told = [kind for kind, pattern in TELLING_NAMES.items() if any(re.match(pattern, name) for name in names)]
    if len(told) == 1:
        return told[0]
    ((steps, falls, rises),) = queries.run(database, "time_steps")
    if not steps:
        return "cohort"
    if not falls and rises >= TELLING_RISES:
        return "cumulative"
    raise Refusal(
        f"{parts[0].table.name} has rows over time, and does not show how they add up. Give --time-kind "
        "(time_kind in the settings): cumulative if each row includes the earlier ones, cohort if a unit "
        "is counted once, when it entered, or activity if it is counted in every period it was active."
    )
