"""Samples by a hash of the text: fair, the same every time, and cheap to keep up as rows stream."""

import polars as pl


def sample(rows: pl.DataFrame, most: int) -> pl.DataFrame:
    """One row per repeated text. Keys sort at random, so the lowest are as good as any."""
    chosen = rows["repeat_key"].arg_unique()
    return rows[chosen.gather(rows["repeat_key"].gather(chosen).arg_sort().head(most))]


def sample_by_class(rows: pl.DataFrame, most: int) -> pl.DataFrame:
    """An equal allowance for each class, so that a rare one is heard."""
    classes = rows["label"].unique().sort()
    parts = (sample(rows.filter(label=label), most // len(classes)) for label in classes)
    return pl.concat([rows.clear(), *parts])
