"""Learning from a model's scores on rows that it was not trained on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from sentiflow.arrays import Floats, Ints


@dataclass(frozen=True)
class Affine:
    weights: Floats
    """A row per class."""
    bias: Floats

    def __call__(self, inputs: Floats) -> Floats:
        # Not a matrix product, whose rounding depends on the number of rows.
        rows, weights = (np.ascontiguousarray(part, np.float64) for part in (inputs, self.weights))
        return np.asarray(np.einsum("ri,ci->rc", rows, weights) + self.bias)

    def after(self, first: "Affine") -> Self:
        return type(self)(self.weights @ first.weights, self.weights @ first.bias + self.bias)

    def save(self, file: Path) -> None:
        np.save(file, np.column_stack([self.weights, self.bias]))

    @classmethod
    def load(cls, file: Path) -> Self:
        table = np.load(file)
        return cls(table[:, :-1], table[:, -1])


def fit_log_odds(scores: Floats, labels: Ints, classes: int) -> Affine:
    """Logistic regression from a few columns of scores to each class's log-probability."""
    from sklearn.linear_model import LogisticRegression

    centre, spread = scores.mean(axis=0), np.maximum(scores.std(axis=0), 1e-6)
    # An average row for each class, so that a class which is missing here stays possible.
    inputs = np.vstack([(scores - centre) / spread, np.zeros((classes, len(centre)))])
    regression = LogisticRegression(max_iter=1000).fit(inputs, np.r_[labels, :classes])
    implied = int(classes == 2)  # of two classes, scikit-learn leaves out the first's zeros
    weights = np.pad(regression.coef_, [(implied, 0), (0, 0)]) / spread
    return Affine(weights, np.pad(regression.intercept_, (implied, 0)) - weights @ centre)


def log_losses(scores: Floats, labels: Ints) -> Floats:
    return np.asarray(np.logaddexp.reduce(scores, axis=1) - scores[np.arange(len(labels)), labels])
