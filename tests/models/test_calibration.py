import numpy as np
import pytest

from sentiflow.evaluation.metrics import measure
from sentiflow.models.calibration import Calibration


def overconfident(rows, rare_share, seed):
    draw = np.random.default_rng(seed)
    labels = (draw.random(rows) < rare_share).astype(int)
    evidence = draw.normal(1.5 * labels - 0.75)
    return np.column_stack([np.zeros(rows), 30 * evidence]), labels


def on_fresh_rows(rare_share, metric):
    calibration = Calibration.fit(*overconfident(4_000, rare_share, 0), 0.9, metric)
    scores, labels = overconfident(40_000, rare_share, 1)
    return labels, calibration.decide(calibration.probabilities(scores))


def test_confidence_means_what_it_says_and_sure_predictions_reach_the_target():
    labels, decisions = on_fresh_rows(0.5, "macro_f1")
    assert measure(labels, decisions, None)["ece"] < 0.02
    assert np.mean((decisions.chosen == labels)[~decisions.unsure]) == pytest.approx(0.9, abs=0.02)
    assert np.array_equal(decisions.chosen, decisions.probabilities.argmax(axis=1))


def test_macro_f1_lifts_a_rare_class_and_leaves_the_probabilities_true():
    labels, plain = on_fresh_rows(0.04, "accuracy")
    _, lifted = on_fresh_rows(0.04, "macro_f1")
    assert (
        measure(labels, lifted, None)["macro_f1"] > measure(labels, plain, None)["macro_f1"] + 0.04
    )
    assert lifted.probabilities[:, 1].mean() == pytest.approx(0.04, abs=0.01)


def test_a_few_rows_that_are_all_right_do_not_make_a_model_certain():
    scores = np.array([[9.0, 0], [0, 9.0]] * 4)
    calibration = Calibration.fit(scores, np.arange(8) % 2, 0.95, "macro_f1")
    decisions = calibration.decide(calibration.probabilities(scores))
    assert decisions.confidence.max() < 0.97
    assert decisions.unsure.all()
