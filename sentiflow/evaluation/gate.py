"""The rule for promotion: a real gain overall, and no real loss on any class."""

from dataclasses import dataclass, field
from typing import Any

import polars as pl

from sentiflow.evaluation.answers import Answers, numbered
from sentiflow.evaluation.paired import Difference, compare_classes, compare_errors
from sentiflow.figures import METRIC_NAMES, as_points
from sentiflow.settings import Metric


@dataclass(frozen=True)
class Verdict:
    promote: bool
    reason: str
    evidence: dict[str, Any] = field(default_factory=dict)


def compare(
    truth: pl.Series, champion: Answers, challenger: Answers
) -> tuple[dict[str, Difference], dict[str, Difference]]:
    """The difference in each metric, and in each class's F1."""
    names, (actual, old, new) = numbered(truth, champion.labels, challenger.labels)
    differences = compare_classes(actual, old, new, len(names))
    metrics = {"accuracy": differences.accuracy, "macro_f1": differences.macro_f1}
    old_errors, new_errors = champion.rating_errors(truth), challenger.rating_errors(truth)
    if old_errors is not None and new_errors is not None:
        metrics["mae"] = compare_errors(old_errors, new_errors)
    return metrics, dict(zip(names, differences.class_f1, strict=True))


def judge(
    truth: pl.Series, champion: Answers, challenger: Answers, metric: Metric, significance: float
) -> Verdict:
    metrics, classes = compare(truth, champion, challenger)
    overall = metrics[metric]
    harmed = [name for name, f1 in classes.items() if f1.p_worse <= significance / len(classes)]
    detectable = overall.detectable_gain(significance)
    evidence = {
        "metric": metric,
        "rows": len(truth),
        "champion": overall.champion,
        "challenger": overall.challenger,
        "p_value": overall.p_better,
        "detectable_gain": detectable,
        "harmed_classes": harmed,
    }
    old, new = as_points(overall.champion, metric), as_points(overall.challenger, metric)
    change = f"{METRIC_NAMES[metric]} {new} against the champion's {old}"
    least = as_points(detectable, metric)
    power = f"These {len(truth):,} unseen reviews can show a gain above {least}."
    if overall.p_worse <= significance:
        return Verdict(False, f"Worse: {change}.", evidence)
    if overall.p_better > significance:
        return Verdict(False, f"Cannot tell: {change}. {power}", evidence)
    if harmed:
        return Verdict(
            False, f"Better overall, {change}, but worse on {', '.join(harmed)}.", evidence
        )
    return Verdict(True, f"Better: {change} (p = {overall.p_better:.2g}). {power}", evidence)
