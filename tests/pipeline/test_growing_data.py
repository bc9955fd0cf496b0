"""A workspace from week to week: more labels, bad batches, and who is champion."""

import csv
import os

import polars as pl
import pytest
from samples import in_new_words, reviews

import sentiflow


def test_a_challenger_without_evidence_is_registered_and_kept_out(user):
    summary = user.json("run", user.save(reviews(20, seed=4), "few.csv"))
    assert summary["decision"] == "kept"
    assert summary["reason"].startswith("Cannot tell")
    assert summary["champion"]["version"] == 1
    assert user.registry().find("challenger").number == 2


def test_a_new_split_starts_a_new_baseline_on_the_record(user):
    user.set({"split.seed": 1, "models": ["nb"]})
    summary = user.json("run")
    assert summary["decision"] == "promoted"
    assert "New baseline" in user.registry().find("champion").tags["verdict"]

    user.set({"split.seed": 0, "models": ["nb", "nblr"]})
    assert user.json("run")["champion"]["version"] == 1


def test_a_flipped_batch_is_quarantined_and_the_next_good_one_goes_in(user):
    good = reviews(300, seed=5)
    user.save(good.with_columns(pl.col("label").reverse()), "flipped.csv")
    settings = user.workspace.params.read_text()
    refused = user.json("run", "flipped.csv", "--models", "nb", status=3)
    assert not refused["accepted"]
    assert refused["reasons"]
    assert refused["files"][0]["examples"]
    assert user.workspace.params.read_text() == settings

    assert user.json("add", user.save(good, "good.csv"))["accepted"]
    assert user.json("add", "flipped.csv", "--accept")["accepted"]
    listed = user.json("batches", "--exclude", "3")["batches"]
    assert [batch["source"] for batch in listed] == ["week1.csv", "good.csv", "flipped.csv"]
    assert [bool(batch["reasons"]) for batch in listed] == [False, False, True]
    assert [batch["excluded"] for batch in listed] == [False, False, True]


def test_rows_set_aside_are_listed_for_a_spreadsheet(newcomer):
    extra = pl.DataFrame({"text": ["  ", "=SUM(A1) is fine"], "label": ["positive", None]})
    added = newcomer.json("add", newcomer.save(pl.concat([reviews(80), extra]), "messy.csv"))
    assert added["rows"] == {"read": 82, "kept": 80, "set_aside": 2, "corrected": 0}
    with (newcomer.folder / added["files"][0]["details"]).open(encoding="utf-8-sig") as sheet:
        rows = [(row["line"], row["reason"], row["text"]) for row in csv.DictReader(sheet)]
    assert rows == [("82", "blank text", "  "), ("83", "no label", "'=SUM(A1) is fine")]


def test_an_unreadable_file_is_one_line_and_leaves_nothing(newcomer):
    (newcomer.folder / "broken.json").write_text('[{"text": "cut of')
    done = newcomer.sentiflow("run", "broken.json", status=2)
    assert done.stderr.startswith("Error: Cannot read broken.json")
    assert len(done.stderr.splitlines()) == 1
    assert [path.name for path in newcomer.folder.iterdir()] == ["broken.json"]


@pytest.mark.parametrize("own", ["data/models/mine/weights.bin", "data/splits/reviews.csv"])
def test_a_folder_with_the_users_own_files_in_the_way_is_refused(newcomer, own):
    (newcomer.folder / own).parent.mkdir(parents=True)
    newcomer.save(reviews(80), own)
    data = own if own.endswith(".csv") else newcomer.save(reviews(80), "reviews.csv")
    assert "--workspace" in newcomer.sentiflow("run", data, status=2).stderr
    assert (newcomer.folder / own).exists()
    assert not newcomer.workspace.params.exists()


def test_a_sheet_of_corrections_disturbs_nothing_else(newcomer):
    export = (
        reviews(200)
        .with_row_index()
        .select(product=pl.col("index") // 10, body="text", verdict="label")
    )
    name = newcomer.save(export, os.fsdecode(b"caf\xe9.csv"))
    first = ["add", name, "--text", "2", "--label", "3"]
    newcomer.json(*first, "--group", "product")
    settings = newcomer.workspace.params.read_text()

    newcomer.save(reviews(200).head(1).with_columns(label=pl.lit("positive")), "fix.csv")
    assert newcomer.json("add", "fix.csv")["rows"]["corrected"] == 1
    assert newcomer.json(*first)["files"][0]["batch"] is None
    assert "it has product" in newcomer.sentiflow("run", "--group", "prodcut", status=2).stderr
    assert newcomer.workspace.params.read_text() == settings


def test_failed_validation_stops_the_run_with_its_cause(newcomer):
    done = newcomer.sentiflow("run", newcomer.save(reviews(20), "tiny.csv"), status=2)
    assert "failed validation" in done.stderr
    assert "50" in done.stderr
    assert "Traceback" not in done.stderr
    assert not newcomer.workspace.models.exists()


def test_the_sample_serves_until_the_first_batch_replaces_it(newcomer):
    sample = newcomer.json("run", "--models", "nb")
    assert sample["rows"]["kept"] == 25_000
    assert sample["candidates"]["nb"]["test"]["accuracy"] > 0.85

    own = newcomer.json("run", newcomer.save(reviews(100, noise=0.5), "own.csv"))
    assert own["rows"]["kept"] == 100
    assert own["champion"]["version"] == 2
    assert "sample" in own["reason"]


def test_stars_can_be_ratings_that_pick_and_gate_by_mae(newcomer):
    def rated(frame):
        stars = pl.col("label").replace_strict({"negative": 1, "neutral": 3, "positive": 5})
        return frame.select("text", stars=stars)

    newcomer.json(
        "add", newcomer.save(rated(reviews(240, classes=3)), "a.csv"), "--stars", "ratings"
    )
    newcomer.set({"selection.metric": "mae", "models": ["nblr"]})
    assert newcomer.json("run")["candidates"]["nblr"]["test"]["mae"] < 0.5
    low, high = sentiflow.load(newcomer.folder).predict(["awful and broken", "great and lovely"])
    assert 1 <= low.rating < 2 < 4 < high.rating <= 5

    newcomer.save(rated(in_new_words(reviews(450, classes=3, seed=2))), "b.csv")
    evidence = newcomer.json("run", "b.csv")["evidence"]
    assert evidence["metric"] == "mae"
    assert evidence["challenger"] < evidence["champion"]
    assert evidence["p_value"] < 0.05
