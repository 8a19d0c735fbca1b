"""Times whole processes on simulated unit and event rows, for benchmarks.speed."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb

from benchmarks.timing import OVERLIFT, compare, measure, row

HERE = Path(__file__).parent
MILLION = 10**6
SETTINGS = """
[metrics.sessions]
[metrics.revenue]
pre_period = "pre_revenue"
[metrics.orders]
denominator = "sessions"
"""


def simulate(file: Path, rows: int, users: int) -> Path:
    """Events have times. A row for each user has none, as tea-tasting would not use it."""
    with duckdb.connect() as connection:
        drawn = connection.sql((HERE / "unit_rows.sql").read_text(), params={"rows": rows, "users": users})
        drawn = drawn.select("* exclude (timestamp)") if rows == users else drawn
        (drawn.write_csv if file.suffix == ".csv" else drawn.write_parquet)(str(file))
    return file


def cases(folder: Path) -> Iterator[dict[str, Any]]:
    """First the readout beside tea-tasting. Then each whole report beside its own readout."""
    config = folder / "unit_rows.toml"
    config.write_text(SETTINGS)

    def overlift(command: str, file: Path, *options: str) -> list[str]:
        out = folder / f"{file.name}-{command}"
        return [*OVERLIFT, command, str(file), f"--config={config}", f"--out={out}", *options]

    def readout(file: Path) -> list[str]:
        return overlift("build", file, "--select=comparisons")

    files = {
        "10 million unit rows": simulate(folder / "units.parquet", 10 * MILLION, 10 * MILLION),
        "10 million events": simulate(folder / "events.parquet", 10 * MILLION, MILLION),
        "2 million unit rows in CSV": simulate(folder / "units.csv", 2 * MILLION, 2 * MILLION),
    }
    units = files["10 million unit rows"]
    theirs = [sys.executable, str(HERE / "tea_tasting_units.py"), str(units)]
    yield compare("Mean, CUPED and ratio on 10 million unit rows, beside tea-tasting", readout(units), theirs)
    for name, file in files.items():
        yield compare(f"The whole report on {name}, beside its readout", overlift("report", file), readout(file), 1)


def aggregates(folder: Path) -> Iterator[dict[str, Any]]:
    """The events take about 3 GB of disk, and as much again while they spill."""
    config = folder / "unit_rows.toml"
    config.write_text(SETTINGS)
    file = simulate(folder / "events.parquet", 200 * MILLION, 20 * MILLION)
    command = [*OVERLIFT, "aggregate", str(file), f"--config={config}", f"--out={folder / 'small.csv'}"]
    yield row("aggregate 200 million events", measure(command, 1))
