"""Spot edited copies of training texts.

An n-gram model remembers a training text by its rare n-grams, and stays sure of the old label when
the text is rewritten to say the opposite.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from sentiflow.arrays import Bools, Ints, compiled
from sentiflow.models.ngram_columns import NgramColumns
from sentiflow.text.documents import Documents
from sentiflow.text.fingerprints import text_keys
from sentiflow.text.ngrams import BUCKETS

_MARKS_PER_TEXT = 16
_MARKS_OF_A_COPY = 7


@dataclass(frozen=True)
class EditSpotter:
    marks: NgramColumns
    """For each training text, a few n-grams that no other has."""
    owners: Ints
    originals: Ints
    """The sorted keys of the training texts. An unchanged copy is rightly remembered."""

    @classmethod
    def of(cls, documents: Documents) -> Self:
        owners = _owners_by_bucket(documents.ngrams.values, documents.ngrams.offsets)
        marks = np.flatnonzero(owners >= 0).astype(np.int32)
        return cls(NgramColumns(marks), owners[marks], np.unique(text_keys(documents.cleaned)))

    def edited(self, documents: Documents) -> Bools:
        ngrams = documents.ngrams
        shared = _most_shared(ngrams.values, ngrams.offsets, self.marks.positions, self.owners)
        copies = shared >= _MARKS_OF_A_COPY
        if copies.any():
            keys = text_keys(documents.cleaned.filter(copies))
            copies[copies.copy()] = ~np.isin(keys, self.originals)
        return copies

    def save(self, folder: Path) -> None:
        np.save(folder / "marks.npy", np.stack([self.marks.buckets, self.owners]))
        np.save(folder / "originals.npy", self.originals)

    @classmethod
    def load(cls, folder: Path) -> Self:
        marks, owners = np.load(folder / "marks.npy")
        return cls(NgramColumns(marks), owners, np.load(folder / "originals.npy"))


@compiled
def _owners_by_bucket(buckets: Ints, rows: Ints) -> Ints:
    texts = np.zeros(BUCKETS, np.uint8)
    for bucket in buckets:
        texts[bucket] = min(texts[bucket] + 1, 2)
    owners = np.full(BUCKETS, -1, np.int32)
    for row in range(len(rows) - 1):
        held = buckets[rows[row] : rows[row + 1]]
        own = held[texts[held] == 1]
        # Spread over the whole text, so that one shared passage does not make a copy.
        count = min(len(own), _MARKS_PER_TEXT)
        for mark in range(count):
            owners[own[mark * len(own) // count]] = row
    return owners


@compiled
def _most_shared(buckets: Ints, rows: Ints, positions: Ints, owners: Ints) -> Ints:
    """For each text, the most marks that it shares with any one training text."""
    most = np.zeros(len(rows) - 1, np.int64)
    for row in range(len(most)):
        columns = positions[buckets[rows[row] : rows[row + 1]]]
        previous, run = -1, 0
        for owner in np.sort(owners[columns[columns > 0] - 1]):
            previous, run = owner, run + 1 if owner == previous else 1
            most[row] = max(most[row], run)
    return most
