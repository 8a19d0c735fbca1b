"""What declared A/A tests teach the readout about its own noise."""

import numpy as np
import pandas as pd
import pytest
from histories import conversions, row, rows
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
    assert [found[name] for name in ("experiments", "statistic", "freedom", "dispersion")] == [0, 0, 0, 1]


def test_aa_tests_add_up_unless_they_are_broken_and_a_far_one_is_capped(built):
    history = pairs(
        ("aa1", 1000, 1030, 10_000),
        ("aa2", 1000, 980, 10_000),
        ("aa3", 1000, 1000, 10_000),
        ("aa4", 1000, 1000, 10_000),
        ("aa far", 1000, 1190, 10_000),
        ("aa broken", 1000, 1500, 10_000),
        ("aa lost units", 1000, 1000, 9000),
        ("e", 1000, 1100, 10_000),
    )
    found = row(built(history, select="noise_factors"), "from internal.noise_factors")
    assert (found["experiments"], found["freedom"]) == (5, 5)
    assert found["statistic"] == pytest.approx(pearson(1000, 1030) + pearson(1000, 980) + 12, rel=1e-4)


def test_the_readout_widens_and_the_checks_of_aa_tests_do_not(built):
    history = pairs(*[(f"aa{n}", 1000, 1085, 10_000) for n in range(12)], ("e", 1000, 1120, 10_000))
    results = built(history, select=["comparisons", "excess_noise", "trust_checks"])
    dispersion = (12 * pearson(1000, 1085) + 4) / 16
    found = row(results, "from comparisons where experiment = 'e'")
    assert found["standard_error"] ** 2 == pytest.approx(dispersion * (0.09 + 0.112 * 0.888) / 10_000, rel=1e-3)
    assert found["p_value"] == pytest.approx(stats.chi2.sf(pearson(1000, 1120) / dispersion, 1), rel=1e-3)
    assert not found["is_significant"] and found["lift_low"] < 0
    assert found["note"] == "Allows for 3.2 times the variance of sampling, as the A/A tests show."
    control = row(results, "from estimates where experiment = 'e' and is_control")
    assert control["standard_error"] == pytest.approx(0.003, rel=1e-3)
    assert row(results, "from excess_noise")["dispersion"] == pytest.approx(pearson(1000, 1085), rel=1e-3)
    check = row(results, "from trust_checks where experiment = 'aa0' and check_name = 'aa_test'")
    assert check["p_value"] == pytest.approx(stats.chi2.sf(pearson(1000, 1085), 1), rel=1e-3)


def noisy_histories(dispersion, aa_tests, histories=500, tests=50):
    """Each metric is a history of its own, in which nothing differs."""
    size = aa_tests + tests
    rates = 0.1 + np.random.default_rng(3).normal(size=(histories * size, 2)) * np.sqrt((dispersion - 1) * 0.09 / 5000)
    frame = conversions(rates, histories * size, 5000, control=True)
    number = frame.index // 2
    return frame.assign(metric=[f"m{n}" for n in number // size], kind=np.where(number % size < aa_tests, "A/A", "ui"))


@pytest.mark.parametrize(("dispersion", "aa_tests"), [(1.5, 20), (2, 20), (1, 1), (1, 3), (1, 20)])
def test_intervals_cover_under_excess_noise_and_cost_little_without_it(built, dispersion, aa_tests):
    found = row(
        built(noisy_histories(dispersion, aa_tests), select="comparisons"),
        """select avg((0 between lift_low and lift_high)::int) covered, avg(is_significant::int) false_positives,
            avg(difference_high - difference_low) as width
        from comparisons inner join experiments using (experiment) where not is_declared_aa""",
    )
    assert found["covered"] >= 0.92 and found["false_positives"] <= 0.08
    assert found["width"] / (2 * 1.96 * np.sqrt(2 * dispersion * 0.09 / 5000)) < 1.08


def test_shipped_winners_are_the_significant_best_treatments_of_the_readout(built):
    rates = np.random.default_rng(4).normal(0.1, 0.007, size=(200, 3))
    history = conversions(rates, 200, 5000, control=True)
    history["kind"] = np.where(history.index < 60, "A/A", "ui")
    results = built(history, select=["shipped_winners", "comparisons"])
    assert row(results, "from internal.noise_factors")["dispersion"] > 2
    expected = """select experiment, arm from comparisons
        semi join (from effects where is_best) using (experiment, arm)
        semi join (from trusted_experiments join experiments using (experiment) where kind = 'ui') using (experiment)
        where is_significant and is_improvement order by all"""
    assert rows(results, "select experiment, arm from internal.shipped_winners") == rows(results, expected) != []
