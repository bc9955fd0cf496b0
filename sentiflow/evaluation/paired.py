"""Is one model better than another on the same rows, or could it be chance?

A permutation test: if the two were equally good, swapping their answers on any row would be
harmless. So the observed gain is set against the gains that random swaps produce.
"""

from dataclasses import dataclass

import numpy as np

from sentiflow.arrays import Bools, Floats, Ints
from sentiflow.evaluation.metrics import macro_f1

_SHUFFLES = 4_000
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Difference:
    champion: float
    challenger: float
    gain: float
    """Positive when the challenger is better, whichever way the metric runs."""
    by_chance: Floats

    @property
    def p_better(self) -> float:
        return _share(self.by_chance >= self.gain - _ROUNDING)

    @property
    def p_worse(self) -> float:
        return _share(self.by_chance <= self.gain + _ROUNDING)

    def detectable_gain(self, significance: float) -> float:
        """A gain must pass this to count, given these rows and how often the two disagree."""
        return float(np.quantile(self.by_chance, 1 - significance, method="higher"))


@dataclass(frozen=True)
class Differences:
    accuracy: Difference
    macro_f1: Difference
    class_f1: list[Difference]


def compare_classes(truth: Ints, champion: Ints, challenger: Ints, classes: int) -> Differences:
    # Rows with the same three labels are interchangeable, so swaps are drawn per kind of row.
    kinds, rows = np.unique(np.stack([truth, champion, challenger]), axis=1, return_counts=True)
    actual, old, new = np.eye(classes)[kinds]
    drawn = np.random.default_rng(0).binomial(rows, 0.5, (_SHUFFLES, len(rows)))
    swapped = np.vstack([np.zeros_like(rows), drawn])  # the first line is what was observed
    support = rows @ actual

    def scores(own: Floats, other: Floats) -> Floats:
        predicted = (rows - swapped) @ own + swapped @ other
        hits = (rows - swapped) @ (own * actual) + swapped @ (other * actual)
        class_f1 = 2 * hits / np.maximum(support + predicted, 1)
        accuracy = hits.sum(axis=1) / len(truth)
        return np.vstack([accuracy, macro_f1(hits, support, predicted), class_f1.T])

    accuracy, macro, *class_f1 = (
        Difference(float(was[0]), float(now[0]), float(now[0] - was[0]), (now - was)[1:])
        for was, now in zip(scores(old, new), scores(new, old), strict=True)
    )
    return Differences(accuracy, macro, class_f1)


def compare_errors(champion: Floats, challenger: Floats) -> Difference:
    """For a metric that is the mean of an error per row."""
    saved, draw = champion - challenger, np.random.default_rng(0)
    swaps = (draw.integers(0, 2, len(saved), dtype=np.bool_) for _ in range(_SHUFFLES))
    by_chance = np.array([saved.sum() - 2 * (saved @ swap) for swap in swaps]) / len(saved)
    return Difference(
        float(champion.mean()), float(challenger.mean()), float(saved.mean()), by_chance
    )


def _share(as_extreme: Bools) -> float:
    return float((1 + as_extreme.sum()) / (1 + len(as_extreme)))
