from pathlib import Path
from typing import Any

import click

from overlift.cli._options import input_options


@click.command("inspect")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@input_options
def command(sources: tuple[str, ...], config: Path | None, **overrides: Any) -> None:
    """Print how an input would be read, as a settings file.

    Save it, edit it, and give it to any command with --config. Any open questions are in it as comments.
    """
    from overlift.cli._asking import has_terminal
    from overlift.inputs.inspection import unanswered_file
    from overlift.questions import OpenQuestions
    from overlift.runs.run import open_run
    from overlift.settings import read_settings

    settings = read_settings(config, **overrides)
    try:
        with open_run(settings) as run:
            source = run.read(sources)
            run.build("experiments")  # So that whatever a report would refuse is refused here too.
    except OpenQuestions as doubts:
        if has_terminal():
            raise
        click.echo(unanswered_file(settings, doubts.questions), nl=False)
        click.echo("The input can be read in more than one way. Answer the questions in this file.", err=True)
        return
    click.echo(source.inspection, nl=False)
