"""Puts open questions to the user, if there is one at a terminal."""

import sys

import click

from overlift.questions import Question
from overlift.text.output import printable

OTHER_COLUMN = "=NAME"


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def answers(questions: list[Question]) -> list[str]:
    """The options that say what the user chose. A question that follows from another waits for that one's answer."""
    arguments: list[str] = []
    for question in (each for each in questions if not each.follows):
        if "--no-control" in arguments and "no_control" in question.options[-1].settings and not _is_more_wanted():
            break
        click.echo(f"\n{printable(question.text)}", err=True)
        for number, option in enumerate(question.options, 1):
            click.echo(f"  {number}. {printable(option.meaning)}", err=True)
        chosen = click.prompt("Which is it?", type=click.IntRange(1, len(question.options)), err=True)
        for word in question.options[chosen - 1].arguments:
            name = click.prompt("Its name", err=True) if word.endswith(OTHER_COLUMN) else None
            arguments.append(word.removesuffix("NAME") + name if name else word)
    return arguments


def _is_more_wanted() -> bool:
    return not click.confirm("\nAre the arms of all other such experiments peers too?", default=True, err=True)
