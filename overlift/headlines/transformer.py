"""The transformer judge: a fine-tuned encoder blended with the n-grams, kept in the history's folder."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import duckdb
import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from overlift.errors import Refusal
from overlift.headlines import ngram
from overlift.headlines.answers import FOLDER, AnswerSheet, Question
from overlift.headlines.calibration import as_log_odds
from overlift.headlines.encoder import Encoder
from overlift.headlines.examples import Examples

DEFAULT_ENCODER = "sentence-transformers/all-mpnet-base-v2"
FOLDS = 3
"""Each is four of the twelve story folds, because each costs a fine-tuning."""
NGRAM_SHARE = 0.3


class _Kept(msgspec.Struct):
    """What the kept model was made from. `is_benchmarked`: the stored answers came from the same."""

    format_version: Literal[1]
    encoder: str
    examples: str
    is_benchmarked: bool


class Transformer:
    def __init__(self, history: Path, encoder: str | None) -> None:
        self.folder = history / FOLDER / "transformer"
        self.kept = _read_kept(self.folder)
        self.encoder = encoder or (self.kept.encoder if self.kept else DEFAULT_ENCODER)
        self.sheet = AnswerSheet.of_model(history, "transformer", self.encoder, DEFAULT_ENCODER)

    def answer(self, tables: duckdb.DuckDBPyConnection, questions: Sequence[Question]) -> None:
        """Each answer comes from a model that never saw the story. A last model, of all of them, is kept."""
        examples = Examples.read(tables)
        is_done = self._is_current(examples) and self.kept and self.kept.is_benchmarked
        if is_done and self.sheet.read().keys() >= set(questions):
            return
        coarse = examples.in_folds(FOLDS)
        scores = np.empty(len(coarse.folds))
        for fold in np.unique(coarse.folds):
            held_out = coarse.folds == fold
            model = self._train(coarse.where(~held_out), f"Fine-tuning without fold {fold + 1} of {FOLDS}")
            scores[held_out] = model.score(coarse.headlines[held_out].tolist())
        log_odds = as_log_odds(_blend(scores, ngram.cross_fit(examples)), coarse)
        score = dict(zip(examples.headlines, log_odds, strict=True))
        self.sheet.update({(one, other): float(expit(score[one] - score[other])) for one, other in questions})
        self._keep(self._model_of(examples), examples, is_benchmarked=True)

    def score(self, tables: duckdb.DuckDBPyConnection, drafts: Sequence[str]) -> Sequence[float]:
        examples = Examples.read(tables)
        model = self._model_of(examples)
        if not self._is_current(examples):
            self._keep(model, examples, is_benchmarked=False)
        return list(_blend(model.score(drafts), ngram.score(examples, drafts)))

    def _is_current(self, examples: Examples) -> bool:
        return self.kept is not None and (self.kept.encoder, self.kept.examples) == (
            self.encoder,
            examples.fingerprint(),
        )

    def _model_of(self, examples: Examples) -> Encoder:
        if self._is_current(examples):
            return Encoder.load(self.folder)
        return self._train(examples, "Fine-tuning on the whole history")

    def _train(self, examples: Examples, label: str) -> Encoder:
        return Encoder.pretrained(self.encoder).fine_tune(examples, label)

    def _keep(self, model: Encoder, examples: Examples, is_benchmarked: bool) -> None:
        kept = _Kept(1, self.encoder, examples.fingerprint(), is_benchmarked)
        with self.sheet.locked(), TemporaryDirectory(dir=self.folder.parent, prefix=".") as aside:
            draft = Path(aside, "new")
            model.save(draft)
            (draft / "overlift.json").write_bytes(msgspec.json.encode(kept))
            if self.folder.exists():
                self.folder.rename(Path(aside, "old"))
            draft.rename(self.folder)
        self.kept = kept


def _blend(encoder_scores: NDArray[np.float64], ngram_scores: NDArray[np.float64]) -> NDArray[np.float64]:
    return (1 - NGRAM_SHARE) * encoder_scores + NGRAM_SHARE * ngram_scores


def _read_kept(folder: Path) -> _Kept | None:
    try:
        return msgspec.json.decode((folder / "overlift.json").read_bytes(), type=_Kept) if folder.exists() else None
    except (OSError, msgspec.MsgspecError) as error:
        raise Refusal(
            f"{folder} does not hold a model that this overlift can read ({error}). "
            "Move it, or upgrade if a later overlift wrote it."
        ) from error
