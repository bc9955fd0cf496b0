"""All batches as one set of reviews: each row on its side, and each text with its latest label."""

from dataclasses import dataclass, field
from typing import Self

import polars as pl

from sentiflow.corpus.audited import Audited
from sentiflow.corpus.batches import Batch
from sentiflow.corpus.labels import label_number, stars_to_sentiment
from sentiflow.corpus.sheets import IS_CHECK, REPLACES, TASK
from sentiflow.corpus.splits import PLACED, SIDE, deal, units_of
from sentiflow.errors import SentiflowError
from sentiflow.settings import SplitSettings, StarSettings
from sentiflow.text.fingerprints import repeat_keys, text_keys

ON_TWO_SIDES = "its text or group is on another side of the split"
KNOWN = "already accepted with this label"
OVERRULED = "an audit replaced this label"
CONFIRMED = "confirmed; it has this label already"

_PAIR = ["text_key", "label"]
_REVIEWS = pl.Schema(
    {
        "text": pl.String(),
        "label": pl.String(),
        "side": SIDE,
        "text_key": pl.UInt64(),
        "repeat_key": pl.UInt64(),
    }
)


@dataclass(frozen=True)
class Addition:
    """What one batch did to the corpus."""

    kept: int
    corrected: int
    passed_over: pl.DataFrame
    """The other rows, each with its `reason`."""

    def __add__(self, other: Self) -> Self:
        passed_over = pl.concat([self.passed_over, other.passed_over])
        return type(self)(self.kept + other.kept, self.corrected + other.corrected, passed_over)


@dataclass
class Corpus:
    settings: SplitSettings
    filed: pl.DataFrame = field(default_factory=_REVIEWS.to_frame)
    """The reviews with the labels that their files gave."""
    audited: Audited = field(default_factory=Audited)
    unstored_sides: list[pl.DataFrame] = field(default_factory=list)
    """Sides that were dealt here because no batch holds them. The next batch stores them."""
    dropped_anew: list[pl.DataFrame] = field(default_factory=list)
    """Rows that new split settings put on two sides. No batch's own list has them."""
    _placed: pl.DataFrame = field(default_factory=PLACED.to_frame)

    @property
    def reviews(self) -> pl.DataFrame:
        return self.filed.with_columns(self.audited.labels_of(self.filed))

    @classmethod
    def of(cls, batches: list[Batch], settings: SplitSettings, excluded: list[str]) -> Self:
        stored = {
            name: sides["side"].cast(SIDE)
            for batch in reversed(batches)
            if batch.manifest["split"] == settings.model_dump()
            for (name,), sides in batch.sides().partition_by("batch", as_dict=True).items()
        }
        corpus = cls(settings)
        for batch in batches:
            # An excluded batch is placed too: a champion may have trained on its rows.
            rows = corpus.place(batch.name, batch.rows(), stored.get(batch.name))
            if batch.name not in excluded:
                passed_over = corpus.merge(rows).passed_over
                if batch.manifest["split"] != settings.model_dump():
                    corpus.dropped_anew.append(passed_over.filter(reason=ON_TWO_SIDES))
        return corpus

    def place(self, batch: str, rows: pl.DataFrame, sides: pl.Series | None = None) -> pl.DataFrame:
        """The rows with their `batch` and `side`."""
        if sides is None:
            sides = deal(rows, self._placed, self.settings)
            self.unstored_sides.append(
                pl.DataFrame({"batch": batch, "side": sides.cast(pl.String)})
            )
        rows = rows.with_columns(batch=pl.lit(batch), side=sides)
        placed = rows.select(units_of(rows, self.settings.group), "repeat_key", "label", "side")
        self._placed = pl.concat([self._placed, placed.drop_nulls("side")])
        return rows

    def could_train_on(self, rows: pl.DataFrame) -> pl.Series:
        """Whether each row is a new text, outside the groups of validation and test rows."""
        held_out = self._placed.filter(pl.col("side") != "train")
        is_taken = pl.concat([self.filed["repeat_key"], held_out["repeat_key"]]).implode()
        in_held_out_group = units_of(rows, self.settings.group).is_in(held_out["unit"].implode())
        return ~rows["repeat_key"].is_in(is_taken) & ~in_held_out_group

    def merge(self, rows: pl.DataFrame) -> Addition:
        """Add placed rows: reviews, or answers to an audit."""
        if TASK not in rows.columns:
            return self._file(rows)
        return self._file(rows.filter(~IS_CHECK)) + self._answer(rows.filter(IS_CHECK))

    def _file(self, rows: pl.DataFrame) -> Addition:
        """For a known text, the new labels replace the earlier ones."""
        offered = rows.drop_nulls("side")
        was_corrected = pl.col("text_key").is_in(offered["text_key"].implode()) & ~_among(offered)
        corrected = self.filed.select(was_corrected).to_series()
        is_overruled = self.audited.labels_of(rows) != rows["label"]
        reason = (
            pl.when(pl.col("side").is_null())
            .then(pl.lit(ON_TWO_SIDES))
            .when(_among(self.filed))
            .then(pl.when(is_overruled).then(pl.lit(OVERRULED)).otherwise(pl.lit(KNOWN)))
        )
        rows = rows.with_columns(reason=reason)
        kept = rows.filter(pl.col("reason").is_null()).drop("reason", REPLACES, strict=False)
        self.filed = pl.concat([self.filed.filter(~corrected), kept], how="diagonal")
        return Addition(kept.height, int(corrected.sum()), rows.drop_nulls("reason"))

    def _answer(self, rows: pl.DataFrame) -> Addition:
        asked = self.filed.join(rows, "text_key", "semi")
        before, self.audited = self.audited.labels_of(asked), self.audited.extended(rows)
        changed = asked["text_key"].filter(self.audited.labels_of(asked) != before)
        idle = rows.filter(~pl.col("text_key").is_in(changed.implode()))
        confirmed = idle.with_columns(reason=pl.lit(CONFIRMED))
        return Addition(rows.height - idle.height, len(changed), confirmed)


def with_keys(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(text_key=text_keys(rows["text"]), repeat_key=repeat_keys(rows["text"]))


def with_classes(rows: pl.DataFrame, stars: StarSettings) -> pl.DataFrame:
    """Batches keep labels as they came. This gives them the meaning that the settings ask for."""
    labels = rows["label"]
    if stars.meaning == "sentiment":
        labels = stars_to_sentiment(labels, stars.negative_up_to, stars.positive_from)
    if stars.meaning == "ratings":
        for label in labels.unique().sort():
            if label_number(label) is None:
                raise SentiflowError(
                    f"ratings must be numbers, and {label!r} is not; see --label, or exclude "
                    "the batch that brought it"
                )
    return rows.with_columns(label=labels)


def _among(rows: pl.DataFrame) -> pl.Expr:
    return pl.struct(_PAIR).is_in(rows[_PAIR].to_struct().implode())
