"""What holds for every default family, through the one training path."""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import polars as pl
import pytest
from samples import examples, lesson, reviews

from sentiflow.errors import SentiflowError
from sentiflow.files import digest, read_json, write_json
from sentiflow.models.classifier import CARD, Classifier
from sentiflow.models.folds import out_of_fold
from sentiflow.models.training import train_classifier
from sentiflow.models.vocabulary import Vocabulary
from sentiflow.params import default_params, load_params
from sentiflow.settings import CandidateSettings

LABELS = ["negative", "positive", "neutral"]
ODD_TEXTS = ["", "😀😀", "<p>great</p>", "great " * 3000, "unseen words only"]


def train(name, classes=2, params=None):
    taught = lesson(classes=classes)
    params = params or default_params()
    return train_classifier(name, params, taught.train, taught.validation, LABELS[:classes])


@pytest.fixture(scope="module", params=["nb", "gbdt", "lstm", "nblr"])
def saved(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    train(request.param, classes=3).classifier.save(folder)
    return folder


def test_a_saved_model_has_learned(saved):
    fresh = examples(150, classes=3, seed=7)
    probabilities = Classifier.load(saved).score(fresh.documents.cleaned)
    assert np.mean(probabilities.argmax(axis=1) == fresh.labels) > 0.9


def test_a_texts_prediction_does_not_depend_on_its_batch(saved):
    classifier = Classifier.load(saved)
    texts = pl.Series([*ODD_TEXTS, *reviews(40)["text"]])
    alone = np.vstack([classifier.score(texts[row : row + 1]) for row in range(len(texts))])
    np.testing.assert_allclose(classifier.score(texts), alone, atol=1e-6)
    np.testing.assert_allclose(alone.sum(axis=1), 1)
    assert classifier.score(texts[:0]).shape == (0, 3)


def test_the_same_data_give_the_same_model_whatever_other_threads_draw(saved, tmp_path):
    with ThreadPoolExecutor() as pool:
        training = pool.submit(train, Classifier.load(saved).card.candidate, classes=3)
        while wait([training], timeout=0.001).not_done:
            random.random(), np.random.random()
    training.result().classifier.save(tmp_path)
    assert digest(tmp_path) == digest(saved)


def test_scoring_imports_no_training_stack(saved):
    program = f"""
import sys, pathlib
from sentiflow.models.classifier import Classifier
from sentiflow.scoring.predictor import Predictor
Predictor(Classifier.load(pathlib.Path({str(saved)!r}))).predict("great")
print(*{{"tensorflow", "keras", "prefect", "dvc", "great_expectations"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b""


def test_the_lstms_onnx_graph_agrees_with_keras():
    from sentiflow.models.lstm import Lstm
    from sentiflow.models.lstm_network import train_network
    from sentiflow.models.lstm_onnx import to_onnx

    taught, settings = lesson(60), default_params().candidates["lstm"]
    vocabulary = Vocabulary.most_frequent(taught.train.documents.tokens, settings.words)
    network, curves, facts = train_network(settings, taught, vocabulary)
    texts = taught.validation.documents
    numbered = vocabulary.number(texts.tokens)
    expected = np.vstack([network(numbered[row][None]) for row in range(len(texts))])
    scores = Lstm(vocabulary, settings.max_tokens, to_onnx(network)).scores(texts)
    np.testing.assert_allclose(scores, expected, atol=1e-4)
    assert facts["best_epoch"] == np.argmin(curves["validation_loss"]) + 1


def test_tuning_takes_the_best_trial_and_folds_come_on_request(tmp_path):
    changes = {"candidates.nb.grid": {"min_texts": [10_000, 2]}, "training.score_folds": 4}
    record = train("nb", params=load_params(tmp_path / "params.yaml", changes)).record
    useless, sensible = (trial["metrics"]["macro_f1"] for trial in record["trials"])
    assert useless < 0.6 < 0.9 < sensible
    assert record["settings"]["min_texts"] == 2
    assert len(record["folds"]) == 4


def test_folds_keep_repeats_together_and_every_class_learnable():
    doubled = examples(50) + examples(50) + examples(3, classes=3, seed=9)
    texts, folds = doubled.documents.cleaned, doubled.folds(3)
    for learned, held in folds:
        assert set(doubled.labels[learned]) == {0, 1, 2}
        assert set(texts[learned]) & set(texts[held]) <= {texts[-1]}
    assert out_of_fold(folds, lambda fold: fold.held).tolist() == list(range(103))


def test_a_limit_on_tokens_trains_on_a_sample_with_every_class():
    rows = examples(200, classes=3)
    half = len(rows.documents.tokens.values) // 2
    sample = rows.prepared_for(CandidateSettings(family="any", max_train_tokens=half))
    assert 95 <= len(sample) <= 100
    assert set(sample.labels) == {0, 1, 2}


def test_a_model_from_a_later_release_is_refused(tmp_path):
    train("nb").classifier.save(tmp_path)
    write_json(tmp_path / CARD, read_json(tmp_path / CARD) | {"format": 99})
    with pytest.raises(SentiflowError, match="newer Sentiflow"):
        Classifier.load(tmp_path)
