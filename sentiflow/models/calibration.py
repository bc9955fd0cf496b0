"""Turn a model's scores into probabilities that mean what they say, and know when it is unsure."""

from typing import Self

import numpy as np

from sentiflow.arrays import Floats, Ints
from sentiflow.settings import Section


class Calibration(Section):
    scale: float
    shifts: list[float]
    sure_from: float | None
    """The confidence from which predictions reach the target precision; None if they never do."""

    @classmethod
    def fit(cls, scores: Floats, labels: Ints, precision: float) -> Self:
        scale, shifts = _fit_scale_and_shifts(scores, labels)
        probabilities = softmax(scores * scale + shifts)
        sure_from = _sure_from(probabilities, labels, precision)
        return cls(scale=scale, shifts=shifts.tolist(), sure_from=sure_from)

    def probabilities(self, scores: Floats) -> Floats:
        return softmax(scores.astype(np.float64) * self.scale + self.shifts)


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _fit_scale_and_shifts(scores: Floats, labels: Ints) -> tuple[float, Floats]:
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    rows, classes = scores.shape
    centred = scores.astype(np.float64) - scores.mean(axis=1, keepdims=True)
    spread = float(centred.std()) or 1.0
    # As in Platt scaling, targets stop short of certainty: a few rows, all right, prove little.
    doubt = 1 / (rows + 2)
    targets = np.eye(classes)[labels] * (1 - doubt) + doubt / classes
    # Shifts must earn their place, or a small validation set would tilt every prediction.
    shift_penalty = 5.0

    def loss(point: Floats) -> tuple[float, Floats]:
        scale, shifts = point[0], point[1:]
        logs = log_softmax(centred / spread * scale + shifts, axis=1)
        errors = np.exp(logs) - targets
        gradient = [
            (errors * centred).sum() / spread,
            *(errors.sum(0) + 2 * shift_penalty * shifts),
        ]
        return shift_penalty * shifts @ shifts - (targets * logs).sum(), np.array(gradient)

    bounds = [(0.01, None)] + [(None, None)] * classes
    best = minimize(loss, np.r_[1.0, np.zeros(classes)], jac=True, bounds=bounds).x
    return float(best[0] / spread), best[1:]


def _sure_from(probabilities: Floats, labels: Ints, precision: float) -> float | None:
    confidence = probabilities.max(axis=1)
    order = np.argsort(-confidence, kind="stable")
    right = (probabilities.argmax(axis=1) == labels)[order]
    # One imagined mistake keeps a lucky handful of rows from setting the threshold.
    reached = right.cumsum() / (np.arange(len(right)) + 2) >= precision
    ends_a_tie = np.diff(confidence[order], append=-1) < 0
    thresholds = confidence[order][reached & ends_a_tie]
    return float(thresholds[-1]) if len(thresholds) else None
