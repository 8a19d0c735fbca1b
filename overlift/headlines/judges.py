"""What every judge can do, and how one is found by name."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import duckdb

from overlift.errors import Refusal
from overlift.headlines.answers import BUILT_IN, AnswerSheet, Question, stored_judges

NAMES = (BUILT_IN, "transformer", "jev")


class Judge(Protocol):
    """`tables` is a results.duckdb. A judge may learn from its `headline_examples`, and no more."""

    sheet: AnswerSheet

    def answer(self, tables: duckdb.DuckDBPyConnection, questions: Sequence[Question]) -> None:
        """Put on the sheet, for each question, the probability that its first headline wins."""

    def score(self, tables: duckdb.DuckDBPyConnection, drafts: Sequence[str]) -> Sequence[float]:
        """A number for each draft: higher is better."""


def load_judge(name: str, history: Path, model: str | None) -> Judge | None:
    """The judge to ask; None for a stored one, and for the n-grams, which each build fits."""
    try:
        if name == "transformer":
            from overlift.headlines.transformer import Transformer

            return Transformer(history, model)
        if name == "jev":
            from overlift.headlines.jev import Jev

            return Jev(history, model)
    except ModuleNotFoundError as error:
        raise Refusal(
            f"The {name} judge needs {error.name}. In overlift's folder, run: pip install '.[{name}]'"
        ) from error
    known = dict.fromkeys([*NAMES, *(sheet.judge for sheet in stored_judges(history))])
    if name not in known:
        raise Refusal(f"{history} has no judge named {name!r}. Choose from {', '.join(known)}, or import one.")
    if model:
        raise Refusal(f"--model is for the transformer and jev judges, not {name}.")
    return None
