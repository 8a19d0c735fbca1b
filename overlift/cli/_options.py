"""Options that several commands share."""

import functools
import logging
import tomllib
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


def _names(flag: str, meaning: str) -> Callable[[Any], Any]:
    """An option for a setting that is a list, as --ignore-arm is for ignore_arms."""
    return click.option(
        flag,
        flag.strip("-").replace("-", "_") + "s",
        multiple=True,
        metavar="NAME",
        callback=lambda _context, _option, names: list(names) or None,
        help=f"{meaning} Repeatable.",
    )


def _with_any_setting(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds --set, whose settings arrive as keywords too."""

    @click.option(
        "--set", "lines", multiple=True, metavar="KEY=VALUE", help="Any setting, as a line of TOML. Repeatable."
    )
    @functools.wraps(command)
    def call(lines: tuple[str, ...], **options: Any) -> Any:
        for line in lines:
            from overlift.settings import Settings, merge

            try:
                given = tomllib.loads(line)
            except tomllib.TOMLDecodeError as error:
                raise click.BadParameter(
                    f"{line!r} is not TOML, as in 'encoding=\"cp1252\"'", param_hint="--set"
                ) from error
            if unknown := given.keys() - Settings.__struct_fields__:
                raise click.BadParameter(f"there is no setting {min(unknown)!r}", param_hint="--set")
            options = merge(options, given)
        return command(**options)

    return call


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
        help="The column that plays a role, as in arm=variant; or @file, @folder or @sheet. Repeatable.",
    ),
    click.option(
        "--metric",
        "only_metrics",
        multiple=True,
        metavar="NAME",
        callback=lambda _context, _option, names: list(names) or None,
        help="Analyse only this metric. Repeatable.",
    ),
    click.option(
        "--control",
        multiple=True,
        metavar="ARM",
        callback=lambda _context, _option, names: names[0] if len(names) == 1 else list(names) or None,
        help="The name of the control arm, or EXPERIMENT=ARM. Repeatable.",
    ),
    click.option(
        "--no-control", is_flag=True, default=None, help="The arms are peers, except any that --control names."
    ),
    _names("--ignore-column", "Give this column no role."),
    _names("--ignore-arm", "Leave this arm out."),
    _names("--keep-arm", "This arm is real, although it looks like a total or a stray."),
    _names("--ignore-segment", "Leave this segment out."),
    click.option("--disjoint-segments", is_flag=True, default=None, help="No unit is in two segments."),
    click.option(
        "--time-kind",
        type=click.Choice(["cumulative", "cohort", "activity"]),
        help="What a dated row holds: all units so far, those that entered then, or those active then.",
    ),
    _with_any_setting,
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
