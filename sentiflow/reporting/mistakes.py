"""The test reviews that the winner got wrong while it was most sure."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import polars as pl

from sentiflow.scoring.explanation import Explanation, explain
from sentiflow.scoring.predictions import Predictions
from sentiflow.scoring.predictor import Predictor

# An explanation scores a hundred variants of its text, so a slow model gets to show fewer.
_FEWEST, _MOST, _SECONDS = 3, 8, 2.5
_PHRASES_MARKED, _MOST_PIECES = 6, 25
_CONTEXT = 55


def confident_errors(
    test: pl.DataFrame, predictions: Predictions, predictor: Predictor
) -> list[dict[str, Any]]:
    errors = (
        test.select("text", "label", "file", "line", "repeat_key")
        .hstack(predictions.to_frame())
        .filter(pl.col("prediction") != pl.col("label"))
        .sort("confidence", descending=True, maintain_order=True)
        .unique("repeat_key", keep="first", maintain_order=True)
    )
    shown: list[dict[str, Any]] = []
    deadline = time.monotonic() + _SECONDS
    for error in errors.head(_MOST).iter_rows(named=True):
        if len(shown) >= _FEWEST and time.monotonic() > deadline:
            break
        shown.append(error | {"pieces": list(_excerpt(explain(predictor, error["text"])))})
    return shown


def _excerpt(explanation: Explanation) -> Iterator[tuple[str, float]]:
    """The text around the strongest phrases, each piece with its weight or with 0."""
    # Per place, or a faint word such as "a" would get in by standing everywhere.
    ranked = sorted(explanation.phrases, key=lambda phrase: -abs(phrase.weight) / len(phrase.spans))
    pieces = replace(explanation, phrases=ranked[:_PHRASES_MARKED]).pieces()
    for text, phrase in pieces[:_MOST_PIECES]:
        yield (text, phrase.weight) if phrase else (_shortened(text), 0)
    if len(pieces) > _MOST_PIECES:
        yield " …", 0


def _shortened(text: str) -> str:
    if len(text) <= 3 * _CONTEXT:
        return text
    return f"{text[:_CONTEXT].rsplit(' ', 1)[0]} … {text[-_CONTEXT:].split(' ', 1)[-1]}"
