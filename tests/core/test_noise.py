"""What declared A/A tests teach the readout about its own noise."""

import numpy as np
import pandas as pd
import pytest
from histories import row, rows
from scipy import stats


def pairs(*experiments):
    """Each experiment is (name, control's conversions, treatment's conversions, treatment's units)."""
    listed = [
        (name, "A/A" if name.startswith("aa") else "change", *arm)
        for name, control, treated, units in experiments
        for arm in (("control", control, 10_000), ("b", treated, units))
    ]
    return pd.DataFrame(listed, columns=["experiment", "kind", "arm", "conversions", "units"])


def pearson(control, treated):
    table = [[control, 10_000 - control], [treated, 10_000 - treated]]
    return stats.chi2_contingency(table, correction=False).statistic


def test_a_metric_with_no_aa_test_has_no_excess(built):
    twins = pairs(("e", 1000, 1300, 10_000)).assign(headline="The same words")
    found = row(built(twins, select="noise_factors"), "from internal.noise_factors")
    assert found == {"metric": "conversion", "experiments": 0, "statistic": 0, "freedom": 0, "dispersion": 1}


def test_aa_tests_add_up_unless_their_sample_ratio_fails_and_a_broken_one_is_capped(built):
    history = pairs(
        ("aa1", 1000, 1030, 10_000),
        ("aa2", 1000, 980, 10_000),
        ("aa broken", 1000, 1500, 10_000),
        ("aa lost units", 1000, 1000, 9000),
        ("e", 1000, 1100, 10_000),
    )
    found = row(built(history, select="noise_factors"), "from internal.noise_factors")
    assert (found["experiments"], found["freedom"]) == (3, 3)
    assert found["statistic"] == pytest.approx(pearson(1000, 1030) + pearson(1000, 980) + 12, rel=1e-4)
