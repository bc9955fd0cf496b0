"""What the earlier rows would make of a batch's texts: a quick model, for screening only."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from sentiflow.arrays import Floats, Ints
from sentiflow.corpus.labels import class_indices
from sentiflow.corpus.sampling import sample_by_class
from sentiflow.models.ngram_columns import NgramColumns, SparseMatrix, class_counts
from sentiflow.text.documents import Documents
from sentiflow.text.tokens import ALL_TOKENS

_SAMPLE = 6_000
_FIRST_CHARACTERS = 1_500
_FOLDS = 5
_MOST_TRUST = 20.0
_BALANCING_ROUNDS = 30


@dataclass(frozen=True)
class Opinion:
    scores: Floats
    """A row per text and a column per class: log-probabilities, up to a shift for each class."""
    labels: Ints

    def take(self, rows: slice) -> Self:
        return replace(self, scores=self.scores[rows], labels=self.labels[rows])

    def scores_for(self, labels: Ints) -> Floats:
        return self.scores[np.arange(len(labels)), labels]

    def evidence(self, trust: float) -> float:
        """The log-odds that the labels follow the scores (times `trust`) rather than chance.

        The class mix is taken from the labels themselves, so a mix that moved counts for nothing.
        """
        present, labels, sizes = np.unique(self.labels, return_inverse=True, return_counts=True)
        logits = trust * self.scores[:, present]
        chances = np.exp(logits - logits.max(axis=1, keepdims=True)) + 1e-12
        for _ in range(_BALANCING_ROUNDS):
            chances *= sizes / chances.sum(axis=0)
            chances /= chances.sum(axis=1, keepdims=True)
        by_chance = sizes[labels] / len(labels)
        return float(np.log(chances[np.arange(len(labels)), labels] / by_chance).sum())

    def agreement(self) -> float:
        """The share of texts that read most like their own label, averaged over the classes."""
        present, means = self._class_means()
        guesses = present[(self.scores[:, present] - means.mean(axis=0)).argmax(axis=1)]
        return float(np.mean([np.mean(guesses[self.labels == own] == own) for own in present]))

    def best_renaming(self) -> Ints:
        """For each class, the one that its texts read like; no class is used twice."""
        from scipy.optimize import linear_sum_assignment

        present, means = self._class_means()
        renaming = np.arange(self.scores.shape[1])
        renaming[present] = present[linear_sum_assignment(means, maximize=True)[1]]
        return renaming

    def _class_means(self) -> tuple[Ints, Floats]:
        present = np.unique(self.labels)
        means = np.array([self.scores[self.labels == own].mean(axis=0) for own in present])
        return present, means[:, present]


def second_opinion(rows: pl.DataFrame, teachers: pl.DataFrame, classes: list[str]) -> Opinion:
    """Calibrated scores for `rows`, each from a model that has seen no repeat of its text."""
    from scipy.optimize import minimize_scalar

    taught = sample_by_class(teachers, _SAMPLE)
    both = pl.concat(part.select("text", "label", "repeat_key") for part in (taught, rows))
    texts = both["text"].str.head(_FIRST_CHARACTERS)
    ngrams = Documents.from_raw(texts, ALL_TOKENS, longest_ngram=2).ngrams
    matrix = NgramColumns.frequent_in(ngrams, min_texts=2).matrix(ngrams)
    labels = class_indices(both["label"], classes)
    folds = both["repeat_key"].to_numpy() % _FOLDS

    scores = np.zeros((len(both), len(classes)))
    for fold in range(_FOLDS):
        seen = np.flatnonzero(folds[: len(taught)] != fold)
        counts = class_counts(matrix[seen], labels[seen], len(classes))
        scores[folds == fold] = _naive_bayes(counts, matrix[folds == fold])

    own = Opinion(scores, labels).take(slice(len(taught)))
    best = minimize_scalar(
        lambda trust: -own.evidence(trust), bounds=(0, _MOST_TRUST), options={"xatol": 0.02}
    )
    return Opinion(best.x * scores, labels).take(slice(len(taught), None))


def _naive_bayes(counts: Floats, matrix: SparseMatrix) -> Floats:
    # Smoothed towards the usage of all classes, so that rare words do not favour a rare class.
    expected = counts.sum(axis=1, keepdims=True) * counts.sum(axis=0) / max(counts.sum(), 1)
    weights = np.log((counts + 1) / (expected + 1))
    # Damped, because the n-grams of a long text are far from independent witnesses.
    return np.asarray(matrix @ weights.T / np.sqrt(np.diff(matrix.indptr) + 1)[:, None])
