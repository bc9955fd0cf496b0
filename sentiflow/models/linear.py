"""A weight per n-gram and class: what naive Bayes and its logistic cousin both come down to."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from sentiflow.arrays import Floats, Ints, compiled, offsets_of
from sentiflow.models.ngram_columns import NgramColumns
from sentiflow.text.documents import Documents
from sentiflow.text.ngrams import BUCKETS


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
        scores = np.zeros((len(ngrams), 1 + len(self.bias)))
        scores[:, 1:] = _sum_weights(ngrams.values, ngrams.offsets, self._index, self.weights)
        scores[:, 1:] += self.bias
        return scores

    def save(self, folder: Path) -> None:
        np.save(folder / "ngrams.npy", self.columns.buckets)
        np.save(folder / "weights.npy", self.weights)
        np.save(folder / "bias.npy", self.bias)

    @classmethod
    def load(cls, folder: Path) -> Self:
        columns = NgramColumns(np.load(folder / "ngrams.npy"))
        return cls(columns, np.load(folder / "weights.npy"), np.load(folder / "bias.npy"))

    @cached_property
    def _index(self) -> Ints:
        """For each 32 buckets, a bit for those with a column, and the number of columns before.

        Unlike a column number for every bucket, this fits in the CPU's cache.
        """
        known = np.zeros(BUCKETS, np.bool_)
        known[self.columns.buckets] = True
        bits = np.packbits(known, bitorder="little").view("<u4")
        return np.column_stack([bits, offsets_of(np.bitwise_count(bits))[:-1].astype(np.uint32)])


@compiled
def _sum_weights(buckets: Ints, rows: Ints, index: Ints, weights: Floats) -> Floats:
    sums = np.empty((len(rows) - 1, len(weights)))
    for row in range(len(rows) - 1):
        columns = buckets[rows[row] : rows[row + 1]].astype(np.uint32)
        for at in range(len(columns)):
            block, bit = columns[at] >> 5, columns[at] & 31
            bits = index[block, 0]
            columns[at] = (bits >> bit & 1) * (index[block, 1] + _ones(bits & (2 << bit) - 1))
        for label, class_weights in enumerate(weights):
            total = 0.0
            for column in columns:
                total += class_weights[column]
            sums[row, label] = total
    return sums


@compiled
def _ones(bits: int) -> int:
    count = 0
    while bits:  # compiles to one instruction
        bits &= bits - 1
        count += 1
    return count
