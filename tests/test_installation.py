"""Damaged results, local paths, and a checkout with no symlinks."""

import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
from click.testing import CliRunner

import overlift
from overlift.cli import main
from overlift.engine.results import open_history

ROOT = Path(__file__).parents[1]
ROWS = pd.DataFrame({"arm": ["control", "b"], "units": 1000, "conversions": [50, 57]})
# A DuckDB file is three headers, and then blocks that each have a checksum.
HEADERS, BLOCK = 3 * 4096, 2**18


def test_damage_anywhere_in_the_last_results_is_harmless_or_named_in_one_line(tmp_path):
    ROWS.to_csv(tmp_path / "a.csv", index=False)
    file = overlift.build(ROWS, tmp_path / "out", select="metrics")
    good, refused = file.read_bytes(), []
    command = ["build", str(tmp_path / "a.csv"), "--out", str(file.parent), "--select", "metrics"]
    for at in range(HEADERS + 100, len(good), BLOCK):
        file.write_bytes(damaged := good[:at] + b"x" * 50 + good[at + 50 :])
        result = CliRunner().invoke(main, command, catch_exceptions=False)
        if result.exit_code:
            refused.append(at)
            assert result.output.splitlines()[-1].startswith(f"Error: {file} is damaged")
            assert file.read_bytes() == damaged
    assert len(refused) > 1


def test_the_results_hold_no_local_path(tmp_path):
    ROWS.to_csv(tmp_path / "a.csv", index=False)
    with open_history(overlift.build(tmp_path / "a.csv", tmp_path / "out", select="readable_judges")) as results:
        stored = str([results.table(name).fetchall() for name in ("models", "run")])
    assert "answer_faults" in stored
    assert tmp_path.name not in stored


def test_a_checkout_with_no_symlinks_works(tmp_path):
    shutil.copytree(ROOT / "overlift", tmp_path / "overlift", symlinks=True)
    for name in ("sql", "macros"):
        shutil.copytree(ROOT / name, tmp_path / name)
        (tmp_path / "overlift" / name).unlink()
        (tmp_path / "overlift" / name).write_text(f"../{name}")  # What Git writes in a link's place.
    ROWS.to_csv(tmp_path / "a.csv", index=False)
    run = subprocess.run([sys.executable, "-m", "overlift", "promise", "a.csv"], cwd=tmp_path, capture_output=True)
    assert b"+14.0%" in run.stdout, run.stderr
