"""Small made-up reviews that a model can learn, for tests."""

import random

import numpy as np
import polars as pl

from sentiflow.models.family import Examples, Lesson
from sentiflow.settings import TokenSettings
from sentiflow.text.documents import Documents

TOKENS = TokenSettings(punctuation=True, stop_words="keep", stem=False)
VERDICTS = {
    "negative": ["awful", "terrible", "dreadful", "broken", "useless", "disappointing"],
    "positive": ["great", "wonderful", "excellent", "lovely", "superb", "delightful"],
    "neutral": ["average", "ordinary", "okay", "passable", "middling", "plain"],
}
THINGS = ["film", "phone", "meal", "book", "room", "kettle", "album", "chair", "lamp", "coat"]
PEOPLE = ["sister", "friend", "neighbour", "uncle", "daughter", "colleague", "partner", "son"]
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


def reviews(rows, *, classes=2, seed=0, noise=0.0):
    """A frame of `text` and `label`. With `noise`, that share of texts says the wrong thing."""
    draw = random.Random(seed)
    names = list(VERDICTS)[:classes]
    labels = [names[row % classes] for row in range(rows)]
    moods = [draw.choice(names) if draw.random() < noise else label for label in labels]
    texts = [
        f"My {draw.choice(PEOPLE)} got this {draw.choice(THINGS)} on {draw.choice(DAYS)}. "
        f"It was {draw.choice(VERDICTS[mood])} and {draw.choice(VERDICTS[mood])}."
        for mood in moods
    ]
    return pl.DataFrame({"text": texts, "label": labels})


def documents(texts):
    return Documents.from_raw(pl.Series(texts, dtype=pl.String), TOKENS, longest_ngram=3)


def examples(rows, *, classes=2, seed=0, noise=0.0):
    frame = reviews(rows, classes=classes, seed=seed, noise=noise)
    return Examples(documents(frame["text"]), np.arange(rows) % classes, classes)


def lesson(rows=240, *, classes=2, noise=0.0):
    train = examples(rows, classes=classes, seed=1, noise=noise)
    return Lesson(train, examples(rows // 4, classes=classes, seed=2, noise=noise), seed=0)


def in_new_words(frame):
    """The same task, with half the verdicts in words that earlier reviews never used."""
    reworded = pl.col("text").str.replace(r"It was (\w+) and (\w+)", "It was ${1}ish and ${2}ish")
    half = pl.int_range(pl.len()) // 6 % 2 == 0
    return frame.with_columns(pl.when(half).then(reworded).otherwise("text").alias("text"))
