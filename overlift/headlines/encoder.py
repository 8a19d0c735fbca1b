"""A pretrained text encoder, fine-tuned to predict a headline's log lift within its contest.

Importing this module needs the `transformer` extra.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track
from safetensors.torch import load_model, save_model
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup
from transformers.utils import logging

from overlift.errors import Refusal
from overlift.headlines.examples import Examples

EPOCHS = 2
ENCODER_RATE = 8e-5
HEAD_RATE = 1e-3
BATCH_HEADLINES = 32
MAX_TOKENS = 64
SEED = 20260812

logging.disable_progress_bar()


@dataclass
class Encoder:
    tokenizer: Any
    body: Any
    head: Any

    @classmethod
    def pretrained(cls, name: str | Path) -> Self:
        """Dropout stays off, as `from_pretrained` leaves it: on a CPU it is a quarter of the work."""
        try:
            body = AutoModel.from_pretrained(name, dtype=torch.float32, trust_remote_code=False)
            head = torch.nn.Linear(body.config.hidden_size, 1, bias=False)
            torch.nn.init.zeros_(head.weight)
            encoder = cls(AutoTokenizer.from_pretrained(name, trust_remote_code=False), body, head)
            encoder.score(["A model that can't encode padded text fails here, not in training"])
        except (OSError, ValueError) as error:
            raise Refusal(f"{name} can't be loaded as a text encoder: {error}") from error
        return encoder

    @classmethod
    def load(cls, folder: Path) -> Self:
        encoder = cls.pretrained(folder)
        load_model(encoder.head, folder / "head.safetensors")
        return encoder

    def save(self, folder: Path) -> None:
        self.tokenizer.save_pretrained(folder)
        self.body.save_pretrained(folder)
        save_model(self.head, str(folder / "head.safetensors"))

    def fine_tune(self, examples: Examples, label: str) -> Self:
        """Minimise the weighted squared error that is left after each contest's own level is taken out."""
        tokens = self._tokens(examples.headlines.tolist())
        generator = np.random.default_rng(SEED)
        lengths = np.array([len(ids) for ids in tokens])
        batches = [rows for _ in range(EPOCHS) for rows in _batches(examples.contests, lengths, generator)]
        trained = self._upper_layers()
        optimiser = torch.optim.AdamW(
            [{"params": trained, "lr": ENCODER_RATE}, {"params": [self.head.weight], "lr": HEAD_RATE}],
            fused=True,
        )
        schedule = get_linear_schedule_with_warmup(optimiser, len(batches) // 10, len(batches))
        targets = torch.tensor(examples.log_lifts, dtype=torch.float32)
        weights = torch.tensor(examples.weights / examples.weights.mean(), dtype=torch.float32)
        contests = torch.tensor(examples.contests)

        for rows in track(batches, label, console=Console(stderr=True)):
            errors = self._forward([tokens[row] for row in rows], is_training=True) - targets[rows]
            rivals = (contests[rows, None] == contests[rows]) * weights[rows]
            errors = errors - rivals @ errors / rivals.sum(dim=1)
            (weights[rows] @ errors**2 / BATCH_HEADLINES).backward()
            torch.nn.utils.clip_grad_norm_([*trained, self.head.weight], 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        return self

    def score(self, headlines: Sequence[str]) -> NDArray[np.float64]:
        tokens = self._tokens(headlines)
        by_length = np.argsort([len(ids) for ids in tokens], kind="stable")
        scores = np.empty(len(tokens))
        with torch.inference_mode():
            for rows in np.split(by_length, range(BATCH_HEADLINES, len(tokens), BATCH_HEADLINES)):
                scores[rows] = self._forward([tokens[row] for row in rows], is_training=False).numpy()
        return scores

    def _tokens(self, headlines: Sequence[str]) -> list[list[int]]:
        return list(self.tokenizer(list(headlines), truncation=True, max_length=MAX_TOKENS)["input_ids"])

    def _forward(self, tokens: list[list[int]], is_training: bool) -> Any:
        """Scoring is at full precision, so that a score doesn't depend on what else is in its batch."""
        batch = self.tokenizer.pad({"input_ids": tokens}, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16, enabled=is_training and _has_native_bfloat16()):
            states = self.body(**batch).last_hidden_state
        pooled = (states.float() * batch["attention_mask"][..., None]).sum(dim=1)
        return self.head(torch.nn.functional.layer_norm(pooled, pooled.shape[1:]))[:, 0]

    def _upper_layers(self) -> list[Any]:
        """Freeze the embeddings and the lowest third of the layers, and return the rest."""
        numbered = {name: re.search(r"\.(\d+)\.", name) for name, _ in self.body.named_parameters()}
        layers = {name: int(number[1]) if number else -1 for name, number in numbered.items()}
        for name, parameter in self.body.named_parameters():
            parameter.requires_grad_(layers[name] >= (max(layers.values()) + 1) // 3)
        return [parameter for parameter in self.body.parameters() if parameter.requires_grad]


def _has_native_bfloat16() -> bool:
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _batches(
    contests: NDArray[np.int64], lengths: NDArray[np.int64], generator: np.random.Generator
) -> list[NDArray[np.int64]]:
    """One epoch: whole contests, batched with others of like length to spare padding, in random order."""
    _, contest = np.unique(contests, return_inverse=True)
    longest = np.zeros(contest.max() + 1)
    np.maximum.at(longest, contest, lengths)
    order = np.argsort((longest + generator.random(len(longest)))[contest], kind="stable")
    starts = np.flatnonzero(np.diff(contest[order], prepend=-1))
    batches = np.split(order, starts[1:][np.diff(starts // BATCH_HEADLINES) > 0])
    return [batches[index] for index in generator.permutation(len(batches))]
