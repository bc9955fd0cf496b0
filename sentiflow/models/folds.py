"""Parts of the training rows that take turns at being held out."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sentiflow.arrays import Floats, Ints


class Fold(NamedTuple):
    learned: Ints
    held: Ints


def make_folds(labels: Ints, repeat_keys: Ints, count: int) -> list[Fold]:
    """Each fold is a run of each class's rows, and a repeat goes with its first copy.

    Neighbours are often about the same film or product, and would flatter a model that memorises.
    A class that lies wholly in one fold is never held back from learning.
    """
    _, first, repeat_of = np.unique(repeat_keys, return_index=True, return_inverse=True)
    originals, turns = np.sort(first), np.zeros(len(labels), int)
    for label in np.unique(labels[originals]):
        rows = originals[labels[originals] == label]
        turns[rows] = np.arange(len(rows)) * count // len(rows)
    turns = turns[first[repeat_of]]
    return [
        Fold(np.flatnonzero(~held | ~np.isin(labels, labels[~held])), np.flatnonzero(held))
        for held in (turns == turn for turn in np.unique(turns))
    ]


def out_of_fold(folds: Sequence[Fold], score: Callable[[Fold], Floats]) -> Floats:
    """The scores of every fold's held rows, back in the order of the rows."""
    order = np.argsort(np.concatenate([fold.held for fold in folds]))
    return np.asarray(np.concatenate([score(fold) for fold in folds])[order])
