"""Works out from a header what a table's rows are, and which column plays which role."""

import re
from collections.abc import Iterable, Set

from overlift.errors import Refusal
from overlift.inputs import aggregates
from overlift.inputs.doubts.names import direction, is_no_outcome
from overlift.inputs.roles import (
    FURTHER_MOMENTS,
    LABELS,
    ROLES,
    Header,
    Unplaced,
    is_amount,
    is_outcome,
    plain,
    unprefixed,
)
from overlift.inputs.shapes import Layout, Measure, known_shapes
from overlift.settings import Metric, Settings

STATISTICS = ("conversions", "mean", "variance", "sd", "se", "total", "total_squares")


def is_header(row: list[str], settings: Settings) -> int:
    """Zero unless the row names the arm. Otherwise a count of its roles, so that a title like "Version,3" loses."""
    arm = settings.columns["arm"].split("+") if settings.columns.get("arm") else ROLES["arm"]
    if arm[0].startswith("@"):
        arm = [name for name in (*ROLES["units"], *ROLES["unit"]) if name != "n"]  # In a row of data, N means no.
    names = {plain(unprefixed(name)) for name in row} | set(map(plain, row))
    names.discard("")
    if len(names) < 2 or names.isdisjoint(
        map(plain, [*arm, "+".join(arm), *(shape.SIGNS[0] for shape in known_shapes()), aggregates.DEFINITION])
    ):
        return 0
    return 1 + sum(not names.isdisjoint(map(plain, usual)) for usual in ROLES.values())


def find_layout(header: Header, settings: Settings) -> Layout:
    if unknown := settings.columns.keys() - ROLES.keys():
        raise Refusal(f"{min(unknown)!r} is not a role. The roles are: {', '.join(ROLES)}.")
    if header.find(aggregates.DEFINITION) is not None:
        return _aggregate(header)  # Any columns that the settings name are those of the unit rows.
    layout = _of_rows(header, settings)
    layout.conditions = {name: header.require(name, "a condition") for name in settings.condition_columns}
    layout.ignore_rows = settings.ignore_rows
    layout.measures = [
        each for each in layout.measures if not (each.is_guess and each.columns["value"] in layout.conditions.values())
    ]
    return layout


def _of_rows(header: Header, settings: Settings) -> Layout:
    given = {role: header.require(name, f"the role {role}") for role, name in settings.columns.items() if name}
    if "arm" not in given and (layout := _known(header, given)):
        return layout
    columns = _match_roles(header, given, settings)
    if "arm" not in columns:
        raise Unplaced(header.refusal("has no column for the arm. Name it with --column arm=NAME"), "arm")
    labels = {role: at for role, at in columns.items() if role in (*LABELS, "metric")}
    if given.keys() & {"frequency", "reached"}:
        return _tally(header, labels, given)
    if "units" in columns:
        return Layout("arm_totals", labels, _summary_measures(header, columns, settings))
    if "unit" not in columns and (_is_complete(columns.keys() - {"conversions"}) or _wide(header, set())):
        raise Unplaced(
            header.refusal(
                "seems to hold each arm's totals, but has no count of units. Name it with --column units=NAME"
            ),
            "units",
        )
    labels |= {role: columns[role] for role in ("unit", "cluster", "entry_time") if role in columns}
    if "entry_time" in labels and not labels.keys() >= {"unit", "time"}:
        raise header.refusal("has an entry_time, so it also needs --column unit=NAME and --column time=NAME")
    if "metric" in columns:
        if "unit" not in columns:
            refusal = header.refusal("names a metric on each row, so it needs --column unit=NAME or units=NAME")
            raise Unplaced(refusal, "unit")
        return Layout("unit_rows", labels, [Measure(None, {r: columns[r] for r in ["value"] if r in columns})])
    return Layout("unit_rows", labels, _unit_measures(header, set(labels.values()), given, settings))


