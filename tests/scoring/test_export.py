"""An exported model, here and away from everything that made it."""

import json
import os
import shutil
import sys
from dataclasses import replace

import httpx
import pytest
from serving import trained
from user import CHECKOUT, User

import sentiflow
from sentiflow.files import files_in
from sentiflow.scoring.export import write_export
from sentiflow.servers import HOST, free_port, running

pytestmark = pytest.mark.filterwarnings("ignore:.*input example:UserWarning")

UV = os.environ.get("UV") or shutil.which("uv") or CHECKOUT / ".uv" / "bin" / "uv"
TEXTS = ["It was <b>great</b> &amp; superb", "awful and useless", "", "😀"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["uv.lock", "pyproject.toml"]:
        (tmp_path / name).write_text("# the user's own project\n")
    write_export(replace(trained(), version=7), tmp_path / "model")
    return tmp_path / "model"


def test_it_loads_by_its_path_and_knows_its_version(folder):
    for predictor in [sentiflow.load(folder), sentiflow.load(model="model")]:
        assert predictor.version == 7
        assert list(predictor.predict(TEXTS)) == list(trained().predict(TEXTS))


def test_it_holds_nothing_of_this_machine(folder, tmp_path):
    places = [str(place).encode() for place in (tmp_path, CHECKOUT, sys.prefix)]
    for file in files_in(folder):
        assert not any(place in file.read_bytes() for place in places), file
        assert file.name not in ("uv.lock", "pyproject.toml")
        assert file.suffix not in (".pkl", ".pyc")


def test_it_asks_only_for_what_its_family_needs(folder):
    names = {line.partition("==")[0] for line in (folder / "requirements.txt").read_text().split()}
    assert "numba" in names
    assert names.isdisjoint({"sentiflow", "lightgbm", "onnxruntime", "scikit-learn", "nltk"})


def test_it_replaces_an_earlier_export_and_nothing_else(folder, tmp_path):
    write_export(trained("nb"), folder)
    (folder / "notes.txt").write_text("mine")
    for taken in [folder, tmp_path, tmp_path / "uv.lock"]:
        with pytest.raises(sentiflow.SentiflowError, match="name a new folder"):
            write_export(trained(), taken)
    assert sentiflow.load(folder).name == "nb"
    assert {path.name for path in tmp_path.iterdir()} == {"model", "uv.lock", "pyproject.toml"}


def test_a_damaged_or_missing_export_is_named(folder):
    (folder / "artifacts/classifier/weights.npy").write_bytes(b"")
    with pytest.raises(sentiflow.SentiflowError, match="damaged"):
        sentiflow.load(folder)
    with pytest.raises(sentiflow.SentiflowError, match="not a folder that"):
        sentiflow.load(model="./elsewhere")


def test_the_command_exports_the_champion_quietly(user):
    done = user.sentiflow("export", "out")
    assert done.stdout.startswith("Exported version 1")
    assert not done.stderr
    assert user.json("predict", "great", "--model", "out") == user.json("predict", "great")


@pytest.mark.slow
def test_it_scores_and_serves_in_a_clean_environment(folder, tmp_path):
    (tmp_path / "far").mkdir()
    moved = folder.rename(tmp_path / "far" / "moved")
    scripts = tmp_path / "far" / "venv" / "bin"
    stranger = User(tmp_path / "far", os.environ | {"PATH": f"{scripts}:{os.environ['PATH']}"})
    stranger.shell(UV, "venv", "--quiet", "--no-project", "--python", sys.executable, "venv")
    stranger.shell(
        *(UV, "pip", "install", "--quiet", "--no-config", "--python", "venv"),
        *("--requirement", moved / "requirements.txt"),
    )
    program = f"""
import importlib.util, json, sys
assert not any(map(importlib.util.find_spec, ["sentiflow", "tensorflow", "prefect", "dvc"]))
sys.path.insert(0, "moved/code")
import sentiflow
print(json.dumps(sentiflow.load("moved").predict({TEXTS!r}).labels))
"""
    expected = trained().predict(TEXTS).labels
    assert json.loads(stranger.shell(scripts / "python", "-c", program).stdout) == expected

    port = free_port()
    command = [
        *(str(scripts / "mlflow"), "models", "serve", "--model-uri", str(moved)),
        *("--env-manager", "local", "--host", HOST, "--port", str(port)),
    ]
    with running("MLflow's scoring server", port, command, stranger.environment) as server:
        server.wait_until_listening()
        for body in [{"inputs": TEXTS}, {"dataframe_records": [{"text": each} for each in TEXTS]}]:
            answer = httpx.post(f"{server.url}/invocations", json=body, timeout=60)
            assert answer.json() == {"predictions": expected}
