"""Bring a workspace's pipeline up to date: a Prefect task for each stage of dvc.yaml."""

import logging
import time
from pathlib import Path
from typing import Any

from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State

from sentiflow.errors import SentiflowError, UnavailableError
from sentiflow.progress import busy_with
from sentiflow.tasks.graph import Graph, Outcome, open_graph
from sentiflow.tasks.stages import ParamsEditedError
from sentiflow.workspace import Workspace

log = logging.getLogger(__name__)

_BOOKKEEPING = ("link", "fingerprint")


def _may_pass(task: Any, run: Any, state: State[Any]) -> bool:
    """A server that is down or a busy disk is worth another try. Bad data is not."""
    error = state.result(raise_on_failure=False)
    return isinstance(error, UnavailableError) or not isinstance(error, SentiflowError)


@task(
    task_run_name="{name}",
    cache_policy=NO_CACHE,  # DVC is the cache
    retries=2,
    retry_delay_seconds=[2, 8],
    retry_condition_fn=_may_pass,
)
def update_stage(graph: Graph, name: str) -> Outcome:
    busy_with(name)
    started = time.perf_counter()
    # Registering is idempotent, and DVC cannot see whether the registry still has the winner.
    outcome = graph.update(name, force=name == "register")
    if outcome != "unchanged" and name not in _BOOKKEEPING:
        took = "from cache" if outcome == "restored" else f"{time.perf_counter() - started:.1f} s"
        log.info("  %-24s %s", name, took)
    return outcome


@flow(name="sentiflow-retrain")
def retrain(workspace: Path) -> dict[str, Outcome]:
    while True:
        try:
            with open_graph(Workspace(workspace)) as graph:
                return {name: update_stage(graph, name) for name in graph.stages}
        except ParamsEditedError:
            log.info("  params.yaml was edited; going over the stages again")
