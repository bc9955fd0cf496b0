import json

import numpy as np
import pytest
from safetensors.numpy import load_file
from samples import documents
from scipy.special import erf, softmax
from tiny_encoder import HEADS, LAYERS, POSITIONS, write_encoder

from sentiflow.errors import SentiflowError
from sentiflow.models.bert.embedder import Embedder
from sentiflow.models.bert.graph import quantized, tapped_layers


def vectors(embedder, texts):
    return np.concatenate(list(embedder.vectors(documents(texts)))).astype(float)


def plain_bert(weights, ids):
    """Each layer's feed-forward units, averaged over the tokens, in floating point."""

    def dense(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    words, places, segments = (
        weights[f"embeddings.{kind}_embeddings.weight"]
        for kind in ("word", "position", "token_type")
    )
    x = norm(words[ids] + places[: len(ids)] + segments[0], "embeddings")
    for layer in (f"encoder.layer.{index}" for index in range(LAYERS)):
        q, k, v = (
            dense(x, f"{layer}.attention.self.{part}").reshape(len(ids), HEADS, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        mixed = np.hstack(softmax(q @ k.swapaxes(1, 2) / np.sqrt(q.shape[-1]), axis=-1) @ v)
        x = norm(x + dense(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        units = dense(x, f"{layer}.intermediate.dense")
        units *= (1 + erf(units / np.sqrt(2))) / 2
        x = norm(x + dense(units, f"{layer}.output.dense"), f"{layer}.output")
        yield units.mean(axis=0)


@pytest.mark.parametrize(
    "text", ["awful", "My sister got this lovely lamp on Monday.", "okay " * 99]
)
def test_the_graph_computes_bert(tmp_path, text):
    embedder = Embedder.pretrained(str(write_encoder(tmp_path)), "", 512)
    layers = list(plain_bert(load_file(tmp_path / "model.safetensors"), embedder.token_ids(text)))
    expected = np.concatenate([layers[index] for index in tapped_layers(LAYERS)])
    assert np.linalg.norm(vectors(embedder, [text]) - expected) < 0.03 * np.linalg.norm(expected)


@pytest.mark.slow
def test_the_default_encoder_matches_values_from_pytorch():
    embedder = Embedder.pretrained("intfloat/e5-small-v2", "query: ", 512)
    text = "Not bad at all: I'd buy it again!"
    ids = "101 23032 1024 2025 2919 2012 2035 1024 1045 1005 1040 4965 2009 2153 999 102"
    assert embedder.token_ids(text) == [int(token) for token in ids.split()]
    units = [462, 603, 1778, 2497, 2984, 3172, 3329, 5282]
    in_floating_point = [1.32, 0.67, 0.67, 0.80, 0.83, -0.07, 1.05, 0.87]
    assert vectors(embedder, [text])[0, units] == pytest.approx(in_floating_point, abs=0.25)


def test_neighbouring_weights_cannot_overflow_sixteen_bits():
    weights = np.random.default_rng(0).uniform(-1, 1, (256, 64))
    integers, scales = quantized(weights)
    pairs = integers[1:].astype(int) + integers[:-1]
    assert 255 * np.abs(pairs).max() < 2**15
    assert integers * scales == pytest.approx(weights, abs=0.01)


def test_a_long_text_keeps_its_opening_and_its_ending(tmp_path):
    embedder = Embedder.pretrained(str(write_encoder(tmp_path)), "", 512)
    ids = embedder.token_ids("great " + "film " * 5000 + "awful")
    assert len(ids) == POSITIONS
    assert [ids[0], ids[-1]] == embedder.token_ids("great awful")


@pytest.mark.parametrize(
    "change",
    [{"model_type": "mpnet"}, {"hidden_act": "relu"}, {"position_embedding_type": "alibi"}],
)
def test_an_unsupported_architecture_is_named(tmp_path, change):
    config = write_encoder(tmp_path) / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    with pytest.raises(SentiflowError, match=f"built on '{next(iter(change.values()))}'"):
        Embedder.pretrained(str(tmp_path), "", 512)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_or_missing_file_is_one_line(tmp_path, name):
    file = write_encoder(tmp_path) / name
    file.write_bytes(file.read_bytes()[:30])
    with pytest.raises(SentiflowError, match="damaged"):
        Embedder.pretrained(str(tmp_path), "", 512)
    file.unlink()
    with pytest.raises(SentiflowError, match=f"has no {name}"):
        Embedder.pretrained(str(tmp_path), "", 512)
