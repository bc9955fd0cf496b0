"""The training loop that all Keras networks share. Importing this imports TensorFlow."""

import logging
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras.src.random import seed_generator
from numpy.typing import NDArray

from sentiflow.arrays import Ints

Batch = tuple[NDArray[Any], Ints]
Batches = Callable[[], Iterable[Batch]]
"""Called once per epoch; gives inputs and labels."""

log = logging.getLogger(__name__)


def start(seed: int) -> None:
    """Call before building a network, so that the same data give the same weights."""
    keras.backend.clear_session()
    keras.utils.set_random_seed(seed)
    # Keras seeds its layers from Python's global generator, on which Prefect's threads draw too.
    seed_generator.python_random = random.Random(seed)
    tf.config.experimental.enable_op_determinism()


def train_keeping_best(
    network: keras.Model,
    optimizer: keras.Optimizer,
    train: Batches,
    validation: Batches,
    *,
    epochs: int,
    steps: int,
    patience: int | None = None,
) -> tuple[dict[str, list[float]], dict[str, Any]]:
    """Train a network that outputs logits, and leave it at its best epoch. Gives curves, facts."""
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    network.compile(optimizer, loss, metrics=["accuracy"], jit_compile=False)
    curves: dict[str, list[float]] = defaultdict(list)
    best_epoch, best_weights = 0, network.get_weights()
    # Not `fit`: feeding it from a generator makes TensorFlow retune malloc, for the worse.
    for epoch in range(epochs):
        batches = _with_progress(train(), steps, f"epoch {epoch + 1} of {epochs}")
        for side, measures in {
            "train": _one_pass(network.train_on_batch, batches),
            "validation": _one_pass(network.test_on_batch, validation()),
        }.items():
            for name, value in measures.items():
                curves[f"{side}_{name}"].append(value)
        if np.argmin(curves["validation_loss"]) == epoch:
            best_epoch, best_weights = epoch, network.get_weights()
        elif patience and epoch - best_epoch >= patience:
            break
    network.set_weights(best_weights)
    layers = {layer.name: layer.count_params() for layer in network.layers if layer.weights}
    facts = {"best_epoch": best_epoch + 1, "parameters": network.count_params(), "layers": layers}
    return dict(curves), facts


def _one_pass(step: Callable[..., list[float]], batches: Iterable[Batch]) -> dict[str, float]:
    results = np.array([(*step(inputs, labels), len(labels)) for inputs, labels in batches])
    loss, accuracy = np.average(results[:, :2], axis=0, weights=results[:, 2])
    return {"loss": float(loss), "accuracy": float(accuracy)}


def _with_progress(batches: Iterable[Batch], steps: int, stage: str) -> Iterator[Batch]:
    for step, batch in enumerate(batches):
        if step % 20 == 0:
            log.debug("%s, %d%%", stage, 100 * step / steps)
        yield batch
