from contextlib import ExitStack

import pytest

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
