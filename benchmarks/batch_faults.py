"""Ways to spoil a sound batch, for measuring how often the quarantine notices."""

import json
from collections.abc import Callable
from itertools import permutations
from pathlib import Path

import numpy as np
import polars as pl

Fault = Callable[[pl.DataFrame], pl.DataFrame]

FOREIGN = Path(__file__).parents[1] / "tests" / "corpus" / "foreign_reviews.json"
TEXT, LABEL = pl.col("text"), pl.col("label")


def flipped(rows: pl.DataFrame) -> pl.DataFrame:
    """The scale reversed: the labels here all sort from worst to best."""
    labels = sorted(rows["label"].unique())
    return rows.with_columns(LABEL.replace(labels, labels[::-1]))


def shuffled(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(LABEL.shuffle(seed=0))


def renamed(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(LABEL.replace(rows["label"][0], "other"))


def padded(rows: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([rows, *[rows.head(len(rows) // 20)] * 10])


def emptied(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(text=pl.when(pl.row_index() % 3 == 0).then(TEXT).otherwise(pl.lit("")))


def capped(rows: pl.DataFrame) -> pl.DataFrame:
    """Two texts in three are too long for their field."""
    return rows.with_columns(TEXT.str.head(TEXT.str.len_chars().quantile(1 / 3).cast(int)))


def halved(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(TEXT.str.head(TEXT.str.len_chars() // 2))


def first_words(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(TEXT.str.extract(r"^\s*((?:\p{Han}|\S+\s*){1,4})"))


def translated(rows: pl.DataFrame) -> pl.DataFrame:
    """Texts made from the ten sentences that the tests have in one of five languages."""
    languages = list(json.loads(FOREIGN.read_text(encoding="utf-8")).values())
    draw = np.random.default_rng(len(rows["text"][0]))
    texts = [" ".join(parts) for parts in permutations(languages[draw.integers(len(languages))], 3)]
    return rows.with_columns(text=pl.Series(draw.choice(texts, len(rows), replace=False)))


FAULTS: dict[str, Fault] = {
    "unknown label": renamed,
    "flipped labels": flipped,
    "shuffled labels": shuffled,
    "a third is copies": padded,
    "two thirds empty": emptied,
    "cut at a fixed length": capped,
    "cut in half": halved,
    "cut after four words": first_words,
    "another language": translated,
}
REDELIVERY_FAULTS: dict[str, Fault] = {
    "re-delivered flipped": flipped,
    "re-delivered shuffled": shuffled,
}
