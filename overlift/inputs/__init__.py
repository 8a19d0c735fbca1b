"""Reads any source into one of two typed, checked relations, from which an adapter in sql/inputs starts.

`summary_rows` has one row per arm, metric, time and segment. `unit_rows` has units or their events.
"""

from overlift.inputs.files import source_name
from overlift.inputs.loading import load
from overlift.inputs.source import Source

__all__ = ["Source", "load", "source_name"]
