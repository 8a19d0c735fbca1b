import json
from importlib.util import find_spec

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

pytestmark = pytest.mark.skipif(not find_spec("transformers"), reason="needs the transformer extra")


@pytest.fixture(scope="module")
def small_encoder(tmp_path_factory):
    """The lowest layer of the smallest pretrained encoder, in a folder."""
    from transformers import AutoModel, AutoTokenizer

    name, folder = "sentence-transformers/all-MiniLM-L6-v2", tmp_path_factory.mktemp("encoder")
    AutoModel.from_pretrained(name, num_hidden_layers=1).save_pretrained(folder)
    AutoTokenizer.from_pretrained(name).save_pretrained(folder)
    return folder


@pytest.mark.usefixtures("headline_tables_only")
def test_bench_holds_stories_out_and_keeps_a_model_for_score(cli, simulate, small_encoder, tmp_path, monkeypatch):
    from overlift.headlines import transformer
    from overlift.headlines.encoder import Encoder

    trained, fine_tune, score = [], Encoder.fine_tune, Encoder.score

    def spy_on_training(self, examples, label):
        self.trained_on = set(examples.headlines)
        trained.append(self)
        return fine_tune(self, examples, label)

    def spy_on_scoring(self, headlines):
        assert not getattr(self, "trained_on", set()) & set(headlines)
        return score(self, headlines)

    monkeypatch.setattr(Encoder, "fine_tune", spy_on_training)
    monkeypatch.setattr(Encoder, "score", spy_on_scoring)
    monkeypatch.setattr(transformer, "NGRAM_SHARE", 0)
    history = simulate(tests=100, arms=2)
    kinds = history.headline.str[-7:].groupby(history.experiment).transform("nunique")
    history[kinds == 2].to_csv(tmp_path / "tests.csv", index=False)
    out = tmp_path / "out"

    bench = ["bench", tmp_path / "tests.csv", "--judge", "transformer", "--out", out, "--format", "json"]
    rows = json.loads(cli(*bench, "--model", small_encoder).stdout)
    assert next(row for row in rows if row["judge"].startswith("transformer"))["accuracy"] > 0.9
    assert json.loads((out / "judges" / "transformer" / "overlift.json").read_text())["format_version"] == 1

    # "cats" is in no headline: only pretraining can tell that it is like "kittens".
    drafts = ["bad dog budgets", "bad dog cats"]
    ranked = cli("score", "-", "--history", out, "--judge", "transformer", "--format", "json", input="\n".join(drafts))
    assert [row["headline"] for row in json.loads(ranked.stdout)] == drafts[::-1]
    assert [row["score"] for row in json.loads(ranked.stdout)] == pytest.approx(
        trained[-1].score(drafts)[::-1], abs=1e-5
    )
    assert json.loads(cli(*bench).stdout) == rows
    assert len(trained) == 4


def test_what_is_not_an_encoder_or_not_ours_is_refused(tmp_path):
    from overlift import Refusal
    from overlift.headlines.encoder import Encoder
    from overlift.headlines.transformer import Transformer

    with pytest.raises(Refusal, match="can't be loaded as a text encoder"):
        Encoder.pretrained(tmp_path)
    (tmp_path / "judges" / "transformer").mkdir(parents=True)
    with pytest.raises(Refusal, match="Move it"):
        Transformer(tmp_path, None)


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(3, 64)), min_size=1, max_size=150))
def test_an_epoch_has_each_headline_once_and_splits_no_contest(rows):
    from overlift.headlines.encoder import _batches

    contests, lengths = np.array(rows).T
    batches = _batches(contests, lengths, np.random.default_rng(0))
    assert sorted(np.concatenate(batches)) == list(range(len(rows)))
    assert sum(len(set(contests[batch])) for batch in batches) == len(set(contests))
