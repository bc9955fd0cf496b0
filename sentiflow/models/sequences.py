"""Batches of word numbers for recurrent networks."""

from collections.abc import Callable, Iterator

import numpy as np

from sentiflow.arrays import Floats, Ints, Ragged
from sentiflow.cores import map_on_cores
from sentiflow.models.vocabulary import PADDING, UNKNOWN


def padded(numbered: Ragged, rows: Ints, most: int) -> Ints:
    """One line per row. A long text loses its middle: the verdict tends to come last."""
    lengths = numbered.lengths[rows].clip(max=most)
    batch = np.full((len(rows), max(lengths.max(), 1)), PADDING, np.int32)
    batch[:, 0] = UNKNOWN  # an empty text still needs one step
    opening = most // 4
    for line, row, length in zip(batch, rows, lengths, strict=True):
        words = numbered[row]
        if len(words) > most:
            words = np.concatenate([words[:opening], words[opening - most :]])
        line[:length] = words
    return batch


def similar_lengths(
    lengths: Ints, size: int, shuffle: np.random.Generator | None = None
) -> Iterator[Ints]:
    """Batches of rows that need little padding."""
    jitter = shuffle.uniform(0.9, 1.1, len(lengths)) if shuffle else 1
    order = np.argsort(lengths * jitter, kind="stable")
    starts = np.arange(0, len(order), size)
    for start in shuffle.permutation(starts) if shuffle else starts:
        yield order[start : start + size]


def score_by_length(score: Callable[[Ints], Floats], lengths: Ints, size: int) -> Floats:
    """Score batches of similar length on all cores, and put the rows back in their order."""
    batches = list(similar_lengths(lengths, size))
    return np.concatenate(map_on_cores(score, batches))[np.argsort(np.concatenate(batches))]
