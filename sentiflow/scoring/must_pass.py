"""The user's own examples, which a challenger must get right."""

from pathlib import Path

import polars as pl

from sentiflow.corpus.reviews import read_reviews
from sentiflow.errors import SentiflowError
from sentiflow.params import Params
from sentiflow.scoring.labelled import labels_for
from sentiflow.scoring.predictor import Predictor
from sentiflow.workspace import Workspace


def must_pass_file(workspace: Workspace, params: Params) -> Path | None:
    path = workspace.root / params.gate.must_pass
    return path if path.exists() else None


def read_examples(path: Path) -> pl.DataFrame:
    reviews = read_reviews(path, remembered=("text", "label"))
    if reviews.set_aside.height:  # an example that is silently skipped would guard nothing
        first = reviews.set_aside.row(0, named=True)
        raise SentiflowError(f"{path.name}, line {first['line']}: {first['reason']}")
    return reviews.rows


def failed_examples(predictor: Predictor, path: Path) -> list[int]:
    """The lines of the file whose text the model gives another label."""
    rows = read_examples(path)
    expected = labels_for(predictor.classifier.card, rows, "correct that file")
    predicted = predictor.predict(rows["text"]).answers.labels
    return rows["line"].filter(expected != predicted).to_list()
