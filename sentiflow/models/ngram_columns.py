"""The n-grams that a model knows, and sparse matrices over them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from sentiflow.arrays import Floats, Ints, Ragged, compiled
from sentiflow.text.ngrams import BUCKETS

SparseMatrix = Any


@dataclass(frozen=True)
class NgramColumns:
    buckets: Ints

    @classmethod
    def frequent_in(cls, ngrams: Ragged, min_texts: float) -> Self:
        """The n-grams of at least `min_texts` texts, or the commonest if there are none."""
        counts = _count_buckets(ngrams.values)
        needed = max(min(math.ceil(min_texts), int(counts.max())), 1)
        return cls(np.flatnonzero(counts >= needed).astype(np.int32))

    def __len__(self) -> int:
        return len(self.buckets)

    @cached_property
    def positions(self) -> Ints:
        """For each bucket its column counted from 1, or 0 if it has none."""
        positions = np.zeros(BUCKETS, np.int32)
        positions[self.buckets] = np.arange(1, len(self) + 1)
        return positions

    def matrix(self, ngrams: Ragged) -> SparseMatrix:
        from scipy.sparse import csr_matrix

        columns, offsets = _known_columns(ngrams.values, ngrams.offsets, self.positions)
        ones = np.ones(len(columns), np.float32)
        return csr_matrix((ones, columns, offsets), shape=(len(ngrams), len(self)))


def class_counts(matrix: SparseMatrix, labels: Ints, classes: int) -> Floats:
    """How many texts of each class (rows) hold each n-gram (columns)."""
    return np.asarray(matrix.T @ np.eye(classes, dtype=np.float32)[labels]).T


@compiled
def _count_buckets(buckets: Ints) -> Ints:
    counts = np.zeros(BUCKETS, np.int32)
    for bucket in buckets:
        counts[bucket] += 1
    return counts


@compiled
def _known_columns(buckets: Ints, rows: Ints, positions: Ints) -> tuple[Ints, Ints]:
    columns = np.empty(len(buckets) + 1, np.int32)
    offsets = np.zeros(len(rows), np.int64)
    count = 0
    for row in range(len(rows) - 1):
        for bucket in buckets[rows[row] : rows[row + 1]]:
            columns[count] = positions[bucket] - 1
            count += positions[bucket] > 0
        offsets[row + 1] = count
    return columns[:count], offsets
