"""How the textbook LSTM networks are trained. Importing this imports TensorFlow."""

import math
from collections.abc import Iterator
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from sentiflow.arrays import Ints
from sentiflow.models import keras_training
from sentiflow.models.family import Examples, Lesson
from sentiflow.models.recurrent import EXTRA_IDS, Settings, Window
from sentiflow.models.recurrent_networks import build_network
from sentiflow.models.sequences import similar_lengths
from sentiflow.models.vocabulary import Vocabulary


def train_network(
    settings: Settings, lesson: Lesson, vocabulary: Vocabulary, window: Window
) -> tuple[keras.Model, dict[str, list[float]], dict[str, Any]]:
    draw = np.random.default_rng(lesson.seed)

    def batches(examples: Examples) -> keras_training.Batches:
        numbered = vocabulary.number(examples.documents.tokens)
        # Without a mask every line is as long as any other, and the batches are simply random.
        lengths = numbered.lengths.clip(max=window.max_tokens) * window.mask + 1

        def epoch() -> Iterator[tuple[Ints, Ints]]:
            for rows in similar_lengths(lengths, settings.batch, draw):
                yield window.lines(numbered, rows), examples.labels[rows]

        return epoch

    train = _short_texts(lesson.train, window) if settings.skip_longer else lesson.train
    keras_training.start(lesson.seed)
    network = build_network(settings, len(vocabulary) + EXTRA_IDS, train.classes)
    curves, facts = keras_training.train_keeping_best(
        network,
        PenalisedAdam(settings.l2, learning_rate=settings.learning_rate, clipvalue=settings.clip),
        batches(train),
        batches(lesson.validation),
        epochs=settings.epochs,
        steps=math.ceil(len(train) / settings.batch),
        patience=settings.patience,
    )
    return network, curves, facts | {"trained_rows": len(train)}


def _short_texts(examples: Examples, window: Window) -> Examples:
    """The texts that fit in the window, unless that would lose a whole class."""
    short = examples.take(np.flatnonzero(examples.documents.tokens.lengths <= window.max_tokens))
    return short if len(np.unique(short.labels)) == examples.classes else examples


class PenalisedAdam(keras.optimizers.Adam):  # type: ignore[misc]
    """L2 joins the gradient, not the loss, where it would sway the choice of the best epoch."""

    def __init__(self, l2: float, **options: Any) -> None:
        super().__init__(**options)
        self._l2 = l2

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        penalised = tf.convert_to_tensor(gradient) + self._l2 * variable
        super().update_step(penalised, variable, learning_rate)
