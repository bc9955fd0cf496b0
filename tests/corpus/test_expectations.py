import polars as pl
import pytest
from samples import reviews

from sentiflow.corpus.expectations import check_corpus
from sentiflow.corpus.limits import MAX_CLASSES, MAX_TEXT_CHARACTERS
from sentiflow.settings import CheckSettings

SETTINGS = CheckSettings(min_rows=50, min_rows_per_class=5, max_class_share=0.9)


def corpus(rows=100, **columns):
    return reviews(rows).with_columns(file=pl.lit("a.csv"), line=pl.row_index() + 2, **columns)


def first_rows(count, column, value):
    return {column: pl.when(pl.row_index() < count).then(pl.lit(value)).otherwise(column)}


def failures(frame):
    return {each.check: each for each in check_corpus(frame, SETTINGS) if not each.passed}


def test_a_sound_corpus_passes_quietly_and_repeatably(capfd):
    findings = check_corpus(corpus(), SETTINGS)
    assert len(findings) == 8
    assert all(each.passed and not each.examples for each in findings)
    assert findings == check_corpus(corpus(), SETTINGS)
    assert capfd.readouterr() == ("", "")


def test_a_missing_column_fails_the_schema():
    assert set(failures(corpus().drop("label"))) == {"schema"}


@pytest.mark.parametrize("rows", [0, 38])
def test_too_few_rows_says_how_many_are_missing(rows):
    found = failures(corpus().head(rows))
    assert set(found) == {"row_count"}
    assert f"add {50 - rows} more" in found["row_count"].message


@pytest.mark.parametrize("column", ["text", "label"])
@pytest.mark.parametrize("count", [2, 100])
def test_nulls_are_found(column, count):
    found = failures(corpus(**first_rows(count, column, None)))
    assert set(found) == {f"missing_{column}s"}
    assert [row["line"] for row in found[f"missing_{column}s"].examples][:2] == [2, 3]


@pytest.mark.parametrize("length", [0, MAX_TEXT_CHARACTERS + 1])
def test_a_text_of_impossible_length_is_shown_shortened(length):
    (example,) = failures(corpus(**first_rows(1, "text", "a" * length)))["text_lengths"].examples
    assert (example["file"], example["line"], example["label"]) == ("a.csv", 2, "negative")
    assert len(example["text"]) <= 120


def test_one_class_is_too_few():
    assert "at least two" in failures(corpus(label=pl.lit("good")))["class_count"].message


def test_the_class_limit_holds():
    label = (pl.row_index() % (MAX_CLASSES + 1)).cast(pl.String)
    assert "--label" in failures(corpus(1_000, label=label))["class_count"].message


def test_a_short_class_is_named_with_its_shortfall():
    found = failures(corpus(**first_rows(2, "label", "mixed")))
    assert set(found) == {"class_sizes"}
    assert "3 more of 'mixed'" in found["class_sizes"].message


@pytest.mark.parametrize(("rare", "expected"), [(10, set()), (9, {"class_balance"})])
def test_the_largest_class_may_reach_its_limit(rare, expected):
    frame = corpus(label=pl.lit("good")).with_columns(**first_rows(rare, "label", "bad"))
    assert set(failures(frame)) == expected
