"""The network behind the mean word vectors. Importing this imports TensorFlow."""

import math
from collections.abc import Iterator
from typing import Any

import keras
import numpy as np

from sentiflow.arrays import Floats, Ints
from sentiflow.models import keras_training
from sentiflow.models.family import Examples, Lesson
from sentiflow.models.mean_vectors import Settings, WordVectors


def train_network(
    settings: Settings, lesson: Lesson, words: WordVectors
) -> tuple[keras.Model, dict[str, list[float]], dict[str, Any]]:
    draw = np.random.default_rng(lesson.seed)

    def steps(examples: Examples) -> int:
        return math.ceil(len(examples) / settings.batch)

    def batches(examples: Examples) -> keras_training.Batches:
        means = words.means(examples.documents)

        def epoch() -> Iterator[tuple[Floats, Ints]]:
            # Even batches, because batch normalisation is upset by a last one of a row or two.
            for rows in np.array_split(draw.permutation(len(examples)), steps(examples)):
                yield means[rows], examples.labels[rows]

        return epoch

    keras_training.start(lesson.seed)
    network = _network(settings, words.means(lesson.train.documents), lesson.train.classes)
    curves, facts = keras_training.train_keeping_best(
        network,
        keras.optimizers.Adam(settings.learning_rate),
        batches(lesson.train),
        batches(lesson.validation),
        epochs=settings.epochs,
        steps=steps(lesson.train),
    )
    return network, curves, facts


def _network(settings: Settings, seen: Floats, classes: int) -> keras.Model:
    layers = keras.layers
    means = keras.Input(seen.shape[1:])
    # Means learned from a small file differ by too little for the network to tell them apart.
    hidden = (means - seen.mean(axis=0)) / (float(seen.std(axis=0).mean()) or 1.0)
    for units in settings.layers:
        # At Keras's momentum of 0.99, a small file ends before the running statistics settle.
        hidden = layers.BatchNormalization(momentum=0.9)(layers.Dense(units)(hidden))
        hidden = layers.Dropout(settings.dropout)(layers.ReLU()(hidden))
    return keras.Model(means, layers.Dense(classes, name="classes")(hidden))
