"""Logistic regression on n-grams scaled by naive Bayes log-count ratios (Wang & Manning, 2012)."""

from typing import Any

import numpy as np
from pydantic import PositiveFloat, PositiveInt

from sentiflow.arrays import Floats
from sentiflow.models.family import Examples, Fit, Lesson
from sentiflow.models.linear import LinearModel
from sentiflow.models.ngram_columns import NgramColumns, class_counts
from sentiflow.settings import CandidateSettings

SCORING_NEEDS: list[str] = []


class Settings(CandidateSettings):
    min_texts: PositiveInt
    smoothing: PositiveFloat
    inverse_penalty: PositiveFloat


def fit(settings: Settings, lesson: Lesson) -> Fit:
    def train(examples: Examples) -> LinearModel:
        ngrams = examples.documents.ngrams
        columns = NgramColumns.frequent_in(ngrams, settings.min_texts)
        matrix = columns.matrix(ngrams)
        counts = class_counts(matrix, examples.labels, examples.classes)
        weights = np.zeros((examples.classes, len(columns)), np.float32)
        bias = np.zeros(examples.classes)
        # With two classes, one against the rest says it all.
        for label in [1] if examples.classes == 2 else range(examples.classes):
            ratios = _log_count_ratios(counts, label, settings.smoothing)
            # In place: on a large corpus, another matrix would take a gigabyte.
            matrix.data = ratios[matrix.indices]
            regression = _regression(settings).fit(matrix, examples.labels == label)
            weights[label], bias[label] = regression.coef_[0] * ratios, regression.intercept_[0]
        return LinearModel.from_class_weights(columns, weights, bias)

    model = train(lesson.train)
    return Fit(model, facts={"ngrams": len(model.columns)}, refit=train)


def _log_count_ratios(counts: Floats, label: int, smoothing: float) -> Floats:
    sides = np.stack([counts.sum(axis=0) - counts[label], counts[label]])
    # Scaled to one size first, or smoothing would make every rare n-gram favour the rare class.
    sizes = sides.sum(axis=1, keepdims=True, dtype=np.float64) + 1
    rest, own = np.log(sides * (sizes.mean() / sizes) + smoothing)
    return np.asarray(own - rest)


def _regression(settings: Settings) -> Any:
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression(
        C=settings.inverse_penalty,
        solver="liblinear",
        dual=True,
        tol=0.1,
        class_weight="balanced",
        random_state=0,
    )


load = LinearModel.load
