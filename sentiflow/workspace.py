"""Where a workspace keeps things. dvc.yaml names the same paths."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

Side = Literal["train", "validation", "test"]
SIDES: tuple[Side, ...] = ("train", "validation", "test")


class _Below:
    """A path relative to a workspace's root."""

    def __init__(self, relative: str) -> None:
        self._relative = relative

    def __get__(self, workspace: "Workspace", owner: type) -> Path:
        return workspace.root / self._relative


@dataclass(frozen=True)
class Workspace:
    root: Path

    graph = _Below("dvc.yaml")
    params = _Below("params.yaml")
    batches = _Below("data/batches")
    quarantine = _Below("data/quarantine")
    outages = _Below("data/outages")

    code = _Below("data/code")
    reviews = _Below("data/corpus/reviews.parquet")
    corpus_summary = _Below("data/corpus/summary.json")
    validation = _Below("data/validation.json")
    splits = _Below("data/splits")
    classes = _Below("data/splits/classes.json")
    models = _Below("data/models")
    evaluation = _Below("data/evaluation")
    selection = _Below("data/selection.json")
    decision = _Below("data/decision.json")

    report = _Below("data/report.html")
    store = _Below("mlflow")

    local = _Below(".sentiflow")
    """This machine's own files. No run depends on them being kept."""
    cache = _Below(".sentiflow/cache")
    sent_sheets = _Below(".sentiflow/sent-sheets.parquet")
    logs = _Below(".sentiflow/logs")

    @classmethod
    def at(cls, folder: str | Path) -> Self:
        return cls(Path(folder).expanduser().resolve())

    @property
    def rebuilt(self) -> list[Path]:
        """The stages' outputs. A run deletes and rewrites whatever lies there."""
        folders = ("code", "corpus", "splits", "preprocessed", "features", "models", "evaluation")
        files = [self.validation, self.selection, self.decision, self.report]
        return [*(self.root / "data" / folder for folder in folders), *files]

    def split(self, side: Side) -> Path:
        return self.splits / f"{side}.parquet"

    def cleaned(self, side: Side) -> Path:
        return self.root / "data/preprocessed" / side / "cleaned.parquet"

    def tokens(self, side: Side) -> Path:
        return self.root / "data/preprocessed" / side / "tokens"

    def ngrams(self, side: Side) -> Path:
        return self.root / "data/features" / side / "ngrams"

    def classifier(self, candidate: str) -> Path:
        return self.models / candidate / "classifier"

    def training_record(self, candidate: str) -> Path:
        return self.models / candidate / "training.json"

    def probabilities(self, candidate: str) -> Path:
        """For the test rows."""
        return self.evaluation / candidate / "probabilities.npy"

    def scorecard(self, candidate: str) -> Path:
        return self.evaluation / candidate / "scorecard.json"
