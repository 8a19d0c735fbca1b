"""Which way is good, which metric leads, and what is each counted over?"""

from collections.abc import Collection, Iterator
from typing import Any

import msgspec

from overlift.inputs import queries
from overlift.inputs.doubts import names
from overlift.inputs.part import Part
from overlift.inputs.roles import is_amount
from overlift.questions import Option, Question
from overlift.settings import Metric, Settings

# So many units must repeat a value, and none vary, before it looks like the work of a join.
TELLING_REPEATS = 3
HEAD_ROWS = 50_000
_PER_PURCHASE = (
    r"aov|basket|cart (value|size)|ticket|order (value|size)|arppu|per (order|purchase|buyer|conversion|sale)"
)


def described(found: Collection[str], settings: Settings, flags: Collection[str] = ()) -> dict[str, Metric]:
    """Every metric with its direction, in the report's order: as declared, then likely goals, then the `flags`."""
    others = sorted(
        set(found) - settings.metrics.keys(), key=lambda name: (names.lead_order(name), name not in flags, name)
    )
    metrics = {
        name: settings.metrics.get(name, Metric()) for name in settings.only_metrics or [*settings.metrics, *others]
    }
    return {
        name: msgspec.structs.replace(metric, direction=metric.direction or names.direction(name))
        for name, metric in metrics.items()
    }


def unclear_directions(metrics: dict[str, Metric]) -> Iterator[Question]:
    for name in (name for name, metric in metrics.items() if metric.direction is None):
        options = [_setting(f"{way} is better", metrics, name, direction=way) for way in ("lower", "higher")]
        yield Question(f"The name of the metric {name} does not show which way is good.", options)


def repeated_by_a_join(run: queries.Run, metrics: dict[str, Metric], step: int) -> Iterator[Question]:
    """A unit's rows are summed, unless each only repeats what is true of the whole unit."""
    summed = {
        number: name
        for number, (name, metric) in enumerate(metrics.items())
        if not metric.combine and not metric.is_ratio and metric.combined_by(name) == "sum"
    }
    # The first rows nearly always show a unit whose rows differ, which spares a look at the rest.
    for rows, every, least in ((HEAD_ROWS, 1, 0), (None, step, TELLING_REPEATS)):
        if summed:
            (counts,) = run("evidence/repeated_values", numbers=list(summed), rows=rows, step=every)
            found = zip(summed.items(), counts[::2], counts[1::2], strict=True)
            summed = {number: name for (number, name), same, varied in found if same >= least and not varied}
    for name in summed.values():
        options = [
            _setting("it is the unit's own value, to be counted once", metrics, name, combine="max"),
            _setting("each row adds to it", metrics, name, combine="sum"),
        ]
        yield Question(f"{name} is the same on all the rows of each unit. Should they be added up?", options)


def means_over_buyers(run: queries.Run, part: Part, metrics: dict[str, Metric]) -> Iterator[Question]:
    """A mean order value is over the orders, although the row also counts visitors."""
    header, measures = part.header, part.layout.measures
    counts = [header.names[each.columns["conversions"]] for each in measures if "conversions" in each.columns]
    counts += [
        header.names[at] for at in part.spare if names.has(header.names[at], r"orders|buyers|purchas\w+|transactions")
    ]
    rate = next((each.name for each in measures if "conversions" in each.columns), None)
    shared = [each.columns["units"] for each in measures]
    for measure in measures:
        name, units = measure.name or "", header.names[measure.columns["units"]]
        if "conversions" in measure.columns or name not in metrics or metrics[name].units or not counts:
            continue
        has_own_count = len(set(shared)) > 1 and names.words(name) in names.words(units)
        seems_so = names.has(name, _PER_PURCHASE) or any(
            names.has(name, names.words(count).removesuffix("s") + r" \w+") for count in counts
        )
        if not seems_so and rate and is_amount(name):
            seems_so = (name,) in run("evidence/steady_amounts", name=rate)
        if seems_so and not has_own_count and not names.has(name, "per (user|visitor|unit|session)"):
            options = [_setting(f"it is a mean over {each}", metrics, name, units=each) for each in (*counts, units)]
            yield Question(f"Is {name} a mean over {counts[0]}, or over all {units}?", options)


def _setting(meaning: str, metrics: dict[str, Metric], name: str, **values: Any) -> Option:
    """The first metric in the settings leads the report, so the answer names the one that leads now."""
    return Option(meaning, metrics={next(iter(metrics)): {}} | {name: values})
