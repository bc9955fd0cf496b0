"""Gaussian naive Bayes on word counts: scikit-learn's GaussianNB, without its dense rows."""

from dataclasses import dataclass

import numpy as np
from pydantic import PositiveInt

from sentiflow.arrays import Floats
from sentiflow.models.family import Examples, Fit, Lesson
from sentiflow.models.word_counts import WordModel, top_words, unit_counts
from sentiflow.settings import CandidateSettings
from sentiflow.text.documents import Documents

_SMOOTHING = 1e-9  # GaussianNB's default, as a share of the largest variance

SCORING_NEEDS = ["scipy"]


class Settings(CandidateSettings):
    words: PositiveInt


@dataclass(frozen=True)
class Gaussians(WordModel):
    means: Floats
    """A row per word and a column per class, as in `variances`."""
    variances: Floats
    priors: Floats

    def scores(self, documents: Documents) -> Floats:
        # One word that a class never used costs it millions of nats. No single scale could
        # calibrate such gaps, so they are shrunk, which keeps the order of the classes.
        joint = self.log_likelihoods(documents)
        return np.asarray(-np.log1p(joint.max(axis=1, keepdims=True) - joint))

    def log_likelihoods(self, documents: Documents) -> Floats:
        rows = unit_counts(self.vocabulary, documents)
        # (x - mean)² / variance, multiplied out so that the zeros in x cost nothing.
        slopes = self.means / self.variances
        distances = rows.power(2) @ (1 / self.variances) - 2 * (rows @ slopes)
        at_zero = (self.means * slopes + np.log(2 * np.pi * self.variances)).sum(axis=0)
        return np.asarray(np.log(self.priors) - (distances + at_zero) / 2)


def fit(settings: Settings, lesson: Lesson) -> Fit:
    from sklearn.utils.sparsefuncs import mean_variance_axis

    def train(examples: Examples) -> Gaussians:
        vocabulary = top_words(examples.documents, settings.words)
        rows = unit_counts(vocabulary, examples.documents)
        members = [examples.labels == label for label in range(examples.classes)]
        means, variances = np.stack([mean_variance_axis(rows[own], 0) for own in members], axis=2)
        _, overall = mean_variance_axis(rows, 0)
        floor = _SMOOTHING * (overall.max() or 1)
        return Gaussians(vocabulary, means, variances + floor, np.mean(members, axis=1))

    model = train(lesson.train)
    return Fit(model, facts={"words": len(model.vocabulary.ids)}, refit=train)


load = Gaussians.load
