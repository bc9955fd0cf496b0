"""Train classic recipes at full size, each on the data and split of its reference figure.

python benchmarks/recipes.py [RECIPE...]
"""

import sys
import time
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
import polars as pl
from inputs import DATA, IMDB
from sklearn.model_selection import KFold, train_test_split

from sentiflow.corpus.reviews import read_reviews
from sentiflow.models.family import Examples
from sentiflow.models.training import train_classifier
from sentiflow.params import default_params
from sentiflow.text.documents import Documents

PARAMS = default_params()
SEED = 0
TRICK = "the movie was a great waste of my time"

Splits = Iterator[tuple[pl.DataFrame, pl.DataFrame]]


@cache
def imdb() -> pl.DataFrame:
    return read_reviews(IMDB).rows


def imdb_official() -> Splits:
    yield imdb().filter(given_side="train"), imdb().filter(given_side="test")


def imdb_short_reviews() -> Splits:
    """All training reviews, for the vocabulary; the recipe itself picks the short ones."""
    for train, test in imdb_official():
        words = documents(test).tokenized_by(PARAMS.candidates["small-lstm"].tokens).tokens
        yield train, test.filter(words.lengths <= 50)


def imdb_35_000_to_15_000() -> Splits:
    order = np.random.default_rng(SEED).permutation(len(imdb()))
    yield imdb()[order[:35_000]], imdb()[order[35_000:]]


def uci_three_folds() -> Splits:
    files = sorted((DATA / "uci").glob("*.txt"))
    rows = pl.concat(read_reviews(file).rows.select("text", "label") for file in files)
    for train, test in KFold(3, shuffle=True, random_state=SEED).split(range(len(rows))):
        yield rows[train], rows[test]


PROTOCOLS: dict[str, Callable[[], Splits]] = {
    "lda-logreg": uci_three_folds,
    "classic-nb": imdb_official,
    "small-lstm": imdb_short_reviews,
    "classic-gbdt": imdb_official,
    "bilstm": imdb_official,
    "stacked-lstm": imdb_official,
    "word2vec-mlp": imdb_35_000_to_15_000,
    "classic-lstm": imdb_official,
}


def documents(rows: pl.DataFrame) -> Documents:
    return Documents.from_raw(rows["text"], PARAMS.tokens, PARAMS.features.longest_ngram)


def measure(name: str, given: pl.DataFrame, test: pl.DataFrame) -> str:
    started = time.process_time()
    labels, truth = np.unique(given["label"].to_numpy(), return_inverse=True)
    examples = Examples(documents(given), truth, len(labels))
    sides = train_test_split(
        np.arange(len(given)), test_size=0.1, stratify=truth, random_state=SEED
    )
    train, validation = (examples.take(rows) for rows in sides)
    trained = train_classifier(name, PARAMS, train, validation, labels.tolist())
    fitted = time.process_time()
    predicted = labels[trained.classifier.score(test["text"]).argmax(axis=1)]
    scored = time.process_time()

    accuracy = np.mean(predicted == test["label"].to_numpy())
    margin = 1.96 * np.sqrt(accuracy * (1 - accuracy) / len(test))
    verdict = labels[trained.classifier.score(pl.Series([TRICK])).argmax()]
    epochs = np.round(trained.record["curves"].get("validation_accuracy", []), 3).tolist()
    return (
        f"{name}: {100 * accuracy:.1f} ± {100 * margin:.1f} on {len(test):,} rows; "
        f"CPU seconds: {fitted - started:.0f} to train, {scored - fitted:.1f} to score\n"
        f"  {TRICK!r}: {verdict}\n"
        f"  {trained.record['facts']}" + (f"\n  validation by epoch: {epochs}" if epochs else "")
    )


if __name__ == "__main__":
    names = sys.argv[1:] or list(PROTOCOLS)
    if unknown := set(names) - set(PROTOCOLS):
        sys.exit(f"not a recipe: {', '.join(sorted(unknown))}. Choose from {', '.join(PROTOCOLS)}.")
    for name in names:
        for given, test in PROTOCOLS[name]():
            print(measure(name, given, test), flush=True)
