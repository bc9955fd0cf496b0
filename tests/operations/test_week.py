"""A team's first week, on real files and with nothing configured: not even a Prefect server."""

import os

import polars as pl
import pytest
from user import User

from sentiflow.corpus.reading import read_table

pytestmark = pytest.mark.slow


def test_a_week(shared_data, tmp_path):
    for folder in ("home", "reviews"):
        (tmp_path / folder).mkdir()
    user = User(tmp_path / "reviews", {"PATH": os.environ["PATH"], "HOME": str(tmp_path / "home")})
    meals, phones, films = (
        shared_data / "uci" / f"{name}_labelled.txt" for name in ("yelp", "amazon_cells", "imdb")
    )

    def say(*command, status=0):
        done = user.sentiflow(*command, status=status)
        assert not {"Warning", "Traceback", "INFO"} & set(done.stderr.replace(":", " ").split())
        return done.stdout + done.stderr

    # Monday: the first run.
    assert "the champion is now version 1" in say("run", meals, "--models", "nb,nblr")

    # Tuesday: the same reviews are delivered again, and new ones earn a promotion.
    again = user.json("add", shared_data / "other" / "Restaurant_Reviews.tsv")
    assert again["rows"]["kept"] < 10
    assert "the champion is now version 2" in say("run", phones)

    # Wednesday: a padded batch is held back, and changes nothing.
    padded = shared_data / "alexa" / "padded_batch.tsv"
    assert "Quarantined" in say("run", padded, "--label", "feedback", status=3)
    assert "padded_batch.tsv" in say("status")

    # Thursday: a rollback, which the next run respects.
    assert "now version 1" in say("rollback", "--reason", "complaints")
    assert "the champion is version 1" in say("run")
    say("promote", "2")

    # Friday: a bulk job.
    say("predict", "--input", shared_data / "alexa" / "data.xlsx", "--output", "labelled.csv")
    labelled = pl.read_csv(user.folder / "labelled.csv")
    assert labelled.height == 3150
    assert (labelled["prediction"] == labelled["feedback"]).mean() > 0.7

    # Saturday: two sheets go to a colleague, and come back.
    tested = user.json("run")["rows"]["test"]
    truth = dict(read_table(films).cells.iter_rows())
    user.save(pl.DataFrame({"review": list(truth)}), "pool.csv")
    say("label-next", "pool.csv", "-n", "100")
    say("audit", "-n", "40")
    picked, doubted = (read_table(user.folder / f"{n}.xlsx").cells for n in ("label-next", "audit"))
    user.save(picked.with_columns(label=pl.col("text").replace_strict(truth)), "picked.csv")
    user.save(doubted.with_columns(label="suggested"), "doubted.csv")
    summary = user.json("run", "picked.csv", "doubted.csv")
    assert [each["rows"]["kept"] for each in summary["files"]] == [100, 40]
    assert summary["rows"]["test"] == tested

    # Sunday: the report tells the week.
    say("report", "--output", "week.html")
    page = (user.folder / "week.html").read_text()
    assert all(each in page for each in ("complaints", "padded_batch.tsv", "labels corrected"))
