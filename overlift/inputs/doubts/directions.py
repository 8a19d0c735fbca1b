"""Which way is good for each metric?"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from overlift.inputs.doubts import names
from overlift.inputs.doubts.evidence import Evidence
from overlift.inputs.doubts.sample import Cells
from overlift.questions import Option, Question
from overlift.settings import merge

_WAYS = {
    "lower": r"(lower|less|down|decreas\w*|minimi[sz]e|min|negative|reduce)( is better)?",
    "higher": r"(higher|more|up|increas\w*|maximi[sz]e|max|positive)( is better)?",
}
_GOALS = r"(primary |main |success |target |conversion )?(goal|kpi|metric|objective|event|outcome)( name| type)?"


def stated(evidence: Evidence) -> dict[str, str | None]:
    """The direction that a column gives each metric, by its name in the rows. None where its rows disagree."""
    column = _stating(evidence)
    if not column:
        return {}
    named = evidence.role("metric")
    ways = defaultdict(set)
    for metric, cell in evidence.run(
        "evidence/pairs", part=evidence.part, one=(named or column).position, other=column.position
    ):
        if way := _way(column, cell or ""):
            ways[metric if named else evidence.part.layout.measures[0].name or ""].add(way)
    return {metric: None if len(found) > 1 else found.pop() for metric, found in ways.items()}


def ignored_goals(evidence: Evidence) -> Iterator[Question]:
    """In a log of tests, `conversions` may count cancellations in one test and orders in the next."""
    if not (evidence.is_open("metric") and evidence.part.spare) or evidence.part.layout.measures[1:]:
        return
    goals = [each for each in evidence.spare if re.fullmatch(_GOALS, names.words(each.name)) and not each.are_numbers]
    goals = [each for each in goals if not each.are_flags]
    is_mixed = None in stated(evidence).values()
    found = [each for each in goals if is_mixed or any(names.direction(goal) != "higher" for goal in each.counts)]
    if column := next(iter(found), _stating(evidence) if is_mixed else None):
        options = [
            Option(f"each {column.name} is a metric of its own", columns={"metric": column.name}),
            Option("they all count the same thing", columns={"metric": ""}),
        ]
        yield Question(f"The column {column.name} suggests that the rows count different things. Do they?", options)


def each_way(meaning: str, metric: str, **settings: Any) -> list[Option]:
    """An option that makes `metric` the outcome. If its name says nothing, there is one for each direction."""
    if names.direction(metric, needs_proof=True):
        return [Option(meaning, **settings)]
    return [
        Option(f"{meaning}, and {way} is better", **merge(settings, {"metrics": {metric: {"direction": way}}}))
        for way in ("higher", "lower")
    ]


def _stating(evidence: Evidence) -> Cells | None:
    """A plain `direction` could also say which way the result went, so it must be the same for each whole metric."""
    named = evidence.role("metric")
    for column in filter(None, [*evidence.spare, named]):
        if not (column.counts and all(_way(column, cell) for cell in column.counts)):
            continue
        if names.has(
            column.name, "desired|expected|good|goal|better|inverse|objective|optimi[sz]\\w+|polarity|success"
        ):
            return column
        pairs = set(zip(named.values if named else evidence.experiments, column.values, strict=True))
        if names.has(column.name, "direction") and len(pairs) == len(dict(pairs)):
            return column
    return None


def _way(column: Cells, cell: str) -> str | None:
    if not column.are_flags:
        return next((way for way, pattern in _WAYS.items() if re.fullmatch(pattern, names.words(cell))), None)
    marked = {"lower": "inverse|(lower|smaller|less) is better", "higher": "(higher|bigger|more) is better"}
    for way, other in (("lower", "higher"), ("higher", "lower")):
        if names.has(column.name, marked[way]) and cell:
            return way if cell in column.flagged(True) else other
    return None
