"""The training loop that all Keras networks share. Importing this imports TensorFlow."""

import logging
from collections.abc import Callable, Iterable
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from sentiflow.arrays import Ints

Batches = Callable[[], Iterable[tuple[NDArray[Any], Ints]]]
"""Called once per epoch; gives inputs and labels."""

log = logging.getLogger(__name__)


def start(seed: int) -> None:
    """Call before building a network, so that the same data give the same weights."""
    keras.backend.clear_session()
    keras.utils.set_random_seed(seed)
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
    best = keras.callbacks.EarlyStopping(
        "val_loss", patience=patience or epochs, restore_best_weights=True
    )
    history = network.fit(
        _dataset(network, train).repeat(),
        validation_data=_dataset(network, validation),
        validation_steps=sum(1 for _ in validation()),
        epochs=epochs,
        steps_per_epoch=steps,
        callbacks=[best, _Progress()],
        shuffle=False,
        verbose=0,
    ).history
    curves = {
        f"{side}_{measure}": history[prefix + measure]
        for side, prefix in [("train", ""), ("validation", "val_")]
        for measure in ["loss", "accuracy"]
    }
    layers = {layer.name: layer.count_params() for layer in network.layers if layer.weights}
    facts = {"best_epoch": best.best_epoch + 1, "parameters": network.count_params()}
    return curves, facts | {"layers": layers}


def _dataset(network: keras.Model, batches: Batches) -> tf.data.Dataset:
    (inputs,) = network.inputs
    signature = tf.TensorSpec(inputs.shape, inputs.dtype), tf.TensorSpec([None], np.int64)
    return tf.data.Dataset.from_generator(batches, output_signature=signature)


class _Progress(keras.callbacks.Callback):  # type: ignore[misc]
    def on_epoch_begin(self, epoch: int, logs: object = None) -> None:
        self.stage = f"epoch {epoch + 1} of {self.params['epochs']}"

    def on_train_batch_end(self, batch: int, logs: object = None) -> None:
        if batch % 20 == 0:
            log.debug("%s, %d%%", self.stage, 100 * batch / self.params["steps"])
