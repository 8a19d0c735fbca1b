import pytest

from overlift import sources
from overlift.runner import database
from overlift.runner.execute import Execution
from overlift.runner.graph import Graph
from overlift.runner.macros import read_macros
from overlift.settings import read_settings


class Staged:
    """Builds staging models as they are asked for."""

    def __init__(self, inputs, folder, settings):
        self.connection = database.connect(folder)
        for macro in read_macros():
            if macro.path == "macros/build/staging.sql":
                macro.create(self.connection, "memory")
        self.source = sources.load(self.connection, inputs, read_settings(**settings), folder)
        self.graph = Graph(settings=self.source.settings, source=self.source, folder=folder)
        self.execution = Execution(self.connection, self.graph)

    def __call__(self, model, columns="*"):
        for name in self.graph.plan([model]):
            if name not in self.execution.outcomes:
                self.execution.run(name)
        return self.connection.table(model).select(columns).fetchall()

    def tables(self):
        return {name: self(name) for name in ("metrics", "experiments", "arm_labels", "cells", "exclusions")}


@pytest.fixture
def stage(tmp_path):
    """stage(*sources, **settings). Text with a line break, or bytes, is first saved as export.csv."""

    def run(*inputs, **settings):
        first = inputs[0]
        if isinstance(first, bytes) or (isinstance(first, str) and ("\n" in first or "\r" in first)):
            inputs = [tmp_path / "export.csv"]
            inputs[0].write_bytes(first if isinstance(first, bytes) else first.encode())
        return Staged(list(inputs), tmp_path, settings)

    return run
