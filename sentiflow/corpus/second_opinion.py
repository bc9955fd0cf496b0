"""What the earlier rows would make of a batch's texts: a quick model, for screening only."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from sentiflow.arrays import Floats, Ints
from sentiflow.corpus.measurement import sample
from sentiflow.models.ngram_columns import NgramColumns, SparseMatrix, class_counts
from sentiflow.settings import TokenSettings
from sentiflow.text.documents import Documents

_TOKENS = TokenSettings(punctuation=True, stop_words="keep", stem=False)
_SAMPLE = 6_000
_FIRST_CHARACTERS = 1_500
_FOLDS = 5
_STRONGEST = 100.0


@dataclass(frozen=True)
class Opinion:
    scores: Floats
    """A row per text and a column per class: log-probabilities, up to a shift for each."""
    labels: Ints

    def among(self, rows: Ints) -> Self:
        return type(self)(self.scores[rows], self.labels[rows])

    def likelihood(self, trust: float) -> float:
        """How well the scores, times `trust`, explain the labels under the best class mix."""
        present, labels, sizes = np.unique(self.labels, return_inverse=True, return_counts=True)
        logits = trust * self.scores[:, present]
        chances = np.exp(logits - logits.max(axis=1, keepdims=True)) + 1e-12
        for _ in range(30):  # iterative proportional fitting
            chances *= sizes / chances.sum(axis=0)
            chances /= chances.sum(axis=1, keepdims=True)
        return float(np.log(chances[np.arange(len(labels)), labels]).sum())


def second_opinion(rows: pl.DataFrame, learnable: pl.DataFrame, classes: list[str]) -> Opinion:
    """Calibrated scores for `rows`, each from a model that has seen no repeat of its text."""
    from scipy.optimize import minimize_scalar

    by_class = learnable.sort("label", maintain_order=True).partition_by("label")
    taught = pl.concat(sample(part, _SAMPLE // len(by_class)) for part in by_class)
    both = pl.concat(part.select("text", "label", "repeat_key") for part in (taught, rows))
    texts = both["text"].str.head(_FIRST_CHARACTERS)
    ngrams = Documents.from_raw(texts, _TOKENS, longest_ngram=2).ngrams
    matrix = NgramColumns.frequent_in(ngrams, min_texts=2).matrix(ngrams)
    labels = both["label"].cast(pl.Enum(classes)).to_physical().to_numpy()
    folds = both["repeat_key"].to_numpy() % _FOLDS
    is_taught = np.arange(len(both)) < len(taught)

    scores = np.zeros((len(both), len(classes)))
    for fold in range(_FOLDS):
        seen = is_taught & (folds != fold)
        weights = _weights(class_counts(matrix[seen], labels[seen], len(classes)))
        scores[folds == fold] = _scores(matrix[folds == fold], weights)

    own = Opinion(scores[is_taught], labels[is_taught])
    best = minimize_scalar(
        lambda trust: -own.likelihood(trust), bounds=(0, _STRONGEST), options={"xatol": 0.02}
    )
    return Opinion(best.x * scores[~is_taught], labels[~is_taught])


def _weights(counts: Floats) -> Floats:
    """Naive Bayes, smoothed towards the classes' common usage so that a rare class is no magnet."""
    sizes = counts.sum(axis=1, keepdims=True)
    expected = sizes * counts.sum(axis=0) / max(sizes.sum(), 1)
    return np.log((counts + 1) / (expected + 1))


def _scores(matrix: SparseMatrix, weights: Floats) -> Floats:
    """Damped for long texts, whose n-grams are far from independent witnesses."""
    return np.asarray(matrix @ weights.T / np.sqrt(np.diff(matrix.indptr) + 1)[:, None])
