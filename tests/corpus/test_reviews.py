import pytest

from sentiflow.corpus.limits import MAX_CLASSES, MAX_TEXT_CHARACTERS
from sentiflow.corpus.reviews import read_reviews
from sentiflow.errors import SentiflowError


def reviews_of(tmp_path, content, **options):
    path = tmp_path / "week.csv"
    path.write_text(content, encoding="utf-8")
    return read_reviews(path, **options)


def test_other_columns_are_kept_as_fields(tmp_path):
    content = "id,Review,Sentiment\n007,Loved it,POS\n008,NA,neg\n"
    reviews = reviews_of(tmp_path, content)
    assert (reviews.text_column, reviews.label_column) == ("Review", "Sentiment")
    assert reviews.rows.columns == ["text", "label", "file", "line", "given_side", "field:id"]
    assert reviews.rows.rows() == [
        ("Loved it", "POS", "week.csv", 2, None, "007"),
        ("NA", "neg", "week.csv", 3, None, "008"),
    ]


def test_every_row_is_kept_or_set_aside(tmp_path):
    too_long = "a" * (MAX_TEXT_CHARACTERS + 1)
    lines = ["text,label", "Good,1", " ,0", "", "Fine,", "text,label", f"{too_long},1"]
    reviews = reviews_of(tmp_path, "\n".join([*lines, "Bad,0", "Odd,1,x", "Total,2"]))
    assert reviews.rows["text"].to_list() == ["Good", "Bad"]
    assert reviews.set_aside.select("line", "reason").rows() == [
        (3, "blank text"),
        (5, "no label"),
        (6, "repeated header"),
        (7, "text longer than 100,000 characters"),
        (9, "expected 2 cells, found 3"),
        (10, "total row"),
    ]
    assert reviews.read == 8


def test_too_many_classes_are_refused(tmp_path):
    rows = "".join(f"Some words,{number}\n" for number in range(MAX_CLASSES + 1))
    with pytest.raises(SentiflowError, match="101 different labels"):
        reviews_of(tmp_path, f"text,label\n{rows}")


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "no rows"), ("text,label\n", "no rows"), ("Loved it\nHated it\n", "no label column")],
)
def test_a_file_without_labelled_rows_says_so(tmp_path, content, cause):
    with pytest.raises(SentiflowError, match=f"^week.csv: .*{cause}"):
        reviews_of(tmp_path, content)


@pytest.mark.parametrize(
    ("name", "read", "text", "label", "classes"),
    [
        ("uci/imdb_labelled.txt", 1_000, "column_1", "column_2", 2),
        ("uci", 3_000, "column_1", "column_2", 2),
        ("sst5/sst_dev.txt", 1_101, "text", "label", 5),
        ("other/Restaurant_Reviews.tsv", 1_000, "Review", "Liked", 2),
        ("other/amazon_books.json", 1_000, "reviewText", "overall", 5),
        ("other/waimai_10k.csv", 11_987, "review", "label", 2),
        ("other/imdb_counterfactual_pairs.tsv", 976, "Text", "Sentiment", 2),
    ],
)
def test_real_files_need_no_option(shared_data, name, read, text, label, classes):
    reviews = read_reviews(shared_data / name)
    assert (reviews.read, reviews.rows.height) == (read, read)
    assert (reviews.text_column, reviews.label_column) == (text, label)
    assert reviews.rows["label"].n_unique() == classes
    assert reviews.rows["given_side"].null_count() == read


@pytest.mark.parametrize(
    ("name", "sides"),
    [
        ("sst5", {"train": 8_544, "validation": 1_101, "test": 2_210}),
        ("senti4sd", {"train": 3_097, "test": 1_326}),
        ("aclImdb.tar.gz", {"train": 25_000, "test": 25_000}),
    ],
)
def test_real_splits_are_given(shared_data, name, sides):
    assert dict(read_reviews(shared_data / name).rows["given_side"].value_counts().rows()) == sides


@pytest.mark.parametrize(("name", "blank"), [("amazon_alexa.tsv", 79), ("data.xlsx", 80)])
def test_alexa_needs_its_label_named(shared_data, name, blank):
    path = shared_data / "alexa" / name
    with pytest.raises(SentiflowError, match=r"'rating' or 'feedback'. Choose with --label"):
        read_reviews(path)
    reviews = read_reviews(path, label="feedback")
    assert (reviews.read, reviews.text_column) == (3_150, "verified_reviews")
    assert reviews.set_aside["reason"].to_list() == ["blank text"] * blank


def test_a_real_row_cut_off_inside_its_quotes_takes_no_others_with_it(shared_data):
    reviews = read_reviews(shared_data / "alexa" / "padded_batch.tsv", label="feedback")
    assert (1_035, "no label") in reviews.set_aside.select("line", "reason").rows()
    assert {1_036, 1_037} <= set(reviews.rows["line"])
