"""Log the run to MLflow, register the winner and gate it. Doing so twice changes nothing."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sentiflow.files import digest, digest_of_values, read_json, write_json
from sentiflow.params import Params
from sentiflow.registry.packaging import write_package
from sentiflow.registry.promotion import gate, is_settled
from sentiflow.registry.runs import RunLog, child_runs
from sentiflow.registry.versions import PROVENANCE, Registry, Version
from sentiflow.tasks.fingerprint import code_version
from sentiflow.workspace import Workspace


def run(workspace: Workspace, params: Params) -> None:
    registry = Registry(workspace, params.registry.name)
    corpus = read_json(workspace.corpus_summary)
    facts = {
        "data": "sample" if corpus["sample"] else "batches",
        "data_hash": corpus["data_hash"],
        "code_version": code_version(),
    }
    if experiment := os.environ.get("DVC_EXP_NAME"):
        facts["dvc_experiment"] = experiment
    identity = digest_of_values(digest(workspace.selection), _winner_identity(workspace))
    parent = RunLog(registry).log_once(identity, facts)

    if "DVC_EXP_BASELINE_REV" in os.environ:
        decision = {"decision": "unchanged", "reason": "An experiment is logged, never registered."}
    else:
        runs = child_runs(registry.client, parent)
        version = registered_winner(registry) or _register(registry, runs, facts)
        decision = _decide(registry, version, params)
    write_json(workspace.decision, decision | {"mlflow_run": parent.info.run_id})


def registered_winner(registry: Registry) -> Version | None:
    return registry.with_identity(_winner_identity(registry.workspace))


def unchanged(version: Version) -> dict[str, Any]:
    reason = (
        f"The data and the winner are those of version {version.number}, which was judged before."
    )
    return {"decision": "unchanged", "reason": reason, "version": version.number}


def _winner_identity(workspace: Workspace) -> str:
    winner, corpus = read_json(workspace.selection)["winner"], read_json(workspace.corpus_summary)
    model = digest(workspace.classifier(winner))
    return digest_of_values(model, corpus["data_hash"], corpus["baseline"])


def _register(registry: Registry, runs: dict[str, str], facts: dict[str, str]) -> Version:
    workspace = registry.workspace
    winner, corpus = read_json(workspace.selection)["winner"], read_json(workspace.corpus_summary)
    tags = {
        **facts,
        "candidate": winner,
        "identity": _winner_identity(workspace),
        "baseline": corpus["baseline"],
    }
    provenance = {
        "format": 1,
        "params": workspace.params.read_text(encoding="utf-8"),
        "corpus": corpus,
        "test": read_json(workspace.scorecard(winner))["test"],
    }
    with TemporaryDirectory() as package:
        write_package(workspace.classifier(winner), Path(package))
        write_json(Path(package, PROVENANCE), provenance)
        return registry.register(runs[winner], Path(package), tags)


def _decide(registry: Registry, version: Version, params: Params) -> dict[str, Any]:
    if is_settled(registry, version, params):
        return unchanged(version)
    verdict = gate(registry, version, params)
    return {
        "decision": "promoted" if verdict.promote else "kept",
        "reason": verdict.reason,
        "version": version.number,
        "evidence": verdict.evidence,
    }
