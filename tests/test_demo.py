import duckdb
import numpy as np
import pytest
from scipy.stats import chi2

from overlift.inputs.demo import simulate


@pytest.fixture(scope="module")
def history():
    return simulate(1)


def test_the_seed_decides_everything(history):
    assert history.equals(simulate(1))
    assert not history.equals(simulate(2))


@pytest.mark.parametrize("metric", ["conversion", "revenue"])
def test_means_scatter_around_the_truth_as_their_variances_say(history, metric):
    rows = history[(history.metric == metric) & (history.units > 2000)]
    z = (rows["mean"] - rows.true_mean).to_numpy() / np.sqrt(rows.variance / rows.units)
    assert z.std() == pytest.approx(1, abs=0.04)
    assert history["mean"] @ history.units == pytest.approx(history.true_mean @ history.units, rel=0.003)


def test_aa_tests_have_no_effect(history):
    truths = history[history.kind == "aa"].groupby(["experiment", "metric", "time", "segment"]).true_mean
    assert set(truths.nunique()) == {1}


def test_only_planted_faults_break_the_split(history):
    rows = duckdb.sql("""
        select planted_fault, sum((seen - due) ^ 2 / due), count(*) - 1 from (
            select experiment, planted_fault, sum(units) as seen,
                planned_share * sum(seen) over (partition by experiment) as due
            from history where metric = 'conversion' and planned_share is not null
            group by experiment, arm, planted_fault, planned_share
        ) group by experiment, planted_fault
    """).fetchall()
    broken = {fault for fault, statistic, freedom in rows if chi2.sf(statistic, freedom) < 1e-5}
    assert broken == {"sample_ratio", "sample_ratio_stretch"}


def test_the_ramp_reverses_the_pooled_lift(history):
    ramps = history[(history.planted_fault == "simpsons_paradox") & (history.metric == "conversion")]
    control, treatment = ramps[ramps.is_control], ramps[~ramps.is_control]
    assert np.all(treatment.true_mean.to_numpy() > control.true_mean.to_numpy())
    assert np.average(treatment["mean"], weights=treatment.units) < np.average(control["mean"], weights=control.units)
