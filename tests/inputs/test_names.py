"""What the names of arms and metrics suggest."""

import pytest

from overlift.inputs.doubts import names


@pytest.mark.parametrize(
    "arms",
    [
        "A|B",
        "0|1|2",
        "0.0|1.0",
        "v0|v1",
        "Variant A|Variant B",
        "layout_a|layout_b",
        "A: old|B: new",
        "C|T",
        "holdout|treatment",
        "default|new",
        "false|true",
        "Control 1|Variation 1",
        "control_v1|test",
        "A - Control|B - Test",
        "B (control)|A",
        "Original Page|Variation #1",
        "checkout_control|checkout_wide",
        "Blue control|Green test",
        "control|holdout|A",
        "control|non-control",
        "Kontrollgruppe|Testgruppe",
        "对照组|实验组",
    ],
)
def test_the_first_of_these_is_the_control(arms):
    assert names.usual_controls(set(arms.split("|"))) == arms.split("|")[:1]


@pytest.mark.parametrize(
    "arms",
    [
        "ad|psa",
        "1|2",
        "gate_30|gate_40",
        "treatment_a|treatment_b",
        "control panel|sidebar",
        "0.5|1.0",
        "1.0|1.1",
        "B|C",
    ],
)
def test_none_of_these_is(arms):
    assert names.usual_controls(set(arms.split("|"))) == []


@pytest.mark.parametrize(
    ("direction", "metrics"),
    [
        ("lower", "churned bounce_rate refunds errors unsubscribes p95LatencyMs page_load_time crash_rate net_churn"),
        ("lower", "cancellations_free_trial purchase_errors cost_per_conversion time_to_purchase churn_after_30_days"),
        (
            "higher",
            "conversion revenue error_free_sessions no_refund churn_saved crashFreeUsers not_churned terror_films",
        ),
        ("higher", "revenue_after_refunds net_revenue_less_refunds time_to_churn returning_users downloads waitlist"),
        (None, "returns return_rate days_until_churn error_page_conversion"),
    ],
)
def test_which_way_is_good(direction, metrics):
    assert {name: names.direction(name) for name in metrics.split()} == dict.fromkeys(metrics.split(), direction)
