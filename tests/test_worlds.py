"""Promises in histories like real teams': stopped early, noisy, incomplete, and changing."""

import json
from dataclasses import replace

import duckdb
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from histories import conversions, row, rows

import overlift
from benchmarks import default_prior, promises
from benchmarks.worlds import TRUTHS, World, several_arms, simulate
from overlift.cli import main
from overlift.engine.results import open_history
from overlift.stats.smooth import PUBLIC_SCALE

PROMISE = ["promised_lift", "promised_low", "promised_high", "prob_better"]


def export(world, histories=1, seed=3):
    return simulate(world, histories, seed).drop(columns=TRUTHS)


def printed(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0 and "could not be" not in result.output, result.output
    return result.stdout


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("Faint lifts", "units > 0"),
        ("Tests sized for their lifts", "size < 1 / 3"),
        ("Stopped at the first p < 0.05", "units > 0"),
        ("Variance 2 times, 20 A/A tests", "units > 0"),
        ("Ideas run out", "age < 1 / 3"),
        ("A bold team and a timid one", "team == 'timid'"),
    ],
)
def test_shipped_winners_get_what_they_are_promised(name, part):
    """The benchmark has the histories to measure these finely. Here each figure gets two standard errors."""
    _, found = promises.measure(simulate(promises.WORLDS[name], 60, seed=4), part)
    assert found["shipped"] > 60
    assert abs(found["bias"]) < max(found["true_lift"] / 5, 0.004) + 2 * found["bias_error"]
    assert found["coverage"] > 0.9 - 2 * np.sqrt(0.09 / found["shipped"])


@pytest.mark.parametrize("name", ["Stopped at the first p < 0.05", "Variance 2 times, 20 A/A tests"])
def test_the_total_and_a_rules_advantage_cover_the_truth(name):
    (found,) = promises.measure(simulate(promises.WORLDS[name], 25, seed=5), is_whole=True)
    assert min(found["total_coverage"], found["rule_coverage"]) >= 0.84


def test_with_no_history_a_promise_is_far_nearer_than_the_observed_lift():
    (found,) = promises.measure(simulate(promises.BASE, 60, seed=6), has_history=False)
    assert found["rmse_ratio"] <= 0.65 and found["coverage"] >= 0.9


def test_the_default_prior_is_the_best_fit_to_the_public_data(upworthy, asos):
    fits = default_prior.fits(upworthy, asos)
    assert max(fits, key=fits.get) == PUBLIC_SCALE


@pytest.mark.parametrize(
    ("world", "cause", "least", "most"),
    [
        (World(), None, 0.97, 1),
        (World(tests=1000, centre=0.03, scale=0.005, size_power=1), None, 0.9, 1),
        (World(stops="any"), "stopped", 0.95, 1),
        (World(stops="any", stop_z=1.645), "stopped", 0.95, 1),
        (World(stops="wins", tests=200), "stopped", 0.8, 1),
        (World(missing=0.75, tests=1500), "missing", 0.8, 1),
        (World(missing=1, tests=200), "missing", 0.9, 1),
    ],
)
def test_stopping_and_gaps_in_the_record_are_told_from_a_clean_history(built, world, cause, least, most):
    found = built(export(world, 20), select="selection_signs").table("selection_signs").select("cause").fetchall()
    assert least <= np.mean([each == (cause,) for each in found]) <= most


@pytest.mark.parametrize("for_results", [True, False])
def test_planned_sizes_show_stops_that_no_threshold_does(built, for_results):
    """Twelve tests end at half their size: those with a large effect, or else any twelve."""
    is_large, is_short = np.arange(60) < 12, np.arange(60) < 12 if for_results else np.arange(60) % 5 == 0
    rates = 0.05 * np.c_[np.ones(60), 1 + 0.4 * is_large]
    history = conversions(rates, 60, np.where(is_short, 10_000, 20_000)[:, None], control=True)
    found = row(built(history.assign(planned_units=40_000), select="selection_signs"), "from selection_signs")
    assert (found["cut_short"], found["cause"]) == (12, "stopped" if for_results else None)


@pytest.mark.parametrize(
    ("world", "words"),
    [
        (World(stops="any"), "Tests stopped early"),
        (World(missing=1, tests=300), "Flat tests are missing"),
        (World(dispersion=4, aa_tests=30), "The tests, intervals, promises and totals allow for that"),
    ],
)
def test_no_verdict_rests_on_a_split_whose_halves_share_their_luck(tmp_path, world, words):
    export(world).to_csv(tmp_path / "past.csv", index=False)
    said = " ".join(printed("report", tmp_path / "past.csv", "--out", tmp_path / "out").split())
    assert words in said and ". Expect +" in said
    assert not any(each in said for each in ("they deliver", "is luck", "Averaged over deals"))


