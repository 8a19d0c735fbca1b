"""Scores overlift's promises on simulated histories whose true lifts are known.

    python -m benchmarks.promises [HISTORIES]

Each simulated history is one metric of a real build, so it gets a prior of its own.
"""

import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import duckdb
import pandas as pd

import overlift
from benchmarks.worlds import TRUTHS, World, several_arms, simulate
from overlift.engine.results import open_history
from overlift.engine.tables import Row, fetch
from overlift.runs.promise import promise
from overlift.settings import Settings
from overlift.text import wording
from overlift.text.output import print_rows

HERE = Path(__file__).parent
SEED = 2027
# No prior was chosen on these parameters, or on this seed.
BASE = World(centre=-0.002, scale=0.017, freedom=3.5, rate=0.04, users=(6_000, 600_000))
WORLDS = {
    "Base": BASE,
    "25 tests": replace(BASE, tests=25),
    "Faint lifts": replace(BASE, centre=-0.0015, scale=0.0055),
    "Tests sized for their lifts": replace(BASE, size_power=1),
    "Stopped at the first p < 0.05": replace(BASE, stops="any"),
    "Stopped at the first win": replace(BASE, stops="wins"),
    "Half of the flat tests missing": replace(BASE, missing=0.5),
    "Variance 1.5 times, 20 A/A tests": replace(BASE, dispersion=1.5, aa_tests=20),
    "Variance 2 times, 20 A/A tests": replace(BASE, dispersion=2, aa_tests=20),
    "Ideas run out": replace(BASE, decay=0.25),
    "A bold team and a timid one": replace(BASE, centre=-0.001, scale=0.007, boldness=5),
}
PARTS = {
    "Tests sized for their lifts": {"... the smallest third": "size < 1 / 3"},
    "Ideas run out": {"... the newest third": "age < 1 / 3"},
    "A bold team and a timid one": {"... the timid": "team == 'timid'"},
}
PROMISES = """
    create temporary view promises as
    select *, is_best and is_significant and is_improvement as is_shipped
    from {} inner join comparisons using (experiment, metric, arm)
"""


def measure(history: pd.DataFrame, *parts: str, is_whole: bool = False, has_history: bool = True) -> list[Row]:
    """The scores of all the winners, and then of those that meet each of `parts`.
    `is_whole` adds those of each history's total and recommended rule."""
    export = history.drop(columns=TRUTHS, errors="ignore")
    tables = [
        "experiments",
        "comparisons",
        *["arm_estimates"] * has_history,
        *["impact", "recommended_rule", "rule_picks"] * is_whole,
    ]
    with tempfile.TemporaryDirectory() as folder:
        built = overlift.build(export, folder, select=tables, models=HERE / "models", replicates=2, min_experiments=15)
        with open_history(built) as results:
            if not has_history:
                results.register("alone", pd.DataFrame(promise([export], None, None, Settings())))
            results.execute(PROMISES.format("arm_estimates" if has_history else "alone"))
            found = [_score(results, history, part) for part in ("units > 0", *parts)]
            return [found[0] | (_scores(results, "programmes") if is_whole else {}), *found[1:]]


def _score(results: duckdb.DuckDBPyConnection, history: pd.DataFrame, part: str) -> Row:
    results.register("truth", history.assign(is_scored=history.eval(part)))
    return _scores(results, "promises")


def _scores(results: duckdb.DuckDBPyConnection, name: str) -> Row:
    return fetch(results.sql((HERE / f"{name}.sql").read_text()))[0]


def _rows(name: str, histories: int) -> list[Row]:
    parts = PARTS.get(name, {})
    if name in WORLDS:
        found = measure(simulate(WORLDS[name], histories, SEED), *parts.values(), is_whole=True)
    elif name == "No history":
        found = measure(simulate(BASE, histories, SEED), has_history=False)
    else:
        shape = {"has_control": False, "arms": (12, 12)} if "no control" in name else {}
        found = measure(several_arms("mostly null", 100, histories // 4, seed=SEED, **shape), is_whole=True)
    return [dict(_shown(label, row)) for label, row in zip([name, *parts], found, strict=True)]


def _shown(label: str, row: Row) -> Iterator[tuple[str, str]]:
    yield from [
        ("world", label),
        ("winners", wording.count(row["shipped"])),
        ("true", wording.lift(row["true_lift"], 1)),
    ]
    yield "bias", f"{100 * row['bias']:+.2f} \N{PLUS-MINUS SIGN} {100 * row['bias_error']:.2f}"
    yield "RMSE", f"{row['rmse_ratio']:.2f}"
    yield "calibration", f"{row['calibration_error']:.2f}"
    for name in ("coverage", "total_coverage", "rule_coverage", "flagged"):
        yield name.removesuffix("_coverage"), wording.percent(row[name], 0) if name in row else ""


def main(histories: int = 200) -> None:
    names = [*WORLDS, "Mostly null, 2 to 5 arms", "Mostly null, 12 arms, no control", "No history"]
    with ProcessPoolExecutor(2) as pool:
        print_rows([row for rows in pool.map(_rows, names, [histories] * len(names)) for row in rows], "table")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
