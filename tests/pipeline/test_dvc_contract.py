"""The flow and DVC's own commands share one graph, one lock file and one cache."""

import json
import shutil

import pytest
from user import CHECKOUT, stages_that

from sentiflow.params import default_params, load_params
from sentiflow.tasks import fingerprint
from sentiflow.workspace import Workspace


def test_a_models_settings_rerun_only_that_model_and_old_settings_come_from_the_cache(user):
    user.commit()
    user.set({"candidates.nb.smoothing": 0.5})
    assert "candidates.nb.smoothing" in user.dvc("params", "diff")
    assert stages_that("ran", user.json("run")) == {"train@nb", "evaluate@nb", "select"}

    user.set({"candidates.nb.smoothing": 1})
    summary = user.json("run")
    assert stages_that("restored", summary) == {"train@nb", "evaluate@nb", "select"}
    assert summary["decision"] == "unchanged"
    assert json.loads(user.dvc("status", "--json")) == {}


def test_dvc_repro_alone_registers_and_leaves_the_flow_nothing_to_do(user):
    user.set({"models": ["nb"], "candidates.nb.smoothing": 2.5})
    user.dvc("repro")
    assert user.registry().find("2").candidate == "nb"
    summary = user.json("run")
    assert summary["stages"] == {}
    assert summary["decision"] == "unchanged"


def test_an_experiment_is_logged_but_never_moves_the_champion(user):
    user.commit()
    # Outside an experiment, a new split would make a new champion.
    user.dvc("exp", "run", "--name", "reseeded", "-S", "split.seed=7", "-S", "models=[nb]")
    registry = user.registry()
    assert [int(each.version) for each in registry.client.search_model_versions()] == [1]
    assert registry.find("champion").number == 1
    assert registry.client.search_runs(["1"], "tags.dvc_experiment = 'reseeded'")
    assert "reseeded" in user.dvc("exp", "list")


def test_a_deleted_store_is_filled_again(user):
    shutil.rmtree(user.workspace.store)
    summary = user.json("run")
    assert not stages_that("ran", summary)
    assert summary["champion"]["version"] == 1


@pytest.mark.parametrize(
    ("module", "stages"),
    [
        ("models/lstm_onnx.py", {"train@lstm", "evaluate@lstm"}),
        ("models/naive_bayes.py", {"train@nb", "evaluate@nb"}),
        ("cli/views.py", set()),
    ],
)
def test_an_edit_touches_only_the_stages_that_import_it(module, stages, tmp_path, monkeypatch):
    library = shutil.copytree(CHECKOUT / "sentiflow", tmp_path / "sentiflow")
    monkeypatch.setattr("sentiflow.__file__", str(library / "__init__.py"))
    workspace = Workspace(tmp_path)

    def fingerprints():
        fingerprint.run(workspace, default_params())
        return {(file.name, file.read_text()) for file in workspace.code.iterdir()}

    before = fingerprints()
    (library / module).write_text((library / module).read_text() + "EDITED = True\n")
    assert {stage for stage, _ in fingerprints() - before} == stages


def test_the_content_of_a_file_that_settings_name_counts(tmp_path):
    changes = {"models": ["word2vec-mlp"], "candidates.word2vec-mlp.vectors_file": "glove.txt"}
    workspace, seen = Workspace(tmp_path), set()
    for vectors in ["good 1 0", "good 0 1"]:
        (tmp_path / "glove.txt").write_text(vectors)
        fingerprint.refresh_for_named_files(workspace, load_params(workspace.params, changes))
        seen.add((workspace.code / "train@word2vec-mlp").read_text())
    assert len(seen) == 2


def test_a_hub_outage_leaves_the_encoder_out_and_is_not_cached(user, tmp_path):
    user.environment = user.environment | {"HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    for _ in range(2):
        summary = user.json("run", "--models", "nb,encoder")
        assert list(summary["candidates"]) == ["nb"]
        assert "could not download" in summary["left_out"]["encoder"]
        assert "train@encoder" in stages_that("ran", summary)
    assert "fingerprint" in json.loads(user.dvc("status", "--json"))
