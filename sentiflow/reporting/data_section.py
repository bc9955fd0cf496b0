"""The reviews behind a run: where they came from, what was set aside, classes and lengths."""

from typing import Any

import numpy as np
import polars as pl

from sentiflow.corpus.batches import Batch
from sentiflow.corpus.quarantine import list_quarantine
from sentiflow.files import read_json
from sentiflow.models.family import Examples
from sentiflow.parquet import read_rows
from sentiflow.reporting.charts import Axis, Chart, Series
from sentiflow.reporting.words import Words
from sentiflow.workspace import Workspace

_CLASSES_SHOWN = 10
_LENGTH_BINS = 30


def shown_classes(train: Examples) -> list[int]:
    """Those that get a chart's line or a panel of their own: the largest."""
    return sorted(np.argsort(-np.bincount(train.labels), kind="stable")[:_CLASSES_SHOWN].tolist())


def data_section(workspace: Workspace, train: Examples, labels: list[str]) -> dict[str, Any]:
    corpus = read_json(workspace.corpus_summary)
    sides = read_rows(workspace.reviews, "label", "side").group_by("label", "side").len()
    counts = {(label, side): rows for label, side, rows in sides.iter_rows()}
    sizes = dict(sides.group_by("label").agg(pl.col("len").sum()).iter_rows())
    lengths, words = train.documents.tokens.lengths, Words.of(train)
    receipts = [Batch(workspace.batches / name).manifest["receipt"] for name in corpus["batches"]]
    return {
        **corpus,
        "receipts": receipts,
        "sources": {r["batch"]: f"{int(r['batch'][:4])}. {r['source']}" for r in receipts},
        "quarantine": list_quarantine(workspace),
        "validation": read_json(workspace.validation),
        "counts": counts,
        "sizes": sizes,
        "length_quantiles": np.quantile(lengths, [0.1, 0.5, 0.9], method="nearest").tolist(),
        "lengths": _lengths(train, labels),
        "words": words if words.spellings else None,
    }


def _lengths(train: Examples, labels: list[str]) -> Chart:
    lengths = train.documents.tokens.lengths
    # Whole numbers, or some bins would hold one more length than their neighbours.
    width = int(np.quantile(lengths, 0.98)) // _LENGTH_BINS + 1
    bins = int(np.quantile(lengths, 0.98)) // width + 2
    middles = np.arange(bins) * width + (width - 1) / 2
    shares = {
        label: np.bincount(own // width, minlength=bins)[:bins] / len(own)
        for label in shown_classes(train)
        for own in [lengths[train.labels == label]]
    }
    return Chart(
        Axis.linear("tokens in a review", [0, middles[-1]], finest=1),
        Axis.percent("share of the class", [0, *map(max, shares.values())]),
        [Series(labels[label], middles, shares[label], tone) for tone, label in enumerate(shares)],
    )
