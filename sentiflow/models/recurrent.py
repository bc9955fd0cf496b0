"""Textbook LSTM networks: plain, bidirectional or stacked."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from sentiflow.arrays import Floats, Ints, Ragged
from sentiflow.models.exported_network import ExportedNetwork
from sentiflow.models.family import Fit, Lesson
from sentiflow.models.sequences import score_by_length
from sentiflow.models.vocabulary import PADDING, UNKNOWN, Vocabulary
from sentiflow.settings import CandidateSettings
from sentiflow.text.documents import Documents

# These networks number words as Keras's IMDb data does: padding, start, unknown, one spare, words.
_START, _UNKNOWN, EXTRA_IDS = 1, 2, 2

SCORING_NEEDS = ["onnxruntime"]


class Settings(CandidateSettings):
    shape: Literal["plain", "bidirectional", "stacked"]
    words: PositiveInt | None
    max_tokens: PositiveInt
    skip_longer: bool = False
    mask: bool = True
    embedding: PositiveInt
    embedding_range: PositiveFloat = 0.05
    units: PositiveInt
    input_dropout: float = Field(default=0, ge=0, lt=1)
    dropout: float = Field(default=0, ge=0, lt=1)
    learning_rate: PositiveFloat
    l2: NonNegativeFloat = 0
    clip: PositiveFloat | None = None
    batch: PositiveInt
    epochs: PositiveInt
    patience: PositiveInt | None = None


@dataclass(frozen=True)
class Window:
    """How texts become lines of ids: a start mark, then the last `max_tokens` words."""

    max_tokens: int
    mask: bool

    def lines(self, numbered: Ragged, rows: Ints) -> Ints:
        texts = [numbered[row][-self.max_tokens :] for row in rows]
        # Unmasked padding changes the result, so there it may not depend on the batch.
        longest = max(map(len, texts)) if self.mask else self.max_tokens
        lines = np.full((len(rows), longest + 1), PADDING, np.int32)
        for line, words in zip(lines, texts, strict=True):
            # A GPU's masked LSTM wants padding last; an unmasked one would forget the text in it.
            first = 0 if self.mask else longest - len(words)
            line[first] = _START
            line[first + 1 :][: len(words)] = np.where(
                words == UNKNOWN, _UNKNOWN, words + EXTRA_IDS
            )
        return lines


@dataclass(frozen=True)
class Recurrent:
    vocabulary: Vocabulary
    window: Window
    network: ExportedNetwork

    def scores(self, documents: Documents) -> Floats:
        numbered = self.vocabulary.number(documents.tokens)
        return score_by_length(
            lambda rows: self.network(self.window.lines(numbered, rows)), numbered.lengths, size=64
        )

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder)
        (folder / "window.json").write_text(json.dumps(asdict(self.window)))
        self.network.save(folder)


def fit(settings: Settings, lesson: Lesson) -> Fit:
    from sentiflow.models.keras_export import exported
    from sentiflow.models.recurrent_training import train_network

    vocabulary = Vocabulary.most_frequent(lesson.train.documents.tokens, settings.words)
    window = Window(settings.max_tokens, settings.mask)
    network, curves, facts = train_network(settings, lesson, vocabulary, window)
    return Fit(Recurrent(vocabulary, window, exported(network)), curves, facts)


def load(folder: Path) -> Recurrent:
    window = Window(**json.loads((folder / "window.json").read_text()))
    return Recurrent(Vocabulary.load(folder), window, ExportedNetwork.load(folder))
