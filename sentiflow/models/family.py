"""The small interface behind which every model family stands."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol, Self, cast

import numpy as np

from sentiflow.arrays import Floats, Ints
from sentiflow.errors import SentiflowError
from sentiflow.models.folds import Fold, make_folds
from sentiflow.settings import CandidateSettings, TokenSettings
from sentiflow.text.documents import Documents
from sentiflow.text.fingerprints import repeat_keys, text_keys


@dataclass(frozen=True)
class Examples:
    """Documents with the index of each one's class."""

    documents: Documents
    labels: Ints
    classes: int

    def __len__(self) -> int:
        return len(self.labels)

    def __add__(self, other: Self) -> Self:
        labels = np.concatenate([self.labels, other.labels])
        return replace(self, documents=self.documents + other.documents, labels=labels)

    def take(self, rows: Ints) -> Self:
        return replace(self, documents=self.documents.take(rows), labels=self.labels[rows])

    def tokenized_by(self, settings: TokenSettings | None) -> Self:
        return replace(self, documents=self.documents.tokenized_by(settings))

    def folds(self, count: int = 5) -> list[Fold]:
        return make_folds(self.labels, repeat_keys(self.documents.cleaned), count)

    def prepared_for(self, settings: CandidateSettings) -> Self:
        """Within a candidate's limits, and in its tokens."""
        most = settings.max_rows or len(self)
        if settings.max_train_tokens:
            tokens = max(len(self.documents.tokens.values), 1)
            most = min(most, settings.max_train_tokens * len(self) // tokens)
        return self.sample(most).tokenized_by(settings.tokens)

    def sample(self, most: int | None) -> Self:
        """About `most` rows with the same class mix; mostly the same ones as the data grows."""
        if most is None or len(self) <= most:
            return self
        order = np.argsort(text_keys(self.documents.cleaned), kind="stable")
        by_class = [order[self.labels[order] == label] for label in range(self.classes)]
        # A rare class keeps enough rows to be learned at all.
        floor = most // (10 * self.classes) + 1
        chosen = [rows[: max(len(rows) * most // len(self), floor)] for rows in by_class]
        return self.take(np.sort(np.concatenate(chosen)))


@dataclass(frozen=True)
class Lesson:
    """All that a family may learn from. Test rows are not in it."""

    train: Examples
    validation: Examples
    """For choosing when to stop. Calibration and selection are done on these rows afterwards."""
    seed: int
    members: Mapping[str, CandidateSettings] = field(default_factory=dict)
    """The settings of the candidates in `named_members()`."""


class Model(Protocol):
    def scores(self, documents: Documents) -> Floats:
        """A row per document and a column per class: log-probabilities, up to scale and shift."""

    def save(self, folder: Path) -> None:
        """Write plain data (JSON, arrays, ONNX, tree text), the same bytes for the same model."""


@dataclass(frozen=True)
class Fit:
    model: Model
    curves: dict[str, list[float]] = field(default_factory=dict)
    """Per epoch or boosting round, such as `train_loss` and `validation_loss`."""
    facts: dict[str, Any] = field(default_factory=dict)
    """What is worth recording, such as `parameters` or `best_epoch`."""
    refit: Callable[[Examples], Model] | None = None
    """If it is cheap: train again with every choice settled, to learn from validation rows too."""


class LeftOutError(SentiflowError):
    """This candidate cannot take part in this run. The run says why and goes on."""


class OutageError(LeftOutError):
    """Left out for a reason that may pass, so the next run tries again."""


class Family(Protocol):
    """A family imports its training library inside `fit`, so that scoring stays light."""

    Settings: type[CandidateSettings]
    SCORING_NEEDS: list[str]
    """The packages that `load` and `scores` import, for an exported model's requirements."""

    def fit(self, settings: Any, lesson: Lesson) -> Fit: ...

    def load(self, folder: Path) -> Model: ...


def family(name: str) -> Family:
    module = f"sentiflow.models.{name}"
    if not (name.isidentifier() and find_spec(module) and hasattr(import_module(module), "load")):
        raise SentiflowError(f"there is no model family named {name!r}")
    return cast(Family, import_module(module))
