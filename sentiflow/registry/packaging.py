"""Wrap a classifier as an MLflow model that carries its own scoring code."""

import shutil
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import mlflow.pyfunc
from mlflow.models import Model, ModelSignature
from mlflow.types import ColSpec, Schema

import sentiflow
from sentiflow.files import read_json
from sentiflow.models.classifier import CARD
from sentiflow.models.family import family

_LIBRARY = Path(sentiflow.__file__).parent
_NOT_FOR_SCORING = [
    "__pycache__",
    "cli",
    "corpus",
    "flows",
    "labelling",
    "reporting",
    "tasks",
    "templates",
]
_WRAPPER = _LIBRARY / "registry" / "pyfunc_model.py"
_MLFLOW_NEEDS = ["mlflow-skinny", "pandas"]
_TEXT_NEEDS = ["beautifulsoup4", "numba", "numpy", "polars", "pyarrow", "pydantic"]


def write_package(classifier: Path, destination: Path) -> None:
    needs = sorted({*_MLFLOW_NEEDS, *scoring_needs(classifier)})
    with TemporaryDirectory() as scratch:
        code = Path(scratch, "sentiflow")
        shutil.copytree(_LIBRARY, code, ignore=shutil.ignore_patterns(*_NOT_FOR_SCORING))
        mlflow.pyfunc.save_model(
            str(destination),
            python_model=str(_WRAPPER),
            artifacts={"classifier": str(classifier)},
            code_paths=[str(code)],
            signature=ModelSignature(Schema([ColSpec("string")]), Schema([ColSpec("string")])),
            pip_requirements=[f"{name}=={version(name)}" for name in needs],
            uv_project_path=scratch,  # or MLflow copies in the current folder's project files
        )
    _forget_origins(destination / "MLmodel")


def scoring_needs(classifier: Path) -> set[str]:
    """The packages that this model, and any that it is built from, import to score."""
    needs = set(_TEXT_NEEDS)
    for part in map(read_json, [classifier / CARD, *classifier.rglob("member.json")]):
        needs.update(family(part["family"]).SCORING_NEEDS)
        tokens = part["tokens"] or {}
        if tokens.get("stem") or tokens.get("toktok"):
            needs.add("nltk")
        if tokens.get("stop_words", "keep") != "keep":
            needs.add("scikit-learn")
    return needs


def _forget_origins(description: Path) -> None:
    """MLflow notes the absolute path that each part was copied from, and never reads it there."""
    model = Model.load(description)
    flavor = model.flavors[mlflow.pyfunc.FLAVOR_NAME]
    flavor["model_code_path"] = _WRAPPER.name
    for artifact in flavor["artifacts"].values():
        artifact["uri"] = artifact["path"]
    model.save(description)
