import polars as pl
import pytest

from sentiflow.corpus.labels import normalise_labels, order_labels, stars_to_sentiment
from sentiflow.errors import SentiflowError


def normalised(labels, known=()):
    return normalise_labels(pl.Series(labels, dtype=pl.String), known).to_list()


def test_a_class_is_spelled_as_most_of_its_rows_are():
    typed = ["very  good", "Very good", " Very good\xa0", "Very good", "VERY GOOD."]
    assert normalised(typed) == ["Very good"] * 5


def test_known_spellings_win():
    assert normalised(["POSITIVE", "1.0", "new"], ["Positive", "1"]) == ["Positive", "1", "new"]


def test_numbers_are_spelled_one_way():
    assert normalised(["1", "1.0", "1,0", "+1", "01", "１", "1.00E+00"]) == ["1"] * 7
    assert normalised(["−1", "-1.0", "4,50", "-0.0"]) == ["-1", "-1", "4.5", "0"]


def test_names_are_kept_in_any_language():
    assert normalised(["好评", "négatif", "ne\u0301gatif"]) == ["好评", "négatif", "négatif"]


def test_marks_for_a_missing_value_are_no_label():
    assert normalised(["", " ", "NaN", "NA", "#N/A", "NULL", None]) == [None] * 7
    assert normalised(["none", "-", "+"]) == ["none", "-", "+"]


def test_numbers_are_ordered_by_value_and_names_alphabetically():
    assert order_labels(["10", "b", "2", "-1", "A", "2"]) == ["-1", "2", "10", "A", "b"]


def test_stars_map_to_three_sentiments():
    stars = pl.Series(["1", "2", "3", "3.5", "4", "5", "Neutral"])
    expected = ["negative"] * 2 + ["neutral"] * 2 + ["positive"] * 2 + ["neutral"]
    assert stars_to_sentiment(stars, negative_up_to=2, positive_from=4).to_list() == expected


def test_other_names_are_not_mapped():
    with pytest.raises(SentiflowError, match="'great'"):
        stars_to_sentiment(pl.Series(["5", "great"]), 2, 4)
