"""What one `sentiflow run` leaves behind, seen through each tool."""

import json
import sys

import httpx
import polars as pl
import pytest
from samples import reviews
from user import stages_that

import sentiflow


def test_the_summary_accounts_for_every_row_and_names_a_champion(first_run):
    summary = first_run.summary
    rows = summary["rows"]
    assert rows["read"] == rows["kept"] == rows["train"] + rows["validation"] + rows["test"] == 400
    assert summary["labels"] == ["negative", "positive"]
    assert summary["decision"] == "promoted"
    assert summary["champion"] == {"version": 1, "model": summary["winner"]}
    cards = summary["candidates"]
    assert set(cards) == {"nb", "nblr"}
    best = max(card["validation"]["macro_f1"] for card in cards.values())
    assert cards[summary["winner"]]["validation"]["macro_f1"] == best
    assert all(card["test"]["accuracy"] > 0.7 for card in cards.values())


def test_prefect_ran_a_task_for_each_stage(first_run, prefect_environment):
    tasks = httpx.post(
        prefect_environment["PREFECT_API_URL"] + "/task_runs/filter",
        auth=tuple(prefect_environment["PREFECT_API_AUTH_STRING"].split(":")),
        json={"sort": "EXPECTED_START_TIME_ASC"},
    ).json()
    completed = {task["name"] for task in tasks if task["state_type"] == "COMPLETED"}
    assert completed >= set(first_run.summary["stages"]) >= {"validate", "train@nb", "register"}


def test_dvc_finds_nothing_to_do_and_shows_the_results(user):
    assert json.loads(user.dvc("status", "--json")) == {}
    assert "data/evaluation/nblr/metrics.json" in user.dvc("metrics", "show")
    assert "data/batches/0001-" in user.dvc("dag", "--dot")
    user.dvc("plots", "show")
    assert "confusion.json" in (user.folder / "dvc_plots" / "index.html").read_text()


def test_git_is_offered_settings_and_pointers_but_no_data(user):
    listed = user.shell("git", "ls-files", "--cached", "--others", "--exclude-standard").stdout
    batches = {f"data/batches/{path.name}" for path in user.workspace.batches.glob("*.dvc")}
    assert set(listed.split()) == batches | {
        *(".dvc/.gitignore", ".dvc/config", ".dvcignore", "data/.gitignore"),
        *("dvc.lock", "dvc.yaml", "params.yaml", "week1.csv"),
    }


def test_mlflow_has_a_parent_run_and_a_child_per_candidate(first_run):
    client = first_run.registry().client
    experiment = client.get_experiment_by_name("sentiflow").experiment_id
    runs = {run.info.run_name: run for run in client.search_runs([experiment])}
    nb = runs["nb"]
    assert len(runs) == 3
    assert nb.data.tags["mlflow.parentRunId"] == runs["nblr"].data.tags["mlflow.parentRunId"]
    assert {"smoothing", "data_hash", "code_version"} <= set(nb.data.params)
    assert {"fit_seconds", "reviews_per_second", "megabytes"} <= set(nb.data.metrics)
    reported = first_run.summary["candidates"]["nb"]["test"]["accuracy"]
    assert nb.data.metrics["test_accuracy"] == reported
    assert "confusion_matrix.html" in {file.path for file in client.list_artifacts(nb.info.run_id)}


def test_pyfunc_gives_one_label_name_per_raw_text(first_run):
    program = """
import json, mlflow, pandas as pd
mlflow.set_tracking_uri("sqlite:///mlflow/mlflow.db")
model = mlflow.pyfunc.load_model("models:/sentiflow@champion")
texts = ["It was <b>great</b> and superb", "awful and useless", "lovely and wonderful"]
forms = [texts, pd.Series(texts), pd.DataFrame({"review": texts})]
assert model.metadata.signature.inputs and model.metadata.signature.outputs
print(json.dumps([list(model.predict(form)) for form in forms]))
"""
    answers = json.loads(first_run.shell(sys.executable, "-c", program).stdout)
    assert answers == [["positive", "negative", "positive"]] * 3


def test_predict_and_evaluate_use_the_champion(user):
    answer = user.json("predict", "great and superb", "awful and useless")
    assert [each["label"] for each in answer["predictions"]] == ["positive", "negative"]
    assert sum(answer["predictions"][0]["probabilities"].values()) == pytest.approx(1)
    assert answer["version"] == 1

    clean = reviews(100, seed=9)
    result = user.json("evaluate", user.save(clean, "clean.csv"))
    predicted = sentiflow.load(user.folder).predict(clean["text"]).labels
    assert result["rows"] == 100
    assert result["accuracy"] == (clean["label"] == pl.Series(predicted)).mean()


def test_evaluate_never_guesses_what_another_label_means(user):
    clean = reviews(40, seed=9)
    user.save(clean.with_columns(label=(clean["label"] == "positive").cast(int)), "coded.csv")
    assert (
        "has 0, 1; say which is which with --rename"
        in user.sentiflow("evaluate", "coded.csv", status=2).stderr
    )
    renames = ["--rename", "0=negative", "--rename", "1=Positive"]
    assert user.json("evaluate", "coded.csv", *renames)["accuracy"] > 0.8


def test_the_same_command_again_does_nothing_and_needs_no_prefect(user):
    user.environment = user.environment | {"PREFECT_API_URL": "not an address"}
    summary = user.json("run", "week1.csv")
    assert summary["decision"] == "unchanged"
    assert summary["champion"]["version"] == 1
    assert not stages_that("ran", summary)
    assert len(list(user.workspace.batches.glob("*.dvc"))) == 1


def test_the_default_candidates_train_on_three_classes_without_noise(newcomer):
    newcomer.save(reviews(450, classes=3), "reviews.csv")
    done = newcomer.sentiflow("run", "reviews.csv", "--models", "nb,gbdt,lstm,nblr")
    assert "Promoted: the champion is now version 1" in done.stdout
    assert all(line.startswith(("reviews.csv: ", "  ")) for line in done.stderr.splitlines())
    for name in ["nb", "gbdt", "lstm", "nblr"]:
        predictor = sentiflow.load(newcomer.folder, name)
        fresh = reviews(60, classes=3, seed=5)
        assert sum(predictor.predict(fresh["text"]).to_frame()["prediction"] == fresh["label"]) > 54

    client = newcomer.registry().client
    (lstm,) = client.search_runs(["1"], "attributes.run_name = 'lstm'")
    assert len(client.get_metric_history(lstm.info.run_id, "curve_validation_loss")) > 3
