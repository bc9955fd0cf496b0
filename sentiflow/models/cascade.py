"""The blend at work: a cheap model answers when it is sure, and an encoder sees the rest."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from sentiflow.arrays import Floats
from sentiflow.models.edits import EditSpotter
from sentiflow.models.encoder import Encoder
from sentiflow.models.family import Model, family
from sentiflow.models.stacking import Affine
from sentiflow.settings import TokenSettings
from sentiflow.text.documents import Documents


def margins(scores: Floats) -> Floats:
    """How far each row's best class leads the next."""
    ranked = np.sort(scores, axis=1)
    return np.asarray(ranked[:, -1] - ranked[:, -2])


@dataclass(frozen=True)
class FirstOpinion:
    family: str
    tokens: TokenSettings | None
    model: Model
    log_odds: Affine

    def scores(self, documents: Documents) -> Floats:
        return self.log_odds(self.model.scores(documents.tokenized_by(self.tokens)))

    def save(self, folder: Path) -> None:
        (folder / "model").mkdir(parents=True, exist_ok=True)
        self.model.save(folder / "model")
        self.log_odds.save(folder / "log_odds.npy")
        member = {"family": self.family, "tokens": self.tokens and self.tokens.model_dump()}
        (folder / "member.json").write_text(json.dumps(member))

    @classmethod
    def load(cls, folder: Path) -> Self:
        member = json.loads((folder / "member.json").read_text())
        tokens = member["tokens"] and TokenSettings(**member["tokens"])
        model = family(member["family"]).load(folder / "model")
        return cls(member["family"], tokens, model, Affine.load(folder / "log_odds.npy"))


@dataclass(frozen=True)
class SecondOpinion:
    encoder: Encoder
    sure_margin: float
    """The first opinion stands if it leads by this much."""
    mixer: Affine
    edits: EditSpotter | None

    def revise(self, first: Floats, documents: Documents) -> Floats:
        edited = self.edits.edited(documents) if self.edits else np.zeros(len(first), bool)
        asked = np.flatnonzero(edited | (margins(first) < self.sure_margin))
        second = self.encoder.scores(documents.take(asked))
        mixed = self.mixer(np.hstack([first[asked], second]))
        revised = first.copy()
        revised[asked] = np.where(edited[asked, None], second, mixed)
        return revised

    def save(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self.encoder.save(folder)
        self.mixer.save(folder / "mixer.npy")
        np.save(folder / "sure_margin.npy", self.sure_margin)
        if self.edits:
            (folder / "edits").mkdir(exist_ok=True)
            self.edits.save(folder / "edits")

    @classmethod
    def load(cls, folder: Path) -> Self:
        sure_margin = float(np.load(folder / "sure_margin.npy"))
        edits = EditSpotter.load(folder / "edits") if (folder / "edits").is_dir() else None
        return cls(Encoder.load(folder), sure_margin, Affine.load(folder / "mixer.npy"), edits)


@dataclass(frozen=True)
class Cascade:
    first: FirstOpinion
    second: SecondOpinion | None
    """None if the encoder was of no help."""

    def scores(self, documents: Documents) -> Floats:
        scores = self.first.scores(documents)
        return self.second.revise(scores, documents) if self.second else scores

    def save(self, folder: Path) -> None:
        self.first.save(folder / "first")
        if self.second:
            self.second.save(folder / "second")

    @classmethod
    def load(cls, folder: Path) -> Self:
        second = SecondOpinion.load(folder / "second") if (folder / "second").is_dir() else None
        return cls(FirstOpinion.load(folder / "first"), second)
