"""The prior's mathematics, against brute force and known truth."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from overlift.stats.lineups import Lineups, Prior, summarise
from overlift.stats.posterior import intervals
from overlift.stats.predictive import surprise
from overlift.stats.priors import default_prior, fit_normal_prior, fit_priors
from overlift.stats.smooth import Context

CENTRES, SPREADS, WEIGHTS = np.array([0, 0.02, 0]), np.array([0, 0.03, 0.1]), np.array([0.5, 0.3, 0.2])


def lineups(means, errors, has_control=True, day=np.nan, team=-1):
    means = np.atleast_2d(means).astype(float)
    count, arms = means.shape
    errors = np.broadcast_to(errors, means.shape).astype(float)
    seen = np.ones(means.size), means.ravel(), errors.ravel()
    traits = (np.broadcast_to(each, count) for each in (1.0, day, team))
    return Lineups(np.full(count, arms), np.full(count, has_control), *seen, *traits)


def fit(history, kinds=-1, **known):
    count = len(history.arms)
    return fit_priors(history, Context(np.broadcast_to(kinds, count), np.ones(count), **known), rivals=1).priors


def mixture(shared):
    return Prior(CENTRES, SPREADS, np.full(3, shared), WEIGHTS)


@pytest.mark.parametrize(("shared", "has_control"), [(np.nan, True), (0, True), (0.9, True), (0.5, False)])
def test_the_posterior_matches_importance_sampling(shared, has_control):
    means, errors = np.array([0.96, 1.07, 0.99, 0.98]), np.array([0.03, 0.025, 0.03, 0.04])
    rng, draws = np.random.default_rng(1), 600_000
    component = rng.choice(3, (draws, 4 if np.isnan(shared) else 1), p=WEIGHTS)
    common = np.nan_to_num(shared)
    effects = SPREADS[component] * np.sqrt([common, *[1 - common] * 3]) * rng.standard_normal((draws, 4))
    effects += CENTRES[component] * [0, 1, 1, 1] * has_control
    truths = rng.uniform(0.8, 1.2, (draws, 1)) + effects
    weights = np.exp(-(((truths - means) / errors) ** 2).sum(1) / 2)
    lifts = np.round(truths[:, 1] / (truths[:, 0] if has_control else truths.mean(1)) - 1, 12)

    found = summarise(lineups(means, errors, has_control), mixture(shared), intervals)

    assert found["estimate"] == pytest.approx(np.average(truths, 0, weights), abs=0.0005)
    assert found["lift"][1] == pytest.approx(np.average(lifts, weights=weights), abs=0.001)
    assert found["prob_better"][1] == pytest.approx(np.average(lifts > 0, weights=weights), abs=0.01)
    assert found["prob_worse"][1] == pytest.approx(np.average(lifts < 0, weights=weights), abs=0.004)
    ends = np.quantile(lifts, [0.025, 0.975], weights=weights, method="inverted_cdf")
    assert [found["low"][1], found["high"][1]] == pytest.approx(ends, abs=0.003)


def test_among_peers_that_draw_their_own_components_it_matches_too():
    means, rng, draws = np.array([0.97, 1.06, 0.99, 0.98, 1.01]), np.random.default_rng(1), 1_000_000
    effects = SPREADS[rng.choice(3, (draws, 5), p=WEIGHTS)] * np.sqrt(0.5) * rng.standard_normal((draws, 5))
    truths = rng.uniform(0.85, 1.15, (draws, 1)) + effects
    weights = np.exp(-(((truths - means) / 0.03) ** 2).sum(1) / 2)
    lifts = truths[:, 1] / truths.mean(1) - 1

    found = summarise(lineups(means, 0.03, has_control=False), mixture(np.nan), intervals)

    assert found["estimate"] == pytest.approx(np.average(truths, 0, weights), abs=0.0005)
    assert found["lift"][1] == pytest.approx(np.average(lifts, weights=weights), abs=0.001)
    ends = np.quantile(lifts, [0.025, 0.975], weights=weights, method="inverted_cdf")
    assert [found["low"][1], found["high"][1]] == pytest.approx(ends, abs=0.003)


@given(
    st.lists(st.tuples(st.floats(-5, 5), st.floats(1e-4, 2)), min_size=2, max_size=7),
    st.sampled_from([np.nan, 0, 0.5]),
    st.booleans(),
    st.sampled_from([1e-6, 1e9]),
)
def test_any_experiment_gets_a_sound_answer_in_any_unit(arms, shared, has_control, unit):
    means, errors = np.array(arms).T
    found = summarise(lineups(means, errors, has_control), mixture(shared), intervals)
    scaled = summarise(lineups(means * unit, errors * unit, has_control), mixture(shared), intervals)
    assert np.isfinite(list(found.values())).all()
    assert (found["low"] <= found["lift"]).all() and (found["lift"] <= found["high"]).all()
    assert (found["prob_better"] + found["prob_worse"] <= 1 + 1e-5).all()
    assert scaled["estimate"] / unit == pytest.approx(found["estimate"], abs=1e-3)


def test_a_treatment_is_judged_beside_the_others_that_share_its_control():
    """Three treatments that all beat the control by the same amount point to an unlucky control."""
    alone = summarise(lineups([0.97, 1.03], 0.025), mixture(np.nan), intervals)
    together = summarise(lineups([0.955, 1.015, 1.015, 1.015], 0.025), mixture(np.nan), intervals)
    assert together["lift"][1] < 0.8 * alone["lift"][1]


def test_many_arms_need_no_other_model():
    """With mostly null arms the level is all but known, so one clear winner keeps its lift."""
    for arms in (30, 40, 200):
        found = summarise(lineups([1, 1.25, *[1] * arms], 0.03), mixture(np.nan), intervals)
        assert found["lift"][1] == pytest.approx(0.25 * 0.01 / (0.01 + 0.03**2), abs=0.005)


def noisy(lifts, rng, level=1, error=0.02, **traits):
    truths = np.reshape(level, (-1, 1)) * np.c_[np.ones(len(lifts)), 1 + lifts]
    errors = np.reshape(error * level, (-1, 1))
    return lineups(truths + errors * rng.standard_normal(truths.shape), errors, **traits)


def moments(prior):
    mean = prior.weight @ prior.centre
    return mean, np.sqrt(prior.weight @ (prior.centre**2 + prior.spread**2) - mean**2)


def test_each_kind_gets_its_own_mean_and_width():
    rng = np.random.default_rng(2)
    kinds = np.arange(4000) % 2
    lifts = np.where(kinds, rng.normal(0.03, 0.03, 4000), rng.normal(0, 0.1, 4000))
    fits = fit(noisy(lifts, rng), kinds)
    assert moments(fits[0]) == pytest.approx((0, 0.1), abs=0.008)
    assert moments(fits[1]) == pytest.approx((0.03, 0.03), abs=0.008)


def test_the_normal_prior_finds_its_mean_and_width():
    rng = np.random.default_rng(3)
    prior = fit_normal_prior(noisy(rng.normal(0.02, 0.05, 2000), rng))
    assert moments(prior) == pytest.approx((0.02, 0.05), abs=0.004)


@pytest.mark.parametrize("elasticity", [0, -0.6])
def test_lifts_that_grow_as_the_baseline_falls_are_noticed(elasticity):
    rng = np.random.default_rng(4)
    level = rng.lognormal(0, 0.7, 2000)
    history = noisy(rng.normal(0, 0.06, 2000) * level**elasticity, rng, level)
    assert fit(history)[-1].elasticity == pytest.approx(elasticity, abs=0.08)


def test_surprise_is_the_two_sided_tail_of_prior_and_noise():
    prior = Prior(np.array([0.01]), np.array([0.04]), np.array([0.5]), np.ones(1))
    law = stats.norm(0.01, np.sqrt(0.04**2 + 2 * 0.02**2))
    found = summarise(lineups([0.94, 1.06], 0.02), prior, surprise)
    assert found["p_value"][1] == pytest.approx(law.sf(0.12) + law.cdf(-0.12))


@pytest.mark.parametrize("power", [0, 0.6, 1])
def test_lifts_that_follow_a_tests_size_are_noticed(power):
    rng = np.random.default_rng(5)
    error = 0.02 * rng.lognormal(0, 0.6, 2000)
    history = noisy(rng.normal(0, 0.04, 2000) * (error / 0.02) ** power, rng, error=error)
    assert fit(history)[-1].size_power == pytest.approx(power, abs=0.1)
    assert fit(history, size_trust=0)[-1].size_power == 0


def test_lifts_that_shrink_and_sour_over_the_years_are_noticed():
    rng = np.random.default_rng(6)
    years = rng.uniform(-2, 2, 3000)
    lifts = 0.06 * np.exp(-0.3 * years) * (rng.standard_normal(3000) - 0.2 * years)
    prior = fit(noisy(lifts, rng, day=19_000 + 365.25 * years))[-1]
    assert (prior.trend, prior.drift) == pytest.approx((-0.3, -0.2), abs=0.05)


@pytest.mark.parametrize("boldness", [1, 3])
def test_teams_differ_as_much_as_the_history_shows(boldness):
    rng = np.random.default_rng(7)
    team = np.arange(2000) % 2
    prior = fit(noisy(rng.normal(0, 0.04, 2000) * boldness**team, rng, team=team), teams=2)[-1]
    assert prior.team_stretches[1] / prior.team_stretches[0] == pytest.approx(boldness, rel=0.15)


def test_a_short_history_moves_the_default_prior_a_step_at_a_time():
    """Its tests all have no effect, so each should lower the promise for a winner a little."""
    rng, winner = np.random.default_rng(8), lineups([1, 1.07], 0.02)
    results = 1 + 0.02 * rng.standard_normal((40, 2))
    priors = [default_prior(), *(fit(lineups(results[:count], 0.02))[-1] for count in range(2, 41))]
    promises = np.array([summarise(winner, prior, intervals)["lift"][1] for prior in priors])
    assert 0.5 * 0.07 < promises[0] < 0.7 * 0.07
    assert promises[-1] < promises[0] / 2
    assert abs(np.diff(promises[15:])).max() < 0.005


def test_a_lone_winner_among_twelve_peers_keeps_its_lift():
    """Bayes's rule, knowing the truth, keeps 0.2^2 / (0.2^2 + 0.03^2) = 98% of so clear a lead."""
    rng = np.random.default_rng(9)
    truths = 1 + (rng.random((200, 12)) < 0.08) * rng.normal(0, 0.2, (200, 12))
    prior = fit(lineups(truths + 0.03 * rng.standard_normal(truths.shape), 0.03, has_control=False))[-1]
    found = summarise(lineups([1.18, *[1] * 11], 0.03, has_control=False), prior, intervals)
    assert found["estimate"][0] - found["estimate"][1] > 0.9 * 0.18


@pytest.mark.parametrize("error", [1e-2, 1e-4, 1e-6])
def test_lifts_that_dwarf_their_noise_are_not_taken_for_none(error):
    rng = np.random.default_rng(10)
    prior = fit(noisy(rng.normal(0, 0.05, 40), rng, error=error))[-1]
    assert prior.weight[prior.spread < 0.01].sum() < 0.1


def test_a_history_of_losses_expects_few_gains():
    rng = np.random.default_rng(11)
    prior = fit(noisy(rng.normal(-0.15, 0.02, 40), rng))[-1]
    assert prior.weight @ stats.norm.cdf(prior.centre / (prior.spread + 1e-12)) < 0.05


def test_a_few_broken_tests_do_not_make_the_small_effects_count_as_none():
    rng = np.random.default_rng(12)
    lifts = np.where(rng.random(200) < 0.1, -rng.uniform(0.1, 0.4, 200), rng.normal(0.003, 0.006, 200))
    prior = fit(noisy(lifts, rng, error=0.015 * rng.lognormal(0, 0.5, 200)))[-1]
    assert summarise(lineups([1, 1.05], 0.014), prior, intervals)["prob_better"][1] > 0.6
