"""The encoder's trained part: ridge regression on its vectors, turned into log-probabilities."""

from dataclasses import dataclass

import numpy as np

from sentiflow.arrays import Floats, Ints
from sentiflow.models.folds import Fold, out_of_fold
from sentiflow.models.stacking import Affine, fit_log_odds, log_losses

_PENALTIES = (0.3, 1.0, 3.0, 10.0)


@dataclass(frozen=True)
class HeadChoices:
    """What is settled out of fold."""

    penalty: float
    log_odds: Affine
    held_out_scores: Floats


class Ridge:
    """Solved over pairs of rows, so that one matrix product serves every fold and penalty."""

    def __init__(self, vectors: Floats, labels: Ints, classes: int) -> None:
        self.labels, self.classes = labels, classes
        self.inputs = vectors.astype(np.float32)
        self.centre = self.inputs.mean(axis=0)
        self.inputs -= self.centre
        # Scaled so that a row's product with itself is about 1, whatever the encoder's width.
        deviations = np.sqrt(np.einsum("ri,ri->i", self.inputs, self.inputs) / len(labels))
        self.spread = (deviations + 1e-3) * np.float32(np.sqrt(len(self.centre)))
        self.inputs /= self.spread
        self.products = self.inputs @ self.inputs.T
        self.targets = np.eye(classes, dtype=np.float32)[labels]
        self.targets -= self.targets.mean(axis=0)

    def choose(self, folds: list[Fold]) -> HeadChoices:
        trials = [self._try(penalty, folds) for penalty in _PENALTIES]
        return min(trials, key=lambda trial: log_losses(trial.held_out_scores, self.labels).sum())

    def head(self, choices: HeadChoices) -> Affine:
        row_weights = self._solve(np.arange(len(self.labels)), choices.penalty)
        weights = (row_weights.T @ self.inputs / self.spread).astype(np.float64)
        return choices.log_odds.after(Affine(weights, -weights @ self.centre))

    def _try(self, penalty: float, folds: list[Fold]) -> HeadChoices:
        def score(fold: Fold) -> Floats:
            learned, held = fold
            return np.asarray(self.products[np.ix_(held, learned)] @ self._solve(learned, penalty))

        outputs = out_of_fold(folds, score).astype(np.float64)
        log_odds = fit_log_odds(outputs, self.labels, self.classes)
        return HeadChoices(penalty, log_odds, log_odds(outputs))

    def _solve(self, rows: Ints, penalty: float) -> Floats:
        from scipy.linalg import cho_factor, cho_solve

        system = self.products[np.ix_(rows, rows)]
        system[np.diag_indices(len(rows))] += penalty
        factor = cho_factor(system.T, lower=True, overwrite_a=True, check_finite=False)
        return np.asarray(cho_solve(factor, self.targets[rows], check_finite=False))
