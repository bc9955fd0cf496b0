"""The page that every run writes."""

import os
import re

import polars as pl
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from samples import in_new_words, reviews
from user import User

from sentiflow.reporting.charts import Axis

MARKUP = '<img src=x onerror="document.title=1">'


def text_of(user, selector):
    page = BeautifulSoup(user.workspace.report.read_text(encoding="utf-8"), "html.parser")
    return " ".join(page.select_one(selector).get_text(" ").split())


@pytest.fixture(scope="module")
def awkward(tmp_path_factory, prefect_environment):
    """Two runs on three classes, with markup wherever a user can put it."""
    user = User(tmp_path_factory.mktemp("awkward"), os.environ | prefect_environment)

    def marked_up(rows):
        return rows.with_columns(
            pl.col("text") + " 很好吃 &lt;script&gt;document.title=1&lt;/script&gt;",
            pl.col("label").replace({"neutral": MARKUP}),
            shop=pl.format("<b>{}</b>", pl.int_range(pl.len()) % 20),
        )

    first = user.save(marked_up(reviews(300, classes=3, noise=0.3)), "<i>one.csv")
    user.json("add", first, "--label", "label")
    user.set({"report.slice_by": ["shop", "region"], "models": ["nblr", "gbdt"]})
    user.json("run")
    second = marked_up(in_new_words(reviews(900, classes=3, seed=2, noise=0.1)))
    user.summary = user.json("run", user.save(second, "two.csv"))
    return user


def test_the_top_says_what_was_decided_and_how_good_it_is(first_run):
    summary, top = first_run.summary, text_of(first_run, "#summary")
    test = summary["candidates"][summary["winner"]]["test"]

    assert top.startswith(f"Version 1 ({summary['winner']}) is the champion")
    assert f"{test['accuracy']:.1%} of {test['rows']} reviews" in top
    low, high = map(float, re.findall(r"expect ([\d.]+) to ([\d.]+)%", top)[0])
    assert low < 100 * test["accuracy"] < high


def test_it_is_logged_with_its_run_and_the_command_finds_it(first_run, tmp_path):
    client = first_run.registry().client
    logged = client.download_artifacts(first_run.summary["mlflow_run"], "report.html", tmp_path)
    copy = first_run.json("report", "--output", tmp_path / "copy.html")["report"]
    pages = {(tmp_path / name).read_bytes() for name in (logged, copy, first_run.workspace.report)}
    assert len(pages) == 1


def test_the_command_says_what_is_missing(newcomer, user):
    assert "`sentiflow run` writes one" in newcomer.sentiflow("report", status=2).stderr
    assert "no column 'shop'" in user.sentiflow("report", "--by", "shop", status=2).stderr
    assert "end in .html" in user.sentiflow("report", "--output", "week1.csv", status=2).stderr


def test_it_shows_the_change_of_champion_and_each_slice(awkward):
    champion, mistakes = text_of(awkward, "#champion"), text_of(awkward, "#mistakes")
    assert "Version 2 against version 1" in champion
    assert awkward.summary["reason"] in champion
    assert "1. <i>one.csv" in mistakes
    assert "(all others)" in mistakes
    assert "Column “region” The data has no such column" in mistakes
    assert "很好" in text_of(awkward, "#data")


def test_users_text_stays_text(awkward):
    page = BeautifulSoup(awkward.workspace.report.read_text(encoding="utf-8"), "html.parser")
    assert not page.select("script, img, [onerror], [src], td b *, bdi *")
    assert {each["href"][0] for each in page.select("a")} == {"#"}
    assert MARKUP in text_of(awkward, "#models")
    assert "script" in text_of(awkward, ".review")
    assert page.select(".review mark")


@pytest.mark.slow
@pytest.mark.parametrize("width", [380, 1280])
def test_in_a_browser_it_fetches_nothing_and_fits_the_window(awkward, browser, width):
    page, fetched = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(awkward.workspace.report.as_uri())

    assert fetched == [awkward.workspace.report.as_uri()]
    assert page.title().endswith("Sentiflow report")
    assert page.locator("svg").count() >= 8
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_slicing_by_another_column_leaves_a_run_nothing_to_do(awkward):
    awkward.json("report", "--by", "SHOP")
    assert "region" not in text_of(awkward, "#mistakes")
    assert "Column “SHOP”" in text_of(awkward, "#mistakes")
    assert awkward.json("run")["stages"] == {}
    awkward.json("report", "--by", "")
    assert "Column" not in text_of(awkward, "#mistakes")


def test_it_follows_a_rollback_and_a_promotion_by_hand(awkward):
    awkward.sentiflow("rollback")
    awkward.json("report")
    assert re.match(r"Version 1 .* stays the champion .* rolled back", text_of(awkward, "#summary"))
    awkward.sentiflow("promote", "2")
    awkward.json("run")
    assert text_of(awkward, "#summary").startswith("Version 2")


def test_it_lists_a_batch_that_was_quarantined_since(awkward):
    awkward.save(pl.DataFrame({"text": ["Good", "Bad"], "label": ["what", "ever"]}), "odd.csv")
    awkward.sentiflow("add", "odd.csv", status=3)
    awkward.json("report")
    assert "In quarantine: odd.csv" in text_of(awkward, "#data")


def test_texts_with_no_common_word_and_a_tiny_class_get_a_report(newcomer):
    labels = ["a"] * 40 + ["b"] * 30 + ["c"] * 5
    texts = [f"w{row}x" for row in range(len(labels))]
    newcomer.save(pl.DataFrame({"text": texts, "label": labels}), "noise.csv")
    newcomer.json("run", "noise.csv", "--models", "nb", "--text", "text", "--accept")
    assert "not clearly better" in text_of(newcomer, "#summary")


def test_texts_from_a_template_get_a_report(newcomer):
    labels = ["great", "terrible"] * 30
    texts = [f"{label} product number {row}" for row, label in enumerate(labels)]
    newcomer.save(pl.DataFrame({"text": texts, "label": labels}), "made-up.csv")
    newcomer.json("run", "made-up.csv", "--models", "nb", "--accept")
    assert "no mistake" in text_of(newcomer, "#mistakes")
    assert "Would more labels help? Cannot tell" in text_of(newcomer, "#summary")


@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=4))
def test_an_axis_has_a_few_ticks_that_span_its_values(values):
    axis = Axis.linear("", values)
    slack = (axis.high - axis.low) * 1e-5
    assert 2 <= len(axis.ticks) <= 8
    assert axis.low - slack <= min(values) <= max(values) <= axis.high + slack
