"""Times whole processes beside their alternatives, and prints medians, ratios and peak memory.

    python -m benchmarks.speed [archive] [readout] [units] [aggregate] [shapes] [commands]

`archive` needs the Upworthy exploratory split and the NumPy baseline, in ../shared.
"""

import sys
import tempfile
import timeit
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd

from benchmarks import unit_rows
from benchmarks.timing import OVERLIFT, Timing, compare, measure, row
from overlift.stats.boundaries import bounds
from overlift.text.output import print_rows

Rows = Iterator[dict[str, Any]]

SHARED = Path(__file__).parents[2] / "shared"
CORE = ("curse", "estimators", "peeking_null", "peeking_pairs", "identical_arms", "power")
TEA_TASTING = """
import sys, pandas as pd, tea_tasting as tt
from tea_tasting.aggr import Aggregates
experiment = tt.Experiment(conversion=tt.Mean("converted"))
for _, arms in pd.read_csv(sys.argv[1]).groupby("experiment"):
    given = {
        arm: Aggregates(n, {"converted": p}, {"converted": p * (1 - p) * n / (n - 1)})
        for arm, n, p in zip(arms.arm, arms.units, arms.conversions / arms.units)
    }
    tt.adjust_fwer(experiment.analyze(given, control="control", all_variants=True))
"""


def overlift(command: str, source: Path | str, folder: Path, *tables: str) -> list[str]:
    selects = [f"--select={table}" for table in tables]
    return [*OVERLIFT, command, str(source), "--out", str(folder / f"{command}-{Path(source).stem}"), *selects]


def archive(folder: Path) -> Rows:
    if not SHARED.is_dir():
        print(f"Skipped the archive: there is no {SHARED}.", file=sys.stderr)
        return
    split = duckdb.read_parquet(str(SHARED / "data" / "upworthy" / "*.parquet")).df()

    def copies(count: int, has_text: bool) -> Path:
        """The split several times over, under new ids. With its headlines blank, there is no headline bench."""
        file = folder / f"archive-{count}-{has_text}.parquet"
        columns = split[["clickability_test_id", "impressions", "clicks", "created_at", "headline", "eyecatcher_id"]]
        columns = columns if has_text else columns.assign(headline="")
        ids = split.clickability_test_id
        pd.concat(columns.assign(clickability_test_id=ids + f"-{copy}") for copy in range(count)).to_parquet(file)
        return file

    whole, plain = copies(7, True), copies(7, False)
    baseline = [sys.executable, str(SHARED / "reference" / "baseline.py"), str(whole)]
    core, report = overlift("build", whole, folder, *CORE), overlift("report", plain, folder)
    yield compare("core findings, beside NumPy", core, baseline, 5)
    yield compare("report, beside NumPy", report, baseline)
    yield compare("report with the headline bench, beside NumPy", overlift("report", whole, folder), baseline, 1)
    tenfold = copies(70, False)
    yield compare("core findings at ten times, beside once", overlift("build", tenfold, folder, *CORE), core, 1)
    yield compare("report at ten times, beside once", overlift("report", tenfold, folder), report, 1)


def history(file: Path, experiments: int, arms: int, units: int, metrics: int = 1, looks: int = 1) -> Path:
    """Conversion counts with a control, whose true lifts have an sd of 3%. Looks are entry cohorts."""
    random, shape = np.random.default_rng(1), (experiments, arms, metrics, looks)
    experiment, arm, metric, look = np.indices(shape).reshape(4, -1)
    sizes = np.broadcast_to(random.poisson(units / looks, (experiments, arms, 1, looks)), shape)
    counts = random.binomial(sizes, 0.05 * random.lognormal(0, 0.03, (*shape[:3], 1)))
    frame = pd.DataFrame({"experiment": experiment, "arm": np.where(arm, arm.astype(str), "control"), "metric": metric})
    frame = frame.assign(cohort=look) if looks > 1 else frame
    frame.assign(units=sizes.ravel(), conversions=counts.ravel()).to_csv(file, index=False)
    return file


def readout(folder: Path) -> Rows:
    file = history(folder / "readout.csv", 2000, 4, 10_000)
    theirs = [sys.executable, "-c", TEA_TASTING, str(file)]
    yield compare("2,000 readouts, beside tea-tasting", overlift("build", file, folder, "comparisons"), theirs)


def shapes(folder: Path) -> Rows:
    for work, sizes in {
        "one experiment": (1, 2, 10_000),
        "200 tests of 100 million users": (200, 2, 50_000_000),
        "200 tests with 50 metrics": (200, 2, 50_000, 50),
        "200 tests with 250 looks": (200, 2, 500_000, 1, 250),
        "200 tests with 100 arms": (200, 100, 20_000),
    }.items():
        file = history(folder / f"{work.replace(' ', '-')}.csv", *sizes)
        yield row(f"report: {work}", measure(overlift("report", file, folder), 1))
    yield row("report: the demo", measure(overlift("report", "demo", folder), 1))


def commands(folder: Path) -> Rows:
    measure(overlift("build", history(folder / "past.csv", 200, 3, 20_000), folder, "priors", "metrics"), 1)
    past, new = str(folder / "build-past"), str(history(folder / "new.csv", 1, 3, 10_000))
    plan = ["plan", "--baseline", "5%", "--lift", "5%"]
    for work, arguments in {
        "promise --history": ["promise", new, "--history", past],
        "promise": ["promise", new],
        "plan": plan,
        "plan --looks 5 --history": [*plan, "--looks", "5", "--history", past],
        "--help": ["--help"],
    }.items():
        yield row(work, measure([*OVERLIFT, *arguments], 5))
    seconds = np.median(timeit.repeat(lambda: bounds("ld_obf", None, 0.05, 2, np.arange(1, 21) / 20), number=1))
    yield row("bounds at 20 looks, in process, 1,000 times", Timing(5, 1000 * seconds, 1000 * seconds, 0))


GROUPS = {
    "archive": archive,
    "readout": readout,
    "units": unit_rows.cases,
    "aggregate": unit_rows.aggregates,
    "shapes": shapes,
    "commands": commands,
}


def main(names: list[str]) -> None:
    for name in names or GROUPS:
        with tempfile.TemporaryDirectory() as folder:
            print_rows(list(GROUPS[name](Path(folder))), "table")
        print(flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
