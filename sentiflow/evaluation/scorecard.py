"""Everything that is reported about one model on one set of labelled rows."""

from typing import Any

import numpy as np

from sentiflow.arrays import Floats, Ints
from sentiflow.evaluation.metrics import confusion_matrix, measure, per_class
from sentiflow.models.classifier import Card


def scorecard(card: Card, truth: Ints, probabilities: Floats) -> dict[str, Any]:
    decisions = card.calibration.decide(probabilities)
    predicted, sure = decisions.chosen, ~decisions.unsure
    confusion = confusion_matrix(truth, predicted, len(card.labels))
    return {
        "rows": len(truth),
        **measure(truth, decisions, card.ratings),
        "sure_share": float(sure.mean()),
        "sure_accuracy": float(np.mean((predicted == truth)[sure])) if sure.any() else None,
        "classes": per_class(confusion, card.labels),
        "confusion": confusion.tolist(),
    }
