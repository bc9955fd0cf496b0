"""A file's labels in the terms of one model."""

import polars as pl

from sentiflow.corpus.corpus import with_classes
from sentiflow.corpus.labels import normalise_labels, order_labels
from sentiflow.errors import SentiflowError
from sentiflow.models.classifier import Card


def labels_for(card: Card, rows: pl.DataFrame, advice: str) -> pl.Series:
    labels = normalise_labels(with_classes(rows, card.stars)["label"], card.labels)
    if unknown := order_labels(set(labels.unique()) - set(card.labels)):
        raise SentiflowError(
            f"the model knows the labels {', '.join(card.labels)}, but {rows['file'][0]} has "
            f"{', '.join(unknown)}; {advice}"
        )
    return labels
