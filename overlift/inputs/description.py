"""Says how a table was read, so that a column in the wrong role is seen at once."""

from collections.abc import Iterable

from overlift.inputs.part import Part
from overlift.settings import TimeKind
from overlift.text.wording import shorten

MOST_NAMED = 12


def describe_reading(part: Part, time_kind: TimeKind | None, are_events: bool, metrics: Iterable[str]) -> str | None:
    """None for a layout that is known, and so involves no guess."""
    if part.layout.publisher or part.layout.is_aggregate:
        return None
    names = part.header.names
    outcomes = dict.fromkeys(at for measure in part.layout.measures for at in measure.columns.values())
    roles = [f"{role} = {shorten(names[at])}" for role, at in part.layout.columns.items()]
    if not part.layout.has_unit_rows:
        measured = dict.fromkeys(
            f"{each.role} = {shorten(each.name)}" for each in part.columns if each.position in outcomes
        )
        rows = f"an arm's {time_kind} total" if time_kind else "an arm's total"
    else:
        measured = dict.fromkeys([f"values = {_some([names[at] for at in outcomes])}"] if outcomes else [])
        if "metric" in part.layout.columns:
            measured[f"the metrics are {_some(list(metrics))}"] = None
        rows = "an event of its unit" if are_events else "a unit"
    used = {*part.layout.columns.values(), *outcomes}
    ignored = [name for at, name in enumerate(names) if name and at not in used]
    return f"Each row is {rows}: {'; '.join([*roles, *list(measured)[:MOST_NAMED]])}." + (
        f" Ignored: {_some(ignored)}." if ignored else ""
    )


def _some(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return ", ".join(map(shorten, names[:MOST_NAMED])) + more
