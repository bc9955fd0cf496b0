"""Bring the params.yaml and dvc.yaml of an earlier release up to date. Users' edits are kept."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from sentiflow.files import write_atomically
from sentiflow.workspace import Workspace
from sentiflow.yaml_files import TEMPLATES, edited_yaml, read_yaml

_PROBABILITIES = "data/evaluation/${item}/probabilities.npy"


def migrate(workspace: Workspace) -> None:
    """Release 0.1 had no report."""
    settings = read_yaml(workspace.params.read_bytes(), workspace.params.name)
    if isinstance(settings, dict) and "report" not in settings:
        _edit(workspace.params, _add_report_settings)
    if _PROBABILITIES.encode() not in workspace.graph.read_bytes():
        _edit(workspace.graph, _add_report_stage)


def _add_report_settings(own: Any, template: Any) -> None:
    own["report"] = template["report"]


def _add_report_stage(own: Any, template: Any) -> None:
    own["stages"].setdefault("report", template["stages"]["report"])
    own["stages"]["evaluate"]["do"]["outs"].append(_PROBABILITIES)


def _edit(path: Path, change: Callable[[Any, Any], None]) -> None:
    source = path.read_bytes()
    read_yaml(source, path.name)
    template = read_yaml((TEMPLATES / f"{path.name}.in").read_bytes(), path.name)
    write_atomically(path, edited_yaml(source, lambda own: change(own, template)))
