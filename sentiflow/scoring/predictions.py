"""What a Predictor answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, overload

import polars as pl

from sentiflow.arrays import Bools, Floats
from sentiflow.evaluation.answers import Answers
from sentiflow.evaluation.metrics import Decisions
from sentiflow.models.classifier import Card


@dataclass(frozen=True)
class Prediction:
    label: str
    confidence: float
    unsure: bool
    probabilities: dict[str, float]
    rating: float | None = None
    """The expected rating, where labels are ratings."""

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None}


@dataclass(frozen=True, eq=False, repr=False)
class Predictions(Sequence[Prediction]):
    """A list of predictions, held as columns so that a million of them cost little."""

    card: Card
    probabilities: Floats
    """A row per text, a column per class in the order of `Predictor.labels`."""

    @cached_property
    def decisions(self) -> Decisions:
        return self.card.calibration.decide(self.probabilities)

    @property
    def labels(self) -> list[str]:
        return [self.card.labels[index] for index in self.decisions.chosen.tolist()]

    @property
    def confidences(self) -> Floats:
        return self.decisions.confidence

    @property
    def unsure(self) -> Bools:
        return self.decisions.unsure

    @property
    def ratings(self) -> Floats | None:
        return None if self.card.ratings is None else self.probabilities @ self.card.ratings

    @property
    def answers(self) -> Answers:
        return Answers(pl.Series(self.card.labels).gather(self.decisions.chosen), self.ratings)

    def to_frame(self) -> pl.DataFrame:
        frame = pl.DataFrame(
            {
                "prediction": self.answers.labels,
                "confidence": self.confidences,
                "unsure": self.unsure,
            }
        )
        return frame if self.ratings is None else frame.with_columns(expected_rating=self.ratings)

    def __len__(self) -> int:
        return len(self.probabilities)

    @overload
    def __getitem__(self, index: int) -> Prediction: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Prediction | Self:
        if isinstance(index, slice):
            return replace(self, probabilities=self.probabilities[index])
        return next(iter(replace(self, probabilities=self.probabilities[[index]])))

    def __iter__(self) -> Iterator[Prediction]:
        names, ratings = self.card.labels, self.ratings
        return map(
            Prediction,
            self.labels,
            self.confidences.tolist(),
            self.unsure.tolist(),
            (dict(zip(names, row.tolist(), strict=True)) for row in self.probabilities),
            [None] * len(self) if ratings is None else ratings.tolist(),
        )

    def __repr__(self) -> str:
        return repr(list(self)) if len(self) <= 10 else f"<{len(self):,} predictions>"
