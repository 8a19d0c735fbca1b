"""The Upworthy Research Archive: one row per arm, with no name for the arm."""

from overlift.inputs.roles import Header
from overlift.inputs.shapes import Layout, Measure

SIGNS = ["clickability_test_id"]


def layout(header: Header) -> Layout:
    labels = header.roles(experiment=SIGNS[0], headline="headline", image="eyecatcher_id", started="created_at")
    labels |= header.roles(split="split") if "split" in header.plain else {}
    counts = header.roles(units="impressions", conversions="clicks")
    return Layout("upworthy", labels, [Measure("conversion", counts)], "upworthy")
