"""Run a stage by its name in dvc.yaml. `dvc repro` and the Prefect flow both come through here."""

from importlib import import_module

from sentiflow.errors import SentiflowError
from sentiflow.params import load_params
from sentiflow.workspace import Workspace

SHARED = ("ingest", "validate", "split", "preprocess", "features", "select", "register", "report")
PER_CANDIDATE = ("train", "evaluate")


class ParamsEditedError(SentiflowError):
    """DVC would file the output of the old settings under the new ones."""


def run_stage(workspace: Workspace, name: str) -> None:
    stage, *candidate = name.split("@")
    params = load_params(workspace.params)
    import_module(f"sentiflow.tasks.{stage}").run(workspace, params, *candidate)
    if load_params(workspace.params) != params:
        raise ParamsEditedError(f"params.yaml was edited during {name}; run again")
