"""Answers from an audit's sheets, laid over the labels that came in files."""

from dataclasses import dataclass, field
from typing import Self

import polars as pl

from sentiflow.corpus.sheets import REPLACES

_ANSWERS = pl.Schema(
    {"text_key": pl.UInt64(), "label": pl.String(), REPLACES: pl.List(pl.String())}
)


@dataclass(frozen=True)
class Audited:
    answers: pl.DataFrame = field(default_factory=_ANSWERS.to_frame)
    """The latest for each text. An answer replaces only the labels that it found wrong."""

    def extended(self, rows: pl.DataFrame) -> Self:
        answers = pl.concat([self.answers, rows.select(_ANSWERS.names())])
        # An answer that is given again still overrules what it did the first time.
        latest = answers.filter(pl.col("label") == pl.col("label").last().over("text_key"))
        by_text = latest.group_by("text_key", "label", maintain_order=True)
        return type(self)(by_text.agg(pl.col(REPLACES).explode().drop_nulls()))

    def labels_of(self, reviews: pl.DataFrame) -> pl.Series:
        """Only training rows change, also after a new split.

        A model chose which rows were audited, so mending test rows would flatter it.
        """
        answered = reviews.select("text_key", "label", "side").join(
            self.answers.rename({"label": "answer"}), "text_key", "left", maintain_order="left"
        )
        is_wrong = (pl.col("side") == "train") & pl.col(REPLACES).list.contains(pl.col("label"))
        return answered.select(label=pl.when(is_wrong).then("answer").otherwise("label"))["label"]
