"""A feed-forward network on the mean of a text's word vectors."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt

from sentiflow.arrays import Floats
from sentiflow.models.exported_network import ExportedNetwork
from sentiflow.models.family import Fit, Lesson
from sentiflow.models.vector_files import read_vectors
from sentiflow.models.vocabulary import Vocabulary
from sentiflow.models.word_counts import WordModel, word_counts
from sentiflow.models.word_vectors import word2vec
from sentiflow.settings import CandidateSettings
from sentiflow.text.documents import Documents

SCORING_NEEDS = ["onnxruntime", "scipy"]


class Settings(CandidateSettings):
    vectors_file: str | None
    words: PositiveInt
    dimensions: PositiveInt
    window: PositiveInt
    min_count: PositiveInt
    sample: float = Field(ge=0, lt=1)
    layers: list[PositiveInt]
    dropout: float = Field(ge=0, lt=1)
    learning_rate: PositiveFloat
    batch: PositiveInt
    epochs: PositiveInt

    def named_files(self) -> list[str]:
        return [self.vectors_file] if self.vectors_file else []


@dataclass(frozen=True)
class WordVectors(WordModel):
    vectors: Floats

    def means(self, documents: Documents) -> Floats:
        """A text without a known word gets zeros."""
        counts = word_counts(self.vocabulary, documents).astype(np.float32)
        return np.asarray(counts @ self.vectors / np.maximum(counts.sum(axis=1), 1))


@dataclass(frozen=True)
class MeanVectorNetwork:
    words: WordVectors
    network: ExportedNetwork

    def scores(self, documents: Documents) -> Floats:
        return self.network(self.words.means(documents))

    def save(self, folder: Path) -> None:
        self.words.save(folder)
        self.network.save(folder)


def fit(settings: Settings, lesson: Lesson) -> Fit:
    words = _word_vectors(settings, lesson)  # first, so that a bad file is reported at once

    from sentiflow.models.keras_export import exported
    from sentiflow.models.mean_vectors_network import train_network

    network, curves, facts = train_network(settings, lesson, words)
    model = MeanVectorNetwork(words, exported(network))
    return Fit(model, curves, facts | {"words": len(words.vocabulary.ids)})


def load(folder: Path) -> MeanVectorNetwork:
    return MeanVectorNetwork(WordVectors.load(folder), ExportedNetwork.load(folder))


def _word_vectors(settings: Settings, lesson: Lesson) -> WordVectors:
    if settings.vectors_file:
        return WordVectors(*read_vectors(Path(settings.vectors_file).expanduser(), settings.words))
    tokens = lesson.train.documents.tokens
    vocabulary = Vocabulary.most_frequent(tokens, settings.words, settings.min_count)
    vectors = word2vec(
        vocabulary.number_known(tokens),
        len(vocabulary),
        settings.dimensions,
        lesson.seed,
        window=settings.window,
        sample=settings.sample,
    )
    return WordVectors(vocabulary, vectors)
