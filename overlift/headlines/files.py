"""Reads the files that users hand to the headline commands: drafts, and another model's answers."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from overlift.errors import Refusal
from overlift.headlines.answers import Question
from overlift.inputs.delimited import read_delimited
from overlift.inputs.files import File
from overlift.text.wording import shorten

LONGEST_DRAFT = 2_000


def read_drafts(file: Iterable[str], name: str) -> list[str]:
    """A headline a line. Blank lines are skipped."""
    try:
        lines = [line.strip() for line in file]
    except UnicodeError as error:
        raise Refusal(f"{name} is not UTF-8 text. Save it as UTF-8, a headline a line.") from error
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_DRAFT:
            raise Refusal(f"{name}, line {number}: a headline can have at most {LONGEST_DRAFT:,} characters.")
    if not any(lines):
        raise Refusal(f"{name} is empty. Write a headline a line.")
    return list(filter(None, lines))


def read_answers(file: Path, questions: Mapping[str, Question]) -> dict[Question, float]:
    """A CSV with the columns question and probability. A row with no probability is unanswered."""
    answers: dict[Question, float] = {}
    for number, name, text in _cells(file):
        if not text:
            continue
        where = f"{file}, row {number}"
        if name not in questions:
            raise Refusal(f"{where}: this history has no question {shorten(name)!r}. Export its questions again.")
        probability = _probability(text, where)
        if answers.setdefault(questions[name], probability) != probability:
            raise Refusal(f"{where}: question {name} already has another probability. Keep one.")
    if not any((second, first) in answers for first, second in answers):
        raise Refusal(f"{file} answers no pair in both orders. Fill in the probability of every exported row.")
    return answers


def _cells(file: Path) -> list[tuple[int, str, str]]:
    """Each row's number, question and probability."""

    def places(header: list[str]) -> list[int]:
        names = [name.strip().lower() for name in header]
        return [names.index(name) for name in ("question", "probability") if name in names]

    table = read_delimited(File(file), None, lambda header: len(places(header)) == 2)
    if len(places(table.header)) < 2:
        raise Refusal(f"{file} needs the columns question and probability, as `overlift headlines export` writes.")
    rows = table.stream.read_all().select(places(table.header)).to_pylist()
    if table.refusal:
        raise table.refusal
    cells = enumerate(map(dict.values, rows), table.first_row)
    return [(number, name.strip(), text.strip()) for number, (name, text) in cells]


def _probability(text: str, where: str) -> float:
    """Between 0 and 1, a comma can only be a decimal mark."""
    with suppress(ValueError):
        if 0 <= (probability := float(text.replace(",", "."))) <= 1:
            return probability
    raise Refusal(f"{where}, column probability: {shorten(text)!r} is not a number from 0 to 1.")
