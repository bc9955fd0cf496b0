"""Run Great Expectations over a frame of measurements, and put its verdicts in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import polars as pl

if TYPE_CHECKING:
    from great_expectations.expectations.expectation import Expectation

_EXAMPLES = 5
_EXAMPLE_CHARACTERS = 120


@dataclass(frozen=True)
class Finding:
    check: str
    passed: bool
    message: str
    examples: list[dict[str, Any]]
    """If it failed, a few of the rows at fault: file, line, text and label."""


@dataclass(frozen=True)
class Check:
    name: str
    expectation: "Expectation"
    figures: str
    """What was measured, true whatever the verdict."""
    advice: str
    """What a failure means, and what to do about it."""
    suspects: pl.DataFrame = field(default_factory=pl.DataFrame)


def run_checks(checks: Sequence[Check], measurements: pl.DataFrame) -> list[Finding]:
    """`measurements` must hold no review's text, since GX copies values into its results."""
    import great_expectations as gx
    from great_expectations.data_context.types import base

    config = base.DataContextConfig(
        store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        progress_bars=base.ProgressBarsConfig(globally=False),
        analytics_enabled=False,
    )
    context = gx.get_context(config, mode="ephemeral")
    batch = context.data_sources.pandas_default.read_dataframe(measurements.to_pandas())
    # One at a time, because a suite's results come back in another order.
    return [_finding(check, bool(batch.validate(check.expectation).success)) for check in checks]


def _finding(check: Check, passed: bool) -> Finding:
    if passed:
        return Finding(check.name, passed, check.figures, [])
    examples = [
        {
            "file": row["file"],
            "line": row["line"],
            "text": _short(row["text"]),
            "label": row["label"],
        }
        for row in check.suspects.head(_EXAMPLES).iter_rows(named=True)
    ]
    return Finding(check.name, passed, f"{check.figures} {check.advice}", examples)


def _short(text: str | None) -> str:
    """Both ends of a text: a cut shows only at the end."""
    text, half = " ".join((text or "").split()), _EXAMPLE_CHARACTERS // 2
    return text if len(text) <= _EXAMPLE_CHARACTERS else f"{text[: half - 3]} … {text[-half:]}"


def quoted(labels: Sequence[str]) -> str:
    more = f" and {len(labels) - _EXAMPLES} more" if len(labels) > _EXAMPLES else ""
    return ", ".join(map(repr, labels[:_EXAMPLES])) + more
