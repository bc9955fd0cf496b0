import numpy as np
import pytest
from sklearn import metrics as reference

from sentiflow.evaluation.metrics import Decisions, confusion_matrix, measure, per_class


def test_metrics_agree_with_scikit_learn():
    draw = np.random.default_rng(0)
    truth, probabilities = draw.integers(0, 3, 300), draw.dirichlet([2, 2, 2, 0.01], 300)
    chosen, ratings = probabilities[:, :3].argmax(axis=1), np.array([1.0, 2, 4, 5])
    decisions = Decisions(probabilities, chosen, probabilities.max(axis=1), chosen < 0)
    found = measure(truth, decisions, ratings)
    expected = {
        "accuracy": reference.accuracy_score(truth, chosen),
        "macro_f1": reference.f1_score(truth, chosen, average="macro"),
        "log_loss": reference.log_loss(truth, probabilities, labels=range(4)),
        "mae": reference.mean_absolute_error(ratings[truth], probabilities @ ratings),
        "rmse": reference.root_mean_squared_error(ratings[truth], probabilities @ ratings),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    classes = per_class(confusion_matrix(truth, chosen, 3), "abc").values()
    recalls = reference.recall_score(truth, chosen, average=None)
    assert [each["recall"] for each in classes] == pytest.approx(recalls)
