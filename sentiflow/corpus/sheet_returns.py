"""Take back a sheet that has been through a colleague's spreadsheet."""

from dataclasses import replace

import polars as pl

from sentiflow.corpus.corpus import with_classes, with_keys
from sentiflow.corpus.labels import SENTIMENTS, label_key, normalise_labels
from sentiflow.corpus.reviews import FIELD_PREFIX, Reviews
from sentiflow.corpus.sheets import IS_CHECK, REPLACES, TASK
from sentiflow.errors import SentiflowError
from sentiflow.settings import StarSettings
from sentiflow.spreadsheet import as_typed

NOT_FOUND = "its text was changed, or is not among the training rows"
DISPUTED = "the sheet gives its text two labels"

_FIELDS = pl.selectors.starts_with(FIELD_PREFIX)


def as_sent(file: Reviews, name: str, known: pl.DataFrame, stars: StarSettings) -> Reviews:
    """Undo what a spreadsheet did to the rows that have a task, and match checks to `known`."""
    if file.rows.is_empty():
        raise SentiflowError(f"no row of {name} is filled in; labels go in its `label` column")
    rows, train = _as_typed(file.rows.drop_nulls(TASK), known), known.filter(side="train")
    if stars.meaning == "sentiment":
        _check_sentiments(rows, name, known)
    reason = (
        pl.when(IS_CHECK & ~pl.col("text_key").is_in(train["text_key"].implode()))
        .then(pl.lit(NOT_FOUND))
        .when(pl.col("label").n_unique().over("text_key") > 1)
        .then(pl.lit(DISPUTED))
    )
    unusable = rows.with_columns(reason=reason).drop_nulls("reason").select(file.set_aside.columns)
    rows = rows.filter(reason.is_null())
    ordinary, picked = file.rows.filter(pl.col(TASK).is_null()), rows.filter(~IS_CHECK)
    found = _as_answers(rows.filter(IS_CHECK), train, stars)
    if ordinary.height or picked.height:
        found = pl.concat([ordinary, picked, found], how="diagonal").sort("file", "line")
    set_aside = pl.concat([file.set_aside, unusable])
    return replace(file, rows=found, set_aside=set_aside)


def _check_sentiments(rows: pl.DataFrame, name: str, known: pl.DataFrame) -> None:
    """Someone who types 0 and 1 does not mean that both are few stars."""
    unseen = rows.filter(~pl.col("label").is_in(known["label"].unique().implode()))
    for label, line in unseen.select("label", "line").iter_rows():
        if label_key(label) not in SENTIMENTS:
            raise SentiflowError(
                f"line {line} of {name} has the label {label!r}, which is no number of stars "
                "seen before; write negative, neutral or positive"
            )


def _as_typed(rows: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    is_known = rows["text_key"].is_in(known["text_key"].implode())
    texts = rows["text"].zip_with(is_known, as_typed(rows["text"]))
    labels = normalise_labels(as_typed(rows["label"]), known["label"].unique().to_list())
    fields = map(as_typed, rows.select(_FIELDS))
    return with_keys(rows.with_columns(texts, labels, *fields))


def _as_answers(checks: pl.DataFrame, train: pl.DataFrame, stars: StarSettings) -> pl.DataFrame:
    pairs = checks.select("text_key", "label").join(
        train.select("text_key", was="label"), "text_key"
    )
    # Confirming that two stars are `negative` must not lose the two stars.
    before, now = (with_classes(pairs.select(label=c), stars)["label"] for c in ("was", "label"))
    wrong = pl.col("was").filter("differs").unique().sort().alias(REPLACES)
    replaced = pairs.with_columns(differs=before != now).group_by("text_key").agg(wrong)
    return checks.drop(_FIELDS).join(replaced, "text_key", maintain_order="left")
