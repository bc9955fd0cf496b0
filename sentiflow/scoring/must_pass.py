"""The user's own examples, which every champion must get right."""

from pathlib import Path

import polars as pl

from sentiflow.corpus.corpus import with_classes
from sentiflow.corpus.labels import normalise_labels
from sentiflow.corpus.reviews import read_reviews
from sentiflow.errors import SentiflowError
from sentiflow.scoring.predictor import Predictor


def failed_examples(predictor: Predictor, path: Path) -> list[int]:
    """The lines of the file whose text the model gives another label."""
    reviews = read_reviews(path, remembered=("text", "label"))
    # An example that is silently skipped would guard nothing.
    for line, reason in reviews.set_aside.select("line", "reason").iter_rows():
        raise SentiflowError(f"{path.name}, line {line}: {reason}")
    rows = with_classes(reviews.rows, predictor.classifier.card.stars)
    expected = normalise_labels(rows["label"], predictor.labels)
    for label in set(expected) - set(predictor.labels):
        known = ", ".join(predictor.labels)
        raise SentiflowError(f"{path.name} has the label {label!r}, but the model knows {known}")
    predicted = pl.Series(predictor.predict(rows["text"]).labels, dtype=pl.String)
    return rows["line"].filter(expected != predicted).to_list()
