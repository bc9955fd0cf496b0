"""Every interface gives the same answer, for every model family."""

import json
import subprocess
import sys
from importlib.metadata import packages_distributions

import mlflow.pyfunc
import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner
from fastapi.testclient import TestClient
from samples import documents, lesson, reviews

import sentiflow
from sentiflow import cli
from sentiflow.models.family import OutageError
from sentiflow.models.training import train_classifier
from sentiflow.params import default_params, load_params
from sentiflow.registry.packaging import scoring_needs
from sentiflow.scoring.export import write_export
from sentiflow.scoring.following import Served
from sentiflow.scoring.http_app import create_app
from sentiflow.scoring.predictor import Predictor

pytestmark = pytest.mark.filterwarnings("ignore:.*input example:UserWarning")

LABELS = ["negative", "positive", "neutral"]
TEXTS = [
    *("", "  ", "😀😀", "It was superb. " * 4_000 + "Then broken."),
    *("<p>It was <b>great</b> &amp; lovely<br />so <3</p>", 'Awful,\n"useless"\tand café 差'),
    *reviews(9, classes=3, seed=7)["text"],
]
PROVIDERS = packages_distributions()
QUICK = ["nb", "nblr", "gbdt"]
SLOW = [
    *("classic-nb", "classic-gbdt", "lda-logreg"),
    *("lstm", "bilstm", "word2vec-mlp", "encoder", "blend"),
]
SMALLER = {
    "candidates.bilstm.epochs": 1,
    "candidates.word2vec-mlp.epochs": 1,
    "candidates.word2vec-mlp.dimensions": 16,
    "candidates.lda-logreg.grid": {},
}


@pytest.fixture(
    scope="module", params=QUICK + [pytest.param(name, marks=pytest.mark.slow) for name in SLOW]
)
def model(request, tmp_path_factory):
    """Its exported folder, and the probabilities that the evaluation stage would work from."""
    folder, taught = tmp_path_factory.mktemp(request.param), lesson(150, classes=3, noise=0.1)
    params = load_params(folder / "params.yaml", SMALLER)
    try:
        trained = train_classifier(request.param, params, taught.train, taught.validation, LABELS)
    except OutageError as outage:
        pytest.skip(str(outage))
    write_export(Predictor(trained.classifier), folder)
    return folder, trained.classifier.probabilities(documents(TEXTS))


def test_no_family_is_missing_here():
    families = {name: each.family for name, each in default_params().candidates.items()}
    assert {families[name] for name in QUICK + SLOW} == set(families.values())


def test_all_interfaces_agree(model, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())  # MLflow adds the model's code to it
    folder, evaluated = model
    predictor = sentiflow.load(folder)
    python = predictor.predict(TEXTS)
    np.testing.assert_allclose(python.probabilities, evaluated, atol=1e-6)

    def command(*call):
        arguments = [*map(str, call), "--model", str(folder), "--json"]
        done = CliRunner().invoke(cli.sentiflow, arguments, catch_exceptions=False)
        return json.loads(done.stdout)

    expected = [each.to_dict() for each in python]
    assert command("predict", *TEXTS)["predictions"] == expected
    with TestClient(create_app(Served(predictor)), "http://localhost") as client:
        assert client.post("/predict", json={"texts": TEXTS}).json()["predictions"] == expected
    assert mlflow.pyfunc.load_model(str(folder)).predict(TEXTS) == python.labels

    pl.DataFrame({"text": TEXTS, "label": python.labels}).write_csv(tmp_path / "in.csv")
    command("predict", "--input", tmp_path / "in.csv", "--output", tmp_path / "out.csv")
    out = pl.read_csv(tmp_path / "out.csv")
    assert out["prediction"].to_list() == python.labels
    np.testing.assert_allclose(out["confidence"], python.confidences, atol=1e-6)
    assert command("evaluate", tmp_path / "in.csv")["accuracy"] == 1


def test_the_export_scores_with_its_requirements_alone(model):
    folder, evaluated = model
    needs = scoring_needs(folder / "artifacts" / "classifier")
    if needs & {"lightgbm", "scikit-learn"}:
        needs.add("scipy")  # they bring it along
    optional = {"lightgbm", "nltk", "onnx", "onnxruntime", "scikit-learn", "scipy", "tokenizers"}
    never = {"dvc", "gensim", "keras", "mlflow", "prefect", "safetensors", "tensorflow"}
    absent = (optional | never) - needs
    modules = [name for name, owners in PROVIDERS.items() if absent & set(owners)]
    program = f"""
import json, sys
sys.modules.update(dict.fromkeys({modules!r}))
import sentiflow
print(sentiflow.load().predict(json.load(sys.stdin)).probabilities.tolist())
"""
    printed = subprocess.check_output(
        [sys.executable, "-c", program], input=json.dumps(TEXTS), cwd=folder, text=True
    )
    np.testing.assert_allclose(json.loads(printed), evaluated, atol=1e-6)
