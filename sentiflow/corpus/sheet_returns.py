"""Take back a sheet that has been through a colleague's spreadsheet."""

from dataclasses import replace

import polars as pl

from sentiflow.corpus.corpus import with_classes
from sentiflow.corpus.labels import label_number
from sentiflow.corpus.reviews import FIELD_PREFIX, Reviews
from sentiflow.corpus.sheets import CHECK, TASK
from sentiflow.errors import SentiflowError
from sentiflow.settings import StarSettings
from sentiflow.spreadsheet import as_typed
from sentiflow.text.fingerprints import text_keys

NOT_FOUND = "its text was changed, or is not among the training rows"
DISPUTED = "the sheet gives its text two labels"

_FIELDS = pl.selectors.starts_with(FIELD_PREFIX)
_IS_CHECK = pl.col(TASK).eq_missing(CHECK)


def as_sent(sheet: Reviews, known: pl.DataFrame, stars: StarSettings) -> Reviews:
    """A checked row becomes the `known` review that it stands for, with the colleague's label."""
    _check_filling(sheet.rows, known, stars)
    rows, train = _without_apostrophes(sheet.rows, known), known.filter(side="train")
    reason = (
        pl.when(_IS_CHECK & ~pl.col("text_key").is_in(train["text_key"].implode()))
        .then(pl.lit(NOT_FOUND))
        .when(pl.col("label").n_unique().over("text_key") > 1)
        .then(pl.lit(DISPUTED))
    )
    unusable = rows.with_columns(reason=reason).drop_nulls("reason").select(sheet.set_aside.columns)
    rows = rows.filter(reason.is_null())
    found = _as_corrections(rows.filter(_IS_CHECK), train, stars)
    if (new := rows.filter(~_IS_CHECK)).height:
        found = pl.concat([new, found], how="diagonal")
    set_aside = pl.concat([sheet.set_aside, unusable])
    return replace(sheet, rows=found.drop("text_key"), set_aside=set_aside)


def _check_filling(rows: pl.DataFrame, known: pl.DataFrame, stars: StarSettings) -> None:
    if rows.is_empty():
        raise SentiflowError("no row of the sheet is filled in; labels go in its `label` column")
    if stars.meaning != "sentiment":
        return
    # Someone who types 0 and 1 does not mean that both are few stars.
    unseen = rows.filter(~pl.col("label").is_in(known["label"].unique().implode()))
    for label, line in unseen.select("label", "line").iter_rows():
        if label_number(label) is not None:
            raise SentiflowError(
                f"line {line} of the sheet has the label {label}, which is no number of stars "
                "seen before; write negative, neutral or positive"
            )


def _without_apostrophes(rows: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    is_known = pl.Series(text_keys(rows["text"])).is_in(known["text_key"].implode())
    texts = rows["text"].zip_with(is_known, as_typed(rows["text"]))
    return rows.with_columns(texts, *map(as_typed, rows.select(_FIELDS)), text_key=text_keys(texts))


def _as_corrections(
    answers: pl.DataFrame, train: pl.DataFrame, stars: StarSettings
) -> pl.DataFrame:
    originals = train.unique("text_key", keep="last").select(
        "text_key", "text", _FIELDS, was="label"
    )
    rows = answers.drop("text", _FIELDS).join(originals, on="text_key", maintain_order="left")
    # Confirming that two stars are `negative` must not lose the two stars.
    before, now = (with_classes(rows.select(label=c), stars)["label"] for c in ("was", "label"))
    return rows.with_columns(rows["label"].zip_with(now != before, rows["was"])).drop("was")
