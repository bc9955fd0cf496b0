"""Models' answers by label name, because two models need not know the same classes."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from sentiflow.arrays import Floats, Ints


@dataclass(frozen=True)
class Answers:
    labels: pl.Series
    ratings: Floats | None = None

    def rating_errors(self, truth: pl.Series) -> Floats | None:
        if self.ratings is None:
            return None
        return np.asarray(np.abs(self.ratings - truth.cast(pl.Float64).to_numpy()))


def numbered(*columns: pl.Series) -> tuple[list[str], list[Ints]]:
    """All the names that occur, and each column as indices into them."""
    names = pl.concat(columns).unique().sort().to_list()
    return names, [column.cast(pl.Enum(names)).to_physical().to_numpy() for column in columns]
