"""The layers of the textbook LSTM networks. Importing this imports TensorFlow."""

from typing import Any

import keras
from keras import layers, ops

from sentiflow.models.recurrent import Settings
from sentiflow.models.vocabulary import PADDING

Tensor = Any


def build_network(settings: Settings, ids: int, classes: int) -> keras.Model:
    words = keras.Input([None], dtype="int32")
    start = keras.initializers.RandomUniform(-settings.embedding_range, settings.embedding_range)
    embedded = layers.Embedding(ids, settings.embedding, start, name="embedding")(words)
    mask = ops.not_equal(words, PADDING) if settings.mask else None
    summary = _SHAPES[settings.shape](embedded, mask, settings)
    # A softmax over (0, x) is the sigmoid of x, so two classes need one output.
    outputs = layers.Dense(1 if classes == 2 else classes, name="classes")
    scores = outputs(layers.Dropout(settings.dropout)(summary))
    return keras.Model(words, ops.pad(scores, [(0, 0), (1, 0)]) if classes == 2 else scores)


def _plain(embedded: Tensor, mask: Tensor, settings: Settings) -> Tensor:
    return _lstm(settings)(embedded, mask=mask)


def _bidirectional(embedded: Tensor, mask: Tensor, settings: Settings) -> Tensor:
    ends = [_lstm(settings, go_backwards=way)(embedded, mask=mask) for way in (False, True)]
    return layers.Dense(settings.units, activation="tanh")(ops.concatenate(ends, axis=1))


def _stacked(embedded: Tensor, mask: Tensor, settings: Settings) -> Tensor:
    steps = embedded
    for backwards in (False, True, False):
        dense = layers.Dense(settings.units)(steps)
        states = _lstm(settings, return_sequences=True, go_backwards=backwards)(dense, mask=mask)
        steps = ops.concatenate([dense, ops.flip(states, axis=1) if backwards else states], axis=2)
    if mask is not None:
        steps = ops.where(ops.expand_dims(mask, 2), steps, -1e9)
    return ops.max(steps, axis=1)


def _lstm(settings: Settings, **options: bool) -> layers.LSTM:
    layer = layers.LSTM(settings.units, dropout=settings.input_dropout, **options)
    layer.supports_masking = True  # it obeys a mask either way, but Keras 3.16 warns that it won't
    return layer


_SHAPES = {"plain": _plain, "bidirectional": _bidirectional, "stacked": _stacked}
