"""Array types shared across the library."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile a hot loop once per installation; it then runs without the GIL."""
    return cast(Function, numba.njit(cache=True, nogil=True)(function))


def offsets_of(lengths: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


@dataclass(frozen=True)
class Ragged:
    """Rows of integers of any length: row i is `values[offsets[i]:offsets[i + 1]]`."""

    values: Ints
    offsets: Ints

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> Ints:
        return self.values[self.offsets[row] : self.offsets[row + 1]]

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    def take(self, rows: Ints) -> Self:
        values = np.concatenate([self.values[:0], *(self[row] for row in rows)])
        return type(self)(values, offsets_of(self.lengths[rows]))

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.values for part in parts]), offsets_of(lengths))

    def save(self, stem: Path) -> None:
        np.save(f"{stem}.values.npy", self.values)
        np.save(f"{stem}.offsets.npy", self.offsets)

    @classmethod
    def load(cls, stem: Path) -> Self:
        # Mapped, so that a model which needs only some rows does not pay for them all.
        values = np.asarray(np.load(f"{stem}.values.npy", mmap_mode="c"))
        return cls(values, np.load(f"{stem}.offsets.npy"))
