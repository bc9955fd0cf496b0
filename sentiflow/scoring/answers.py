"""The JSON documents that the command line prints and the HTTP server sends."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from sentiflow.scoring.explanation import Explanation
from sentiflow.scoring.predictions import Prediction
from sentiflow.scoring.predictor import Predictor

Document = dict[str, Any]


def identity(predictor: Predictor) -> Document:
    return {"version": predictor.version, "model": predictor.name}


def predictions_answer(predictor: Predictor, predictions: Iterable[Prediction]) -> Document:
    return {"predictions": [each.to_dict() for each in predictions]} | identity(predictor)


def explanation_answer(predictor: Predictor, explanation: Explanation) -> Document:
    reasons = {"text": explanation.text, "phrases": [asdict(each) for each in explanation.phrases]}
    return explanation.prediction.to_dict() | reasons | identity(predictor)
