"""Rows that hide experiments, name the control, or count outcomes and steps."""

import numpy as np
import pandas as pd
import pytest

import overlift


def pooled(column, values, effects, base=(0.2, 0.2), shuffled=True, seed=0, size=4000):
    random = np.random.default_rng(seed)
    which, is_treated = np.repeat([0, 1], size), random.random(2 * size) < 0.5
    rate = np.array(base)[which] + np.array(effects)[which] * is_treated
    rows = pd.DataFrame(
        {
            "user_id": range(2 * size),
            column: np.array(values)[which],
            "variant": np.where(is_treated, "treatment", "control"),
            "converted": (random.random(2 * size) < rate).astype(int),
        }
    )
    return rows.sample(frac=1, random_state=seed) if shuffled else rows


HIDDEN = {
    "keys": pooled("k", ["exp_001_checkout", "exp_002_search"], [0, 0]),
    "tickets": pooled("k", ["GROW-101", "GROW-117"], [0, 0]),
    "blocks": pooled("k", ["Kasse", "Suche"], [0, 0], shuffled=False),
    "blocks in arms": pooled("k", ["Kasse", "Suche"], [0, 0], shuffled=False).sort_values("variant", kind="stable"),
    "effects": pooled("k", ["Kasse", "Suche"], [0.07, -0.07]),
}


@pytest.mark.parametrize("rows", HIDDEN.values(), ids=HIDDEN)
def test_experiments_with_the_same_arms_and_shares_are_not_pooled_unasked(analyst, rows):
    truth = {key: (len(each), round(each.mean(), 9)) for key, each in rows.groupby(["k", "variant"]).converted}
    assert analyst.build(rows, knows=["experiment=k"]).arms() == truth


ORDINARY = {
    "sorted by country": pooled("country", ["France", "Spain"], [0.07, -0.07], shuffled=False),
    "country codes": pooled("k", ["DE", "FR"], [0.07, -0.07], shuffled=False),
    "a flag": pooled("k", ["yes", "no"], [0.07, -0.07], shuffled=False),
    "devices": pooled("k", ["mobile", "desktop"], [0.07, -0.07], shuffled=False),
    "one lift on two base rates": pooled("k", ["cold", "warm"], [0.02, 0.3], base=(0.04, 0.6)),
    **{f"chance {seed}": pooled("k", ["red", "blue"], [0.03, 0.03], seed=seed) for seed in range(5)},
}


@pytest.mark.parametrize("rows", ORDINARY.values(), ids=ORDINARY)
def test_an_ordinary_attribute_raises_no_question(stage, rows):
    assert stage(rows.to_csv(index=False), only_metrics=["converted"])("experiments", "experiment") == [("export",)]


@pytest.mark.parametrize("options", [[], ["--column", "arm=variant"]])
def test_a_column_that_says_control_for_a_whole_arm_names_the_control(analyst, options):
    rows = (
        "test,variant,users,conversions,role\n"
        "x,A,5000,300,challenger\nx,B,5000,250,control\ny,A,5000,200,Baseline\ny,B,5000,220,challenger\n"
    )
    assert analyst.build(rows, *options).lifts() == {("x", "A"): 0.2, ("y", "B"): 0.1}


def test_a_column_that_marks_only_some_experiments_takes_no_control_away(analyst):
    rows = (
        "test,variant,users,conversions,page\n"
        "x,control,5000,250,Original\nx,B,5000,300,Short\ny,control,5000,200,Blue\ny,B,5000,220,Red\n"
    )
    assert analyst.build(rows).lifts() == {("x", "B"): 0.2, ("y", "B"): 0.1}


@pytest.mark.parametrize("is_aggregated", [False, True])
def test_unit_rows_may_name_the_control_too(analyst, is_aggregated):
    rows = "user_id,variant,role,sales\n1,A,new,3\n2,A,new,6\n3,B,control,2\n4,B,control,4\n"
    out = analyst.folder / "small.csv"
    if is_aggregated:
        assert analyst.run("aggregate", analyst.save(rows), "--out", out).exit_code == 0
    assert analyst.build(out if is_aggregated else rows).lifts() == {("export", "A"): 0.5}


@pytest.mark.parametrize(
    ("header", "yes", "no", "knows"),
    [
        ("converted,count", "yes", "no", []),
        ("converted,users", "1", "0", []),
        ("converted,Anzahl", "1", "0", ["frequency=Anzahl"]),
        ("converted,Anzahl", "yes", "no", ["frequency=Anzahl"]),
        ("bought,count", "true", "false", ["frequency=count"]),
        ("result,count", "gekauft", "nicht gekauft", ["frequency=count"]),
    ],
)
def test_a_frequency_table_is_added_up(analyst, header, yes, no, knows):
    rows = f"group,{header}\ncontrol,{yes},520\ncontrol,{no},9480\ntreatment,{yes},600\ntreatment,{no},9350\n"
    assert analyst.build(rows, knows=knows).arms() == {
        ("export", "control"): (10000, 0.052),
        ("export", "treatment"): (9950, round(600 / 9950, 9)),
    }


