"""The one way from raw text to a prediction."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from sentiflow.errors import SentiflowError
from sentiflow.models.classifier import Classifier
from sentiflow.scoring.predictions import Predictions

Texts = str | Iterable[str | None]
"""A string, a list of them, or a pandas or Polars column. A missing text counts as empty."""


@dataclass(frozen=True)
class Predictor:
    classifier: Classifier
    version: int | None = None
    """In the registry, if it came from there."""
    cache: Path | None = None

    @property
    def name(self) -> str:
        return self.classifier.card.candidate

    @property
    def labels(self) -> list[str]:
        return self.classifier.card.labels

    def predict(self, texts: Texts) -> Predictions:
        probabilities = self.classifier.score(as_column(texts), self.cache)
        return Predictions(self.classifier.card, probabilities)


def as_column(texts: Texts) -> pl.Series:
    if hasattr(texts, "columns") or isinstance(texts, dict | bytes):
        raise SentiflowError(f"expected texts or one column of them, not a {type(texts).__name__}")
    if hasattr(texts, "isna"):  # pandas has several ways to say that a value is missing
        texts = texts.astype(object).mask(texts.isna(), None)  # type: ignore[attr-defined]
    try:
        if isinstance(texts, pl.Series):
            return texts.cast(pl.String)
        values: Iterable[object] = [texts] if isinstance(texts, str) else texts
        return pl.Series([None if _is_nan(each) else each for each in values], dtype=pl.String)
    except (TypeError, UnicodeError, pl.exceptions.PolarsError) as error:
        cause = str(error).partition("\n")[0]
        raise SentiflowError(f"every text must be a string of valid Unicode: {cause}") from error


def _is_nan(value: object) -> bool:
    return isinstance(value, float) and math.isnan(value)