def _aggregate(header: Header) -> Layout:
    def find(roles: Iterable[str]) -> dict[str, int]:
        return {role: at for role in roles if (at := header.find(role)) is not None}

    for name in ("experiment", "metric", "arm", "units", "mean", "variance", *aggregates.REQUIRED):
        header.require(name, "an aggregate")
    moments = Measure(None, find(["units", "mean", "variance", *FURTHER_MOMENTS]))
    return Layout("aggregates", find([*aggregates.COLUMNS, *LABELS, "metric"]), [moments])


def _tally(header: Header, labels: dict[str, int], given: dict[str, int]) -> Layout:
    count = given.get("reached", given.get("frequency", 0))
    if "frequency" in given and "value" in given and "metric" not in labels and given["value"] != count:
        measure = Measure(header.names[given["value"]], {"units": count, "mean": given["value"]})
        return Layout("arm_totals", labels, [measure], tally="values")
    if "metric" not in labels or "value" in given:
        raise header.refusal(
            "needs one other column to say what each row counts: --column metric=NAME for steps or named outcomes, "
            "or else --column value=NAME beside frequency"
        )
    measures = [Measure(None, {"units": count})]
    return Layout("arm_totals", labels, measures, tally="steps" if "reached" in given else "outcomes")


def _known(header: Header, given: dict[str, int]) -> Layout | None:
    """A known layout, with any columns that the settings name in place of its own."""
    for shape in known_shapes():
        if all(header.find(name) is not None for name in shape.SIGNS):
            layout: Layout = shape.layout(header)
            for role, at in given.items():
                is_counted = len(layout.measures) == 1 and role in layout.measures[0].columns
                (layout.measures[0].columns if is_counted else layout.columns)[role] = at
            return layout
    return None


def _match_roles(header: Header, given: dict[str, int], settings: Settings) -> dict[str, int]:
    named = []
    if "metric" not in given and not header.candidates("metric", set()):
        named += settings.only_metrics
        for metric in settings.metrics.values():
            named += filter(None, [metric.column, *metric.companions.values()])
    taken = set(given.values()) | {at for name in named if (at := header.find(name)) is not None}
    columns = dict(given)
    for role in ROLES:
        found = [] if role in settings.columns else header.candidates(role, taken)
        if role == "units" and found and header.plain[found[0]] != "units":
            if "unit" in columns:
                continue  # A user's sessions or impressions are an outcome.
            if len(found) > 1:
                names = " and ".join(header.names[at] for at in found)
                refusal = header.refusal(f"has {names}. Say which counts the units, with --column units=NAME")
                raise Unplaced(refusal, "units", found)
        if found:
            columns[role] = found[0]
            taken.add(found[0])
    if "unit" in columns and "units" not in given and ("unit" in given or not _is_complete(columns.keys())):
        columns.pop("units", None)
    return columns


def _is_complete(roles: Set[str]) -> bool:
    has_mean, has_spread = roles & {"mean", "total"}, roles & {"variance", "sd", "se", "total_squares"}
    return "conversions" in roles or bool(has_mean and has_spread)


