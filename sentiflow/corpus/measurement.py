"""One sign of a bad batch as a number, and the statistics that the signs share."""

from dataclasses import dataclass
from math import sqrt

import polars as pl

CUT_OFF_ADVICE = "They look cut off: export the file again with the full texts."

# Standard errors of evidence: chance alone goes this far about one time in a hundred.
_DOUBT = 2.33


@dataclass(frozen=True)
class Measurement:
    name: str
    value: float
    limit: float
    """The most that a sound batch shows."""
    figures: str
    advice: str
    suspects: pl.DataFrame


def share(rows: pl.DataFrame, condition: pl.Expr) -> float:
    return len(rows.filter(condition)) / max(len(rows), 1)


def surely_at_least(count: float, total: float) -> float:
    """The lower end of Wilson's interval for a share, so that a few rows prove little."""
    if total == 0:
        return 0.0
    margin = _DOUBT * sqrt(count * (total - count) / total + _DOUBT**2 / 4)
    return (count + _DOUBT**2 / 2 - margin) / (total + _DOUBT**2)
