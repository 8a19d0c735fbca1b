"""The ASOS Digital Experiments Dataset: each row has a treatment's snapshot beside its control's."""

from overlift.inputs.roles import Header
from overlift.inputs.shapes import Layout, Measure

SIGNS = ["count_c", "count_t"]


def layout(header: Header) -> Layout:
    labels = header.roles(experiment="experiment_id", arm="variant_id", metric="metric_id", time="time_since_start")
    treatment = Measure(None, header.roles(units="count_t", mean="mean_t", variance="variance_t"))
    control = Measure(None, header.roles(units="count_c", mean="mean_c", variance="variance_c"), "control")
    return Layout("arm_totals", labels, [treatment, control], "asos")
