"""Decide whether a new batch is sound, by itself and against the rows accepted before it."""

import polars as pl

from sentiflow.corpus import label_faults, text_faults, word_faults
from sentiflow.corpus.findings import Check, Finding, run_checks
from sentiflow.corpus.measurement import Measurement
from sentiflow.corpus.sheets import TASK

_COLUMNS = ("text", pl.col("label").cast(pl.String), "text_key", "repeat_key")


def screen_batch(batch: pl.DataFrame, blank: pl.DataFrame, earlier: pl.DataFrame) -> list[Finding]:
    """Any failed finding quarantines the batch.

    `batch` holds the file's usable rows, repeats included, and `blank` those that have no text.
    `batch` and `earlier` carry `text_key` and `repeat_key`; `earlier` also has each row's `side`.
    """
    from great_expectations.expectations import ExpectColumnMaxToBeBetween

    measurements = measure_batch(batch, blank, earlier)
    checks = [
        Check(
            each.name,
            ExpectColumnMaxToBeBetween(column=each.name, max_value=each.limit),
            each.figures,
            each.advice,
            each.suspects,
        )
        for each in measurements
    ]
    return run_checks(checks, pl.DataFrame({each.name: [each.value] for each in measurements}))


def measure_batch(
    batch: pl.DataFrame, blank: pl.DataFrame, earlier: pl.DataFrame
) -> list[Measurement]:
    """Every sign that can be measured with the history that there is."""
    if earlier.is_empty() or TASK not in batch.columns:
        return _measure_ordinary(batch, blank, earlier)
    # Rows from a sheet are hard by design, so only the spelling of their labels is checked.
    spelling = label_faults.unknown_labels(batch, earlier["label"].unique().sort().to_list())
    ordinary = batch.filter(pl.col(TASK).is_null())
    others = _measure_ordinary(ordinary, blank, earlier) if ordinary.height else []
    return [spelling, *(each for each in others if each.name != spelling.name)]


def _measure_ordinary(
    batch: pl.DataFrame, blank: pl.DataFrame, earlier: pl.DataFrame
) -> list[Measurement]:
    batch = batch.select(*_COLUMNS, "file", "line")
    if earlier.is_empty():
        earlier = batch.clear().with_columns(side=pl.lit(None, pl.String))
    earlier = earlier.select(*_COLUMNS, "side")
    learnable = earlier.filter(pl.col("side") != "test")
    measurements = [text_faults.empty_texts(batch, blank)]
    if batch.is_empty():
        return measurements
    measurements += [text_faults.copies(batch), text_faults.cut_off(batch, learnable)]
    if learnable.is_empty():
        return measurements
    return [
        *measurements,
        *word_faults.measure(batch, learnable),
        *label_faults.measure(batch, earlier, learnable),
    ]
