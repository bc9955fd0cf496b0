"""An LSTM with max and mean pooling: trained in Keras, scored by ONNX Runtime."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import Field, PositiveFloat, PositiveInt

from sentiflow.arrays import Floats, Ints
from sentiflow.models.family import Fit, Lesson
from sentiflow.models.onnx_session import single_thread_session
from sentiflow.models.sequences import padded, score_by_length
from sentiflow.models.vocabulary import Vocabulary
from sentiflow.settings import CandidateSettings
from sentiflow.text.documents import Documents

SCORING_NEEDS = ["onnxruntime"]


class Settings(CandidateSettings):
    words: PositiveInt
    max_tokens: int = Field(ge=4)
    embedding: PositiveInt
    embedding_pace: PositiveFloat
    units: PositiveInt
    word_dropout: float = Field(ge=0, lt=1)
    dropout: float = Field(ge=0, lt=1)
    batch: PositiveInt
    epochs: PositiveInt
    learning_rate: PositiveFloat


@dataclass(frozen=True)
class Lstm:
    vocabulary: Vocabulary
    max_tokens: int
    graph: bytes

    def scores(self, documents: Documents) -> Floats:
        numbered = self.vocabulary.number(documents.tokens)

        def score(rows: Ints) -> Any:
            return self._session.run(None, {"words": padded(numbered, rows, self.max_tokens)})[0]

        return score_by_length(score, numbered.lengths, size=32)

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder)
        (folder / "lstm.onnx").write_bytes(self.graph)
        (folder / "lstm.json").write_text(json.dumps({"max_tokens": self.max_tokens}))

    @cached_property
    def _session(self) -> Any:
        return single_thread_session(self.graph)


def fit(settings: Settings, lesson: Lesson) -> Fit:
    from sentiflow.models.lstm_network import train_network
    from sentiflow.models.lstm_onnx import to_onnx

    vocabulary = Vocabulary.most_frequent(lesson.train.documents.tokens, settings.words)
    network, curves, facts = train_network(settings, lesson, vocabulary)
    return Fit(Lstm(vocabulary, settings.max_tokens, to_onnx(network)), curves, facts)


def load(folder: Path) -> Lstm:
    max_tokens = json.loads((folder / "lstm.json").read_text())["max_tokens"]
    return Lstm(Vocabulary.load(folder), max_tokens, (folder / "lstm.onnx").read_bytes())