def _summary_measures(header: Header, columns: dict[str, int], settings: Settings) -> list[Measure]:
    numbers = {role: at for role, at in columns.items() if role in (*STATISTICS, *FURTHER_MOMENTS)}
    taken = set(columns.values())
    if "conversions" in numbers and header.plain[numbers["conversions"]] == "uniqueconversions":
        taken |= {at for at, name in enumerate(header.plain) if name == "totalconversions"}
    if header.find("main_denominator_sum_product") is not None:
        raise header.refusal("holds a ratio's sums. Give its unit rows, or the table of `overlift aggregate`")
    found: dict[str | None, dict[str, int]] = {}
    if "metric" in columns:
        found[None] = numbers
    else:
        found["value"] = {role: at for role, at in numbers.items() if role != "conversions"}
        if "conversions" in numbers:
            others = [] if "conversions" in settings.columns else header.candidates("conversions", taken)
            counts = {header.names[at]: at for at in [numbers["conversions"], *others]}
            is_lone = not others and not settings.only_metrics[1:]
            is_called_so = "conversion" in (*settings.metrics, *settings.only_metrics)
            is_lone = is_lone and (is_called_so or direction(next(iter(counts))) == "higher")
            found |= {"conversion" if is_lone else name: {"conversions": at} for name, at in counts.items()}
        found |= _wide(header, taken).items()
        for name in settings.only_metrics or settings.metrics:
            if name not in found and (at := header.find(name)) is not None:
                if is_amount(name):
                    raise header.refusal(
                        f"has only the total of {name}. An amount needs {name}_mean with {name}_sd, "
                        f"or {name}_sum with {name}_sum_squares. If it counts units, use --column conversions={name}"
                    )
                found = {other: roles for other, roles in found.items() if at not in roles.values()}
                found[name] = {"conversions": at}
    measures = [
        Measure(name, {"units": columns["units"]} | roles)
        for name, roles in found.items()
        if _is_complete(roles.keys())
    ]
    if not measures:
        refusal = header.refusal(
            "counts units but has no outcome. Name the column that counts those who converted, with "
            "--column conversions=NAME. For an amount, name its mean and sd, or its total and total_squares"
        )
        missing = Unplaced(refusal, "conversions", [columns["units"]])
        missing.placed = columns
        raise missing
    for measure in measures:
        if counted := settings.metrics.get(measure.name or "", Metric()).units:
            measure.columns["units"] = header.require(counted, f"the units of {measure.name}")
        if measure.columns["units"] == measure.columns.get("conversions"):
            raise header.refusal(
                f"can't have {header.names[measure.columns['units']]} as both its units and its conversions. "
                "If each row is a step of a funnel, use --column metric=STEP --column reached=COUNT"
            )
    return measures


def _wide(header: Header, taken: set[int]) -> dict[str, dict[str, int]]:
    """Metrics whose columns carry their name, such as revenue_mean with revenue_sd."""
    roles = {name: role for role in STATISTICS for name in ROLES[role]}
    roles = {name: role for name, role in roles.items() if role != "conversions"}
    roles |= {"conversions": "conversions", "units": "units", "n": "units"}
    statistic = "|".join(sorted(roles, key=len, reverse=True))
    found: dict[str, dict[str, int]] = {}
    for at, name in enumerate(header.names):
        words = re.sub(r"[\W_]+", "_", name.lower()).strip("_")
        match = re.fullmatch(rf"(?P<metric>.+?)_(?P<statistic>{statistic})", words)
        match = match or re.fullmatch(rf"(?P<statistic>{statistic})_(?P<metric>.+)", words)
        if match and at not in taken | header.ignored:
            found.setdefault(match["metric"], {})[roles[match["statistic"]]] = at
    return {name: columns for name, columns in found.items() if _is_complete(columns.keys())}


def _unit_measures(header: Header, taken: set[int], given: dict[str, int], settings: Settings) -> list[Measure]:
    outcomes = [header.names[given[role]] for role in ("conversions", "value") if role in given]
    measures = []
    declared = [name for name, each in settings.metrics.items() if each.column or name not in settings.ignore_columns]
    for name in dict.fromkeys(settings.only_metrics or [*outcomes, *declared]):
        metric = settings.metrics.get(name, Metric())
        named = ({} if metric.column == "" else {"value": metric.column or name}) | metric.companions
        found = {role: header.require(column, f"the metric {name}") for role, column in named.items()}
        measures.append(Measure(name, found))
    if settings.only_metrics or outcomes:
        return measures
    taken = taken | header.ignored | header.pieces | header.derived.keys()
    taken |= {at for measure in measures for at in measure.columns.values()}
    return measures + [
        Measure(name, {"value": header.require(name, "a metric")}, is_guess=True)
        for at, name in sorted(enumerate(header.names), key=lambda column: column[1])
        if at not in taken and is_outcome(name) and not is_no_outcome(name)
    ]
