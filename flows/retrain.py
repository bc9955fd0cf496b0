"""Bring a workspace's pipeline up to date: a Prefect task for each stage of dvc.yaml."""

import logging
import time
from pathlib import Path

from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from sentiflow.tasks.graph import Graph, Outcome, open_graph

from sentiflow.workspace import Workspace

log = logging.getLogger(__name__)

_BOOKKEEPING = ("link", "fingerprint")


@task(task_run_name="{name}", cache_policy=NO_CACHE)  # DVC is the cache
def update_stage(graph: Graph, name: str) -> Outcome:
    log.debug("", extra={"activity": name})
    started = time.perf_counter()
    # Registering is idempotent, and DVC cannot see whether the registry still has the winner.
    outcome = graph.update(name, force=name == "register")
    if outcome != "unchanged" and name not in _BOOKKEEPING:
        took = "from cache" if outcome == "restored" else f"{time.perf_counter() - started:.1f} s"
        log.info("  %-24s %s", name, took)
    return outcome


@flow(name="sentiflow-retrain")
def retrain(workspace: Path) -> dict[str, Outcome]:
    with open_graph(Workspace(workspace)) as graph:
        return {name: update_stage(graph, name) for name in graph.stages}
