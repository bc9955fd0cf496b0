import json
from itertools import permutations
from pathlib import Path

import polars as pl
import pytest
from samples import reviews

from sentiflow.corpus.reviews import read_reviews
from sentiflow.corpus.screening import screen_batch
from sentiflow.text.fingerprints import repeat_keys, text_keys

FOREIGN = json.loads(Path(__file__).with_name("foreign_reviews.json").read_text(encoding="utf-8"))
TEXT, LABEL = pl.col("text"), pl.col("label")
FLIP = LABEL.replace({"negative": "positive", "positive": "negative"})
EARLIER = reviews(600, seed=1, noise=0.1)
NEW = reviews(200, seed=2, noise=0.1)
NOTHING = EARLIER.clear()


def keyed(rows):
    return rows.with_columns(text_key=text_keys(rows["text"]), repeat_key=repeat_keys(rows["text"]))


def screen(batch, earlier=EARLIER):
    batch = batch.with_columns(file=pl.lit("new.csv"), line=pl.row_index() + 2)
    if "side" not in earlier.columns:
        earlier = earlier.with_columns(side=pl.lit("train"))
    return screen_batch(keyed(batch.filter(TEXT != "")), batch.filter(TEXT == ""), keyed(earlier))


def failures(batch, earlier=EARLIER):
    return {each.check: each for each in screen(batch, earlier) if not each.passed}


def plus(rows, texts):
    return pl.concat([rows, pl.DataFrame({"text": texts, "label": "positive"})])


@pytest.fixture
def real(shared_data):
    return lambda name, **options: read_reviews(shared_data / name, **options).rows


SOUND = {
    "more of the same": NEW,
    "one row": NEW.head(1),
    "one class": NEW.filter(label="negative"),
    "another class mix": NEW.filter((LABEL == "negative") | (pl.row_index() < 20)),
    "a re-delivery": EARLIER,
    "every row exported twice": pl.concat([NEW, NEW]),
    "stock phrases": plus(NEW, ["Love it", "Great!"] * 25),
    "some blanks": plus(NEW, [""] * 100),
    "a few corrections": EARLIER.head(20).with_columns(FLIP),
    "no punctuation": NEW.with_columns(TEXT.str.replace_all(r"\.", "")),
}


@pytest.mark.parametrize("kind", SOUND)
@pytest.mark.parametrize("earlier", [EARLIER, NOTHING], ids=["later", "first"])
def test_a_sound_batch_is_accepted(kind, earlier):
    assert failures(SOUND[kind], earlier) == {}


SPOILT_IN_ITSELF = [
    ("copies", pl.concat([NEW, *[NEW.head(10)] * 8])),
    ("copies", plus(NEW, [f"I would gladly buy it again{'!' * n}" for n in range(60)])),
    ("copies", plus(NEW, ["Good"] * 200)),
    ("empty_texts", plus(NEW, [""] * 300)),
    ("empty_texts", plus(NEW, ["-", "..."] * 150)),
    ("empty_texts", NEW.with_columns(text=pl.lit(""))),
    ("cut_off", NEW.with_columns(TEXT.str.head(48))),
    ("cut_off", pl.concat([NEW.head(130).with_columns(TEXT.str.head(48)), NEW.tail(70)])),
    ("cut_off", NEW.with_columns(TEXT.str.head(TEXT.str.len_chars() // 2) + "… Read more")),
]
SPOILT_BY_COMPARISON = [
    ("unknown_labels", reviews(90, classes=3)),
    ("flipped_labels", NEW.with_columns(FLIP)),
    ("flipped_labels", SOUND["another class mix"].with_columns(FLIP)),
    ("shuffled_labels", NEW.with_columns(LABEL.shuffle(seed=0))),
    ("rewritten_labels", EARLIER.with_columns(FLIP)),
    ("rewritten_labels", EARLIER.with_columns(LABEL.shuffle(seed=0))),
    ("broken_endings", NEW.with_columns(TEXT.str.head(TEXT.str.len_chars() * 3 // 4))),
]


@pytest.mark.parametrize(("check", "batch"), SPOILT_IN_ITSELF + SPOILT_BY_COMPARISON)
def test_a_spoilt_batch_is_stopped_with_examples(check, batch):
    examples = failures(batch)[check].examples
    assert 1 <= len(examples) <= 5
    for row in examples:
        text, label = batch.row(row["line"] - 2)
        assert (row["text"], row["label"]) == (text.strip(), label)
        assert row["file"] == "new.csv"


@pytest.mark.parametrize(("check", "batch"), SPOILT_IN_ITSELF)
def test_a_first_batch_is_screened_too(check, batch):
    assert check in failures(batch, NOTHING)


def test_two_swapped_classes_of_three_are_named():
    batch = reviews(300, classes=3, seed=2).with_columns(FLIP)
    message = failures(batch, reviews(600, classes=3))["flipped_labels"].message
    assert "'negative' means 'positive', 'positive' means 'negative'." in message


def test_many_corrections_are_accepted_if_the_wording_supports_them():
    mistaken = pl.concat([EARLIER.head(80).with_columns(FLIP), EARLIER.slice(80)])
    assert failures(EARLIER.head(80), mistaken) == {}


def test_classes_may_arrive_a_file_at_a_time():
    assert failures(NEW.filter(label="positive"), EARLIER.filter(label="negative")) == {}


@pytest.mark.parametrize("rows", [1, 2, 5])
def test_a_tiny_history_raises_no_alarm(rows):
    assert failures(NEW, EARLIER.head(rows)) == {}


def test_templated_texts_of_one_length_are_not_cut_off():
    texts = [f"item {n:03} was {['awful', 'great'][n % 2]}" for n in range(200)]
    assert failures(NEW.with_columns(text=pl.Series(texts)), NOTHING) == {}


def test_texts_cut_as_the_accepted_ones_were_pass():
    assert failures(*(rows.with_columns(TEXT.str.head(48)) for rows in (NEW, EARLIER))) == {}


def test_nothing_is_learned_from_test_rows():
    train = EARLIER.with_columns(side=pl.lit("train"))
    test = reviews(2_000, seed=3).with_columns(FLIP, TEXT + " Und so", side=pl.lit("test"))
    assert screen(NEW, pl.concat([train, test])) == screen(NEW, train)


@pytest.mark.parametrize("language", FOREIGN)
@pytest.mark.parametrize("history", ["made up", "uci/yelp_labelled.txt"])
def test_another_language_is_stopped(language, history, request):
    earlier = EARLIER if history == "made up" else request.getfixturevalue("real")(history)
    texts = [" ".join(pair) for pair in permutations(FOREIGN[language], 2)]
    batch = earlier.head(len(texts)).with_columns(text=pl.Series(texts))
    assert "language" in failures(batch, earlier)


def test_the_padded_alexa_file_is_stopped_and_the_real_one_is_not(real):
    alexa = real("alexa/amazon_alexa.tsv", label="feedback")
    assert failures(alexa, NOTHING) == {}
    assert failures(alexa, alexa) == {}
    assert "copies" in failures(real("alexa/padded_batch.tsv", label="feedback"), alexa)


@pytest.mark.parametrize("name", ["other/Restaurant_Reviews.tsv", "uci/amazon_cells_labelled.txt"])
def test_a_re_delivery_or_a_new_domain_passes_unless_flipped(real, name):
    yelp, batch = real("uci/yelp_labelled.txt"), real(name)
    assert failures(batch, yelp) == {}
    assert failures(batch.with_columns(LABEL.replace({"0": "1", "1": "0"})), yelp)
