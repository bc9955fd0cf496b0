"""Logistic regression on n-grams scaled by naive Bayes log-count ratios (Wang & Manning, 2012)."""

import numpy as np
from pydantic import PositiveFloat, PositiveInt

from sentiflow.arrays import Bools, Floats
from sentiflow.models.family import Examples, Fit, Lesson
from sentiflow.models.linear import LinearModel
from sentiflow.models.ngram_columns import NgramColumns, SparseMatrix, class_counts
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
        weights = np.zeros((examples.classes, len(columns)), np.float32)
        bias = np.zeros(examples.classes)
        # With two classes, one against the rest says it all.
        for label in [1] if examples.classes == 2 else range(examples.classes):
            weights[label], bias[label] = _against_rest(matrix, examples.labels == label, settings)
        return LinearModel.from_class_weights(columns, weights, bias)

    model = train(lesson.train)
    return Fit(model, facts={"ngrams": len(model.columns)}, refit=train)


def _against_rest(matrix: SparseMatrix, chosen: Bools, settings: Settings) -> tuple[Floats, float]:
    from sklearn.linear_model import LogisticRegression

    counts = class_counts(matrix, chosen.astype(int), classes=2)
    # Scaled to one size first, or smoothing would make every rare n-gram favour the rare class.
    sizes = counts.sum(axis=1, keepdims=True) + 1
    rest, own = np.log(counts * (sizes.mean() / sizes) + settings.smoothing)
    ratios = own - rest
    scaled = type(matrix)((ratios[matrix.indices], matrix.indices, matrix.indptr), matrix.shape)
    regression = LogisticRegression(
        C=settings.inverse_penalty,
        solver="liblinear",
        dual=True,
        tol=0.1,
        class_weight="balanced",
        random_state=0,
    ).fit(scaled, chosen)
    return regression.coef_[0] * ratios, regression.intercept_[0]


load = LinearModel.load
