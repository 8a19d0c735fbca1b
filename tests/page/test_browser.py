import numpy as np
import pytest
from scipy import stats

from overlift.engine.results import open_history

LINK = "?experiment=e00003&seed=5#replay"


def test_the_replay_goes_from_a_guess_to_both_halves_by_keyboard(visit):
    page = visit()
    page.fill("#replay-search", "E00004 story")
    page.press("#replay-found button", "Enter")
    assert page.inner_text("#replay-name") == "e00004"
    assert "%" not in page.inner_text("#replay-arms")

    page.keyboard.press("Enter")
    assert "your guess" in page.inner_text("#replay-arms li >> nth=0")
    assert "the best treatment is Story e00004 v2" in page.inner_text("#replay-shipped")
    assert page.locator("#replay-arms .result.real").count() == 0

    page.keyboard.press("Enter")
    assert "Your guess does not win" in page.inner_text("#replay-held-out")
    assert "its honest lift is +" in page.inner_text("#replay-promise")
    assert len(page.get_attribute("#replay-path .path", "points").split()) == 10


def test_resplitting_deals_again_and_the_address_restores_the_split(visit):
    page = visit(LINK)
    first = page.inner_text("#replay-arms")
    page.click("#replay-again")
    second = page.inner_text("#replay-arms")
    assert second != first
    assert "experiment=e00003&seed=6" in page.url
    page.reload()
    assert page.inner_text("#replay-arms") == second
    assert visit(page.get_attribute("#replay-link", "href")).inner_text("#replay-arms") == second
    assert visit(LINK).inner_text("#replay-arms") == first


def test_a_bad_link_says_so_and_a_random_pick_moves_on(visit):
    page = visit("?experiment=nothing&seed=x&metric=nothing")
    assert "no experiment “nothing”" in page.inner_text("#replay-message")
    before = page.inner_text("#replay-name")
    page.click("#replay-random")
    assert page.inner_text("#replay-name") != before


def test_a_broken_experiment_shows_its_flag(visit):
    assert "Fails, sample ratio" in visit("?experiment=e00009&seed=1").inner_text("#replay-flags")


def test_users_text_stays_text(visit, attack):
    page = visit("?experiment=e00007&seed=1")
    assert page.text_content("#replay-arms bdi >> nth=0") == attack
    page.select_option("#metric", attack)
    assert page.locator("img[src=x]").count() == 0
    assert page.title() != "attacked"


def test_switching_the_metric_changes_the_verdict_and_is_kept_in_the_address(visit, attack):
    page = visit()
    assert "winners" in page.inner_text("h1:visible")
    page.select_option("#metric", attack)
    page.reload()
    assert page.inner_text("h1:visible").strip() == "3 of 3 experiments found a clear winner"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_theme_follows_the_system_and_the_button(visit, scheme):
    page = visit(color_scheme=scheme)
    is_white = "getComputedStyle(document.body).backgroundColor === 'rgb(255, 255, 255)'"
    is_inverted = "getComputedStyle(document.querySelector('figure img')).filter.includes('invert')"
    assert (page.evaluate(is_white), page.evaluate(is_inverted)) == (scheme == "light", scheme == "dark")
    page.click("#theme")
    assert (page.evaluate(is_white), page.evaluate(is_inverted)) == (scheme == "dark", scheme == "light")
    page.emulate_media(media="print")
    assert (page.evaluate(is_white), page.evaluate(is_inverted)) == (True, False)


def test_nothing_overflows_a_phone(visit):
    page = visit(LINK, viewport={"width": 340, "height": 700})
    page.evaluate("for (const folded of document.querySelectorAll('details')) folded.open = true")
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_the_deal_is_hypergeometric_at_any_size(visit):
    page = visit()
    draw = "([n, ...of]) => Array.from({length: n}, (_, i) => hypergeometric(generator(`${i}`), ...of))"
    for units, successes, draws in [
        (10, 3, 5),
        (12, 10, 9),
        (3000, 40, 1500),
        (10**6, 400_000, 10**5),
        (10**12, 9000, 10**11),
    ]:
        dealt = page.evaluate(draw, [6000, units, successes, draws])
        # At 1e12 units SciPy's hypergeometric loses precision, and the binomial is within 1e-8 of the truth.
        law = stats.hypergeom(units, successes, draws) if units < 10**9 else stats.binom(successes, draws / units)
        cuts = np.unique(np.round(law.mean() + law.std() * np.linspace(-2.5, 2.5, 12)))
        cuts = cuts[(law.cdf(cuts) > 0) & (law.sf(cuts) > 0)]
        seen = np.bincount(np.searchsorted(cuts, dealt), minlength=len(cuts) + 1)
        assert stats.chisquare(seen, 6000 * np.diff([0, *law.cdf(cuts), 1])).pvalue > 0.001, units
    for certain, counts in [(0, [9, 0, 4]), (4, [9, 9, 4]), (0, [9, 3, 0]), (3, [9, 3, 9]), (0, [0, 0, 0])]:
        assert set(page.evaluate(draw, [5, *counts])) == {certain}


