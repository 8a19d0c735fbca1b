"""Options that several commands share."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def _roles(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter(f"{pair!r} is not ROLE=NAME, as in arm=variant")
    return {role.strip().lower(): name for role, _, name in (pair.partition("=") for pair in pairs)}


def _show_timings(_context: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted:
        log = logging.getLogger("overlift")
        log.addHandler(logging.StreamHandler())
        log.setLevel(logging.DEBUG)


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


# How to read an export. They arrive as the keywords that overlift.build takes.
input_options = _together(
    click.option(
        "--config", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="A TOML settings file."
    ),
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="ROLE=NAME",
        callback=_roles,
        help="The column that plays a role, as in arm=variant. Repeatable.",
    ),
    click.option(
        "--metric",
        "only_metrics",
        multiple=True,
        metavar="NAME",
        callback=lambda _context, _option, names: list(names) or None,
        help="Analyse only this metric. Repeatable.",
    ),
    click.option("--control", metavar="ARM", help="The name of the control arm."),
    click.option(
        "--time-kind",
        type=click.Choice(["cumulative", "cohort", "activity"]),
        help="What a dated row holds: all units so far, those that entered then, or those active then.",
    ),
)

build_options = _together(
    click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        help="The folder to write to.  [default: reports/<source name>]",
    ),
    input_options,
    click.option("--seed", type=int, help="The seed of every deal.  [default: 20260812]"),
    click.option(
        "--models",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="A folder of your own SQL models to build too.",
    ),
    click.option(
        "--timings",
        is_flag=True,
        expose_value=False,
        callback=_show_timings,
        help="Print the time that each model takes.",
    ),
)

format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
)
