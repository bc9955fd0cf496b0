"""How good a set of predicted probabilities is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sentiflow.arrays import Bools, Floats, Ints
from sentiflow.settings import Metric, StarSettings

Metrics = dict[str, float]

_CALIBRATION_BINS = 15


@dataclass(frozen=True)
class Decisions:
    """What a model made of some texts, a row for each."""

    probabilities: Floats
    chosen: Ints
    confidence: Floats
    unsure: Bools


def rating_scale(labels: Sequence[str], stars: StarSettings) -> Floats | None:
    """Each class's value, if the user has said that labels are ratings."""
    return np.array([float(label) for label in labels]) if stars.meaning == "ratings" else None


def measure(truth: Ints, decisions: Decisions, ratings: Floats | None) -> Metrics:
    probabilities, predicted = decisions.probabilities, decisions.chosen
    confusion = confusion_matrix(truth, predicted, probabilities.shape[1])
    given_to_truth = probabilities[np.arange(len(truth)), truth]
    metrics = {
        "accuracy": np.mean(predicted == truth),
        "macro_f1": macro_f1(confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)),
        "log_loss": -np.log(given_to_truth.clip(1e-15)).mean(),
        "ece": _calibration_error(decisions.confidence, (predicted == truth) * 1.0),
    }
    if ratings is not None:
        metrics |= _rating_errors(ratings[truth], probabilities @ ratings)
    return {name: float(value) for name, value in metrics.items()}


def merit(metrics: Metrics, metric: Metric) -> tuple[float, float]:
    """Sorts the best last. Log loss breaks the ties that few rows often give."""
    return -metrics[metric] if metric == "mae" else metrics[metric], -metrics["log_loss"]


def confusion_matrix(truth: Ints, predicted: Ints, classes: int) -> Ints:
    """Rows are true classes, columns are predicted ones."""
    cells = truth.astype(np.int64) * classes + predicted
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def macro_f1(hits: Ints | Floats, actual: Ints | Floats, predicted: Ints | Floats) -> Any:
    """From counts per class on the last axis. A class that never occurs is not averaged in."""
    both = actual + predicted
    return (2 * hits / np.maximum(both, 1)).sum(axis=-1) / (both > 0).sum(axis=-1)


def per_class(confusion: Ints, labels: Sequence[str]) -> dict[str, dict[str, float]]:
    counts = zip(labels, confusion.diagonal(), confusion.sum(1), confusion.sum(0), strict=True)
    return {
        label: {
            "precision": float(hits / max(predicted, 1)),
            "recall": float(hits / max(actual, 1)),
            "f1": float(2 * hits / max(actual + predicted, 1)),
            "rows": int(actual),
        }
        for label, hits, actual, predicted in counts
    }


def _calibration_error(confidence: Floats, right: Floats) -> float:
    bins = np.minimum(confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


def _rating_errors(actual: Floats, expected: Floats) -> dict[str, float]:
    from scipy.stats import spearmanr

    has_order = np.ptp(actual) > 0 and np.ptp(expected) > 0
    return {
        "mae": float(np.abs(actual - expected).mean()),
        "rmse": float(np.sqrt(np.square(actual - expected).mean())),
        "spearman": spearmanr(actual, expected).statistic if has_order else 0.0,
    }