def test_rules_that_ship_the_same_arms_gain_the_same(built):
    """Every effect is clear on all the traffic, though half of it would often miss one."""
    history = conversions([0.2, 0.2], 30, 20_000, control=True)
    history["conversions"] = 4000 + np.tile([0, 230, 0, -230], 15)
    results = built(history, select=["recommended_rule", "decision_rules"])
    advice = row(results, "from recommended_rule")
    assert (advice["rule"], advice["is_clear"], advice["advantage"]) == ("p < 0.05", False, 0)
    bold = row(results, "from decision_rules where rule = 'Promised lift above zero'")
    assert (bold["ship_rate"], bold["advantage"]) == (0.5, 0) and bold["split_advantage"] > 0.005


@pytest.mark.parametrize(("later_lift", "kept"), [(0.1, 1), (0.0, 0.5)])
def test_a_mid_test_promise_is_set_beside_what_was_left_of_it(tmp_path, later_lift, kept):
    days = [
        conversions([0.1, 0.1 * (1 + (0.1 if day <= 2 else later_lift))], 40, 100_000, seed=day, control=True).assign(
            cohort=day
        )
        for day in range(1, 5)
    ]
    pd.concat(days).to_csv(tmp_path / "past.csv", index=False)
    folder = overlift.build(
        tmp_path / "past.csv", tmp_path / "out", select=["promise_fade", "priors", "metrics"]
    ).parent
    fade = row(open_history(folder), "from promise_fade")
    assert (fade["experiments"], fade["halfway_day"], fade["last_day"]) == (40, 2, 4)
    assert fade["kept"] == pytest.approx(kept, abs=0.07)
    days[0].head(2).drop(columns="cohort").to_csv(tmp_path / "new.csv", index=False)
    assert f"(day 2 of 4, typically) kept {fade['kept']:.0%}" in printed(
        "promise", tmp_path / "new.csv", "--history", folder
    )


def test_duplicate_arms_that_disagree_widen_a_promise_but_do_not_move_it(built):
    """Every arm has twice the variance of sampling. As pure noise, that would leave nothing to promise."""
    rng = np.random.default_rng(7)
    history = conversions(
        0.05 + np.sqrt(0.05 * 0.95 / 20_000) * rng.standard_normal((600, 3)), 600, 20_000, control=True
    )
    winners = "from arm_estimates where observed_lift > 0.15 order by experiment, arm"
    plain = built(history, select="arm_estimates").sql(winners).df()
    doubted = built(history.assign(headline=np.tile(["a", "b", "b"], 600)), select="arm_estimates").sql(winners).df()
    assert len(plain) > 10 and list(doubted.promised_lift) == pytest.approx(list(plain.promised_lift), abs=0.004)
    assert (plain.promised_low > 0).all() and (doubted.promised_low < 0).all()


