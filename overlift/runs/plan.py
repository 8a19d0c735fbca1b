"""Plans one experiment: its size, its stopping bounds, and what a history says to expect of it."""

import math
from dataclasses import dataclass
from pathlib import Path
from statistics import NormalDist
from typing import Any

from overlift.engine.database import Database
from overlift.engine.tables import Row, fetch
from overlift.engine.templates import literal
from overlift.errors import Refusal
from overlift.runs.history import attach_history
from overlift.runs.run import open_run
from overlift.runs.small_samples import MANY_OUTCOMES, MANY_UNITS, Z_TEST_OUTCOMES, Arms, Readout, rarest_cell
from overlift.settings import Settings

MOST_UNITS = 10**15
ARM_UNITS = ("control_units", "treatment_units")


@dataclass(frozen=True)
class Request:
    """The options of `overlift plan`. It refuses those that don't go together."""

    baseline: float | None
    sd: float | None
    lift: float | None
    units: int | None
    lower_is_better: bool
    alpha: float
    power: float
    sided: int
    arms: int
    control_share: float
    trigger_rate: float
    daily_units: float | None
    fractions: list[float]
    boundary: str
    parameter: float | None
    history: Path | None
    metric: str | None

    def __post_init__(self) -> None:
        if len(self.fractions) == 1 and (self.boundary != "ld_obf" or self.parameter is not None):
            raise Refusal("--boundary and --parameter need several looks. Give --looks or --fractions.")
        if self.metric and not self.history:
            raise Refusal("--metric names a history's metric. Give --history too.")
        if self.baseline is None:
            if len(self.fractions) == 1 or any([self.sd, self.lift, self.units, self.history, self.daily_units]):
                raise Refusal("Give --baseline with --lift or --units, as in --baseline 5% --lift 5%.")
        elif self.sd is None and not 0 < self.baseline < 1:
            raise Refusal(
                f"--baseline {self.baseline:g} is not a rate between 0 and 1. Add % or, for a mean, give --sd."
            )
        elif not (self.lift or self.units):
            raise Refusal("Give --lift to get the units needed, or --units to get the detectable lift.")
        elif self.lift and self.units and (self.sided == 1 or len(self.fractions) > 1):
            raise Refusal("--lift with --units gives the power of one two-sided look. Leave one of them out.")

    @property
    def direction(self) -> int:
        return -1 if self.lower_is_better or (self.lift or 0) < 0 else 1

    @property
    def variance(self) -> float | None:
        return self.sd and self.sd**2


def plan(request: Request) -> tuple[Row, list[Row]]:
    """The plan as a whole, and a row for each look."""
    with open_run(Settings()) as run:
        alpha = _comparison_alpha(run.database, request)
        critical_z = -NormalDist().inv_cdf(alpha / request.sided)
        limits, costs = _stopping_rule(request, alpha) if len(request.fractions) > 1 else ([critical_z], {})
        summary: Row = {}
        if request.baseline is not None:
            inflation = costs.get("inflation", 1.0)
            sizes = _normal_sizes(run.database, request, critical_z, inflation)
            readout = _small_sample_readout(run.database, request, request.baseline, critical_z, sizes, inflation)
            if readout:
                sizes |= _small_sample_sizes(readout, request, sizes, inflation)
            summary = _summary(request, sizes)
            if request.history:
                attach_history(run.database, request.history)
                metric = summary["metric"] = _history_metric(run.database, request, request.baseline)
                prior = _call(
                    run.database, "plan_prior", "history.priors", metric, request.baseline, sizes["lift_error"]
                )
                if not prior["experiments"]:
                    raise Refusal(f"{request.history} has too few trusted tests of {metric!r}. Plan without --history.")
                summary |= _outlook(run.database, prior, sizes, critical_z, readout, inflation)
    summary |= {"alpha_per_comparison": alpha} | costs
    total = summary.get("total_units")
    if total and costs:
        for case in ("without_effect", "with_effect"):
            summary[f"expected_units_{case}"] = round(total * costs[f"expected_{case}"] / costs["inflation"])
    return summary, [
        {"look": look, "fraction": fraction}
        | ({"units_so_far": math.ceil(total * fraction)} if total else {})
        | {"z_bound": limit, "p_bound": request.sided * NormalDist().cdf(-limit)}
        for look, (fraction, limit) in enumerate(zip(request.fractions, limits, strict=True), 1)
    ]


def _call(database: Database, macro: str, *arguments: Any) -> Row:
    # Constants, because binding a parameter makes DuckDB import pandas.
    result = database.execute(f"from {macro}({', '.join(map(literal, arguments))})")
    return dict(zip([name for name, *_ in result.description], result.fetchall()[0], strict=True))


def _comparison_alpha(database: Database, request: Request) -> float:
    """Dunnett's level, as in the readout. It covers one two-sided look; Sidak's covers the rest."""
    treatments = request.arms - 1
    if treatments == 1:
        return request.alpha
    if request.sided == 1 or len(request.fractions) > 1:
        return float(database.execute(f"select sidak({request.alpha:e}, 1 / {treatments})").fetchall()[0][0])

    import numpy as np

    from overlift.stats.exact import dunnett_critical

    share = (1 - request.control_share) / treatments
    loadings = np.full(treatments, math.sqrt(share / (share + request.control_share)))
    (critical_z,) = dunnett_critical(np.array([request.alpha]), loadings, np.array([treatments]))
    return 2 * NormalDist().cdf(-critical_z)


