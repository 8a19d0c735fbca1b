from pathlib import Path
from typing import Any

import click

from overlift.cli._options import build_options, format_option
from overlift.text.output import print_rows

history_option = click.option(
    "--history",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder that `overlift report` or `overlift headlines bench` wrote.",
)
model_option = click.option(
    "--model", help="For transformer, an encoder's Hugging Face name or folder. For jev, a model version."
)
pairs_option = click.option(
    "--all-pairs/--best-and-worst",
    default=True,
    help="Ask about every pair of a test's headlines (the default), or only its best and worst.",
)
csv_option = click.option(
    "--format", "output_format", type=click.Choice(["table", "csv", "json"]), default="csv", show_default=True
)


@click.group("headlines")
def command() -> None:
    """Benchmark judges of headlines, and rank drafts."""


@command.command()
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@click.option("--judge", default="ngram", show_default=True, help="ngram, transformer, jev or an imported judge.")
@model_option
@pairs_option
@build_options
@format_option
def bench(sources: tuple[str, ...], judge: str, out: Path | None, output_format: str, **options: Any) -> None:
    """Measure how often a judge picks the better headline, and write the report.

    SOURCE is upworthy, or the path of an export with a headline column. The jev judge sends
    the headlines to TypeSafe's paid service, with the key in TYPESAFE_API_KEY.
    """
    from overlift.inputs import source_name
    from overlift.runs import headlines as actions

    folder = out or Path("reports", source_name(list(sources)))
    rows, reason = actions.summary(folder, actions.bench(sources, folder, judge, **options))
    print_rows(rows, output_format)
    if reason:
        click.echo(f"Skipped the {judge} judge: {reason}", err=True)
    click.echo(f"Wrote {folder / 'report.html'}", err=True)


@command.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@history_option
@click.option("--judge", type=click.Choice(["ngram", "transformer", "jev"]), default="ngram", show_default=True)
@model_option
@csv_option
def score(file: str, history: Path, judge: str, model: str | None, output_format: str) -> None:
    """Rank drafts, the best first. FILE has a headline a line; - is standard input."""
    from overlift.headlines.files import read_drafts
    from overlift.runs import headlines as actions

    with click.open_file(file, encoding="utf-8-sig") as opened:
        drafts = read_drafts(opened, "Standard input" if file == "-" else file)
    print_rows(actions.score(drafts, history, judge, model), output_format)


@command.command()
@history_option
@pairs_option
@csv_option
def export(history: Path, all_pairs: bool, output_format: str) -> None:
    """Print the pairs, in both orders, for another model to judge.

    Fill in each row's probability that the first headline wins, then use `overlift headlines import`.
    """
    from overlift.engine.results import open_history
    from overlift.runs.headlines import questions

    with open_history(history) as tables:
        print_rows([row | {"probability": None} for row in questions(tables, all_pairs)], output_format)


@command.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@history_option
@click.option("--judge", required=True, metavar="NAME", help="The name to report these answers under.")
def import_(file: Path, history: Path, judge: str) -> None:
    """Store another model's answers. FILE is a CSV with the columns question and probability."""
    from overlift.runs.headlines import import_answers

    stored = import_answers(file, history, judge)
    click.echo(
        f"Stored {stored:,} answers. To score them, run:\n"
        f"overlift headlines bench SOURCE --judge {judge} --out {history}",
        err=True,
    )
