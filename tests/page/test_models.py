NO_PEERS = {
    "leads": "select '' as experiment, '' as metric, '' as arm, '' as next_arm, 0e0 as lead where false",
    "arm_labels": "select '' as experiment, '' as arm, '' as headline where false",
}


def arm(experiment, name, result, difference, trust="pass", metric="m"):
    lift = {
        "lift": difference,
        "lift_low": difference - 1,
        "promised_lift": 0.0,
        "promised_lift_low": 0.0,
        "promised_lift_high": 0.0,
        "lift_high": difference + 1,
    }
    tested = {"p_value": None if result in ("control", "untested") else 0.5, "difference": difference}
    tested |= {"is_significant": result in ("better", "worse"), "is_improvement": result == "better"}
    words = {"arm": name, "name": name, "note": "", "premises": "", "harmed_guardrails": ""}
    return {"experiment": experiment, "metric": metric, "trust": trust} | words | lift | tested


def test_the_summary_counts_each_experiment_once(run_model):
    arms = [
        arm("won", "a", "better", 2.0), arm("won", "b", "worse", -2.0),
        arm("broken", "a", "better", 2.0, trust="fail"),
        arm("lost", "a", "worse", -2.0), arm("lost", "b", "unclear", 1.0),
        arm("flat", "a", "unclear", 1.0),
        arm("tiny", "a", "untested", 1.0),
    ]  # fmt: skip
    (row,) = run_model(
        "readout_summary", readout_arms=arms, metrics=[{"metric": "m", "direction": 1, "position": 1}], **NO_PEERS
    )
    counts = [row[name] for name in ("experiments", "arms", "wins", "untrusted_wins", "losses", "flat", "best_arm")]
    assert counts == [4, 7, 2, 1, 1, 1, None]


def test_the_best_arm_is_a_significant_one_in_the_metrics_direction(run_model):
    arms = [
        arm("e", "noisy", "unclear", -9.0),
        arm("e", "best", "better", -3.0),
        arm("e", "good", "better", -2.0),
    ]
    (row,) = run_model(
        "readout_summary", readout_arms=arms, metrics=[{"metric": "m", "direction": -1, "position": 1}], **NO_PEERS
    )
    assert (row["best_arm"], row["lift"], row["lift_low"]) == ("best", -3, -4)


def test_the_embedded_sample_fits_its_budget_and_follows_the_seed(run_model):
    lineups = "select 'e' || range as experiment, 'm' as metric, repeat('x', 9900) as details from range(500)"
    one, other = (run_model("replay_sample", {"seed": seed}, replay_lineups=lineups) for seed in (1, 2))
    assert len(one) == len(other) == 120
    assert one != other


def test_a_look_with_no_bound_keeps_its_place(run_model):
    bounds = "select 'pocock' as rule, 10 as looks, range as look, range / 2 as bound from range(3, 11)"
    rules = {row["rule"]: row["bounds"] for row in run_model("replay_rules", stopping_bounds=bounds)}
    assert rules["pocock"] == [None, None, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5]
