"""The words that a model knows, numbered by frequency."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from sentiflow.arrays import Ints, Ragged, offsets_of

PADDING, UNKNOWN = 0, 1
FIRST_WORD = 2


@dataclass(frozen=True)
class Vocabulary:
    ids: Ints
    """Token ids, the most frequent first."""

    @classmethod
    def most_frequent(cls, tokens: Ragged, most: int | None, min_count: int = 1) -> Self:
        ids, counts = np.unique(tokens.values, return_counts=True)
        order = np.argsort(-counts, kind="stable")[:most]
        return cls(ids[order[counts[order] >= min_count]])

    def __len__(self) -> int:
        return FIRST_WORD + len(self.ids)

    def number(self, tokens: Ragged) -> Ragged:
        words = np.arange(FIRST_WORD, len(self), dtype=np.int32)
        numbers = pl.Series(tokens.values).replace_strict(
            pl.Series(self.ids), pl.Series(words), default=UNKNOWN, return_dtype=pl.Int32
        )
        return Ragged(numbers.to_numpy(), tokens.offsets)

    def number_known(self, tokens: Ragged) -> Ragged:
        """Like `number`, but unknown words are left out."""
        numbered = self.number(tokens)
        known = numbered.values != UNKNOWN
        return Ragged(numbered.values[known], offsets_of(known)[numbered.offsets])

    def save(self, folder: Path) -> None:
        np.save(folder / "vocabulary.npy", self.ids)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(np.load(folder / "vocabulary.npy"))