def test_parts_add_up_and_a_half_of_a_mean_varies_by_its_standard_error(visit):
    page = visit()
    deal = "Array.from({length: 4000}, (_, seed) => %s(generator(`${seed}`), Array(10).fill(40), 0.25, 16))"
    counts, totals = (np.array(page.evaluate(deal % name)) for name in ("dealCounts", "dealMean"))
    assert (counts.sum(axis=1) == 100).all()
    assert totals.sum(axis=1) == pytest.approx(100)
    assert stats.kstest(totals[:, :5].sum(axis=1) / 200, "norm", (0.25, 4 / 400**0.5)).pvalue > 0.001


def test_the_browser_and_the_readout_agree_on_every_arm(visit, report):
    scored = visit().evaluate(
        """JSON.parse(document.getElementById("replay-data").textContent).lineups.flatMap((lineup) =>
            lineup.arms.map((arm, place) => [lineup.experiment, lineup.metric, arm, lineup.direction,
                effect(lineup, lineup, place)]).slice(1))"""
    )
    rows = open_history(report).sql("select experiment, metric, arm, lift, p_value from comparisons").fetchall()
    readout = {row[:3]: row[3:] for row in rows}
    assert len(scored) == len(readout) == 66
    for *key, direction, effect in scored:
        lift, p_value = readout[tuple(key)]
        assert direction * effect["lift"] == pytest.approx(lift)
        assert abs(effect["z"]) == pytest.approx(stats.norm.isf(p_value / 2), rel=0.01)


def test_without_a_control_an_arm_is_set_against_the_average_and_tested_against_the_rest(visit):
    lineup = {"units": [1000, 1000, 2000], "means": [0.2, 0.1, 0.1], "direction": 1}
    lineup |= {"has_control": False, "is_counted": True, "has_lift": True}
    effect = visit().evaluate("(lineup) => effect(lineup, lineup, 0)", lineup)
    assert effect["lift"] == pytest.approx(0.2 / 0.125 - 1)
    assert effect["z"] ** 2 == pytest.approx(stats.chi2_contingency([[200, 800], [300, 2700]], correction=False)[0])


def test_a_rule_stops_at_the_first_look_past_its_bound(visit):
    page = visit()
    assert page.evaluate("firstStop([NaN, 9, 1, -3, 4], [2, null, 2, 2, 2])") == 3
    assert page.evaluate("firstStop([1, 1.9], [2, 2])") == -1


TINY = [(300, 2, 300, 9), (300, 0, 300, 7), (12, 11, 9, 3), (40, 1, 4000, 9), (2, 0, 2, 2), (5000, 250, 5000, 310)]


@pytest.mark.parametrize("is_counted", [True, False])
def test_the_browser_and_the_build_judge_alike_at_tiny_counts(visit, sql, is_counted):
    page = visit()
    for control_units, control_hits, units, hits in TINY:
        means, variances = [control_hits / control_units, hits / units], [0.02, 0.05]
        lineup = {"units": [control_units, units], "means": means, "variances": variances, "is_counted": is_counted}
        lineup |= {"direction": 1, "has_control": True}
        arguments = [
            "count" if is_counted else "mean",
            units,
            means[1],
            variances[1],
            control_units,
            means[0],
            variances[0],
        ]
        ((built,),) = sql.execute("select tested_z(?, ?, ?, ?, ?, ?, ?)", arguments).fetchall()
        assert page.evaluate("(lineup) => judgedZ(lineup, lineup, 1)", lineup) == pytest.approx(built, abs=1e-3)
