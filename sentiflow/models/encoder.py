"""A frozen pretrained text encoder with a trained linear head."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import Field, PositiveInt

from sentiflow.arrays import Floats
from sentiflow.models.bert.embedder import Embedder
from sentiflow.models.encoder_head import HeadChoices, Ridge
from sentiflow.models.family import Examples, Fit, LeftOutError, Lesson
from sentiflow.models.stacking import Affine
from sentiflow.settings import CandidateSettings
from sentiflow.text.documents import Documents

_TEXTS_TO_MEASURE = 1000

SCORING_NEEDS = ["onnxruntime", "tokenizers"]


class Settings(CandidateSettings):
    model: str = Field(min_length=1)
    prefix: str
    window: int = Field(ge=16)
    head_rows: PositiveInt
    max_tokens: PositiveInt

    def named_files(self) -> list[str]:
        return [self.model]


@dataclass(frozen=True)
class Encoder:
    embedder: Embedder
    head: Affine

    def scores(self, documents: Documents) -> Floats:
        nothing = np.empty((0, len(self.head.bias)))
        return np.concatenate([nothing, *map(self.head, self.embedder.vectors(documents))])

    def save(self, folder: Path) -> None:
        self.embedder.save(folder)
        self.head.save(folder / "head.npy")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(Embedder.load(folder), Affine.load(folder / "head.npy"))


def fit(settings: Settings, lesson: Lesson) -> Fit:
    embedder = Embedder.pretrained(settings.model, settings.prefix, settings.window)
    tokens = estimate_tokens(embedder, lesson.train.documents)
    if tokens > settings.max_tokens:
        raise LeftOutError(
            f"the training text has about {tokens:,} tokens, above its max_tokens of "
            f"{settings.max_tokens:,}; at this size it serves only inside the blend"
        )
    examples = lesson.train.sample(settings.head_rows)
    model, choices = train(embedder, examples)

    def refit(examples: Examples) -> Encoder:
        return train(embedder, examples.sample(settings.head_rows), choices)[0]

    return Fit(model, facts={"head_rows": len(examples), "penalty": choices.penalty}, refit=refit)


def train(
    embedder: Embedder, examples: Examples, settled: HeadChoices | None = None
) -> tuple[Encoder, HeadChoices]:
    vectors = np.concatenate(list(embedder.vectors(examples.documents)))
    ridge = Ridge(vectors, examples.labels, examples.classes)
    choices = settled or ridge.choose(examples.folds())
    return Encoder(embedder, ridge.head(choices)), choices


def estimate_tokens(embedder: Embedder, documents: Documents) -> int:
    """How many tokens the encoder would read, which is what its time goes by."""
    texts = documents.cleaned.gather_every(len(documents) // _TEXTS_TO_MEASURE + 1)
    return sum(len(embedder.token_ids(text)) for text in texts) * len(documents) // len(texts)


load = Encoder.load
