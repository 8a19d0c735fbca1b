"""Numbers and names as people read them. Every function shows NULL as a dash."""

import math
from collections.abc import Callable, Mapping
from inspect import isfunction
from typing import Any

MISSING = "\N{EN DASH}"

LABELS = {
    "fixed_horizon": "Wait for the end",
    "peek_every_look": "Peek at every look",
    "obrien_fleming": "O'Brien-Fleming",
    "msprt": "mSPRT",
    "beta_binomial": "Beta-binomial",
}


def _show(value: float | None, spec: str) -> str:
    if value is None or math.isnan(value):
        return MISSING
    return format(value, spec).replace("-", "\N{MINUS SIGN}").replace("inf", "\N{INFINITY}")


def percent(value: float | None, digits: int = 1) -> str:
    """0.142 as 14.2%."""
    return _show(value, f"z,.{digits}%")


def share(value: float | None) -> str:
    """0.552 as 55%. What is nearly none or nearly all is not rounded to none or all."""
    if value is not None and 0 < value < 0.01:
        return "<1%"
    return ">99%" if value is not None and 0.99 < value < 1 - 1e-9 else percent(value, 0)


def chance(value: float | None) -> str:
    """As `share`, for a probability, which only rounding can make certain."""
    return share(None if value is None else min(max(value, 0.001), 0.999))


def confidence(alpha: float | None) -> str:
    """The level of the interval that goes with a test: 0.025 as 97.5%."""
    return MISSING if alpha is None else f"{100 * (1 - alpha):g}%"


def lift(value: float | None, digits: int | None = None) -> str:
    """0.142 as +14.2%. Lifts under 1% get a second decimal, and those over 100% none."""
    if digits is None:
        digits = 2 if abs(value or 0) < 0.01 else 1 if abs(value or 0) < 1 else 0
    return _show(value, f"+z,.{digits}%")


def count(value: float | None) -> str:
    """4861 as 4,861."""
    return _show(value, "z,.0f")


def number(value: float | None, figures: int = 3) -> str:
    """At least `figures` significant figures, with no exponent unless the value is tiny."""
    if not value or not math.isfinite(value) or abs(value) < 1e-6:
        return _show(value, f"z.{figures}g")
    return _show(value, f",.{max(0, figures - 1 - math.floor(math.log10(abs(value))))}f")


def precise(value: float | None) -> str:
    return number(value, 4)


def p_value(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.001 else _show(value, ".3f")


def text(value: object) -> str:
    return MISSING if value is None else str(value)


def optional(value: object) -> str:
    """Text that most rows lack."""
    return "" if value is None else str(value)


def label(value: object) -> str:
    """One of overlift's own names, such as a rule's, as a heading. Not for users' text."""
    name = text(value)
    return LABELS.get(name) or (name[:1].upper() + name[1:]).replace("_", " ")


def plural(value: int, noun: str) -> str:
    """1 experiment, 4,861 experiments."""
    return f"{count(value)} {noun}{'' if value == 1 else 's'}"


def shorten(value: str, width: int = 40) -> str:
    """Users' text on one line of bounded width."""
    line = " ".join(value.split())
    return line if len(line) <= width else line[: width - 1] + "\N{HORIZONTAL ELLIPSIS}"


def arm_name(value: str | None) -> str:
    """An arm's name as the subject of a sentence: B is Arm B."""
    name = shorten(text(value))
    return f"Arm {name}" if len(name) < 3 else f"\u201c{name}\u201d"


def interval(row: Mapping[str, Any], column: str, style: str = "lift") -> str:
    """`column`_low to `column`_high, or nothing where the row lacks either."""
    low, high = row.get(f"{column}_low"), row.get(f"{column}_high")
    if low is None or high is None:
        return ""
    return " to ".join(dict.fromkeys(map(FORMATS[style], (low, high))))


def fade(row: Mapping[str, Any]) -> str:
    """What a row of `promise_fade` says of promises, or nothing if there is none."""
    if row.get("kept") is None:
        return ""
    return (
        f"In this history, promises made halfway through a test (day {count(row['halfway_day'])} of "
        f"{count(row['last_day'])}, typically) kept {percent(row['kept'], 0)} of their lift by its end "
        f"({percent(row['kept_low'], 0)} to {percent(row['kept_high'], 0)}). What is left after that is unknown."
    )


FORMATS: dict[str, Callable[..., str]] = {name: each for name, each in globals().items() if isfunction(each)}
"""Every function here by its name, which is how the page's filters and columns ask for one."""
