"""Other ways from raw texts to predictions, each given all the cores that Sentiflow gets."""

from collections.abc import Callable
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from sentiflow.arrays import Floats, Ragged
from sentiflow.models.lstm import Lstm, Settings
from sentiflow.models.sequences import padded, similar_lengths
from sentiflow.params import load_params
from sentiflow.scoring.predictor import Predictor, as_column
from sentiflow.text.documents import Documents
from sentiflow.workspace import Workspace

Peer = Callable[[list[str]], Any]

_KERAS_BATCH = 256
_inherited: list[Peer] = []


def fasttext_peer(train: pl.DataFrame, scratch: Path) -> Peer:
    import fasttext

    def spaced(texts: pl.Series) -> pl.Series:
        plain = texts.str.to_lowercase().str.replace_all(r"<br />|\n", " ")
        return plain.str.replace_all(r"""([.,!?'()/"])""", " $1 ")

    lines = "__label__" + train["label"].cast(pl.String) + " " + spaced(train["text"])
    (scratch / "train.txt").write_text("\n".join(lines) + "\n")
    model = fasttext.train_supervised(
        str(scratch / "train.txt"), wordNgrams=2, dim=20, thread=pl.thread_pool_size(), verbose=0
    )
    predict = on_every_core(lambda texts: [label for (label,) in model.predict(texts)[0]])
    return lambda texts: predict(spaced(pl.Series(texts)).to_list())


def tfidf_peer(train: pl.DataFrame) -> Peer:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    vectorizer = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    pipeline = make_pipeline(vectorizer, LogisticRegression(C=10, solver="liblinear"))
    return on_every_core(pipeline.fit(train["text"], train["label"]).predict_proba)


def on_every_core(peer: Peer) -> Peer:
    """These libraries predict on one thread, so each core gets a process that holds the model."""
    cores, number = pl.thread_pool_size(), len(_inherited)
    if cores == 1:
        return peer
    _inherited.append(peer)
    pool = get_context("fork").Pool(cores)
    return lambda texts: pool.starmap(_call, [(number, texts[at::cores]) for at in range(cores)])


def _call(number: int, texts: list[str]) -> Any:
    return _inherited[number](texts)


def keras_peers(workspace: Workspace, predictor: Predictor) -> dict[str, Peer]:
    """The trained LSTM back in Keras, fed by Sentiflow's own tokenizer."""
    card, lstm = predictor.classifier.card, predictor.classifier.model
    settings = load_params(workspace.params).candidates[card.candidate]
    assert isinstance(lstm, Lstm)
    assert isinstance(settings, Settings)
    network = _in_keras(lstm, settings)

    def numbered(texts: list[str]) -> Ragged:
        documents = Documents.from_raw(as_column(texts), card.tokens, card.longest_ngram)
        return lstm.vocabulary.number(documents.tokens)

    def as_one_array(texts: list[str]) -> Any:
        words = padded(numbered(texts), np.arange(len(texts)), lstm.max_tokens)
        return network.predict(words, batch_size=_KERAS_BATCH, verbose=0)

    def by_length(texts: list[str]) -> Any:
        words = numbered(texts)
        batches = list(similar_lengths(words.lengths, _KERAS_BATCH))
        scores = [network.predict_on_batch(padded(words, at, lstm.max_tokens)) for at in batches]
        return np.concatenate(scores)[np.argsort(np.concatenate(batches))]

    return {"Keras predict": as_one_array, "Keras on batches of similar length": by_length}


def _in_keras(lstm: Lstm, settings: Settings) -> Any:
    import onnx

    from sentiflow.models.lstm_network import _network

    def gates(stacked: Floats) -> Floats:
        enter, leave, forget, cell = np.split(stacked, 4)
        return np.concatenate([enter, forget, cell, leave]).T

    stored = onnx.load_from_string(lstm.graph).graph.initializer
    weights = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in stored}
    network = _network(weights["embedding"], settings, len(weights["class_bias"]))
    bias = weights["gate_bias"][0, : 4 * settings.units]
    recurrent = [weights["kernel"][0], weights["recurrent_kernel"][0], bias]
    network.get_layer("lstm").set_weights(list(map(gates, recurrent)))
    network.get_layer("classes").set_weights([weights["class_weights"], weights["class_bias"]])
    return network
