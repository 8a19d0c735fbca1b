import re

import numpy as np
import pandas as pd
import pytest

import overlift
from overlift.engine.results import open_history
from overlift.engine.tables import Tables
from overlift.headlines.answers import AnswerSheet

FINDINGS = [
    "headline_accuracy",
    "headline_calibration",
    "headline_picks",
    "headline_surest",
    "headline_rules",
]
OVERALL = {"benchmark": "best_against_worst", "split": None, "gap": None}


def arms(*rows):
    return pd.DataFrame(
        [(experiment, str(arm), *rest) for arm, (experiment, *rest) in enumerate(rows)],
        columns=["experiment", "arm", "headline", "image", "units", "conversions"],
    )


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Worked by hand. Test a ranks High, Mid?, Low; test b ranks Up 2, Down."""
    history = arms(
        ("a", "High", "i", 1000, 50),
        ("a", " High ", "i", 1000, 70),
        ("a", "Mid?", "i", 2000, 80),
        ("a", "Low", "i", 2000, 40),
        ("a", "Too few", "i", 999, 500),
        ("b", "Up 2", "j", 1000, 33),
        ("b", "Down", "j", 1000, 27),
        ("two images", "One", "i", 1000, 10),
        ("two images", "Other", "j", 1000, 90),
        ("no image", "This", None, 1000, 10),
        ("no image", "That", None, 1000, 90),
        ("tie", "Same", "i", 1000, 10),
        ("tie", "Alike", "i", 2000, 20),
    )
    folder = tmp_path_factory.mktemp("small")
    questions = [(one, other) for test in (["High", "Mid?", "Low"], ["Up 2", "Down"]) for one in test for other in test]
    liking = {"High": 2, "Mid?": 3, "Low": 0, "Up 2": 1, "Down": 0}
    AnswerSheet(folder, "second").update(dict.fromkeys(questions, 0.1))
    AnswerSheet(folder, "liking").update({(a, b): 0.45 + 0.1 * (liking[a] - liking[b]) for a, b in questions})
    AnswerSheet(folder, "one_order").update({("High", "Low"): 0.9})
    return Tables(open_history(overlift.build(history, folder, select=FINDINGS)))


def test_pairs_hold_the_image_constant_and_merge_arms_with_one_text(small):
    pairs = [(p["better"], p["worse"], p["is_best_against_worst"], p["gap"]) for p in small.rows("headline_pairs")]
    assert pairs == [
        ("High", "Mid?", False, "2 to 4"),
        ("High", "Low", True, "4 and over"),
        ("Mid?", "Low", False, "2 to 4"),
        ("Up 2", "Down", True, "under 1"),
    ]
    assert small.row("headline_pairs", better="High", worse="Low")["z"] == pytest.approx(
        0.04 / (0.04 * 0.96 / 1000) ** 0.5
    )


def test_a_judge_that_always_picks_the_second_slot_scores_exactly_chance(small):
    for row in small.rows("headline_accuracy", judge="second"):
        assert (row["accuracy"], row["follows_order"]) == (0.5, 1)
        assert row["first_slot"] == pytest.approx(0.1)
    pick = small.row("headline_picks", judge="second", headlines=None)
    assert pick["picks_best"] == pytest.approx((1 / 3 + 1 / 2) / 2) == pick["by_chance"]
    assert pick["real_lift"] == pytest.approx(0)


def test_both_orders_are_averaged_and_one_order_is_not_enough(small):
    assert small.row("headline_judgements", judge="liking", better="High", worse="Low")["probability"] == pytest.approx(
        0.7
    )
    every = small.row("headline_accuracy", judge="liking", benchmark="all_pairs", gap=None)
    assert (every["pairs"], every["accuracy"], every["first_slot"]) == (4, 0.75, pytest.approx(0.45))
    assert small.row("headline_accuracy", judge="liking", **OVERALL)["accuracy"] == 1
    assert not small.rows("headline_accuracy", judge="one_order")


def test_a_pick_earns_its_lift_over_a_random_pick(small):
    pick = small.row("headline_picks", judge="liking", headlines=None)
    assert pick["picks_best"] == 0.5
    assert pick["real_lift"] == pytest.approx((0.04 / 0.04 - 1 + 0.033 / 0.03 - 1) / 2)


def test_confidence_bands_and_the_surest_picks(small):
    bands = small.rows("headline_calibration", judge="liking", benchmark="all_pairs")
    assert [(row["band"], row["pairs"], row["accuracy"]) for row in bands] == [
        (0.6, 2, 0.5),
        (0.7, 1, 1),
        (0.8, 1, 1),
    ]
    assert [row["picked"] for row in small.rows("headline_surest", judge="liking")] == ["High", "Up 2"]


def test_too_few_stories_skip_training_with_a_reason(small):
    assert not small.rows("headline_accuracy", judge="ngram")
    assert "at least 20 stories" in small.why_empty("headline_examples")


def test_no_headlines_skip_with_a_reason(built, simulate):
    tables = Tables(built(simulate().drop(columns="headline"), select=[*FINDINGS, "text_prior_lift"], no_control=True))
    assert {tables.why_empty(name) for name in [*FINDINGS, "text_prior_lift"]} == {"the input has no headline column"}


@pytest.mark.parametrize(
    ("headline", "rules"),
    [
        ("Don't Stop, It's The Kids' Turn", {"has_quote_mark"}),
        ("He Said 'No Way' Twice", {"has_quote_mark", "has_quotation"}),
        ("\u201cNo\u201d, She Said", {"has_quotation"}),
        ("Is YOUR Dog 7?", {"says_you", "has_capitals", "has_digit", "has_question_mark"}),
        ("Young US Bayou", set()),
    ],
)
def test_rules_of_thumb(sql, headline, rules):
    ((followed,),) = sql.execute("select rules_of_thumb(?)", [headline]).fetchall()
    assert followed.pop("longer") == len(headline)
    assert {rule for rule, follows in followed.items() if follows} == rules


def test_ngrams_learn_a_planted_word_from_means_where_lower_is_better(built, simulate):
    history = simulate(arms=2).assign(metric="wait", mean=lambda rows: 1 - rows.conversions / rows.units, variance=0.04)
    history["split"] = np.repeat(["x", "y"], 60)
    settings = {"metrics": {"wait": {"direction": "lower"}}}
    tables = Tables(built(history.drop(columns="conversions"), select=FINDINGS, **settings))
    clear = [row for row in tables.rows("headline_judgements") if row["better"][-7:] != row["worse"][-7:]]
    assert len(clear) > 20
    assert all(row["better"].endswith("kittens") and row["credit"] == 1 for row in clear)
    by_split = tables.rows("headline_accuracy", benchmark="best_against_worst", gap=None)
    assert [row["split"] for row in by_split] == [None, "x", "y"]
    assert by_split[0]["pairs"] == by_split[1]["pairs"] + by_split[2]["pairs"]


def test_rerun_stories_teach_nothing_where_words_mean_nothing(built, simulate):
    """Each test is here twice, so a judge that trained on the other copy would be right nearly always."""
    once = simulate(tests=300, arms=2, effect=0, width=0.25, units=20_000)
    again = once.assign(experiment=once.experiment + " again", headline=once.headline.str.title() + " now!")
    tables = Tables(built(pd.concat([once, again]), select=FINDINGS))
    overall = tables.row("headline_accuracy", **OVERALL)
    assert overall["accuracy_low"] < 0.5 < overall["accuracy_high"]
    # The copies add no evidence, so the interval is that of 300 pairs, not 600.
    assert overall["accuracy_high"] - overall["accuracy_low"] == pytest.approx(1.96 / 300**0.5, rel=0.1)


def test_the_text_prior_recovers_a_known_width_and_earns_a_known_lift(built, simulate):
    tables = Tables(built(simulate(tests=600, arms=2, effect=0.5, width=0.1), select=["text_prior_lift"]))
    # A test's levels are 1 and 1, or 1 and 1.5: with the text alone, half of the picks earn 1.5 / 1.25.
    none, early, *_, half = tables.rows("text_prior_lift")
    assert none["with_text"] == pytest.approx(0.1, abs=0.015)
    assert none["without_text_low"] < 0 < none["without_text_high"]
    assert none["relative_gain"] is None
    assert early["gain_low"] > 0
    assert half["gain"] < early["gain"]
    assert [fit["prior_width"] for fit in tables.rows("text_prior_fits")] == pytest.approx([0.1] * 12, abs=0.025)


def test_posteriors_weigh_the_prior_and_the_data_by_precision(sql):
    query = "select text_posterior(?, 0.3, 1, 'count', 100, ?, ?, null)"
    # The noise of each lift is 0.9 / (100 * 0.1), the same as the prior's variance.
    cases = [(0.1, 0.05, 0.1), (-0.1, 0.15, 0.1), (0.1, 0.0, 0.0), (-0.1, 0.0, 0.0)]
    assert [sql.execute(query, case).fetchone()[0] for case in cases] == pytest.approx([-0.2, 0.2, 0.1, -0.1])


def test_upworthy_matches_the_published_pairs_and_rules(upworthy):
    tables = Tables(upworthy)
    overall = tables.row("headline_accuracy", judge="ngram", **OVERALL)
    assert overall["pairs"] == 2295
    assert overall["accuracy"] > 0.67
    reference = {
        "has_digit": (382, 0.581),
        "longer": (2205, 0.554),
        "has_quote_mark": (834, 0.525),
        "says_you": (635, 0.506),
        "has_capitals": (162, 0.377),
        "has_question_mark": (557, 0.343),
    }
    for rule, (pairs, accuracy) in reference.items():
        row = tables.row("headline_rules", rule=rule, split=None)
        assert (row["pairs"], row["accuracy"]) == (
            pytest.approx(pairs, abs=3),
            pytest.approx(accuracy, abs=0.003),
        )
    for band in tables.rows("headline_calibration", judge="ngram", benchmark="best_against_worst"):
        assert band["accuracy_low"] < band["confidence"] < band["accuracy_high"]
    assert tables.row("text_prior_lift", judge="ngram", split=None, selection_share=0.05)["relative_gain"] > 0.2


def test_upworthy_folds_share_no_headline(upworthy):
    folds = {}
    for row in Tables(upworthy).rows("headline_examples"):
        folds.setdefault(re.sub(r"\W", "", row["headline"].lower()), set()).add(row["fold"])
    assert len(folds) > 10_000
    assert all(len(held_in) == 1 for held_in in folds.values())


def test_the_text_prior_joins_the_back_test_only_where_there_are_headlines(built, simulate):
    history = simulate(tests=200, arms=2, effect=0.5, units=1000)
    gains = [
        {
            row["rule"]: row["split_gain"]
            for row in Tables(built(rows, select=["decision_rules"], no_control=True)).rows("decision_rules")
        }
        for rows in (history, history.drop(columns="headline"))
    ]
    assert gains[0].pop("Always ship, with a text prior") > gains[0]["Always ship the best"]
    assert gains[0].keys() == gains[1].keys()