def _stopping_rule(request: Request, alpha: float) -> tuple[list[float], Row]:
    import numpy as np

    from overlift.stats.boundaries import bounds, design

    fractions = np.array(request.fractions)
    limits = bounds(request.boundary, request.parameter, alpha, request.sided, fractions)
    return limits.tolist(), design(limits, alpha, request.sided, fractions, request.power)._asdict()


def _normal_sizes(database: Database, request: Request, critical_z: float, inflation: float) -> Row:
    sizes = _call(
        database,
        "plan_sizes",
        request.baseline,
        request.variance,
        request.lift and abs(request.lift),
        request.units and float(request.units),
        request.arms,
        request.control_share,
        critical_z,
        request.power,
        request.direction,
        inflation,
    )
    if request.sd is None and not 0 <= (request.baseline or 0) * (1 + (sizes["lift"] or 0)) <= 1:
        raise Refusal(f"--lift {sizes['lift']:.1%} takes a rate of {request.baseline:g} outside 0 to 1.")
    _refuse_too_many(sizes["control_units"] + sizes["treatment_units"])
    return sizes | {name: max(int(sizes[name]), 2) for name in ARM_UNITS}


def _refuse_too_many(units: float) -> None:
    if not units < MOST_UNITS:
        raise Refusal(f"That needs over {MOST_UNITS:.0e} units: plan for a larger --lift.")


def _one_look_arms(sizes: Row, inflation: float) -> Arms:
    control, treatment = (max(int(sizes[name] / inflation), 2) for name in ARM_UNITS)
    return control, treatment


def _small_sample_readout(
    database: Database, request: Request, baseline: float, critical_z: float, sizes: Row, inflation: float
) -> Readout | None:
    """The readout's test, unless the sizes from normal theory can stand."""
    arms, lift = _one_look_arms(sizes, inflation), sizes["lift"]
    outcomes = 0 if request.sd or lift is None else rarest_cell(arms, baseline, lift)
    if outcomes >= MANY_OUTCOMES or (request.sd and min(arms) >= MANY_UNITS):
        return None

    from overlift import udfs

    udfs.register(database.connection)
    readout = Readout(database, baseline, request.variance, critical_z, request.sided, request.direction)
    # A plan for 80% stands from 79.5% to 81%. Nearer to certainty there is less slack.
    slack = min(0.005, (1 - sizes["power"]) / 40)
    if outcomes >= Z_TEST_OUTCOMES and -slack <= readout.power(arms, lift) - sizes["power"] <= 2 * slack:
        return None
    return readout


def _small_sample_sizes(readout: Readout, request: Request, sizes: Row, inflation: float) -> Row:
    """Whichever of the power, the lift and the units was asked for."""
    arms = _one_look_arms(sizes, inflation)
    if request.lift and request.units:
        return {"power": readout.power(arms, sizes["lift"])}
    if request.units:
        return {"lift": readout.detectable_lift(arms, request.power, sizes["lift"])}
    ratio = (1 - request.control_share) / (request.arms - 1) / request.control_share
    arms = readout.units_needed(sizes["lift"], request.power, ratio, arms)
    _refuse_too_many(sum(arms) * inflation)
    inflated = {name: math.ceil(units * inflation) for name, units in zip(ARM_UNITS, arms, strict=True)}
    return inflated | {"lift_error": readout.lift_error(arms)}


def _summary(request: Request, sizes: Row) -> Row:
    if sizes["lift"] is None:
        raise Refusal(f"No lift on a rate of {request.baseline:g} has that power with so few units: raise --units.")
    total = sizes["control_units"] + sizes["treatment_units"] * (request.arms - 1)
    summary = {name: sizes[name] for name in ("lift", "power", *ARM_UNITS)} | {"total_units": total}
    if request.trigger_rate < 1:
        summary["units_to_assign"] = math.ceil(total / request.trigger_rate)
    if request.daily_units:
        summary["days"] = math.ceil(total / request.trigger_rate / request.daily_units)
    return summary


def _outlook(
    database: Database,
    prior: Row,
    sizes: Row,
    critical_z: float,
    readout: Readout | None,
    inflation: float,
) -> Row:
    # The test goes by sampling alone, so excess noise lowers its bar.
    error, excess = sizes["lift_error"], math.sqrt(prior["dispersion"])
    given = prior["centres"], prior["spreads"], prior["weights"], error * excess
    outlook = _call(database, "plan_outlook", *given, critical_z / excess)
    if readout is None:
        return outlook
    # The two tests are matched at a typical win's true lift, short of those that either is sure to find.
    gain = min(max(outlook["real_lift_of_win"] or 0, 0), critical_z * error)
    matching_z = readout.matching_z(_one_look_arms(sizes, inflation), gain, error)
    return _call(database, "plan_outlook", *given, matching_z / excess)


def _history_metric(database: Database, request: Request, baseline: float) -> str:
    metrics = {row["metric"]: row for row in fetch(database.connection.table("history.metrics").order("position"))}
    chosen, names, history = request.metric or next(iter(metrics)), ", ".join(map(repr, metrics)), request.history
    if chosen not in metrics:
        raise Refusal(f"{history} has no metric {chosen!r}. It has: {names}.")
    if metrics[chosen]["is_binary"] and not 0 < baseline < 1:
        raise Refusal(f"{chosen!r} is a rate, and --baseline {baseline:g} is not. Pick a --metric from: {names}.")
    if metrics[chosen]["direction"] != request.direction:
        better, mend = ("Higher", "a rise") if request.direction < 0 else ("Lower", "a fall, with --lower-is-better")
        raise Refusal(f"{better} is better for {chosen!r} in {history}. Plan for {mend}, or pick another --metric.")
    return str(chosen)
