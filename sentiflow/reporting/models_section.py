"""The candidates side by side on the test rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from sklearn.calibration import calibration_curve
from sklearn.metrics import average_precision_score, precision_recall_curve

from sentiflow.arrays import Bools, Ints
from sentiflow.evaluation.intervals import intervals
from sentiflow.files import read_json
from sentiflow.models.classifier import Card
from sentiflow.reporting.charts import Axis, Chart, Series
from sentiflow.scoring.predictions import Predictions
from sentiflow.workspace import Workspace

_ROWS_IN_A_BIN, _MOST_BINS = 50, 10
_LEAST_COVERAGE = 0.1


@dataclass(frozen=True)
class Contender:
    name: str
    tone: int
    card: Mapping[str, Any]
    """Its scorecard."""
    record: Mapping[str, Any]
    """How its training went."""
    predictions: Predictions
    right: Bools
    intervals: dict[str, list[float]]

    @classmethod
    def of(cls, workspace: Workspace, name: str, tone: int, truth: pl.Series) -> Self:
        predictions = Predictions(
            Card.load(workspace.classifier(name)), np.load(workspace.probabilities(name))
        )
        answers = predictions.answers
        return cls(
            name,
            tone,
            read_json(workspace.scorecard(name)),
            read_json(workspace.training_record(name)),
            predictions,
            (answers.labels == truth).to_numpy(),
            intervals(truth, answers),
        )

    def curves(self) -> list[Chart]:
        """One chart for each measure that was followed during training."""
        curves, facts = self.record["curves"], self.record["facts"]
        step, charts = "epoch" if "best_epoch" in facts else "boosting round", []
        for measure in dict.fromkeys(name.partition("_")[2] for name in curves):
            own = {n.partition("_")[0]: v for n, v in curves.items() if n.endswith(measure)}
            steps = range(1, max(map(len, own.values())) + 1)
            style = "dotted" if len(steps) <= 20 else "line"
            series = [Series(n, steps, v, tone, style) for tone, (n, v) in enumerate(own.items())]
            axis = Axis.percent if measure == "accuracy" else Axis.linear
            values = np.concatenate(list(own.values()))
            charts.append(Chart(Axis.linear(step, steps, finest=1), axis(measure, values), series))
        return charts


def accuracy_against_speed(contenders: Sequence[Contender]) -> Chart:
    speeds = [each.card["reviews_per_second"] for each in contenders]
    ends = [end for each in contenders for end in each.intervals["accuracy"]]
    return Chart(
        Axis.logarithmic("reviews scored per second", speeds),
        Axis.percent("test accuracy", ends),
        [
            Series(each.name, [speed], [each.card["test"]["accuracy"]], each.tone, "spot")
            for each, speed in zip(contenders, speeds, strict=True)
        ],
    )


def precision_against_recall(winner: Contender, truth: Ints, classes: list[int]) -> Chart:
    series, lowest, labels = [], 1.0, winner.predictions.card.labels
    recalls = np.linspace(0, 1, 101)
    for label in np.intersect1d(classes, truth):
        own, chances = truth == label, winner.predictions.probabilities[:, label]
        precision, recall, _ = precision_recall_curve(own, chances)
        # The best precision at this recall or a higher one, which takes out the saw teeth.
        best = np.maximum.accumulate(precision[:-1])[::-1]
        reached = best[np.searchsorted(recall[-2::-1], recalls)]
        name = f"{labels[label]} (area {average_precision_score(own, chances):.2f})"
        series.append(Series(name, recalls, reached, classes.index(label)))
        lowest = min(lowest, reached.min())
    return Chart(Axis.percent("recall"), Axis.percent("precision", [lowest, 1]), series)


def calibration(winner: Contender) -> Chart:
    bins = int(np.clip(len(winner.right) // _ROWS_IN_A_BIN, 2, _MOST_BINS))
    confidence = winner.predictions.confidences
    right, said = calibration_curve(winner.right, confidence, n_bins=bins, strategy="quantile")
    span = Axis.percent("", [*right, *said, 1]).ticks
    ideal = Series("perfect", [span[0], 1], [span[0], 1], style="guide")
    return Chart(
        Axis.percent("stated confidence", span),
        Axis.percent("how often it is right", span),
        [Series(winner.name, said, right, winner.tone, "dotted"), ideal],
    )


def coverage_against_accuracy(contenders: Sequence[Contender]) -> Chart:
    answered = np.arange(1, len(contenders[0].right) + 1)
    shown = answered >= _LEAST_COVERAGE * len(answered)
    series = []
    for each in contenders:
        order = np.argsort(-each.predictions.confidences, kind="stable")
        accuracy = each.right[order].cumsum() / answered
        series.append(
            Series(each.name, answered[shown] / len(answered), accuracy[shown], each.tone)
        )
    lowest, test = min(np.min(each.y) for each in series), contenders[0].card["test"]
    if test["sure_share"]:
        series.append(Series("sure", [test["sure_share"]], [test["sure_accuracy"]], style="spot"))
    return Chart(
        Axis.percent("share answered, surest first"),
        Axis.percent("accuracy of those", [lowest, 1]),
        series,
    )
