"""All batches as one set of reviews: each row on its side, and each text with its latest label."""

from dataclasses import dataclass, field
from typing import Self

import polars as pl

from sentiflow.corpus.batches import Batch
from sentiflow.corpus.labels import label_number, stars_to_sentiment
from sentiflow.corpus.sheets import TASK
from sentiflow.corpus.splits import PLACED, SIDE, deal, units_of
from sentiflow.errors import SentiflowError
from sentiflow.settings import SplitSettings, StarSettings
from sentiflow.text.fingerprints import repeat_keys, text_keys

ON_TWO_SIDES = "its text or group is on another side of the split"
KNOWN = "already accepted with this label"
OVERRULED = "an audit replaced this label"

_PAIR = pl.Schema({"text_key": pl.UInt64(), "label": pl.String()})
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


@dataclass
class Corpus:
    settings: SplitSettings
    reviews: pl.DataFrame = field(default_factory=_REVIEWS.to_frame)
    unstored_sides: list[pl.DataFrame] = field(default_factory=list)
    """Sides that were dealt here because no batch holds them. The next batch stores them."""
    dropped_anew: list[pl.DataFrame] = field(default_factory=list)
    """Rows that new split settings put on two sides. No batch's own list has them."""
    _placed: pl.DataFrame = field(default_factory=PLACED.to_frame)
    _overruled: pl.DataFrame = field(default_factory=_PAIR.to_frame)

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
        is_taken = pl.concat([self.reviews["repeat_key"], held_out["repeat_key"]]).implode()
        in_held_out_group = units_of(rows, self.settings.group).is_in(held_out["unit"].implode())
        return ~rows["repeat_key"].is_in(is_taken) & ~in_held_out_group

    def merge(self, rows: pl.DataFrame) -> Addition:
        """Add placed rows. For a known text, their labels replace the earlier ones."""
        on_sheet = pl.col(TASK).is_not_null() if TASK in rows.columns else pl.lit(False)
        # Next week's full export still has the labels that an audit found to be wrong.
        stale = _among(self._overruled) & ~on_sheet
        sideless = pl.col("side").is_null()
        refusal = pl.when(sideless).then(pl.lit(ON_TWO_SIDES)).when(stale).then(pl.lit(OVERRULED))
        offered = rows.filter(refusal.is_null()).select(_PAIR.names())
        was_corrected = pl.col("text_key").is_in(offered["text_key"].implode()) & ~_among(offered)
        corrected = self.reviews.select(was_corrected).to_series()
        if TASK in rows.columns:
            replaced = self.reviews.filter(corrected).select(_PAIR.names())
            self._overruled = pl.concat([self._overruled.filter(~_among(offered)), replaced])

        reason = refusal.when(_among(self.reviews.select(_PAIR.names()))).then(pl.lit(KNOWN))
        reasons = rows.select(reason=reason).to_series()
        kept = rows.filter(reasons.is_null())
        self.reviews = pl.concat([self.reviews.filter(~corrected), kept], how="diagonal")
        passed_over = rows.with_columns(reasons).filter(reasons.is_not_null())
        return Addition(kept.height, int(corrected.sum()), passed_over)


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


def _among(pairs: pl.DataFrame) -> pl.Expr:
    return pl.struct(pairs.columns).is_in(pairs.to_struct().implode())
