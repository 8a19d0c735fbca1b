"""The `overlift` command. Each module here defines one subcommand, and imports heavy libraries only when it runs."""

import importlib
import pkgutil
import shlex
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

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["arguments"] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with refusing_damage():
                return super().invoke(ctx)
        except overlift.Refusal as refusal:
            from overlift.cli import _asking
            from overlift.questions import OpenQuestions

            if not isinstance(refusal, OpenQuestions):
                raise click.ClickException(str(refusal)) from refusal
            if not _asking.has_terminal():
                raise click.ClickException(refusal.listing()) from refusal
            answers = _asking.answers(refusal.questions)
        return self._run_again(ctx, answers)

    def _run_again(self, ctx: click.Context, answers: list[str]) -> Any:
        """The answers are options, so the command that runs now is the one that the user can type next time."""
        from overlift.text.output import printable

        so_far, given = [*(ctx.obj or []), *answers], ctx.meta["arguments"]
        click.echo(f"\nTo give these answers next time, add:\n  {printable(shlex.join(so_far))}\n", err=True)
        end = given.index("--") if "--" in given else len(given)
        with self.make_context(ctx.info_name, [*given[:end], *answers, *given[end:]], obj=so_far) as again:
            return self.invoke(again)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(overlift.__version__, prog_name="overlift")
def main() -> None:
    """Audit a history of A/B tests: how much of each winner's lift is real, and what to promise.

    Start with `overlift report` for a simulated demo, or `overlift report my_export.csv`.
    """
