"""`overlift plan`: its options, and how a plan is shown."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from overlift.cli._options import format_option
from overlift.errors import Refusal
from overlift.text import wording
from overlift.text.output import print_rows, printable

MOST_LOOKS = 1000

LINES: dict[str, tuple[str, Callable[[Any], str]]] = {
    "lift": ("Lift to detect", wording.lift),
    "power": ("Power", wording.percent),
    "alpha_per_comparison": ("Alpha of each comparison", wording.number),
    "control_units": ("Units in the control", wording.count),
    "treatment_units": ("Units in each treatment", wording.count),
    "total_units": ("Units in all", wording.count),
    "units_to_assign": ("Units to assign, so that those trigger", wording.count),
    "days": ("Days", wording.count),
    "inflation": ("Largest size, over a one-look test's", "{:.4f}".format),
    "expected_without_effect": ("Expected size over it, with no effect", "{:.4f}".format),
    "expected_with_effect": ("Expected size over it, with the effect", "{:.4f}".format),
    "expected_units_without_effect": ("Expected units, with no effect", wording.count),
    "expected_units_with_effect": ("Expected units, with the effect", wording.count),
    "metric": ("By the history of the metric", printable),
    "chance_of_win": ("Chance that a treatment wins", wording.percent),
    "chance_of_real_win": ("Chance that it wins and is truly better", wording.percent),
    "apparent_lift_of_win": ("Lift that a win will show", wording.lift),
    "real_lift_of_win": ("Lift that it will really have", wording.lift),
    "exaggeration": ("Exaggeration (times)", wording.number),
}


class Number(click.types.FloatParamType):
    """A finite number within bounds, which may be written as a percentage."""

    name = "number"

    def __init__(self, low: float = -1e15, high: float = 1e15, *, is_lift: bool = False) -> None:
        self.low, self.high, self.is_lift = low, high, is_lift

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        text = str(value).strip()
        try:
            number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        except ValueError:
            number = math.nan
        if not self.low <= number <= self.high or abs(number) < 1e-15:
            self.fail(f"{text!r} is not a number from {self.low:g} to {self.high:g}, other than 0.", param, ctx)
        if self.is_lift and abs(number) >= 1 and not text.endswith("%"):
            self.fail(f"{text!r} is ambiguous: write {text}% or {number:.0%}.", param, ctx)
        return number


@click.command(context_settings={"show_default": True})
@click.option("--baseline", type=Number(), help="The control's conversion rate, as 0.05 or 5%; with --sd, its mean.")
@click.option("--sd", type=Number(0), help="For a mean: the standard deviation of one unit.")
@click.option("--lift", type=Number(-100, 100, is_lift=True), help="The relative lift to detect, as 0.05 or 5%.")
@click.option("--units", type=click.IntRange(2, 10**12), help="The units per arm that you have, on average.")
@click.option("--lower-is-better", is_flag=True, help="Plan for a fall, as a negative --lift does.")
@click.option("--alpha", type=Number(0.0001, 0.3), default=0.05, help="The false positive rate, over all arms.")
@click.option("--power", type=Number(0.5, 0.999), default=0.8, help="The chance of detecting the lift.")
@click.option("--sided", type=click.IntRange(1, 2), default=2, help="A one- or two-sided test.")
@click.option("--arms", type=click.IntRange(2, 1000), default=2, help="The arms, counting the control.")
@click.option("--control-share", type=Number(0.0001, 0.9999), help="The control's share.  [default: equal]")
@click.option(
    "--trigger-rate",
    type=Number(0, 1),
    default=1,
    help="The share of units that trigger. --baseline, --lift and --units are then about those units.",
)
@click.option("--daily-units", type=Number(0), help="The units assigned each day, to all arms together.")
@click.option("--looks", type=click.IntRange(1, MOST_LOOKS), help="Stop early, at this many equally spaced looks.")
@click.option("--fractions", metavar="LIST", help="Or at these shares of the units, as in 0.3,0.6,1.")
@click.option(
    "--boundary",
    default="ld_obf",
    metavar="NAME",
    help="ld_obf, ld_pocock, kim_demets_power, hwang_shih_decani, obrien_fleming, pocock or wang_tsiatis.",
)
@click.option("--parameter", type=float, help="The boundary's parameter, if it has one.")
@click.option("--history", type=click.Path(path_type=Path), metavar="DIR", help="A report's folder, for the odds.")
@click.option("--metric", help="The history's metric.  [default: its first]")
@format_option
def command(output_format: str, looks: int | None, fractions: str | None, **options: Any) -> None:
    """Size an experiment, and say what to expect of it.

    \b
    overlift plan --baseline 5% --lift 5%        the units needed
    overlift plan --baseline 5% --units 50000    the detectable lift
    overlift plan --looks 5                      bounds for stopping early
    """
    from overlift.runs.plan import Request, plan

    options["control_share"] = options["control_share"] or 1 / options["arms"]
    options["fractions"] = _fractions(looks, fractions)
    summary, rows = plan(Request(**options))
    if output_format != "table":
        print_rows([summary | row for row in rows], output_format)
        return
    for name, (label, show) in LINES.items():
        if name in summary:
            click.echo(f"{label:<40}{show(summary[name]):>12}")
    if len(rows) > 1:
        click.echo()
        print_rows(rows, output_format)


def _fractions(looks: int | None, listed: str | None) -> list[float]:
    if listed is None:
        return [(look + 1) / (looks or 1) for look in range(looks or 1)]
    fractions = [Number(0, 1).convert(part, None, None) for part in listed.replace(";", ",").split(",")]
    if looks or fractions[-1] != 1 or len(fractions) > 50:
        raise Refusal("--fractions takes up to 50 shares, the last of them 1, in place of --looks.")
    return fractions
