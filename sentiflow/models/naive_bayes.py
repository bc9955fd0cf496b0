"""Multinomial naive Bayes on the presence of n-grams."""

from pydantic import PositiveFloat, PositiveInt

from sentiflow.models.family import Examples, Fit, Lesson
from sentiflow.models.linear import LinearModel
from sentiflow.models.ngram_columns import NgramColumns
from sentiflow.settings import CandidateSettings


class Settings(CandidateSettings):
    min_texts: PositiveInt
    smoothing: PositiveFloat


def fit(settings: Settings, lesson: Lesson) -> Fit:
    from sklearn.naive_bayes import MultinomialNB

    def train(examples: Examples) -> LinearModel:
        ngrams = examples.documents.ngrams
        columns = NgramColumns.frequent_in(ngrams, settings.min_texts)
        bayes = MultinomialNB(alpha=settings.smoothing)
        bayes.partial_fit(columns.matrix(ngrams), examples.labels, range(examples.classes))
        return LinearModel.from_class_weights(
            columns, bayes.feature_log_prob_, bayes.class_log_prior_
        )

    model = train(lesson.train)
    return Fit(model, facts={"ngrams": len(model.columns)}, refit=train)


load = LinearModel.load
