"""How metrics and promotions are named and written for people."""

METRIC_NAMES = {"accuracy": "accuracy", "macro_f1": "macro-F1", "mae": "MAE"}
MOVE_NAMES = {
    "gate": "promoted",
    "promote": "by hand",
    "rollback": "rollback",
    "outside": "in MLflow",
}


def as_points(value: float, metric: str = "accuracy") -> str:
    """Shares as points out of 100; an error in ratings as it is."""
    return f"{value:.3f}" if metric == "mae" else f"{100 * value:.1f}"
