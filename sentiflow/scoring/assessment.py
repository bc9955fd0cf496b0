"""How a model does on a labelled file."""

from typing import Any

from sentiflow.corpus.labels import class_indices
from sentiflow.corpus.reviews import Reviews
from sentiflow.errors import SentiflowError
from sentiflow.evaluation.scorecard import scorecard
from sentiflow.scoring.labelled import labels_for
from sentiflow.scoring.predictor import Predictor


def assess(predictor: Predictor, reviews: Reviews) -> dict[str, Any]:
    card, rows = predictor.classifier.card, reviews.rows
    # A file with its own split is judged on its test part: the rest may have been trained on.
    if "test" in rows["given_side"]:
        rows = rows.filter(given_side="test")
    if rows.is_empty():
        raise SentiflowError("no row has both a text and a label")
    labels = labels_for(card, rows, "say which is which with --rename THEIRS=OURS")
    truth = class_indices(labels, card.labels)
    return {
        **scorecard(card, truth, predictor.predict(rows["text"]).probabilities),
        "set_aside": reviews.set_aside.height,
        "not_test_rows": reviews.rows.height - rows.height,
    }
