"""The state of a workspace at a glance."""

from typing import Any

from sentiflow.activity import last_run, schedule_state
from sentiflow.corpus.quarantine import list_quarantine
from sentiflow.params import load_params
from sentiflow.registry.history import read_history
from sentiflow.registry.store import has_store
from sentiflow.registry.versions import CHALLENGER, Registry
from sentiflow.workspace import Workspace


def status(workspace: Workspace) -> dict[str, Any]:
    champion = challenger = None
    if has_store(workspace):
        registry = Registry(workspace, load_params(workspace.params).registry.name)
        history = read_history(registry)
        if version := history.champion:
            test = registry.provenance(version)["test"]
            champion = {**version.summary(), "since": history.moves[-1].at, "test": test}
        if (version := registry.aliased(CHALLENGER)) and version.verdict:
            challenger = {**version.summary(), "reason": version.verdict["reason"]}
    return {
        "champion": champion,
        "challenger": challenger,
        "last_run": last_run(workspace),
        "schedule": schedule_state(workspace),
        "quarantine": list_quarantine(workspace),
    }
