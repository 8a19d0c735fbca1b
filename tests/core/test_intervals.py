"""What must hold of every interval, in every stored table."""

import re

import numpy as np
import pandas as pd
import pytest
from histories import conversions, means, rows

ROUNDING = 1e-9
# The first pattern that a quantity's name matches gives its range. A new quantity must be given one.
RANGES = {
    # A winner can lose more than its lift, or gain on it.
    r"share_lost|kept|difference|(split_)?(gain|advantage)|relative_bias|with(out)?_text|honest_extra": (
        -np.inf,
        np.inf,
    ),
    r".*(_share|_rate|_power)|accuracy|picks_best|wins_again|declares|direction_holds|confirmed|traffic_used": (0, 1),
    r"dispersion|error_ratio|detectable_lift": (0, np.inf),
    r"honest_lift|honest_compound": (-np.inf, np.inf),
    r".*lift|promised": (-1, np.inf),
}
# These keep a lift's raw sign. Elsewhere a rise of over 100% is under -1 where lower is better.
RAW_TABLES = {"comparisons", "arm_estimates", "readout", "readout_summary"}


def faults(results):
    """Each interval that somewhere lacks its estimate or leaves its range, with the number of such rows."""
    tables = "select schema_name, table_name, list(column_name) from duckdb_columns() where database_name = 'results'"
    found = {}
    for schema, table, columns in results.sql(f"{tables} group by all").fetchall():
        for name in (column.removesuffix("_low") for column in columns if column.endswith("_low")):
            estimate = name if name in columns else f"{name}_lift"
            least, most = next(ends for pattern, ends in RANGES.items() if re.fullmatch(pattern, name))
            is_ranged = "true"
            if least == -1 and "metric" in columns:
                is_ranged = "metric not in (select metric from arms where mean < 0)"
                if table not in RAW_TABLES:
                    is_ranged += " and metric in (select metric from metrics where direction > 0)"
            (counts,) = rows(
                results,
                f"""select
                    count_if({name}_low > {estimate} + {ROUNDING} or {name}_high < {estimate} - {ROUNDING}
                        or {name}_low > {name}_high + {ROUNDING}) as inside_out,
                    count_if(isnan({name}_low) or isnan({name}_high)) as not_a_number,
                    count_if({is_ranged} and ({name}_low + {ROUNDING} < '{least}'::double
                        or {name}_high - {ROUNDING} > '{most}'::double)) as out_of_range
                from {schema}.{table}""",
            )
            found |= {(table, name, fault): count for fault, count in counts.items() if count}
    return found


def varied(seed, experiments, arms, control, is_rate, level, spread):
    """A history whose experiments differ widely in size, with heavy-tailed effects."""
    random = np.random.default_rng(seed)
    units = np.round(10 ** random.uniform(1.3, 4.7, (experiments, 1))).astype(int)
    truth = level * np.exp(np.clip(spread * random.standard_t(3, (experiments, arms)), -3, 3))
    sizes = {"experiments": experiments, "units": units, "seed": seed, "control": control}
    if is_rate:
        return conversions(np.minimum(truth, 1), **sizes)
    frame = means(truth, 4 * abs(level), **sizes)
    return frame.assign(mean=frame["mean"].abs()) if level > 0 else frame


def many_histories(control):
    """Each metric is a history, with experiments of its own."""
    shapes = [(True, 0.003), (True, 0.05), (True, 0.9), (False, 5.0), (False, -5.0)] * 3
    return pd.concat(
        varied(seed, (20, 30, 60)[seed % 3], 2 + seed % 4, control, *shape, spread=(0, 0.05, 0.4)[seed // 5]).assign(
            metric=f"m{seed}", experiment=lambda frame: frame.metric + frame.experiment
        )
        for seed, shape in enumerate(shapes)
    )


@pytest.mark.parametrize("control", [True, False])
def test_every_interval_of_a_simulated_history_holds_its_estimate_within_its_range(built, control):
    lower = {name: {"direction": "lower"} for name in ("m6", "m13")}
    assert faults(built(many_histories(control), metrics=lower, replicates=5)) == {}


@pytest.mark.parametrize("name", ["demo", "upworthy", "asos"])
def test_every_interval_of_a_whole_build_holds_its_estimate_within_its_range(request, name):
    assert faults(request.getfixturevalue(name)) == {}


@pytest.mark.parametrize("alpha", [0.001, 0.1, 0.3])
def test_a_significant_result_has_no_interval_through_zero(built, alpha):
    """Arms are small and unequal, where tests and intervals are likeliest to disagree."""
    random, histories = np.random.default_rng(11), []
    for name, (arms, control) in enumerate([(2, True), (2, False), (3, True), (3, False)]):
        units = np.round(10 ** random.uniform(0.5, 3.7, (2500, arms))).astype(int)
        rates = 10 ** random.uniform(-2.5, -0.15, (2500, 1)) * random.uniform(0.3, 1.4, (2500, arms))
        sizes = {"experiments": 2500, "units": units, "control": control}
        for metric, frame in {"rate": conversions(rates, **sizes), "spend": means(rates, 0.3, **sizes)}.items():
            frame = frame.assign(is_control=frame.arm == "control", experiment=f"{name}{metric}" + frame.experiment)
            histories.append(frame.assign(metric=metric))
    results = built(pd.concat(histories), select="comparisons", alpha=alpha)
    significant = results.sql("from comparisons where is_significant").df()
    assert len(significant) > 1000
    assert (significant.difference_low * significant.difference_high > 0).all()
    assert not (significant.lift_low * significant.lift_high <= 0).any()
    assert faults(results) == {}
