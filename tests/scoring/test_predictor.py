import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import polars as pl
import pytest
from samples import lesson, reviews

import sentiflow
from sentiflow.models.training import train_classifier
from sentiflow.params import default_params
from sentiflow.scoring.predictor import Predictor

TEXTS = ["great and lovely", None, "awful and broken"]


@pytest.fixture(scope="module")
def predictor():
    taught = lesson()
    trained = train_classifier(
        "nblr", default_params(), taught.train, taught.validation, ["-", "+"]
    )
    return Predictor(trained.classifier)


def list_with_nan(texts):
    return [float("nan") if text is None else text for text in texts]


@pytest.mark.parametrize("column", [list, tuple, iter, pd.Series, pl.Series, list_with_nan])
def test_any_column_gives_a_prediction_per_row(predictor, column):
    good, missing, bad = predictor.predict(column(TEXTS))
    assert (good.label, bad.label) == ("+", "-")
    assert missing == predictor.predict("")[0]
    assert missing.unsure


@pytest.mark.parametrize(
    "wrong", [pl.DataFrame({"text": TEXTS}), [["a", "list"]], pl.Series([["a"]]), b"bytes", 7]
)
def test_what_is_not_text_is_refused(predictor, wrong):
    with pytest.raises(sentiflow.SentiflowError):
        predictor.predict(wrong)


def test_threads_may_share_a_predictor(predictor):
    texts = reviews(3_000, noise=0.3)["text"]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(predictor.predict, [texts] * 8))
    assert all(list(each) == list(predictor.predict(texts)) for each in answers)


def test_loading_where_nothing_was_trained_says_so_and_writes_nothing(tmp_path):
    with pytest.raises(sentiflow.SentiflowError, match="sentiflow run"):
        sentiflow.load(tmp_path)
    assert not list(tmp_path.iterdir())


def test_importing_changes_no_global_state():
    program = """
import logging, os, sys, warnings
state = lambda: (dict(os.environ), list(warnings.filters), list(logging.root.handlers))
before = state()
import sentiflow, sentiflow.cli
assert state() == before and not {"numpy", "polars", "mlflow"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
