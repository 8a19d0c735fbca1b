"""Which metrics are there, which leads, and what is each counted over?"""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from overlift.inputs import queries
from overlift.inputs.doubts import names, priorities
from overlift.inputs.doubts.directions import each_way, stated
from overlift.inputs.doubts.evidence import Evidence
from overlift.inputs.part import Part
from overlift.inputs.roles import is_amount
from overlift.inputs.shapes import Measure
from overlift.questions import Option, Question
from overlift.settings import Metric, Settings

MOST_RIVALS = 12
_PER_PURCHASE = (
    r"aov|basket|cart (value|size)|ticket|order (value|size)|arppu|per (order|purchase|buyer|conversion|sale)"
)


@dataclass
class Hints:
    """What the cells say of the metrics, beside their names."""

    directions: dict[str, str | None] = field(default_factory=dict)
    roles: dict[str, Any] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    givens: list[str] = field(default_factory=list)  # Flags that are true for all units, or for none in some arm.
    counts: list[str] = field(default_factory=list)  # Small whole numbers, often 0.


def find_hints(evidence: Evidence) -> Hints:
    part = evidence.part
    columns = evidence.values.values() if part.layout.has_unit_rows else []
    return Hints(
        directions=stated(evidence) if part.spare or "metric" in evidence.settings.columns else {},
        flags=[each.name for each in columns if len(each.counts) <= 2],
        roles=priorities.stated_roles(evidence) if part.spare else {},
        givens=[each.name for each in columns if len(set(each.values)) == 1 and each.flagged(True) and each.values[30:]]
        + (priorities.marks_of_treatment(evidence) if columns else []),
        counts=[each.name for each in columns if each.are_flags or (0 in each.wholes and max(each.wholes) < 100)],
    )


def described(found: Collection[str], settings: Settings, part: Part, hints: Hints) -> dict[str, Metric]:
    """Every metric with its direction, in the report's order: as declared, then likely goals, then flags."""
    chosen = settings.columns.get("conversions")
    others = sorted(
        set(found) - settings.metrics.keys(),
        key=lambda name: (
            name != chosen,
            hints.roles.get(name) != "goal",
            name in hints.givens,
            names.lead_order(name),
            name not in hints.flags,
            name,
        ),
    )
    metrics = {
        name: settings.metrics.get(name, Metric(role=hints.roles.get(name, "goal")))
        for name in settings.only_metrics or [*settings.metrics, *others]
    }
    arm = part.layout.columns.get("arm")
    is_foreign = arm is not None and not (part.layout.publisher or names.is_english_arm(part.header.names[arm]))

    def direction(name: str, is_lead: bool) -> str | None:
        """Every verdict rests on the lead, so unless it is given as a metric, its name must show that more is good."""
        own = _own_name(name, part)
        is_chosen = settings.only_metrics or settings.metrics or own in settings.columns.values()
        is_listed = "metric" in part.layout.columns and not part.layout.has_unit_rows
        needs_proof = is_foreign or (is_lead and not is_chosen and not is_listed)
        return hints.directions.get(name) or names.direction(own, needs_proof)

    return {
        name: replace(metric, direction=metric.direction or direction(name, is_lead=not place))
        for place, (name, metric) in enumerate(metrics.items())
    }


def unclear_directions(metrics: dict[str, Metric], part: Part) -> Iterator[Question]:
    for name in (name for name, metric in metrics.items() if metric.direction is None):
        options = [setting(f"{way} is better", metrics, name, direction=way) for way in ("lower", "higher")]
        text = f"The name of the metric {_own_name(name, part)} does not show which way is good."
        yield Question(text, options + no_metric(name, metrics, part))


def unclear_lead(metrics: dict[str, Metric], settings: Settings, part: Part) -> Iterator[Question]:
    """Columns that are metrics only because they hold numbers may as well be from before the experiment."""
    guessed = {each.name for each in part.layout.measures if each.is_guess}
    rivals = [name for name in reversed(part.header.names) if name in guessed]
    if rivals[1:] and not settings.metrics and not names.is_known(next(iter(metrics))):
        options = []
        for name in rivals[:MOST_RIVALS]:
            options += each_way(f"{name} is the main one", name, metrics={name: {"role": "goal"}})
        yield Question("No column is named like a usual goal. Which is the outcome?", options)


def keep_counted_outcomes(evidence: Evidence) -> None:
    """Beside an arm's conversions, its bounces are a metric too. Where the user chose the outcome, only harms are."""
    layout, settings = evidence.part.layout, evidence.settings
    if settings.only_metrics or layout.tally or "metric" in layout.columns:
        return
    at = Counter(each.columns["units"] for each in layout.measures).most_common(1)[0][0]
    for column in evidence.spare:
        if not names.counts_units(column.name) or any(each.name == column.name for each in layout.measures):
            continue
        units = evidence.sample[at].wholes
        is_full = all(cell or not count for cell, count in zip(column.values, units, strict=False))
        fits = units and is_full and column.lie_within(evidence.sample[at])
        if fits and ("conversions" not in settings.columns or names.direction(column.name) == "lower"):
            layout.measures.append(Measure(column.name, {"units": at, "conversions": column.position}, is_guess=True))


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
            options = [setting(f"it is a mean over {each}", metrics, name, units=each) for each in (*counts, units)]
            yield Question(f"Is {name} a mean over {counts[0]}, or over all {units}?", options)


def setting(meaning: str, metrics: dict[str, Metric], name: str, **values: Any) -> Option:
    return of_each(meaning, metrics, [name], **values)


def of_each(meaning: str, metrics: dict[str, Metric], chosen: list[str], **values: Any) -> Option:
    """The first metric in the settings leads the report, so the answer names the one that leads now."""
    lead = next(iter(metrics))
    kept = {name: {"role": metrics[name].role} if metrics[name].role != "goal" else {} for name in chosen}
    return Option(
        meaning, metrics={lead: {"role": metrics[lead].role}} | {name: kept[name] | values for name in chosen}
    )


def no_metric(name: str, metrics: dict[str, Metric], part: Part) -> list[Option]:
    is_column = part.layout.has_unit_rows and "metric" not in part.layout.columns and name in part.header.names
    return [Option("it is no metric", ignore_columns=[name])] if is_column and len(metrics) > 1 else []


def _own_name(metric: str, part: Part) -> str:
    """The metric `conversion` may come from a column of any name."""
    counted = (each.columns.get("conversions") for each in part.layout.measures if each.name == metric == "conversion")
    at = next(counted, None)
    return metric if at is None else part.header.names[at]
