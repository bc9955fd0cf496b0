"""Build and train the default LSTM in Keras. Importing this imports TensorFlow."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import keras
import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from sentiflow.arrays import Floats, Ints, Ragged
from sentiflow.models import keras_training
from sentiflow.models.family import Lesson
from sentiflow.models.sequences import padded, similar_lengths
from sentiflow.models.vocabulary import PADDING, UNKNOWN, Vocabulary

if TYPE_CHECKING:
    from sentiflow.models.lstm import Settings

# A small file needs more passes than a large one to learn anything.
_MIN_STEPS, _MAX_EPOCHS = 300, 20
_SPREAD = 0.3


def train_network(
    settings: "Settings", lesson: Lesson, vocabulary: Vocabulary
) -> tuple[keras.Model, dict[str, list[float]], dict[str, Any]]:
    train = vocabulary.number(lesson.train.documents.tokens)
    validation = vocabulary.number(lesson.validation.documents.tokens)
    draw = np.random.default_rng(lesson.seed)

    def train_batches() -> Iterator[tuple[Ints, Ints]]:
        for rows in similar_lengths(train.lengths, settings.batch, draw):
            words = padded(train, rows, settings.max_tokens)
            words[(draw.random(words.shape) < settings.word_dropout) & (words != PADDING)] = UNKNOWN
            yield words, lesson.train.labels[rows]

    def validation_batches() -> Iterator[tuple[Ints, Ints]]:
        for rows in similar_lengths(validation.lengths, 256):
            yield padded(validation, rows, settings.max_tokens), lesson.validation.labels[rows]

    keras_training.start(lesson.seed)
    vectors = _starting_vectors(train, len(vocabulary), settings.embedding, lesson.seed)
    network = _network(vectors, settings, lesson.train.classes)
    steps = math.ceil(len(train) / settings.batch)
    epochs = max(settings.epochs, min(_MIN_STEPS // steps, _MAX_EPOCHS))
    rate = keras.optimizers.schedules.CosineDecay(settings.learning_rate, epochs * steps)
    curves, facts = keras_training.train_keeping_best(
        network,
        keras.optimizers.Adam(rate, global_clipnorm=1.0),
        train_batches,
        validation_batches,
        epochs=epochs,
        steps=steps,
    )
    return network, curves, facts


def _starting_vectors(train: Ragged, words: int, size: int, seed: int) -> Floats:
    """Latent semantic analysis: words that share reviews start close, as do their moods.

    For sentiment it is a better start than word2vec, in a thirtieth of the time.
    """
    # Copied, because summing the duplicates reorders the arrays in place.
    ones = np.ones(len(train.values), np.float32)
    present = csr_array((ones, train.values, train.offsets), (len(train), words), copy=True)
    present.sum_duplicates()
    present.data[:] = 1
    weighted = normalize(present).multiply((present.sum(axis=0) + 1) ** -0.25).tocsr()
    _, _, topics = randomized_svd(weighted, size + 1, random_state=seed)
    topics = topics[1:]  # the first is only how common a word is
    vectors = np.zeros((words, size), np.float32)
    vectors[:, : len(topics)] = topics.T - topics.mean(axis=1)
    return np.asarray(normalize(vectors) * _SPREAD * size**0.5)


def _network(vectors: Floats, settings: "Settings", classes: int) -> keras.Model:
    layers, ops = keras.layers, keras.ops
    words = keras.Input([None], dtype="int32")
    # Adam's steps ignore scale, so weights stored larger learn more slowly and memorise less.
    pace = settings.embedding_pace
    embedded = layers.Embedding(*vectors.shape, weights=[vectors / pace], name="embedding")(words)
    embedded = layers.Rescaling(pace, name="pace")(embedded)
    # Padding comes last and is masked only when pooling, which is much faster than a masked LSTM.
    real = ops.expand_dims(ops.cast(ops.not_equal(words, PADDING), "float32"), -1)
    states = layers.LSTM(settings.units, return_sequences=True, name="lstm")(embedded)
    peak = ops.max((states + 1) * real, axis=1) - 1
    mean = ops.sum(states * real, axis=1) / ops.sum(real, axis=1)
    pooled = layers.Dropout(settings.dropout)(ops.concatenate([peak, mean], axis=1))
    return keras.Model(words, layers.Dense(classes, name="classes")(pooled))
