import itertools
import shlex
from contextlib import ExitStack

import pytest
from click.testing import CliRunner

from overlift.cli import main
from overlift.engine.results import open_history
from overlift.runs.run import open_run
from overlift.settings import read_settings


class Staged:
    """Builds staging models as they are asked for."""

    def __init__(self, run, inputs):
        self.run, self.connection, self.source = run, run.database.connection, run.read(inputs)
        run.database.make_macros_for("date_of()")

    def __call__(self, model, columns="*"):
        return self.run.table(model).select(columns).fetchall()

    def tables(self):
        return {name: self(name) for name in ("metrics", "experiments", "arm_labels", "cells", "exclusions")}


@pytest.fixture
def stage(tmp_path):
    """stage(*sources, **settings). Text with a line break, or bytes, is first saved as export.csv."""

    def read(*inputs, **settings):
        first = inputs[0]
        if isinstance(first, bytes) or (isinstance(first, str) and ("\n" in first or "\r" in first)):
            inputs = [tmp_path / "export.csv"]
            inputs[0].write_bytes(first if isinstance(first, bytes) else first.encode())
        return Staged(runs.enter_context(open_run(read_settings(**settings))), list(inputs))

    with ExitStack() as runs:
        yield read


class Analyst:
    """Runs `overlift build` with no terminal, and follows the advice in its refusals."""

    def __init__(self, folder):
        self.folder, self.numbers = folder, itertools.count()

    def save(self, rows, name="export.csv"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(rows if isinstance(rows, str) else rows.to_csv(index=False), "utf-8")
        return path

    def run(self, *arguments):
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    def build(self, source, *options, knows=(), tables=("observations", "exclusions", "experiments")):
        """Each question must offer an answer whose words or options hold something that the analyst `knows`."""
        source = self.save(source) if isinstance(source, str) or hasattr(source, "to_csv") else source
        out = self.folder / f".out-{next(self.numbers)}"
        selects = [f"--select={table}" for table in tables]
        for _ in range(5):
            result = self.run("build", source, "--out", out, *selects, *options)
            if result.exit_code == 0:
                self.results, self.printed = open_history(out), result.stderr
                return self
            assert "more than one way" in result.stderr, result.stderr
            took_the_first = True
            for question in result.stderr.split("\n\n")[1:]:
                text, *lines = question.strip().splitlines()
                if "Only if you chose" in text and not took_the_first:
                    break
                offers = [
                    (f"{meaning} {' '.join(shlex.split(words))} ", words)
                    for meaning, words in zip(lines[::2], lines[1::2], strict=True)
                ]
                answer = next((words for known in knows for offer, words in offers if known in offer), None)
                assert answer or "Only if you chose" in text, question
                took_the_first &= answer == offers[0][1]
                options = [*options, *shlex.split(answer or "")]
        raise AssertionError(f"The questions never end: {result.stderr}")

    def rows(self, table, columns):
        return self.results.table(table).select(columns).order("all").fetchall()

    def arms(self, metric=None):
        """The units and the mean of each experiment and arm, on the lead metric unless another is named.
        Rows over time are added up."""
        metric = metric or self.rows("metrics", "position, metric")[0][1]
        found = {}
        for name, experiment, arm, units, mean in self.rows("observations", "metric, experiment, arm, units, mean"):
            if name == metric and units:
                before, total = found.get((experiment, arm), (0, 0))
                found[experiment, arm] = before + units, total + units * mean
        return {key: (units, round(total / units, 9)) for key, (units, total) in found.items()}

    def lifts(self, metric=None):
        """Each treatment's pooled lift over its control, to a tenth of a percent."""
        arms = self.arms(metric)
        controls = {
            test: arm for test, arm, is_control in self.rows("arm_labels", "experiment, arm, is_control") if is_control
        }
        return {
            (test, arm): round(mean / arms[test, controls[test]][1] - 1, 3)
            for (test, arm), (_, mean) in arms.items()
            if arm != controls[test]
        }


@pytest.fixture
def analyst(tmp_path):
    return Analyst(tmp_path)
