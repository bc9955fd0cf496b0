import polars as pl
import pytest

from sentiflow.corpus.columns import find_label_column, find_text_column
from sentiflow.errors import SentiflowError

TEXTS = ["Works well and looks good", "Broke within a week", "Does the job", "Never again"]
BINARY = ["1", "0", "1", "0"]
STARS = ["5", "1", "4", "1"]


def table(**columns):
    return pl.DataFrame(columns)


def test_prose_is_told_from_ids_links_and_labels():
    links = [f"https://shop.example/products/a-long-name/{n}" for n in range(4)]
    cells = table(a=["r1", "r2", "r3", "r4"], b=links, c=TEXTS, d=["positive", "negative"] * 2)
    assert find_text_column(cells) == "c"
    assert find_label_column(cells, "c") == "d"


def test_a_column_named_as_text_wins_over_a_longer_one():
    cells = table(description=[text * 9 for text in TEXTS], reviewText=TEXTS)
    assert find_text_column(cells) == "reviewText"


def test_two_columns_of_prose_need_a_choice():
    with pytest.raises(SentiflowError, match=r"'pros' or 'cons'. Choose with --text"):
        find_text_column(table(pros=TEXTS, cons=TEXTS[::-1]))


def test_a_column_named_as_label_wins_over_a_rating():
    assert find_label_column(table(text=TEXTS, rating=STARS, Label=BINARY), "text") == "Label"


def test_two_verdicts_need_a_choice():
    with pytest.raises(SentiflowError, match=r"'rating' or 'feedback'. Choose with --label"):
        find_label_column(table(text=TEXTS, rating=STARS, feedback=BINARY), "text")


@pytest.mark.parametrize("option", ["Star rating", " STAR_RATING ", "2"])
def test_an_option_is_a_name_or_a_position(option):
    cells = pl.DataFrame({"text": TEXTS, "Star rating": STARS, "label": BINARY})
    assert find_label_column(cells, "text", option=option) == "Star rating"


def test_a_wrong_option_lists_the_columns():
    with pytest.raises(SentiflowError, match=r"--text 'body' is not a column.*'text', 'label'"):
        find_text_column(table(text=TEXTS, label=BINARY), option="body")


def test_one_column_cannot_be_both():
    with pytest.raises(SentiflowError, match="both"):
        find_label_column(table(text=TEXTS, label=BINARY), "text", option="1")


def test_a_remembered_name_is_used_where_it_exists():
    cells = table(text=TEXTS, rating=STARS, Feedback=BINARY)
    assert find_label_column(cells, "text", remembered="feedback") == "Feedback"
    assert find_text_column(cells, remembered="verified_reviews") == "text"


def test_a_remembered_position_is_not_trusted():
    cells = table(column_1=BINARY, column_2=TEXTS)
    assert find_text_column(cells, remembered="column_1") == "column_2"
