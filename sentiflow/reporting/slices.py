"""How the winner does on parts of the test rows."""

from collections.abc import Sequence
from typing import Any

import polars as pl
from scipy.stats import binomtest

from sentiflow.arrays import Ints
from sentiflow.corpus.reviews import field_named
from sentiflow.reporting.models_section import Contender

_NEGATION = (
    r"(?i)\b(?:not|no|never|nothing|neither|nor|cannot|nicht|kein\w*|pas|jamais|nunca|não|non|не)\b"
    r"|n['’]t\b|[不没沒]|ない"
)
_MOST_VALUES = 12


def slices(
    test: pl.DataFrame,
    lengths: Ints,
    winner: Contender,
    sources: dict[str, str],
    columns: Sequence[str],
) -> dict[str, list[dict[str, Any]]]:
    """For each way to cut the rows, its parts. A column that the data lacks has none."""
    length, negated = pl.col("length"), pl.col("text").str.contains(_NEGATION)
    quarter = (length.rank("min") - 1) * 4 // pl.len()
    span = pl.format("{} to {} tokens", length.min().over(quarter), length.max().over(quarter))
    rows = test.with_columns(
        length=lengths,
        right=winner.right,
        error=winner.predictions.answers.rating_errors(test["label"]),
    )
    negation = pl.when(negated).then(pl.lit("with a negation")).otherwise(pl.lit("without"))
    batch = pl.col("batch").replace(sources)
    cuts = {
        "Length": _parts(rows, span, length.min()),
        "Negation": _parts(rows, negation),
        "Batch": _parts(rows, _commonest(batch), pl.col("batch").min()),
    }
    for column in columns:
        field = field_named(test.columns, column)
        # Numbers, such as stars, go by value, and names by size.
        value, size = pl.col("name").first().cast(pl.Float64, strict=False), pl.len().cast(pl.Int64)
        order = pl.struct(value=value.fill_null(float("inf")), size=-size)
        cuts[f"Column “{column}”"] = _parts(rows, _commonest(pl.col(field)), order) if field else []
    return cuts


def _commonest(column: pl.Expr) -> pl.Expr:
    value = column.str.strip_chars().replace("", None).fill_null("(blank)")
    place = pl.struct(-pl.len().over(value).cast(pl.Int64), value).rank("dense")
    return pl.when(place <= _MOST_VALUES).then(value).otherwise(pl.lit("(all others)"))


def _parts(rows: pl.DataFrame, name: pl.Expr, order: pl.Expr | None = None) -> list[dict[str, Any]]:
    parts = (
        rows.with_columns(name=name)
        .group_by("name")
        .agg(
            rows=pl.len(),
            right=pl.col("right").sum(),
            accuracy=pl.col("right").mean(),
            mae=pl.col("error").mean(),
            order=pl.lit(0) if order is None else order,
        )
        .sort("order", "name")
    )
    return [
        part | {"interval": binomtest(part["right"], part["rows"]).proportion_ci(method="wilson")}
        for part in parts.iter_rows(named=True)
    ]
