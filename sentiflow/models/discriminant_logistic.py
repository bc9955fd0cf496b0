"""Logistic regression on counts of the words with the largest linear-discriminant weights."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import PositiveFloat, PositiveInt

from sentiflow.arrays import Floats
from sentiflow.models.family import Examples, Fit, Lesson
from sentiflow.models.vocabulary import FIRST_WORD, Vocabulary
from sentiflow.models.word_counts import WordModel, top_words, word_counts
from sentiflow.settings import CandidateSettings
from sentiflow.text.documents import Documents

SCORING_NEEDS = ["scipy"]


class Settings(CandidateSettings):
    words: PositiveInt
    kept_words: PositiveInt
    penalty: Literal["l1", "l2"]
    inverse_penalty: PositiveFloat


@dataclass(frozen=True)
class WordWeights(WordModel):
    weights: Floats
    """A row per word and a column per class."""
    bias: Floats

    def scores(self, documents: Documents) -> Floats:
        return np.asarray(word_counts(self.vocabulary, documents) @ self.weights + self.bias)


def fit(settings: Settings, lesson: Lesson) -> Fit:
    from sklearn.linear_model import LogisticRegression

    regression = LogisticRegression(
        C=settings.inverse_penalty,
        l1_ratio=float(settings.penalty == "l1"),
        solver="liblinear",
        random_state=lesson.seed,
    )

    def train(examples: Examples) -> WordWeights:
        vocabulary = _discriminating_words(examples, settings)
        counts = word_counts(vocabulary, examples.documents)
        weights, bias = np.zeros((len(vocabulary), examples.classes)), np.zeros(examples.classes)
        # liblinear fits one class against the rest, and two classes need only one such fit.
        for label in range(examples.classes == 2, examples.classes):
            regression.fit(counts, examples.labels == label)
            weights[:, label], bias[label] = regression.coef_[0], regression.intercept_[0]
        return WordWeights(vocabulary, weights, bias)

    model = train(lesson.train)
    return Fit(model, facts={"words": len(model.vocabulary.ids)}, refit=train)


def _discriminating_words(examples: Examples, settings: Settings) -> Vocabulary:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    frequent = top_words(examples.documents, settings.words)
    if len(frequent.ids) <= settings.kept_words:
        return frequent
    counts = word_counts(frequent, examples.documents)[:, FIRST_WORD:].toarray()
    weights = np.abs(LinearDiscriminantAnalysis().fit(counts, examples.labels).coef_).max(axis=0)
    kept = np.argsort(-weights, kind="stable")[: settings.kept_words]
    return Vocabulary(frequent.ids[np.sort(kept)])


load = WordWeights.load
