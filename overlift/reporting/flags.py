"""The warnings and failed checks, in words for the page and the terminal."""

from collections import Counter

from overlift.engine.tables import Row
from overlift.text.wording import count, label, shorten

NAMES = {
    "aa_test": "A/A test",
    "simpsons_paradox": "Simpson's paradox",
    "twyman": "Twyman's law",
    "novelty": "Novelty or primacy",
    "pre_period_imbalance": "Imbalance before the test",
    "attribute_balance": "Mix of units",
    "declared_window": "Window declared bad",
    "contamination": "Units in several arms",
    "unassigned_units": "Units in no arm",
    "failure_stretch": "Cluster of failures",
}
VERDICTS = {"fail": "Failed check", "warn": "Warning"}
MOST_TOLD = 6
"""With more flags than this, each check is only counted."""


def flagged(checks: list[Row]) -> list[Row]:
    """Those rows of `trust_checks` that fail or warn, the failures first, each with its `kind` and `name`."""
    rows = sorted((row for row in checks if row["verdict"] in VERDICTS), key=lambda row: row["verdict"])
    return [
        row | {"kind": VERDICTS[row["verdict"]], "name": NAMES.get(row["check_name"], label(row["check_name"]))}
        for row in rows
    ]


def counted(flags: list[Row]) -> list[str]:
    """A sentence for the failures and one for the warnings, with the number of tests that each check flags."""
    tallies = {kind: Counter(row["name"] for row in flags if row["kind"] == kind) for kind in VERDICTS.values()}
    return [
        f"{kind}s: {', '.join(f'{name} ({count(tests)})' for name, tests in tally.most_common())}."
        for kind, tally in tallies.items()
        if tally
    ]


def lines(checks: list[Row]) -> list[str]:
    """Every flag with its detail or, if they are many, their counts."""
    flags = flagged(checks)
    if len(flags) > MOST_TOLD:
        return counted(flags)
    return [f"{row['kind']} in {shorten(row['experiment'])}: {row['name']}. {row['detail']}" for row in flags]
