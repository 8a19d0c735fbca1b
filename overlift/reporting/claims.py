"""What a metric's findings allow one to claim. The figures and the page choose their words by these, so they agree."""

from overlift.engine.tables import Row, Tables
from overlift.text.wording import shorten

RULES = ["fixed_horizon", "peek_every_look", "obrien_fleming", "pocock", "msprt"]
RESULTS = {
    "better": "Better",
    "worse": "Worse",
    "unclear": "No clear difference",
    "untrusted": "Can't be trusted",
    "control": "Control",
    "untested": "Not tested",
}

RULE_MEANINGS = {
    "Always ship the best": "Ship every test's best treatment, significant or not",
    "Always ship, with a text prior": "Always ship, weighing each result with a model's view of its headline",
    "Promised lift above zero": "Ship whenever the lift that overlift promises is positive",
    "80% chance of being better": "Ship when the history's prior gives an 80% chance of a real gain",
    "95% chance of being better": "Ship when the history's prior gives a 95% chance of a real gain",
    "Corrected for arms": "Ship what is significant after correcting for the number of arms",
    "Peek at every look": "Look five times, and ship at the first significant result",
    "O'Brien-Fleming": "Look five times, with a bar that is strict early",
    "Pocock": "Look five times, with the same raised bar each time",
    "mSPRT": "Look five times, with a test that is valid at any time",
}
SPLIT_FAULTS = {
    "stopped": "These tests seem to have been stopped when they reached significance",
    "missing": "This history seems to lack some of its flat tests",
    "noisy": "The A/A tests show more noise than sampling alone would give",
}
TOLD_LOOKS, TOLD_ARMS = 10, 6
"""The cases of peeking and of identical arms that the text and the figures' titles quote."""

SMALL_LOSS = 0.15
"""Winners that clearly lose less than this share of their lift are said to hold up."""


def has_control(t: Tables) -> bool:
    """Whether most experiments have a control."""
    return any(2 * row["controlled_experiments"] > row["analysed_experiments"] for row in t.rows("corpus"))


def baseline(t: Tables) -> str:
    """What lifts are measured against."""
    corpus = t.rows("corpus")
    if not any(row["controlled_experiments"] for row in corpus):
        return "the test's average"
    if all(row["controlled_experiments"] == row["analysed_experiments"] for row in corpus):
        return "the control"
    return "the control, or the test's average where it has none"


def is_dealt_exactly(t: Tables) -> bool:
    """Whether A/A tests are made of real counts. Those made of means only restate normal theory."""
    return all(row["is_dealt_exactly"] for row in t.rows("corpus"))


def split_fault(t: Tables) -> str | None:
    """Which of SPLIT_FAULTS gives both halves of a deal the same luck, if any. No verdict may then rest on a deal."""
    return next((row["fault"] for row in t.rows("split_faults")), None)


def lead_curse(t: Tables) -> Row | None:
    """With a control, what a team would have shipped: the significant winners. Otherwise every winner."""
    for name in ("significant", "all") if has_control(t) else ("all",):
        row = t.row("curse", selection_share=0.5, slice=name)
        if row and row["apparent_lift"] is not None:
            return row
    return None


def lead_estimators(t: Tables) -> str:
    """The slice of `estimators` to quote: with a control, the significant winners, if there are enough."""
    return "significant" if has_control(t) and t.rows("estimators", slice="significant") else "all"


def lead_identical_arms(t: Tables) -> Row:
    """The row of `identical_arms` to quote."""
    return t.row("identical_arms", arms=TOLD_ARMS) or t.rows("identical_arms")[-1]


def curse_grade(row: Row) -> str:
    """What a row of `curse` supports, going by its intervals."""
    low, high = row["share_lost_low"], row["share_lost_high"]
    if row["share_lost"] is None:
        return "no_lift"
    if high is not None and high < SMALL_LOSS:
        return "holds"
    if low is None or low <= 0:
        return "mostly_holds" if high is not None and high < 0.5 else "unclear"
    return "shrinks" if row["held_out_lift_low"] > 0 else "vanishes"


def is_lower_better(t: Tables) -> bool:
    return t.metric is not None and t.rows("metrics")[0]["direction"] < 0


def direction_note(t: Tables) -> str:
    metric = shorten(t.metric or "")
    return (
        f"Lower is better on {metric}, so a positive lift is a fall."
        if is_lower_better(t)
        else f"Higher is better on {metric}."
    )


def good_way(direction: int) -> str:
    return "lower" if direction < 0 else "higher"


def nulls(t: Tables) -> str:
    """What the A/A tests are made of."""
    return "Dealt A/A tests" if is_dealt_exactly(t) else "A/A tests by normal theory"


def estimators(t: Tables) -> list[Row]:
    """The rows of `estimators`, named, from no shrinkage to all."""
    shrunk = "Shrunk (beta-binomial)" if is_dealt_exactly(t) else "Shrunk (normal)"
    names = {"observed": "Its own result", "beta_binomial": shrunk, "test_average": "Its test's average"}
    return [row | {"name": name} for key, name in names.items() for row in t.rows("estimators", estimator=key)]


def in_rule_order(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: RULES.index(row["rule"]))
