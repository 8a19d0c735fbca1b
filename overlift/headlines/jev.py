"""The Jev judge: TypeSafe's hosted model, asked through its own SDK. Importing this needs the `jev` extra."""

import math
import os
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import permutations
from pathlib import Path
from statistics import fmean

import duckdb
import httpx2
from typesafe_sdk import (
    Choice,
    RetryPolicy,
    TypeSafeAuthenticationError,
    TypeSafeClient,
    TypeSafeError,
)
from typesafe_sdk.constants import API_KEY_ENV

from overlift.errors import Refusal
from overlift.headlines.answers import AnswerSheet, Question
from overlift.text.output import printable
from overlift.text.progress import progress

DEFAULT_MODEL = "jev-1.13.0"
REQUESTS_A_MINUTE = 1_100
"""The service allows 1,200. Retries count too."""
RETRY = RetryPolicy(max_retries=4, timeout=120)
WORKERS = 8
MOST_DRAFTS = 50

_SETTING = "Two headlines for the same story were shown, with the same image, to readers chosen at random."
_QUESTION = "Which headline did the larger share of its readers click?"


class Jev:
    def __init__(self, history: Path, model: str | None) -> None:
        self.model = model or DEFAULT_MODEL
        if not any(map(str.isdigit, self.model)):
            raise Refusal(f"{self.model} can change under stored answers. Name a version, as in {DEFAULT_MODEL}.")
        self.sheet = AnswerSheet.of_model(history, "jev", self.model, DEFAULT_MODEL)
        self._turn = threading.Lock()

    def answer(self, tables: duckdb.DuckDBPyConnection, questions: Sequence[Question]) -> None:
        """Ask only what the sheet lacks, and write each answer as it comes."""
        try:
            self._ask_missing(questions)
        except TypeSafeError as error:
            # A server may quote the key back, and the SDK's message would repeat it.
            key = os.environ.get(API_KEY_ENV, "").strip()
            said = printable(str(error).replace(key, "***") if key else str(error))
            is_key_bad = isinstance(error, TypeSafeAuthenticationError) or not key
            advice = f"Check {API_KEY_ENV}." if is_key_bad else "Answers so far are kept: run again to resume."
            raise Refusal(f"Jev: {said}\n{advice}") from None

    def score(self, tables: duckdb.DuckDBPyConnection, drafts: Sequence[str]) -> Sequence[float]:
        """Each draft's mean chance of beating another, over both orders."""
        distinct = list(dict.fromkeys(drafts))
        if not 2 <= len(distinct) <= MOST_DRAFTS:
            raise Refusal(f"Jev compares every pair of drafts: give it 2 to {MOST_DRAFTS}, not {len(distinct):,}.")
        self.answer(tables, [(one, other) for one, other in permutations(distinct, 2)])
        chance = self.sheet.read()
        return [
            fmean((chance[draft, rival] + 1 - chance[rival, draft]) / 2 for rival in distinct if rival != draft)
            for draft in drafts
        ]

    def _ask_missing(self, questions: Sequence[Question]) -> None:
        with self.sheet.adding() as add:
            answered = self.sheet.read()
            missing = [question for question in questions if question not in answered]
            if not missing:
                return
            paced = httpx2.Client(timeout=30, event_hooks={"request": [self._wait_turn]})
            with (
                paced,
                TypeSafeClient(model=self.model, retry=RETRY, http_client=paced) as client,
                ThreadPoolExecutor(WORKERS) as pool,
                progress("Asking Jev", len(missing)) as advance,
            ):
                try:
                    asked = [
                        pool.submit(lambda each: add(each, _ask(client, self.model, each)), each) for each in missing
                    ]
                    for request in as_completed(asked):
                        request.result()
                        advance("")
                finally:
                    # Requests already sent are paid for, so they finish and are stored.
                    pool.shutdown(cancel_futures=True)

    def _wait_turn(self, _request: httpx2.Request) -> None:
        with self._turn:
            time.sleep(60 / REQUESTS_A_MINUTE)


def _ask(client: TypeSafeClient, model: str, question: Question) -> float:
    """The reply's probabilities sum only roughly to one, and its `confidence` is not a probability."""
    options = Choice(instructions=_QUESTION, criteria={"first": question[0], "second": question[1]})
    reply = client.system_one(state=_SETTING, questions={"winner": options})
    if reply.model != model:
        raise TypeSafeError(f"{reply.model} answered in place of {model}; name it with --model to use it")
    choice = reply.choices.get("winner")
    first, second = (choice.probabilities.get(name, math.nan) if choice else math.nan for name in options.criteria)
    if not (first >= 0 and second >= 0 and 0 < first + second < math.inf):
        raise TypeSafeError("the reply has no usable probabilities for the two headlines")
    return first / (first + second)
