"""Find the model that a user names."""

from sentiflow.errors import SentiflowError
from sentiflow.models.classifier import Classifier
from sentiflow.privacy import silence_telemetry
from sentiflow.scoring.predictor import Predictor
from sentiflow.workspace import Workspace


def load_predictor(workspace: Workspace, model: str) -> Predictor:
    if workspace.classifier(model).exists():
        return Predictor(Classifier.load(workspace.classifier(model)))
    return _from_registry(workspace, model)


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
