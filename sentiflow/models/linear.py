"""A weight per n-gram and class: what naive Bayes and its logistic cousin both come down to."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from sentiflow.arrays import Floats, Ints, compiled
from sentiflow.models.ngram_columns import NgramColumns
from sentiflow.text.documents import Documents


@dataclass(frozen=True)
class LinearModel:
    columns: NgramColumns
    weights: Floats
    """A row per class but the first, whose score is always 0. Column 0 is for unknown n-grams."""
    bias: Floats

    @classmethod
    def from_class_weights(cls, columns: NgramColumns, weights: Floats, bias: Floats) -> Self:
        relative = np.pad(weights[1:] - weights[0], [(0, 0), (1, 0)])
        return cls(columns, relative.astype(np.float32), bias[1:] - bias[0])

    def scores(self, documents: Documents) -> Floats:
        ngrams = documents.ngrams
        sums = _sum_weights(ngrams.values, ngrams.offsets, self.columns.positions, self.weights)
        return np.pad(sums + self.bias, [(0, 0), (1, 0)])

    def save(self, folder: Path) -> None:
        np.save(folder / "ngrams.npy", self.columns.buckets)
        np.save(folder / "weights.npy", self.weights)
        np.save(folder / "bias.npy", self.bias)

    @classmethod
    def load(cls, folder: Path) -> Self:
        columns = NgramColumns(np.load(folder / "ngrams.npy"))
        return cls(columns, np.load(folder / "weights.npy"), np.load(folder / "bias.npy"))


@compiled
def _sum_weights(buckets: Ints, rows: Ints, positions: Ints, weights: Floats) -> Floats:
    sums = np.empty((len(rows) - 1, len(weights)))
    for row in range(len(rows) - 1):
        columns = positions[buckets[rows[row] : rows[row + 1]]]
        for label, class_weights in enumerate(weights):
            total = 0.0
            for column in columns:
                total += class_weights[column]
            sums[row, label] = total
    return sums
