"""A trained model with all it needs to label text, and the folder of plain data that stores it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from sentiflow.arrays import Floats
from sentiflow.cores import map_on_cores
from sentiflow.errors import SentiflowError
from sentiflow.evaluation.metrics import rating_scale
from sentiflow.files import read_json, write_json
from sentiflow.models.calibration import Calibration
from sentiflow.models.family import Model, family
from sentiflow.settings import Section, StarSettings, TokenSettings
from sentiflow.text.cleaning import clean
from sentiflow.text.documents import Documents

FORMAT = 1
CARD = "classifier.json"
IN_PACKAGE = "artifacts/classifier"
"""Where this folder lies inside an MLflow model."""
_ROWS_AT_ONCE = 2_000


class Card(Section):
    format: int = FORMAT
    candidate: str
    family: str
    labels: list[str]
    stars: StarSettings
    tokens: TokenSettings
    longest_ngram: int
    calibration: Calibration

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / CARD).is_file():
            raise SentiflowError(f"{folder} is not a Sentiflow model: it has no {CARD}")
        stored = read_json(folder / CARD)
        if stored["format"] > FORMAT:
            raise SentiflowError(f"{folder} was saved by a newer Sentiflow; upgrade to load it")
        return cls.model_validate(stored)

    @property
    def ratings(self) -> Floats | None:
        return rating_scale(self.labels, self.stars)


@dataclass(frozen=True)
class Classifier:
    card: Card
    model: Model

    def score(self, texts: pl.Series, cache: Path | None = None) -> Floats:
        """Probabilities for raw texts. Slices keep memory flat and every core busy."""

        def score_slice(start: int) -> Floats:
            cleaned = clean(texts.slice(start, _ROWS_AT_ONCE))
            card = self.card
            return self.probabilities(Documents(cleaned, card.tokens, card.longest_ngram, cache))

        return np.concatenate(map_on_cores(score_slice, range(0, len(texts) or 1, _ROWS_AT_ONCE)))

    def probabilities(self, documents: Documents) -> Floats:
        if not len(documents):
            return np.empty((0, len(self.card.labels)))
        scores = self.model.scores(documents.tokenized_by(self.card.tokens))
        return self.card.calibration.probabilities(scores)

    def save(self, folder: Path) -> None:
        write_json(folder / CARD, self.card.model_dump())
        self.model.save(folder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        card = Card.load(folder)
        return cls(card, family(card.family).load(folder))
