from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from overlift.headlines import ngram
from overlift.headlines.calibration import as_log_odds
from overlift.headlines.examples import Examples


@pytest.fixture(scope="module")
def examples(simulate):
    history = simulate()
    contests = np.arange(len(history)) // 3
    log_rates = np.log(history.conversions / history.units).to_numpy()
    weights = np.random.default_rng(0).uniform(5, 20, len(history))
    return Examples(history.headline.to_numpy(object), contests, log_rates, weights, contests % 4)


def test_the_fit_is_weighted_ridge_with_a_free_level_for_each_contest(examples):
    features = ngram._Features(examples.headlines.tolist())
    text = np.hstack([features.terms.toarray(), (features.terms @ features.letters).toarray()])
    levels = np.eye(60)[examples.contests]
    # A free level is the limit of a feature so large that its penalty vanishes.
    kernel = text @ text.T + 1e8 * levels @ levels.T
    dual = np.linalg.solve(kernel + np.diag(ngram.PENALTY / examples.weights), examples.log_lifts)
    assert ngram.score(examples, examples.headlines.tolist()) == pytest.approx(text @ text.T @ dual, abs=2e-3)


def test_a_folds_outcomes_have_no_say_in_its_scores(examples):
    held_out = examples.folds == 1
    flipped = replace(examples, log_lifts=np.where(held_out, -examples.log_lifts, examples.log_lifts))
    before, after = ngram.cross_fit(examples), ngram.cross_fit(flipped)
    assert np.array_equal(before[held_out], after[held_out])
    assert not np.allclose(before[~held_out], after[~held_out])


@given(st.lists(st.text(max_size=30), max_size=4))
def test_a_drafts_score_ignores_the_other_drafts(examples, others):
    alone = ngram.score(examples, ["new kittens"])
    among = ngram.score(examples, [*others, "new kittens"])
    assert np.isfinite(among).all()
    assert among[-1] == pytest.approx(alone[0])


def test_calibration_recovers_the_true_log_odds():
    random = np.random.default_rng(1)
    scores, contests = random.normal(size=20_000), np.arange(20_000) // 2
    first_wins = random.random(10_000) < expit(0.7 * (scores[::2] - scores[1::2]))
    outcomes = np.column_stack([first_wins, ~first_wins]).ravel().astype(float)
    examples = Examples(scores.astype(object), contests, outcomes, np.ones(20_000), contests % 12)
    assert as_log_odds(scores, examples) / scores == pytest.approx(0.7, abs=0.06)
    assert (as_log_odds(-scores, examples) / -scores > 0).all()
