"""Multinomial naive Bayes on the presence of n-grams."""

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt

from sentiflow.models.family import Examples, Fit, Lesson
from sentiflow.models.linear import LinearModel
from sentiflow.models.ngram_columns import NgramColumns
from sentiflow.settings import CandidateSettings

SCORING_NEEDS: list[str] = []


class Settings(CandidateSettings):
    min_texts: PositiveInt
    min_share: float = Field(default=0, ge=0, lt=1)
    smoothing: PositiveFloat


def fit(settings: Settings, lesson: Lesson) -> Fit:
    from sklearn.naive_bayes import MultinomialNB

    def train(examples: Examples) -> LinearModel:
        ngrams = examples.documents.ngrams
        min_texts = max(settings.min_texts, settings.min_share * len(examples))
        columns = NgramColumns.frequent_in(ngrams, min_texts)
        bayes = MultinomialNB(alpha=settings.smoothing, fit_prior=False)
        matrix = columns.matrix(ngrams)
        # Classes weigh the same, or smoothing would drown a rare one. Calibration restores the mix.
        sizes = np.bincount(examples.labels, np.diff(matrix.indptr), examples.classes) + 1
        balance = (sizes.mean() / sizes)[examples.labels]
        bayes.partial_fit(matrix, examples.labels, range(examples.classes), balance)
        return LinearModel.from_class_weights(
            columns, bayes.feature_log_prob_, bayes.class_log_prior_
        )

    model = train(lesson.train)
    return Fit(model, facts={"ngrams": len(model.columns)}, refit=train)


load = LinearModel.load
