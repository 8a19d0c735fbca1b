"""What overlift asks when an input can be read in two ways, and the settings that answer it."""

import shlex
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from overlift.errors import Refusal
from overlift.settings import Settings
from overlift.text import toml

Result = TypeVar("Result")
# The settings that have an option of their own. `--set` gives any other.
FLAGS = {
    "columns": "--column",
    "only_metrics": "--metric",
    "control": "--control",
    "no_control": "--no-control",
    "time_kind": "--time-kind",
    "ignore_columns": "--ignore-column",
    "ignore_arms": "--ignore-arm",
    "keep_arms": "--keep-arm",
    "ignore_segments": "--ignore-segment",
    "disjoint_segments": "--disjoint-segments",
}


class Option:
    """One reading, in words, and the settings that choose it."""

    def __init__(self, meaning: str, **settings: Any) -> None:
        self.meaning, self.settings = meaning, settings

    @property
    def kept_lead(self) -> str | None:
        """The metric that it names only because the first one named leads the report."""
        named = list(self.settings.get("metrics", {}))
        return named[0] if named[1:] and self.settings["metrics"][named[0]].keys() == {"role"} else None

    @property
    def arguments(self) -> list[str]:
        """The settings as a command line gives them."""
        return [word for name, value in self.settings.items() for word in _arguments(name, value)]


@dataclass
class Question:
    """The likeliest option comes first. With only one, the data has settled it, and nobody is asked."""

    text: str
    options: list[Option]
    # It arises only once so many earlier questions have each been given their first answer.
    follows: int = 0

    @property
    def condition(self) -> str:
        if self.follows < 2:
            return "Only if you chose the first answer to question 1: " * self.follows
        return f"Only if you chose the first answer to each of questions 1 to {self.follows}: "


class OpenQuestions(Refusal):
    def __init__(self, questions: list[Question]) -> None:
        super().__init__(questions)
        self.questions = questions

    def __str__(self) -> str:
        return self.listing(in_python=True)

    def listing(self, in_python: bool = False) -> str:
        count = len(self.questions)
        lines = [
            f"The input can be read in more than one way. Add an option for {'each' if count > 1 else 'this'} question."
        ]
        if self.questions[-1].follows:
            lines.append(
                "If you choose another answer than the first, skip the questions that rest on it, and run again."
            )
        if lead := next(filter(None, (option.kept_lead for each in self.questions for option in each.options)), None):
            lines.append(
                f"The options keep {lead} as the lead metric. To lead with another, put "
                """--set 'metrics.NAME.role="goal"' before them."""
            )
        for number, question in enumerate(self.questions, 1):
            lines += ["", f"{number}. {question.condition}{question.text}"]
            for option in question.options:
                lines += [f"   If {option.meaning}:", f"     {shlex.join(option.arguments)}"]
                if in_python:
                    lines[-1] += f"    (in Python: {', '.join(f'{a}={b!r}' for a, b in option.settings.items())})"
        return str(Refusal("\n".join(line.replace("\n", " ") for line in lines)))


def ask(questions: Iterable[Question]) -> None:
    if found := list(questions):
        raise OpenQuestions(found)


def answered(settings: Settings, option: Option) -> Settings:
    """The controls that several answers name add up, as they do on a command line."""
    controls = list(dict.fromkeys(settings.controls + option.settings.get("control", [])))
    return settings.amended(option.settings | ({"control": controls} if controls else {}))


def settle(read: Callable[[Settings], Result], settings: Settings) -> Result:
    """Read, and read again with whatever the data settles.

    If a question is left, go on with its first answer, so that one refusal can list the questions behind it too.
    """
    asked: list[Question] = []
    while True:
        try:
            result = read(settings)
            break
        except OpenQuestions as doubts:
            questions = [each for each in doubts.questions if not each.options[1:]] or doubts.questions
        except Refusal:
            if not asked:
                raise
            break
        asked = asked + [replace(each, follows=len(asked)) for each in questions if each.options[1:]]
        before = settings
        for question in questions:
            settings = answered(settings, question.options[0])
        if settings == before:
            raise OpenQuestions(asked or questions)
    ask(asked)
    return result


def _arguments(name: str, value: Any) -> Iterator[str]:
    if name not in FLAGS:
        for path, each in toml.leaves({name: value}):
            yield from ("--set", f"{path}={toml.value(each)}")
    elif value is True:
        yield FLAGS[name]
    else:
        pairs = [f"{role}={column}" for role, column in value.items()] if isinstance(value, dict) else value
        for each in [pairs] if isinstance(pairs, str) else pairs:
            yield from (FLAGS[name], each)
