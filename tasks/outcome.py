"""What a run came to, put together from the stages' outputs."""

from collections.abc import Mapping
from typing import Any

from sentiflow.files import read_json
from sentiflow.params import Params
from sentiflow.workspace import Workspace


def standing_decision(workspace: Workspace, params: Params) -> dict[str, Any] | None:
    """If the registry has already judged this workspace's winner, nothing is left to do."""
    from sentiflow.registry.promotion import is_settled
    from sentiflow.registry.versions import Registry
    from sentiflow.tasks.register import registered_winner, unchanged

    registry = Registry(workspace, params.registry.name)
    version = registered_winner(registry)
    return unchanged(version) if version and is_settled(registry, version, params) else None


def run_summary(
    workspace: Workspace, params: Params, decision: Mapping[str, Any], stages: Mapping[str, str]
) -> dict[str, Any]:
    from sentiflow.registry.versions import CHAMPION, Registry

    corpus = read_json(workspace.corpus_summary)
    champion = Registry(workspace, params.registry.name).aliased(CHAMPION)
    return {
        "rows": corpus["rows"],
        "sample": corpus["sample"],
        "labels": read_json(workspace.classes),
        **read_json(workspace.selection),
        **decision,
        "champion": champion and champion.summary(),
        "report": str(workspace.report),
        "stages": dict(stages),
    }
