"""Turn a model's scores into probabilities that mean what they say, and know when it is unsure."""

from typing import Self

import numpy as np

from sentiflow.arrays import Floats, Ints
from sentiflow.evaluation.metrics import Decisions, macro_f1
from sentiflow.settings import Metric, Section

_BOOST_POWERS = np.linspace(0.1, 1, 10)
_MOST_BOOST = 3  # or a text that says little would go to the rarest class
_WORTH_A_BOOST = 0.01


class Calibration(Section):
    scale: float
    shifts: list[float]
    boosts: list[float]
    """Each class's probability is multiplied by this to pick the label, so rare ones get picked."""
    sure_from: float | None
    """The confidence from which predictions reach the target precision; None if they never do."""

    @classmethod
    def fit(cls, scores: Floats, labels: Ints, precision: float, metric: Metric) -> Self:
        scale, shifts = _fit_scale_and_shifts(scores, labels)
        probabilities = softmax(scores * scale + shifts)
        boosts = _boosts(probabilities) if metric == "macro_f1" else np.ones(len(shifts))
        draft = cls(scale=scale, shifts=shifts.tolist(), boosts=boosts.tolist(), sure_from=None)
        sure_from = _sure_from(draft.decide(probabilities), labels, precision)
        return draft.model_copy(update={"sure_from": sure_from})

    def probabilities(self, scores: Floats) -> Floats:
        return softmax(scores.astype(np.float64) * self.scale + self.shifts)

    def decide(self, probabilities: Floats) -> Decisions:
        chosen = (probabilities * self.boosts).argmax(axis=1)
        confidence = probabilities[np.arange(len(chosen)), chosen]
        unsure = confidence < (np.inf if self.sure_from is None else self.sure_from)
        return Decisions(probabilities, chosen, confidence, unsure)


def softmax(scores: Floats) -> Floats:
    """Not SciPy's, which an exported linear model would need for this alone."""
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
    shift_penalty = 1.0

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


def _boosts(probabilities: Floats) -> Floats:
    """Lift rare classes as far as that pays in macro-F1.

    Judged by the F1 that the probabilities themselves expect, which is far steadier than the F1
    on a handful of rare rows.
    """
    classes, expected = probabilities.shape[1], probabilities.sum(axis=0)

    def expected_f1(boosts: Floats) -> float:
        chosen = np.eye(classes)[(probabilities * boosts).argmax(axis=1)]
        return float(macro_f1((chosen * probabilities).sum(axis=0), expected, chosen.sum(axis=0)))

    none = np.ones(classes)
    rarity = expected.max() / expected
    best = max((np.minimum(rarity**power, _MOST_BOOST) for power in _BOOST_POWERS), key=expected_f1)
    return np.asarray(best) if expected_f1(best) > expected_f1(none) + _WORTH_A_BOOST else none


def _sure_from(decisions: Decisions, labels: Ints, precision: float) -> float | None:
    confidence = decisions.confidence
    order = np.argsort(-confidence, kind="stable")
    right = (decisions.chosen == labels)[order]
    # One imagined mistake keeps a lucky handful of rows from setting the threshold.
    reached = right.cumsum() / (np.arange(len(right)) + 2) >= precision
    ends_a_tie = np.diff(confidence[order], append=-1) < 0
    thresholds = confidence[order][reached & ends_a_tie]
    return float(thresholds[-1]) if len(thresholds) else None