def test_a_frequency_table_has_the_moments_of_its_units(analyst):
    random = np.random.default_rng(2)
    units = pd.DataFrame(
        {
            "test": random.choice(["x", "y"], 900),
            "arm": random.choice(["A", "B"], 900),
            "stars": random.integers(1, 6, 900),
        }
    )
    analyst.build(units.value_counts().reset_index(), knows=["value=stars"])
    truth = units.groupby(["test", "arm"]).stars.agg(["size", "mean", "var"]).to_numpy()
    found = [row[2:] for row in analyst.rows("observations", "experiment, arm, units, mean, variance")]
    assert np.array(found, dtype=float) == pytest.approx(truth)


def test_a_frequency_table_does_not_pool_a_column_with_no_role(analyst):
    rows = "k,group,converted,count\n" + "".join(
        f"{test},{arm},1,{count}\n{test},{arm},0,{1000 - count}\n"
        for test, arm, count in [("x", "A", 100), ("x", "B", 120), ("y", "A", 200), ("y", "B", 180)]
    )
    assert analyst.build(rows, knows=["experiment=k"]).lifts() == {("x", "B"): 0.2, ("y", "B"): -0.1}


FUNNEL = (
    "variant,step,users\ncontrol,visit,10000\ncontrol,cart,3000\ncontrol,paid,500\n"
    "treatment,visit,10050\ntreatment,cart,3200\ntreatment,paid,580\n"
)


@pytest.mark.parametrize("step", ["step", "event_name"])
def test_the_largest_step_of_a_funnel_counts_the_units(analyst, step):
    assert analyst.build(FUNNEL.replace("step", step), knows=["funnel"]).arms() == {
        ("export", "control"): (10000, 0.05),
        ("export", "treatment"): (10050, round(580 / 10050, 9)),
    }
    assert analyst.arms("cart")["export", "control"] == (10000, 0.3)


def test_a_funnel_may_be_divided_by_device(analyst):
    rows = "variant,device,step,users\n" + "".join(
        f"{arm},{device},visit,{size}\n{arm},{device},cart,300\n{arm},{device},paid,{paid}\n"
        for arm, paid in (("A", 50), ("B", 60))
        for device, size in (("mobile", 1200), ("desktop", 800))
    )
    found = analyst.build(rows, knows=["funnel", "segment=device"]).arms()
    assert found == {("export", "A"): (2000, 0.05), ("export", "B"): (2000, 0.06)}


@pytest.mark.parametrize("fault", [("treatment,visit,10050\n", ""), ("treatment,visit,10050", "treatment,visit,1005")])
def test_a_funnel_whose_first_step_does_not_hold_the_others_is_refused(stage, fault):
    with pytest.raises(overlift.Refusal, match="largest step"):
        stage(FUNNEL.replace(*fault), columns={"metric": "step", "reached": "users"})


def test_one_column_is_never_both_units_and_conversions(stage):
    with pytest.raises(overlift.Refusal, match="both its units and its conversions"):
        stage(FUNNEL, columns={"units": "users", "conversions": "users"})


def test_a_total_that_is_left_out_is_named(analyst):
    rows = "arm,segment,users,conversions\n" + "".join(
        f"{arm},mobile,601,30\n{arm},desktop,302,10\n{arm},All devices,903,40\n" for arm in "AB"
    )
    assert "'All devices' is left out" in analyst.build(rows).printed


def test_an_encoding_that_failed_is_not_advised(stage):
    rows = "パターン,ユーザー数,conversions\nA,100,5\nB,100,6\n".encode("cp932")
    with pytest.raises(overlift.Refusal, match='encoding = "cp932"'):
        stage(rows)
    assert len(stage(rows, encoding="cp932", columns={"arm": "パターン", "units": "ユーザー数"})("arm_labels")) == 2


STORES = "MarketID,AgeOfStore,Promotion,sales\n" + "".join(
    f"{at % 10 + 1},{at % 7 + 1},{at % 3 + 1},{at}.5\n" for at in range(60)
)


@pytest.mark.parametrize(
    ("rows", "first"),
    [
        ("variant,users,sessions,conversions\nA,100,310,5\nB,100,350,6\n", {"columns": {"units": "users"}}),
        (STORES, {"columns": {"arm": "Promotion"}}),
        (
            "user_id,variant,status\n1,A,won\n2,A,lost\n3,B,won\n4,B,lost\n",
            {"metrics": {"won": {"column": "", "combine": "max", "where": {"status": ["won"]}}}},
        ),
    ],
    ids=["people before sessions", "a treatment before ids", "an outcome in words"],
)
def test_the_likeliest_answer_comes_first(stage, rows, first):
    with pytest.raises(overlift.Refusal) as caught:
        stage(rows)
    assert caught.value.questions[0].options[0].settings == first
    assert "--metric" not in caught.value.questions[0].text
