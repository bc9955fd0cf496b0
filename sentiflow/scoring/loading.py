"""Find the model that a user names."""

from pathlib import Path

from sentiflow.errors import SentiflowError
from sentiflow.files import read_json
from sentiflow.models.classifier import IN_PACKAGE, Classifier
from sentiflow.privacy import silence_telemetry
from sentiflow.scoring.predictor import Predictor
from sentiflow.workspace import Workspace

EXPORT_NOTE = "export.json"


def load_predictor(workspace: Workspace, model: str) -> Predictor:
    """`model` is an exported folder, a candidate's name, a version or an alias."""
    if folder := exported_folder(workspace, model):
        return _from_export(folder)
    if workspace.classifier(model).exists():
        return Predictor(Classifier.load(workspace.classifier(model)))
    if Path(model).name != model:
        raise SentiflowError(f"{model} is not a folder that `sentiflow export` wrote")
    return _from_registry(workspace, model)


def exported_folder(workspace: Workspace, model: str) -> Path | None:
    """An export may also stand in for the workspace, with itself as the champion."""
    if model == "champion":
        folder = workspace.root
    # A folder that happens to be called `2` or `nblr` must not hide that version or candidate.
    elif model.isdecimal() or model in _candidates(workspace):
        return None
    else:
        folder = Path(model).expanduser()
    return folder if is_export(folder) else None


def is_export(folder: Path) -> bool:
    return (folder / IN_PACKAGE).is_dir()


def _candidates(workspace: Workspace) -> list[str]:
    return [folder.name for folder in workspace.models.glob("*")]


def _from_export(folder: Path) -> Predictor:
    try:
        # A package fetched with MLflow's own tools has no note.
        note = read_json(folder / EXPORT_NOTE) if (folder / EXPORT_NOTE).exists() else {}
        return Predictor(Classifier.load(folder / IN_PACKAGE), note.get("version"))
    except (EOFError, FileNotFoundError, KeyError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise SentiflowError(f"the export {folder} is damaged ({cause}); export again") from error


def _from_registry(workspace: Workspace, model: str) -> Predictor:
    silence_telemetry()
    from sentiflow.params import load_params
    from sentiflow.registry.versions import open_registry

    params = load_params(workspace.params)
    if model in params.candidates:
        raise SentiflowError(f"the last run has no model {model!r}; see `sentiflow run --models`")
    registry = open_registry(workspace, params.registry.name)
    version = registry.find(model)
    return Predictor(registry.load(version), version.number)
