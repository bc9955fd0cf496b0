"""Wrap a classifier as an MLflow model that carries its own scoring code."""

import shutil
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import mlflow.pyfunc
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, Schema

import sentiflow

_LIBRARY = Path(sentiflow.__file__).parent
_NOT_FOR_SCORING = ["__pycache__", "cli", "corpus", "flows", "reporting", "tasks", "templates"]
_SCORING_NEEDS = [
    "beautifulsoup4",
    "lightgbm",
    "mlflow",
    "nltk",
    "numba",
    "numpy",
    "onnxruntime",
    "polars",
    "pyarrow",
    "pydantic",
    "scikit-learn",
    "tokenizers",
]


def write_package(classifier: Path, destination: Path) -> None:
    with TemporaryDirectory() as scratch:
        code = Path(scratch, "sentiflow")
        shutil.copytree(_LIBRARY, code, ignore=shutil.ignore_patterns(*_NOT_FOR_SCORING))
        mlflow.pyfunc.save_model(
            str(destination),
            python_model=str(_LIBRARY / "registry" / "pyfunc_model.py"),
            artifacts={"classifier": str(classifier)},
            code_paths=[str(code)],
            signature=ModelSignature(Schema([ColSpec("string")]), Schema([ColSpec("string")])),
            pip_requirements=[f"{name}=={version(name)}" for name in _SCORING_NEEDS],
        )
