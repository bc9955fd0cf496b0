"""Score one candidate on the test rows, and measure what it costs to run."""

import time
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from sentiflow.evaluation.behaviour import behaviour_scores
from sentiflow.evaluation.metrics import measure
from sentiflow.evaluation.scorecard import scorecard
from sentiflow.figures import METRIC_NAMES
from sentiflow.files import files_in, read_json, write_json
from sentiflow.models.classifier import Classifier
from sentiflow.params import Params
from sentiflow.parquet import scan_rows
from sentiflow.tasks.prepared import load_examples
from sentiflow.workspace import Workspace

_TRAIN_ROWS_SCORED = 500
_TIMING_SECONDS = 0.4


def run(workspace: Workspace, params: Params, candidate: str) -> None:
    record = read_json(workspace.training_record(candidate))
    folder = workspace.evaluation / candidate
    if "left_out" in record:
        _write(folder, record, {}, [], {})
        np.save(workspace.probabilities(candidate), np.empty(0))
        return

    classifier = Classifier.load(workspace.classifier(candidate))
    test = load_examples(workspace, "test")
    train = load_examples(workspace, "train").sample(_TRAIN_ROWS_SCORED)
    probabilities = classifier.probabilities(test.documents)
    decide, labels = classifier.card.calibration.decide, classifier.card.labels
    on_train = decide(classifier.probabilities(train.documents))
    size = sum(file.stat().st_size for file in files_in(workspace.classifier(candidate)))
    card = {
        "train": measure(train.labels, on_train, classifier.card.ratings),
        "validation": record["validation"],
        "test": scorecard(classifier.card, test.labels, probabilities),
        "behaviour": behaviour_scores(classifier, train.documents.cleaned),
        "train_rows": record["train_rows"],
        "fit_seconds": record["fit_seconds"],
        "reviews_per_second": _scoring_speed(classifier, workspace),
        "megabytes": round(size / 1e6, 2),
    }
    headline = {
        side: {name: card[side][name] for name in METRIC_NAMES if name in card[side]}
        for side in ("validation", "test")
    }
    answers = [
        {"actual": labels[actual], "predicted": labels[predicted]}
        for actual, predicted in zip(test.labels, decide(probabilities).chosen, strict=True)
    ]
    _write(folder, card, headline, answers, record["curves"])
    np.save(workspace.probabilities(candidate), probabilities)


def _write(
    folder: Path,
    card: dict[str, Any],
    headline: dict[str, Any],
    answers: list[dict[str, str]],
    curves: dict[str, list[float]],
) -> None:
    write_json(folder / "scorecard.json", card)
    write_json(folder / "metrics.json", headline)
    write_json(folder / "confusion.json", answers)
    write_json(folder / "curves.json", pl.DataFrame(curves).with_row_index("step", 1).to_dicts())


def _scoring_speed(classifier: Classifier, workspace: Workspace) -> int:
    """From raw text and without caches, on more and more rows until the time can be trusted."""
    texts = scan_rows(workspace.split("test")).head(20_000).collect()["text"]
    rows = min(32, len(texts))
    while True:
        sample = texts.sample(rows, shuffle=True, seed=0)
        started = time.perf_counter()
        classifier.score(sample)
        seconds = time.perf_counter() - started
        if seconds > _TIMING_SECONDS or rows >= len(texts):
            return round(rows / seconds)
        rows = min(4 * rows, len(texts))
