"""Write the run's report, and log it to MLflow."""

from sentiflow.files import read_json, write_atomically
from sentiflow.models.family import Lesson
from sentiflow.params import Params
from sentiflow.registry.versions import Registry
from sentiflow.reporting.report import build_report
from sentiflow.tasks.prepared import load_examples
from sentiflow.workspace import SIDES, Workspace


def run(workspace: Workspace, params: Params) -> None:
    registry = Registry(workspace, params.registry.name)
    train, validation, test = (load_examples(workspace, side) for side in SIDES)
    page = build_report(registry, params, Lesson(train, validation, params.training.seed), test)
    write_atomically(workspace.report, page.encode())
    registry.client.log_artifact(read_json(workspace.decision)["mlflow_run"], str(workspace.report))
