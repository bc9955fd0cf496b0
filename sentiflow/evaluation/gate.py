"""The rule for promotion: a real gain overall, and no real loss on any class."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from sentiflow.arrays import Floats
from sentiflow.evaluation.paired import Difference, compare_classes, compare_errors
from sentiflow.settings import Metric

METRIC_NAMES = {"macro_f1": "macro-F1", "accuracy": "accuracy", "mae": "MAE"}


@dataclass(frozen=True)
class Answers:
    """One model's answer for each test row."""

    labels: pl.Series
    ratings: Floats | None = None


@dataclass(frozen=True)
class Verdict:
    promote: bool
    reason: str
    evidence: dict[str, Any] = field(default_factory=dict)


def judge(
    truth: pl.Series, champion: Answers, challenger: Answers, metric: Metric, significance: float
) -> Verdict:
    # By name, because the two models need not know the same classes.
    columns = [truth, champion.labels, challenger.labels]
    names = pl.concat(columns).unique().sort()
    actual, old, new = (each.cast(pl.Enum(names)).to_physical().to_numpy() for each in columns)
    differences = compare_classes(actual, old, new, len(names))
    if metric == "mae":
        ratings = truth.cast(pl.Float64).to_numpy()
        overall = compare_errors(
            *(np.abs(each.ratings - ratings) for each in (champion, challenger))
        )
    else:
        overall = getattr(differences, metric)

    harmed = [
        name
        for name, difference in zip(names, differences.class_f1, strict=True)
        if difference.p_worse <= significance / len(names)
    ]
    evidence = {
        "metric": metric,
        "rows": len(truth),
        "champion": overall.champion,
        "challenger": overall.challenger,
        "p_value": overall.p_better,
        "detectable_gain": overall.detectable_gain(significance),
        "harmed_classes": harmed,
    }
    change = _describe(overall, metric, len(truth))
    if overall.p_worse <= significance:
        return Verdict(False, f"Worse: {change}.", evidence)
    if overall.p_better > significance:
        needed = as_points(evidence["detectable_gain"], metric)
        return Verdict(False, f"Cannot tell: {change}; only a gain above {needed} shows.", evidence)
    if harmed:
        return Verdict(False, f"Better overall ({change}), but worse on {harmed}.", evidence)
    return Verdict(True, f"Better: {change} (p = {overall.p_better:.2g}).", evidence)


def as_points(value: Any, metric: str) -> str:
    return f"{value:.3f}" if metric == "mae" else f"{100 * value:.1f}"


def _describe(difference: Difference, metric: Metric, rows: int) -> str:
    old, new = as_points(difference.champion, metric), as_points(difference.challenger, metric)
    return f"{METRIC_NAMES[metric]} {new} against the champion's {old} on {rows:,} unseen reviews"
