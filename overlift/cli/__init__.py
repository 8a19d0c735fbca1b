"""The `overlift` command. Each module here defines one subcommand, and imports heavy libraries only when it runs."""

import importlib
import pkgutil
from typing import Any

import click

import overlift
from overlift.errors import refusing_damage


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(__path__)
        return sorted(module.name for module in modules if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with refusing_damage():
                return super().invoke(ctx)
        except overlift.Refusal as refusal:
            raise click.ClickException(str(refusal)) from refusal


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(overlift.__version__, prog_name="overlift")
def main() -> None:
    """Audit a history of A/B tests: how much of each winner's lift is real, and what to promise.

    Start with `overlift report` for a simulated demo, or `overlift report my_export.csv`.
    """
