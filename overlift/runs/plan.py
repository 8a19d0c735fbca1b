"""Plans one experiment: its size, its stopping bounds, and what a history says to expect of it."""

import math
from dataclasses import dataclass
from pathlib import Path
from statistics import NormalDist
from typing import Any

import duckdb

from overlift.engine.database import Database
from overlift.engine.results import open_history
from overlift.engine.tables import Row, fetch
from overlift.engine.templates import literal
from overlift.errors import Refusal
from overlift.runs.run import open_run
from overlift.settings import Settings

MOST_UNITS = 10**15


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


def plan(request: Request) -> tuple[Row, list[Row]]:
    """The plan as a whole, and a row for each look."""
    with open_run(Settings()) as run:
        alpha = _comparison_alpha(run.database, request)
        critical_z = -NormalDist().inv_cdf(alpha / request.sided)
        limits, costs = _stopping_rule(request, alpha) if len(request.fractions) > 1 else ([critical_z], {})
        summary: Row = {}
        if request.baseline is not None:
            summary = _sizes(run.database, request, critical_z, costs.get("inflation", 1.0))
            lift_error = summary.pop("lift_error")
            if request.history:
                summary["metric"], prior = _prior(request.history, request.metric, request.baseline, request.direction)
                summary |= _call(run.database, "plan_outlook", *prior, lift_error, critical_z)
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


def _sizes(database: Database, request: Request, critical_z: float, inflation: float) -> Row:
    sizes = _call(
        database,
        "plan_sizes",
        request.baseline,
        request.sd and request.sd**2,
        request.lift and abs(request.lift),
        request.units and float(request.units),
        request.arms,
        request.control_share,
        critical_z,
        request.power,
        request.direction,
        inflation,
    )
    if sizes["lift"] is None:
        raise Refusal(f"No lift on a rate of {request.baseline:g} has that power with so few units: raise --units.")
    if request.sd is None and not 0 <= (request.baseline or 0) * (1 + sizes["lift"]) <= 1:
        raise Refusal(f"--lift {sizes['lift']:.1%} takes a rate of {request.baseline:g} outside 0 to 1.")
    if not sizes["control_units"] + sizes["treatment_units"] < MOST_UNITS:
        raise Refusal(f"That needs over {MOST_UNITS:.0e} units: plan for a larger --lift.")
    control, treatment = (max(int(sizes[f"{arm}_units"]), 2) for arm in ("control", "treatment"))
    total = control + treatment * (request.arms - 1)
    sizes |= {"control_units": control, "treatment_units": treatment, "total_units": total}
    if request.trigger_rate < 1:
        sizes["units_to_assign"] = math.ceil(total / request.trigger_rate)
    if request.daily_units:
        sizes["days"] = math.ceil(total / request.trigger_rate / request.daily_units)
    return sizes


def _prior(history: Path, metric: str | None, baseline: float, direction: int) -> tuple[str, list[list[float]]]:
    """The metric, and the centres, spreads and weights of its true lifts at this baseline."""
    stretch = f"prior_stretch({literal(baseline)}, typical_baseline, elasticity)"
    with open_history(history) as connection:
        try:
            metrics = {row["metric"]: row for row in fetch(connection.table("metrics").order("position"))}
            priors = connection.table("priors").filter("kind is null")
            rows = priors.select(f"metric, centre * {stretch}, spread * {stretch}, weight").fetchall()
        except duckdb.CatalogException as error:
            raise Refusal(f"{history} has no prior. Build it again without --select.") from error
    chosen, names = metric or next(iter(metrics)), ", ".join(map(repr, metrics))
    if chosen not in metrics:
        raise Refusal(f"{history} has no metric {metric!r}. It has: {names}.")
    if metrics[chosen]["is_binary"] and not 0 < baseline < 1:
        raise Refusal(f"{chosen!r} is a rate, and --baseline {baseline:g} is not. Pick a --metric from: {names}.")
    if metrics[chosen]["direction"] != direction:
        better, mend = ("Higher", "a rise") if direction < 0 else ("Lower", "a fall, with --lower-is-better")
        raise Refusal(f"{better} is better for {chosen!r} in {history}. Plan for {mend}, or pick another --metric.")
    components = [row[1:] for row in rows if row[0] == chosen]
    if not components:
        raise Refusal(f"{history} has too few trusted tests of {chosen!r}. Plan without --history.")
    return chosen, [list(column) for column in zip(*components, strict=True)]
