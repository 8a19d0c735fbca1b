"""What sqlfluff renders the templates in sql/reading with: a small table that takes most of their branches."""

from overlift.engine.templates import identifier, literal
from overlift.inputs import limits
from overlift.inputs.changes import Changes
from overlift.inputs.part import Part, list_columns
from overlift.inputs.roles import Header
from overlift.inputs.shapes import Layout, Measure
from overlift.inputs.table import Table
from overlift.settings import Metric

SQLFLUFF_JINJA_FILTERS = {"identifier": identifier, "literal": literal}

names = ["arm", "date", "users", "orders"]
layout = Layout("arm_totals", {"arm": 0, "time": 1}, [Measure("orders", {"units": 2, "conversions": 3})])
layout.conditions = {"arm": 0}
layout.ignore_rows = ignored = {"arm": ["qa", ""]}
part = Part("0", Table("export.csv", names), Header("export.csv", names), layout)
part.columns = columns = list_columns(part, {})
parts, column, positions = [part], columns[0], [0, 1]
metrics = {"orders": Metric(where=ignored, unless=ignored)}
part.positions = needed = numbers = apart = outcomes = positions
changes = Changes({("e", "B"): "b"}, [("e", None, "e 1"), ("e", 9, "e 2")])
relations = {"summary_rows": {"units", "time"}, "typed_0": {"unit"}}
value_columns = {"typed_0": ["value_0"]}
arms = left_out = segments = [("e", "b")]
fields = files = attributes = exposures = with_amounts = ["x"]
name, label, prefix, file, working_folder = "controls", "arm", "cells_", "export.csv", "/"
by, at, step, starts, by_file, by_day = None, 0, 2, [1, 9], True, True
is_one = False
rows = most_rows = slices = 2
slice = one = other = 0

__all__ = ["limits"]
