"""A judge's answers, kept in the history's folder as judges/NAME.jsonl so that later reports show them.

The first line gives the format version. Each later line is [first headline, second headline, the
probability that the first wins]. Answers are keyed by text, so they outlive changes to the input.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, Self

import msgspec
from filelock import FileLock, Timeout

from overlift.errors import Refusal

Question = tuple[str, str]

FOLDER = "judges"
BUILT_IN = "ngram"


class _Header(msgspec.Struct):
    about: Literal["headline answers written by overlift"]
    format_version: Literal[1]


_HEADER = msgspec.json.encode(_Header("headline answers written by overlift", 1)) + b"\n"
_ANSWERS = msgspec.json.Decoder(tuple[str, str, Annotated[float, msgspec.Meta(ge=0, le=1)]])


@dataclass(frozen=True)
class AnswerSheet:
    history: Path
    judge: str

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w.-]{0,99}", self.judge) or self.judge.lower() == BUILT_IN:
            raise Refusal(
                f"A stored judge can't be named {self.judge!r}. "
                f"Use up to 100 letters, digits, dots, dashes and underscores, but not {BUILT_IN}."
            )

    @classmethod
    def of_model(cls, history: Path, judge: str, model: str, default_model: str) -> Self:
        """Each model has a sheet of its own, so that one's answers never pass for another's."""
        suffix = "" if model == default_model else "-" + re.sub(r"[^\w.]+", "-", model).strip("-")[-80:]
        return cls(history, judge + suffix)

    @property
    def file(self) -> Path:
        return self.history / FOLDER / f"{self.judge}.jsonl"

    def read(self) -> dict[Question, float]:
        header, _, lines = (self.file.read_bytes() if self.file.exists() else _HEADER).partition(b"\n")
        lines = lines[: lines.rfind(b"\n") + 1]  # A run that was killed can leave half a line.
        try:
            msgspec.json.decode(header, type=_Header)
            return {(first, second): chance for first, second, chance in _ANSWERS.decode_lines(lines)}
        except msgspec.MsgspecError as error:
            raise Refusal(
                f"{self.file} does not hold answers that this overlift can read ({error}). "
                "Move it, or upgrade if a later overlift wrote it."
            ) from error

    def update(self, answers: Mapping[Question, float]) -> None:
        """Add answers all at once, over any earlier ones to the same questions."""
        with self.locked():
            self._write(self.read() | dict(answers))

    @contextmanager
    def adding(self) -> Iterator[Callable[[Question, float], object]]:
        """Yields a function that puts one answer on disk at once. Threads may share it."""
        with self.locked():
            self._write(self.read())
            with self.file.open("ab", buffering=0) as opened:
                yield lambda question, probability: opened.write(_line(question, probability))

    def _write(self, answers: Mapping[Question, float]) -> None:
        draft = self.file.with_suffix(".draft")
        draft.write_bytes(_HEADER + b"".join(_line(*answer) for answer in answers.items()))
        draft.replace(self.file)

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.file.with_suffix(".lock"), blocking=False):
                yield
        except Timeout as error:
            raise Refusal(f"Another run is writing {self.file}. Wait for it to end.") from error
        except OSError as error:
            raise Refusal(f"{error.filename or self.file}: {error.strerror or error}.") from error


def stored_judges(history: Path) -> list[AnswerSheet]:
    return [AnswerSheet(history, file.stem) for file in sorted((history / FOLDER).glob("[!.]*.jsonl"))]


def _line(question: Question, probability: float) -> bytes:
    return msgspec.json.encode([*question, probability]) + b"\n"
