"""The gate's further rules, and the commands that look after a champion."""

import json
import shutil

import polars as pl
import pytest
from samples import in_new_words, reviews
from user import User

import sentiflow


@pytest.fixture(scope="module")
def second_run(first_run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("second") / "run"
    user = User(shutil.copytree(first_run.folder, folder, symlinks=True), first_run.environment)
    user.set({"candidates.nb.smoothing": 2, "candidates.nblr.smoothing": 2})
    user.summary = user.json("run", user.save(in_new_words(reviews(600, seed=3)), "week2.csv"))
    return user


@pytest.fixture
def veteran(second_run, tmp_path):
    folder = shutil.copytree(second_run.folder, tmp_path / "copy", symlinks=True)
    return User(folder, second_run.environment)


def moves(user):
    return [(move["kind"], move["version"]) for move in user.json("history")["moves"]]


def test_a_real_gain_is_promoted_with_its_evidence_on_record(second_run):
    assert second_run.summary["decision"] == "promoted"
    first, second = second_run.json("history")["moves"]
    assert (first["version"], second["version"], second["previous"]) == (1, 2, 1)
    evidence = second["evidence"]
    assert evidence["challenger"] - evidence["champion"] > evidence["detectable_gain"] > 0

    status = second_run.json("status")
    assert status["champion"]["version"] == 2
    assert status["champion"]["since"] == second["at"]
    assert status["last_run"]["decision"] == "promoted"


def test_diff_shows_scores_settings_data_and_reviews(second_run):
    diff = second_run.json("diff", "1", "champion")
    accuracy = diff["metrics"]["accuracy"]
    for value, (low, high) in zip(accuracy["values"], accuracy["intervals"], strict=True):
        assert low < value < high
    net = (diff["fixed"]["count"] - diff["broken"]["count"]) / diff["rows"]
    assert net == pytest.approx(accuracy["values"][1] - accuracy["values"][0])
    assert all(review["now"] == review["label"] for review in diff["fixed"]["reviews"])
    assert diff["settings"]["model.smoothing"] == [1, 2]
    assert diff["data"]["rows"][0] == 400
    assert len(diff["data"]["added"]) == 1
    assert "95% intervals" in second_run.sentiflow("diff", "1", "2").stdout


def test_a_rollback_holds_even_when_a_few_new_rows_arrive(veteran):
    assert veteran.json("rollback", "--reason", "complaints")["version"] == 1
    assert veteran.json("run")["decision"] == "unchanged"
    summary = veteran.json("run", veteran.save(reviews(10, seed=8), "few.csv"))
    assert summary["decision"] == "kept"
    assert "version 2, which was rolled back" in summary["reason"]
    assert "no earlier champion" in veteran.sentiflow("rollback", status=2).stderr

    veteran.sentiflow("promote", "challenger")
    assert moves(veteran) == [("gate", 1), ("gate", 2), ("rollback", 1), ("promote", 3)]


def test_a_rolled_back_version_can_be_deleted(veteran):
    veteran.sentiflow("rollback")
    veteran.registry().client.delete_model_version("sentiflow", "2")
    assert veteran.json("run")["decision"] == "promoted"
    assert veteran.json("rollback")["version"] == 1


def test_excluding_a_batch_that_the_champion_learned_from_is_pointed_out(veteran):
    veteran.sentiflow("batches", "--exclude", "2")
    summary = veteran.json("run")
    assert summary["decision"] == "kept"
    assert "learned from the excluded batch 0002" in summary["reason"]


def test_an_alias_moved_in_mlflow_is_followed_and_recorded(veteran):
    veteran.registry().client.set_registered_model_alias("sentiflow", "champion", "1")
    assert sentiflow.load(veteran.folder).version == 1
    assert veteran.json("run")["champion"]["version"] == 1
    assert moves(veteran)[-1] == ("outside", 1)


def test_must_pass_examples_and_manual_approval_hold_a_better_model_back(user):
    examples = {"text": ["great and superb", "awful and useless"], "label": ["Positive"] * 2}
    user.save(pl.DataFrame(examples), "must-pass.csv")
    user.set({"gate.approval": "manual"})
    summary = user.json("run", user.save(in_new_words(reviews(600, seed=3)), "week2.csv"))
    assert summary["decision"] == "kept"
    assert summary["reason"].endswith("must-pass.csv, line 3.")

    user.save(pl.DataFrame(examples).head(1), "must-pass.csv")
    summary = user.json("run")
    assert summary["reason"].endswith("run `sentiflow promote 2`.")
    assert summary["champion"]["version"] == 1


def test_an_old_version_is_reproduced_from_its_own_data_and_settings(veteran):
    registry = veteran.registry()
    first = registry.find("1")
    registry.tag(first, "code_version", "0.0.1")
    result = veteran.json("reproduce", "1")
    assert result["reproduced"]
    assert result["code_version"]["then"] != result["code_version"]["now"]

    with registry.artifact(first, "provenance.json") as path:
        recorded = json.loads(path.read_text())
        recorded["params"] = recorded["params"].replace("smoothing: 1", "smoothing: 9")
        path.write_text(json.dumps(recorded))
    assert not veteran.json("reproduce", "1", status=1)["reproduced"]


def test_drift_names_what_moved(first_run, tmp_path):
    angry = reviews(600, seed=6).filter(label="negative")
    angry.select(pl.col("text") + " Refund!").write_csv(tmp_path / "angry.csv")
    report = first_run.json("drift", tmp_path / "angry.csv")
    assert report["signals"]["wording"]["alarm"]
    assert report["signals"]["predictions"]["alarm"]
    assert report["words"][0] == {"word": "refund", "before": 0, "now": 1}

    reviews(20_000, seed=6, noise=0.3).select("text").write_csv(tmp_path / "same.csv")
    assert not first_run.json("drift", tmp_path / "same.csv")["drifted"]


def test_the_behaviour_suite_is_reported_for_named_labels(first_run):
    for card in first_run.summary["candidates"].values():
        assert set(card["behaviour"]) >= {"negation", "contrast", "sarcasm", "typos", "emoji"}
        assert card["behaviour"]["markup"] > 0.5