def test_a_promise_after_cuped_covers_a_large_lift(built):
    random, index = np.random.default_rng(9), np.arange(800 * 200)
    past = random.normal(10, 5, len(index))
    gains = random.normal(5, 1, 800)
    spend = 10 + 0.98 * (past - 10) + random.normal(0, 1, len(index)) + gains[index // 200] * (index % 2)
    frame = pd.DataFrame(
        {"experiment": index // 200, "arm": np.where(index % 2, "b", "control"), "past": past, "spend": spend}
    )
    results = built(frame, select="arm_estimates", metrics={"spend": {"pre_period": "past"}}, only_metrics=["spend"])
    found = results.sql("from arm_estimates where not is_control order by experiment::int").df()
    assert pd.Series(gains / 10).between(found.promised_low, found.promised_high).mean() == pytest.approx(
        0.95, abs=0.025
    )


def everything_at_once():
    world = World(decay=0.2, boldness=4, size_power=0.7, dispersion=2, aa_tests=20)
    history = export(replace(world, tests=200)).drop(columns="metric")
    number = history.experiment.astype(int)
    kind = np.where(history.kind == "aa", "aa", np.where(number % 3, "copy", "pricing"))
    return history.assign(kind=kind, planned_units=history.units * np.where(number % 4, 2, 5))


def peers():
    history = several_arms("mostly null", 60, seed=8, has_control=False, arms=(2, 12))
    return history.assign(conversions=(history.units * history["mean"]).round())[
        ["experiment", "arm", "is_control", "units", "conversions"]
    ]


@pytest.mark.parametrize("make", [everything_at_once, peers])
def test_the_command_and_the_macro_repeat_the_build(tmp_path, make):
    make().to_csv(tmp_path / "past.csv", index=False)
    file = overlift.build(tmp_path / "past.csv", tmp_path / "out", select=["arm_estimates", "experiments", "arms"])
    stored = {(each["experiment"], each["arm"]): each for each in rows(open_history(file), "from arm_estimates")}
    answers = json.loads(printed("promise", tmp_path / "past.csv", "--history", file.parent, "--format", "json"))
    with duckdb.connect(file, read_only=True) as plain:
        answers += rows(
            plain,
            """
            with given as (
                select experiment, kind, team, started, planned_units, has_control, list(arm) as names,
                    list(units) as units, list(conversions) as conversions
                from (from arms order by experiment, is_control desc, arm) join experiments using (experiment)
                group by all order by experiment limit 20
            )
            select experiment, names[position] as arm, macro.*
            from given, promise(
                given.units, given.conversions, has_control := given.has_control, for_kind := given.kind,
                for_team := given.team, for_date := given.started, planned_units := given.planned_units
            ) as macro
            """,
        )
        assert rows(plain, "from priors where shared is null")
    for each in answers:
        expected = stored[each["experiment"], each["arm"]]
        assert [each[name] for name in PROMISE] == pytest.approx([expected[name] for name in PROMISE], abs=2e-4)


@pytest.mark.parametrize(("teams", "found"), [("aabb", ["a", "b"]), ("abab", [None, None])])
def test_a_team_is_a_column_that_no_experiment_has_two_values_of(built, teams, found):
    history = conversions([0.05, 0.06], 2, control=True).assign(Team=list(teams))
    assert list(built(history, select="experiments").table("experiments").df().team.replace({np.nan: None})) == found


def test_neither_alpha_nor_a_plan_that_was_overrun_hides_early_stops(built):
    history, tables = export(World(stops="any", users=(80_000, 80_000))), ["arm_estimates", "selection_signs"]
    plain, *others = (
        built(each, select=tables, alpha=alpha)
        for each, alpha in [(history, 0.05), (history, 0.1), (history.assign(planned_units=40_000), 0.05)]
    )
    promised = "select avg(promised_lift) as lift from arm_estimates where observed_lift > 0.1"
    for other in others:
        assert row(other, "from selection_signs")["cause"] == "stopped"
        assert row(other, promised)["lift"] == pytest.approx(row(plain, promised)["lift"], abs=0.004)


def test_a_mistyped_year_and_a_kinds_letter_case_change_little(built):
    history = export(World(decay=0.05, tests=300))
    history["kind"] = np.where(history.experiment.astype(int) % 2, "UI", "Price")
    typed = history.assign(
        started=history.started.mask(history.experiment == "0", pd.Timestamp("1970-01-01").date()),
        kind=history.kind.mask(history.experiment.astype(int) % 3 == 0, history.kind.str.lower()),
    )
    traits = "select any_value(trend) as trend, count(distinct kind) as kinds from priors"
    clean, found = (row(built(each, select="priors"), traits) for each in (history, typed))
    assert found == pytest.approx(clean, abs=0.05) and found["trend"] == pytest.approx(np.log(0.05) / 4, abs=0.25)


@pytest.mark.parametrize("column", ["kind", "team"])
def test_a_label_that_every_test_has_changes_no_total(built, column):
    history, total = export(World(tests=300, scale=0.04)), "select columns('^honest_lift') from impact"
    plain, labelled = (row(built(each, select="impact"), total) for each in (history, history.assign(**{column: "x"})))
    assert labelled == pytest.approx(plain, abs=0.003)


@pytest.mark.parametrize("first_gap", [0, -600])
def test_a_few_quiet_aa_tests_invent_no_noise_even_beside_a_broken_one(built, first_gap):
    rates = 0.05 * np.c_[np.ones(45), np.random.default_rng(1).normal(1.01, 0.06, 45)]
    quiet = conversions([0.05, 0.05], 5, 20_000, control=True)
    quiet = quiet.assign(
        experiment="aa" + quiet.experiment, kind="aa", conversions=[1000, 1030 + first_gap, *[1000, 1030] * 4]
    )
    results = built(pd.concat([conversions(rates, 45, 20_000, control=True), quiet]), select="priors")
    assert row(results, "select max(dispersion) as most from priors")["most"] < 1.15


def test_the_share_of_wins_follows_each_teams_lifts(built):
    is_bold = np.arange(150) % 3 == 0
    lifts = np.random.default_rng(2).normal(0.08 * is_bold, np.where(is_bold, 0.02, 0.002))
    history = conversions(0.05 * np.c_[np.ones(150), 1 + lifts], 150, 100_000, control=True)
    results = built(history.assign(team=np.repeat(np.where(is_bold, "bold", "timid"), 2)), select="outcome_shares")
    assert row(results, "from outcome_shares where outcome = 'win'")["estimated_share"] == pytest.approx(1 / 3, abs=0.1)


def test_a_lift_over_a_control_with_no_conversions_enters_no_total_and_no_rule(built):
    history = conversions([0.002, 0.002], 30, 20_000, control=True)
    history.loc[:3, "conversions"] = [0, 12, 1, 14]
    results = built(history, select=["impact", "decision_rules"])
    assert row(results, "select count(*) as n from shipped_winners where experiment <= 'e00001'")["n"] == 0
    assert row(results, "select max(gain_high - gain_low) as width from decision_rules")["width"] < 0.5
