"""Write each side's rows to a file of its own, so that a stage sees only the sides it needs."""

import polars as pl

from sentiflow.corpus.labels import order_labels
from sentiflow.errors import SentiflowError
from sentiflow.files import write_json
from sentiflow.params import Params
from sentiflow.parquet import scan_rows, write_rows
from sentiflow.workspace import SIDES, Workspace


def run(workspace: Workspace, params: Params) -> None:
    reviews = scan_rows(workspace.reviews)
    present = set(reviews.select("label", "side").unique().collect().iter_rows())
    classes = order_labels(label for label, _ in present)
    _check_coverage(present, classes, params.split.group)
    write_json(workspace.classes, classes)
    indexed = reviews.with_columns(
        class_index=pl.col("label").replace_strict(classes, range(len(classes)))
    )
    for side in SIDES:
        write_rows(indexed.filter(side=side), workspace.split(side))


def _check_coverage(present: set[tuple[str, str]], classes: list[str], group: str | None) -> None:
    more = f"rows with other values of {group!r}" if group else "different texts"
    for label in classes:
        if (label, "train") not in present:
            raise SentiflowError(f"the class {label!r} has no training rows; add more {more}")
    for side in SIDES:
        if sum((label, side) in present for label in classes) < 2:
            raise SentiflowError(f"the {side} rows hold fewer than two classes; add more {more}")
