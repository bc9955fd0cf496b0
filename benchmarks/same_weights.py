"""A trained model run the plain way, to show what Sentiflow's way of scoring it gains."""

from dataclasses import replace
from typing import Any

import numpy as np
import onnx
from peers import Predict

from sentiflow.arrays import Floats, Ragged
from sentiflow.models.sequences import padded, similar_lengths
from sentiflow.params import default_params
from sentiflow.scoring.predictor import Predictor, as_column
from sentiflow.text.documents import Documents

_BATCH = 256


def encoder_alone(blend: Predictor) -> Predict:
    return Predictor(replace(blend.classifier, model=blend.classifier.model.second.encoder)).predict


def in_keras(predictor: Predictor, check_on: list[str]) -> dict[str, Predict]:
    """The LSTM back in Keras, fed by Sentiflow's own tokenizer."""
    card, lstm = predictor.classifier.card, predictor.classifier.model
    network = _network_of(lstm.graph)

    def numbered(texts: list[str]) -> Ragged:
        documents = Documents.from_raw(as_column(texts), card.tokens, card.longest_ngram)
        return lstm.vocabulary.number(documents.tokens)

    def as_one_array(texts: list[str]) -> Any:
        words = padded(numbered(texts), np.arange(len(texts)), lstm.max_tokens)
        return network.predict(words, batch_size=_BATCH, verbose=0)

    def by_length(texts: list[str]) -> Any:
        words = numbered(texts)
        batches = list(similar_lengths(words.lengths, _BATCH))
        scores = [network.predict_on_batch(padded(words, at, lstm.max_tokens)) for at in batches]
        return np.concatenate(scores)[np.argsort(np.concatenate(batches))]

    expected = predictor.predict(check_on).probabilities
    for way in (as_one_array, by_length):
        found = card.calibration.probabilities(way(check_on))
        np.testing.assert_allclose(found, expected, atol=1e-3)
    return {
        "its weights in Keras's `predict`": as_one_array,
        "the same, on batches of similar length": by_length,
    }


def _network_of(graph: bytes) -> Any:
    from sentiflow.models.lstm_network import _network

    def gates(stacked: Floats) -> Floats:
        enter, leave, forget, cell = np.split(stacked, 4)
        return np.concatenate([enter, forget, cell, leave]).T

    settings = default_params().candidates["lstm"]
    stored = onnx.load_from_string(graph).graph.initializer
    weights = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in stored}
    network = _network(weights["embedding"], settings, len(weights["class_bias"]))
    bias = weights["gate_bias"][0, : 4 * settings.units]
    recurrent = [weights["kernel"][0], weights["recurrent_kernel"][0], bias]
    network.get_layer("lstm").set_weights(list(map(gates, recurrent)))
    network.get_layer("classes").set_weights([weights["class_weights"], weights["class_bias"]])
    return network
