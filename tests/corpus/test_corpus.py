"""The split's invariants, and how later batches correct earlier ones."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sentiflow.corpus.batches import Batch
from sentiflow.corpus.corpus import KNOWN, ON_TWO_SIDES, Corpus, with_keys
from sentiflow.errors import SentiflowError
from sentiflow.params import default_params

PLAIN = default_params().split
GROUPED = PLAIN.model_copy(update={"group": "Product"})
COLUMNS = {"text": str, "label": str, "given_side": str, "field:product": str}


def batch(*rows):
    padded = [(*row, None, None)[:4] for row in rows]
    return with_keys(pl.DataFrame(padded, COLUMNS, orient="row"))


def distinct(count, label, side=None, start=0):
    return [(f"{label} review {number}", label, side) for number in range(start, start + count)]


def sides(rows):
    return dict(rows["side"].value_counts().iter_rows())


def store(folder, corpus, rows):
    corpus.place(folder.name, rows)
    return Batch.write(
        folder,
        folder.with_name("scratch"),
        rows=rows,
        sides=pl.concat(corpus.unstored_sides),
        set_aside=pl.DataFrame({"line": [1]}),
        manifest={"split": corpus.settings.model_dump()},
    )


ROWS = st.tuples(
    st.builds(
        "{}review {}{}".format,
        st.sampled_from(["", "RT @a: "]),
        st.integers(0, 40),
        st.sampled_from(["", "!", " http://t.co/x"]),
    ),
    st.sampled_from("abc"),
    st.sampled_from([None, None, "train", "validation", "test"]),
    st.sampled_from([None, "", *"pqrstuv"]),
)


@settings(max_examples=60)
@given(st.lists(st.lists(ROWS, min_size=1, max_size=30), min_size=1, max_size=3), st.booleans())
def test_nothing_related_spans_two_sides_and_every_row_is_accounted_for(batches, grouped):
    corpus, placed = Corpus(GROUPED if grouped else PLAIN), []
    for rows in batches:
        placed.append(corpus.place("batch", batch(*rows)))
        addition = corpus.merge(placed[-1])
        assert addition.kept + addition.passed_over.height == len(rows)

    rows = pl.concat(placed).drop_nulls("side")
    number = pl.col("text").str.extract(r"review (\d+)")
    assert rows.select(pl.col("side").n_unique().over(number) == 1).to_series().all()
    if grouped:
        named = rows.filter(pl.col("field:product") != "")
        assert named.select(pl.col("side").n_unique().over("field:product") == 1).to_series().all()
    for given_side, side in rows.select("given_side", "side").drop_nulls().iter_rows():
        assert side == given_side or given_side == "train"


def test_a_label_sorted_file_is_split_in_proportion_and_a_rare_class_reaches_every_side():
    rows = batch(*distinct(700, "a"), *distinct(300, "b"), *distinct(3, "rare"))
    placed = Corpus(PLAIN).place("batch", rows)
    assert sides(placed.filter(label="a")) == {"train": 455, "validation": 105, "test": 140}
    assert sides(placed.filter(label="rare")) == {"train": 1, "validation": 1, "test": 1}


def test_many_tiny_batches_add_up_to_the_right_shares():
    corpus = Corpus(PLAIN)
    placed = [corpus.place("b", batch(*distinct(2, "a", start=2 * n))) for n in range(150)]
    assert sides(pl.concat(placed))["test"] == pytest.approx(60, abs=18)


def test_validation_rows_of_a_large_file_come_in_runs_of_neighbours():
    placed = Corpus(PLAIN).place(
        "batch", batch(*distinct(20_000, "a", "train"), ("t", "a", "test"))
    )
    validating = (placed["side"] == "validation").to_numpy()
    assert validating.sum() == pytest.approx(PLAIN.max_validation_rows, abs=1)
    assert np.count_nonzero(np.diff(validating)) < 250


def test_a_given_test_set_stays_whole_and_its_leaks_leave_training():
    rows = batch(*distinct(50, "a", "train"), *distinct(20, "a", "test", start=45))
    corpus = Corpus(PLAIN)
    addition = corpus.merge(corpus.place("batch", rows))
    assert sides(corpus.reviews)["test"] == 20
    assert addition.passed_over["reason"].to_list() == [ON_TWO_SIDES] * 5
    assert set(addition.passed_over["given_side"]) == {"train"}


@pytest.mark.parametrize("other", ["validation", "test"])
def test_given_training_rows_supply_the_side_that_was_not_given(other):
    rows = batch(*distinct(100, "a", "train"), *distinct(7, "a", other, start=100))
    counts = sides(Corpus(PLAIN).place("batch", rows))
    assert counts.keys() == {"train", "validation", "test"}
    assert counts[other] == 7


def test_corrections_need_not_name_their_group():
    corpus = Corpus(GROUPED)
    grouped = [(f"review {number}", "a", None, str(number // 5)) for number in range(100)]
    corpus.merge(corpus.place("first", batch(*grouped)))
    corrections = batch(*((text, "b") for text, *_ in grouped))
    assert corpus.merge(corpus.place("second", corrections)).corrected == 100


def test_a_correction_settles_a_text_that_had_two_labels():
    corpus = Corpus(PLAIN)
    corpus.merge(corpus.place("first", batch(("so so", "a"), ("so so", "b"))))
    assert corpus.merge(corpus.place("second", batch(("so so", "a")))).corrected == 1
    assert corpus.reviews["label"].to_list() == ["a"]


def test_a_later_label_corrects_the_earlier_one_on_the_same_side():
    corpus = Corpus(PLAIN)
    corpus.merge(corpus.place("first", batch(*distinct(30, "a"))))
    side = corpus.reviews.filter(text="a review 3")["side"].item()
    addition = corpus.merge(
        corpus.place("second", batch(("A  review 3", "b"), ("a review 4", "a")))
    )
    assert (addition.kept, addition.corrected) == (1, 1)
    assert addition.passed_over["reason"].to_list() == [KNOWN]
    assert corpus.reviews.height == 30
    assert corpus.reviews.filter(label="b").select("side", "batch").row(0) == (side, "second")


def test_stored_sides_outlast_growth_exclusion_and_a_change_of_settings(tmp_path):
    def sides_of(batches, settings, excluded=()):
        return dict(Corpus.of(batches, settings, excluded).reviews["text", "side"].iter_rows())

    first = store(tmp_path / "0001-a", Corpus(PLAIN), batch(*distinct(60, "a")))
    reseeded = PLAIN.model_copy(update={"seed": 1})
    before, dealt_anew = sides_of([first], PLAIN), sides_of([first], reseeded)
    assert before != dealt_anew

    overlapping = batch(*distinct(60, "a", start=30))
    second = store(tmp_path / "0002-b", Corpus.of([first], reseeded, []), overlapping)
    assert set(second.sides()["batch"]) == {"0001-a", "0002-b"}
    assert before.items() <= sides_of([first, second], PLAIN).items()
    grown = sides_of([first, second], reseeded)
    assert dealt_anew.items() <= grown.items()
    without_first = sides_of([first, second], reseeded, ["0001-a"])
    assert len(without_first) == 60
    assert without_first.items() <= grown.items()


def test_an_edited_batch_is_refused(tmp_path):
    stored = store(tmp_path / "0001-a", Corpus(PLAIN), batch(*distinct(9, "a")))
    batch(*distinct(9, "b")).write_parquet(stored.folder / "rows.parquet")
    with pytest.raises(SentiflowError, match="has changed since it was accepted"):
        stored.rows()
