"""Story folds, the n-gram judge and stored answers, for sql/findings/headlines."""

from pathlib import Path
from typing import Any

import pyarrow as pa

from overlift.errors import Refusal
from overlift.udfs import Column, as_lists, ragged, udf


@udf(["varchar[]", "varchar[]"], "bigint[]")
def story_numbers(experiments: Column, headlines: Column) -> pa.Array:
    from overlift.headlines.stories import stories

    rows = zip(experiments.to_pylist(), headlines.to_pylist(), strict=True)
    return pa.array([stories(*row) for row in rows], pa.list_(pa.int64()))


@udf(["varchar[]", "bigint[]", "double[]", "double[]", "bigint[]"], "double[]")
def ngram_log_odds(headlines: Column, contests: Column, log_lifts: Column, weights: Column, folds: Column) -> pa.Array:
    """Takes one row: every example, in lists."""
    from overlift.headlines import ngram
    from overlift.headlines.calibration import as_log_odds
    from overlift.headlines.examples import Examples

    texts, lengths = ragged(headlines)
    examples = Examples(texts, *(ragged(column)[0] for column in (contests, log_lifts, weights, folds)))
    return as_lists(as_log_odds(ngram.cross_fit(examples), examples), lengths)


@udf(
    ["varchar"],
    "struct(judge varchar, first_headline varchar, second_headline varchar, probability double)[]",
)
def stored_answers(folders: Column) -> pa.Array:
    from overlift.headlines.answers import stored_judges

    texts = [(name, pa.string()) for name in ("judge", "first_headline", "second_headline")]
    rows = [
        [
            (sheet.judge, *question, probability)
            for sheet in stored_judges(Path(folder))
            for question, probability in sheet.read().items()
        ]
        for folder in folders.to_pylist()
    ]
    return _lists(rows, pa.struct([*texts, ("probability", pa.float64())]))


@udf(["varchar"], "varchar[]")
def answer_faults(folders: Column) -> pa.Array:
    from overlift.headlines.answers import stored_judges

    def faults(folder: str) -> list[str]:
        try:
            for sheet in stored_judges(Path(folder)):
                sheet.read()
        except Refusal as refusal:
            return [str(refusal)]
        return []

    return _lists(list(map(faults, folders.to_pylist())), pa.string())


def _lists(rows: list[list[Any]], item: pa.DataType) -> pa.Array:
    """Most builds have no stored answers, and are spared `pa.array`, which imports pandas."""
    return pa.array(rows, pa.list_(item)) if any(rows) else pa.nulls(len(rows), pa.list_(item))
