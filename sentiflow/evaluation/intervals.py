"""95% bootstrap intervals: how far a metric could move on another sample of the same size."""

import numpy as np
import polars as pl

from sentiflow.evaluation.answers import Answers, numbered
from sentiflow.evaluation.metrics import confusion_matrix, macro_f1

_RESAMPLES = 1_000


def intervals(truth: pl.Series, answers: Answers) -> dict[str, list[float]]:
    names, (actual, predicted) = numbered(truth, answers.labels)
    confusion, rows = confusion_matrix(actual, predicted, len(names)), len(truth)
    draw = np.random.default_rng(0)
    resampled = draw.multinomial(rows, confusion.ravel() / rows, _RESAMPLES)
    resampled = resampled.reshape(_RESAMPLES, *confusion.shape)
    hits = resampled.diagonal(axis1=1, axis2=2)
    samples = {
        "accuracy": hits.sum(axis=1) / rows,
        "macro_f1": macro_f1(hits, resampled.sum(axis=2), resampled.sum(axis=1)),
    }
    if (errors := answers.rating_errors(truth)) is not None:
        samples["mae"] = [draw.choice(errors, rows).mean() for _ in range(_RESAMPLES)]
    return {name: np.quantile(values, [0.025, 0.975]).tolist() for name, values in samples.items()}
