"""Sentiflow turns labelled reviews into a sentiment classifier, and keeps it good."""

from pathlib import Path
from typing import TYPE_CHECKING

from sentiflow.errors import SentiflowError

if TYPE_CHECKING:
    from sentiflow.scoring.predictor import Predictor

__all__ = ["SentiflowError", "load"]


def load(workspace: str | Path = ".", model: str | int = "champion") -> "Predictor":
    """A workspace's model: `champion`, another alias, a version or a candidate's name."""
    from sentiflow.scoring.loading import load_predictor
    from sentiflow.workspace import Workspace

    return load_predictor(Workspace.at(workspace), str(model))
