"""What the whole corpus must be like before anything is trained on it."""

import polars as pl

from sentiflow.corpus.findings import Check, Finding, quoted, run_checks
from sentiflow.corpus.limits import MAX_CLASSES, MAX_TEXT_CHARACTERS
from sentiflow.settings import CheckSettings

_COLUMNS = ["text", "label", "file", "line"]


def check_corpus(reviews: pl.DataFrame, settings: CheckSettings) -> list[Finding]:
    # GX finds nothing wrong with the values of an empty frame, so the shape is settled first.
    shape = run_checks(_shape_checks(reviews, settings), _outline(reviews))
    if reviews.is_empty() or not shape[0].passed:
        return shape
    reviews = reviews.select(_COLUMNS).with_columns(
        pl.col("label").cast(pl.String),
        characters=pl.col("text").str.len_chars(),
        class_rows=pl.when(pl.col("label").is_not_null()).then(pl.len().over("label")),
    )
    measurements = reviews.select(
        "label", "characters", "class_rows", class_share=pl.col("class_rows") / pl.len()
    )
    return shape + run_checks(_row_checks(reviews) + _class_checks(reviews, settings), measurements)


def _outline(reviews: pl.DataFrame) -> pl.DataFrame:
    """The same columns and height, with none of the content."""
    return reviews.select(pl.all().is_null())


def _shape_checks(reviews: pl.DataFrame, settings: CheckSettings) -> list[Check]:
    from great_expectations import expectations as gxe

    present = len(set(_COLUMNS) & set(reviews.columns))
    return [
        Check(
            "schema",
            gxe.ExpectTableColumnsToMatchSet(column_set=_COLUMNS, exact_match=False),
            f"The corpus has {present} of the {len(_COLUMNS)} columns that it needs.",
            f"They are {', '.join(_COLUMNS)}: add the data again.",
        ),
        Check(
            "row_count",
            gxe.ExpectTableRowCountToBeBetween(min_value=settings.min_rows),
            f"The corpus has {len(reviews):,} usable rows.",
            f"Training needs {settings.min_rows:,} (checks.min_rows): "
            f"add {settings.min_rows - len(reviews):,} more.",
        ),
    ]


def _row_checks(reviews: pl.DataFrame) -> list[Check]:
    from great_expectations import expectations as gxe

    characters = reviews["characters"]
    present = [
        Check(
            f"missing_{name}s",
            gxe.ExpectColumnValuesToNotBeNull(column=column),
            f"{reviews[column].null_count():,} rows have no {name}.",
            "Fill them in, or exclude their batch.",
            reviews.filter(reviews[column].is_null()),
        )
        for name, column in [("text", "characters"), ("label", "label")]
    ]
    lengths = Check(
        "text_lengths",
        gxe.ExpectColumnValuesToBeBetween(
            column="characters", min_value=1, max_value=MAX_TEXT_CHARACTERS
        ),
        f"Texts have {characters.min()!s} to {characters.max()!s} characters.",
        f"Each must have 1 to {MAX_TEXT_CHARACTERS:,}: mend those rows, or exclude their batch.",
        reviews.filter(~characters.is_between(1, MAX_TEXT_CHARACTERS)),
    )
    return [*present, lengths]


def _class_checks(reviews: pl.DataFrame, settings: CheckSettings) -> list[Check]:
    from great_expectations import expectations as gxe

    classes = reviews["label"].drop_nulls().value_counts().sort("count", "label")
    sizes: dict[str, int] = dict(classes.iter_rows())
    if not sizes:
        return []
    smallest, largest = classes["label"][0], classes["label"][-1]
    needed = settings.min_rows_per_class
    short = [
        f"{needed - size:,} more of {label!r}" for label, size in sizes.items() if size < needed
    ]
    return [
        Check(
            "class_count",
            gxe.ExpectColumnUniqueValueCountToBeBetween(
                column="label", min_value=2, max_value=MAX_CLASSES
            ),
            f"The labels are {quoted(sorted(sizes))}.",
            "A classifier needs at least two: add rows with another label."
            if len(sizes) == 1
            else f"The limit is {MAX_CLASSES} classes: choose another column with --label.",
        ),
        Check(
            "class_sizes",
            gxe.ExpectColumnMinToBeBetween(column="class_rows", min_value=needed),
            f"The smallest class, {smallest!r}, has {sizes[smallest]:,} rows.",
            f"Each needs {needed:,} (checks.min_rows_per_class): add {', '.join(short)}, "
            "or relabel those rows.",
            reviews.filter(pl.col("class_rows") < needed),
        ),
        Check(
            "class_balance",
            gxe.ExpectColumnMaxToBeBetween(
                column="class_share", max_value=settings.max_class_share
            ),
            f"The largest class, {largest!r}, has {sizes[largest] / len(reviews):.1%} of the rows.",
            f"The limit is {settings.max_class_share:.1%} (checks.max_class_share): "
            "add rows with other labels.",
        ),
    ]
