import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from overlift.stats import deals, hypergeometric, keyed

DRAWS = 40_000


def keys(count, seed=0):
    return np.random.default_rng(seed).integers(0, 2**63, count).astype(np.uint64)


def draw(units, successes, sample, replicates):
    count = DRAWS // replicates
    given = (np.full(count, float(each)) for each in (units, successes, sample))
    return hypergeometric.draw(keys(count), *given, replicates).ravel()


def parts_of(arms, parts):
    return np.diff(deals.running_totals(arms, np.arange(1, parts + 1)), prepend=0).T


def fit(drawn, distribution):
    """The p-value of a chi-square test over about twenty equally likely stretches."""
    edges = np.unique(distribution.ppf(np.linspace(0.001, 0.999, 21)))
    chances = np.diff(np.r_[0, distribution.cdf(edges), 1])
    counts = np.bincount(np.searchsorted(edges, drawn), minlength=len(chances))
    assert not counts[chances < 1e-12].any()
    return stats.chisquare(counts[chances >= 1e-12], chances[chances >= 1e-12] * len(drawn)).pvalue


@pytest.mark.parametrize("replicates", [1, 20])
@pytest.mark.parametrize(
    "design",
    [
        (2, 1, 1),
        (10, 3, 7),
        (3000, 45, 1500),
        (3000, 2950, 2100),
        (80, 40, 40),
        (3000, 199, 1500),
        (500_000, 250_000, 200_000),
        (10**6, 10**4, 300_000),
    ],
)
def test_draws_are_hypergeometric(design, replicates):
    assert fit(draw(*design, replicates), stats.hypergeom(*design)) > 1e-3


@pytest.mark.parametrize("replicates", [1, 20])
def test_draws_from_a_trillion_units_follow_their_limits(replicates):
    # At this size the binomial and normal limits are exact to far more digits than the test can see.
    assert fit(draw(10**12, 30, 3 * 10**11, replicates), stats.binom(30, 0.3)) > 1e-3
    assert fit(draw(10**12, 4 * 10**6, 3 * 10**6, replicates), stats.poisson(12)) > 1e-3
    spread = np.sqrt(10**12 * 0.3 * 0.7 * 0.4 * 0.6)
    assert fit(draw(10**12, 4 * 10**11, 3 * 10**11, replicates), stats.norm(1.2e11, spread)) > 1e-3


@given(st.integers(1, 10**12), st.floats(0, 1), st.integers(1, 60), st.integers(0, 99))
def test_dealing_conserves_units_and_conversions(units, rate, parts, seed):
    hits = round(units * rate)
    arms = deals.Arms(keys(5, seed), np.full(5, float(units)), np.full(5, float(hits)), np.full(5, np.nan))
    dealt = parts_of(arms, parts)
    sizes = np.diff([units * part // parts for part in range(parts + 1)])[:, None]
    assert (dealt.sum(axis=0) == hits).all()
    assert ((dealt >= 0) & (dealt <= sizes) & (dealt == dealt.round())).all()


@pytest.mark.parametrize("hits", [20, 40])
def test_parts_of_a_count_have_the_multivariate_hypergeometric_covariance(hits):
    arms = deals.Arms(keys(DRAWS), np.full(DRAWS, 103.0), np.full(DRAWS, float(hits)), np.full(DRAWS, np.nan))
    dealt = parts_of(arms, 5)
    truth = stats.multivariate_hypergeom([20, 21, 20, 21, 21], hits)
    assert fit(dealt[:2].sum(axis=0), stats.hypergeom(103, hits, 41)) > 1e-3
    assert dealt.mean(axis=1) == pytest.approx(truth.mean(), abs=0.04)
    assert np.cov(dealt) == pytest.approx(truth.cov(), abs=0.1)


def test_the_parts_of_a_mean_are_independent_samples_of_the_truth():
    whole = np.random.default_rng(1).normal(7, 3 / np.sqrt(1000), DRAWS)
    arms = deals.Arms.of(keys(DRAWS), np.full(DRAWS, 1000), whole, np.full(DRAWS, 9.0))
    first = deals.split(arms, np.full(DRAWS, 300.0))[0]
    selected, held_out = first / 300, (arms.totals - first) / 700
    assert stats.kstest(selected, stats.norm(7, 3 / np.sqrt(300)).cdf).pvalue > 1e-3
    assert stats.kstest(held_out, stats.norm(7, 3 / np.sqrt(700)).cdf).pvalue > 1e-3
    assert abs(np.corrcoef(selected, held_out)[0, 1]) < 0.015


@given(st.integers(0, 999))
def test_an_arms_deal_does_not_depend_on_its_neighbours(seed):
    random = np.random.default_rng(seed)
    units = random.integers(40, 10**5, 30)
    variances = np.where(random.random(30) < 0.3, 2.0, np.nan)
    arms = deals.Arms.of(keys(30, seed), units, random.beta(0.3, 3, 30), variances)
    some = random.random(30) < 0.5
    assert (parts_of(arms, 7)[:, some] == parts_of(arms[some], 7)).all()


def test_the_stream_is_splitmix64():
    # The generator's published first outputs for the seed 1234567.
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert keyed.subkeys(np.array([1234567], np.uint64), np.arange(3)).tolist() == published
