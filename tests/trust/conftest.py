from types import SimpleNamespace

import pandas as pd
import pytest

from overlift.engine.results import open_history
from overlift.engine.tables import fetch


@pytest.fixture(scope="module")
def checked(built_once):
    """checked(name, frames, **settings) builds {experiment: rows} once; call the result for a verdict."""

    def run(name, frames, select=(), **settings):
        rows = pd.concat(frame.assign(experiment=experiment) for experiment, frame in frames.items())
        tables = ["trust_checks", "trusted_experiments", *select]
        return Checked(open_history(built_once(f"trust-{name}", rows, select=tables, **settings)))

    return run


class Checked:
    def __init__(self, history):
        self.history = history
        self.verdicts = {(row.experiment, row.check_name): row for row in self.rows("trust_checks")}
        self.trusted = {row.experiment for row in self.rows("trusted_experiments")}

    def rows(self, table):
        return [SimpleNamespace(**row) for row in fetch(self.history.table(table))]

    def __call__(self, experiment, check):
        return self.verdicts[experiment, check]

    def flags(self, experiment):
        flagged = (row for row in self.verdicts.values() if row.verdict in ("warn", "fail"))
        return {row.check_name: row.verdict for row in flagged if row.experiment == experiment}
