"""Log a pipeline run to MLflow: a parent run, a child per candidate, a grandchild per trial."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, Run

from sentiflow.files import read_json
from sentiflow.nested import flattened
from sentiflow.registry.store import artifact_location, server_uri
from sentiflow.registry.versions import Registry
from sentiflow.reporting.confusion import confusion_table
from sentiflow.workspace import SIDES

_COSTS = ("fit_seconds", "reviews_per_second", "megabytes")
_MOST_CURVE_POINTS = 100


class RunLog:
    def __init__(self, registry: Registry) -> None:
        self._workspace = registry.workspace
        self._client = registry.client
        if experiment := self._client.get_experiment_by_name(registry.name):
            self._experiment = experiment.experiment_id
            if experiment.lifecycle_stage == "deleted":
                self._client.restore_experiment(self._experiment)
        else:
            kind = {"mlflow.experimentKind": "custom_model_development"}  # not the GenAI pages
            location = None if server_uri() else artifact_location(self._workspace)
            self._experiment = self._client.create_experiment(registry.name, location, kind)

    def log_once(self, identity: str, facts: Mapping[str, str]) -> Run:
        """Log the workspace's results unless that is done. Gives the parent run."""
        query = f"tags.identity = '{identity}' and attributes.status = 'FINISHED'"
        found = self._client.search_runs([self._experiment], query)
        return found[0] if found else self._client.get_run(self._log_parent(identity, facts))

    def _log_parent(self, identity: str, facts: Mapping[str, str]) -> str:
        workspace = self._workspace
        selection, corpus = read_json(workspace.selection), read_json(workspace.corpus_summary)
        name = f"{corpus['rows']['kept']:,} reviews, {selection['winner']} wins"
        with self._run(name, {**facts, "identity": identity}) as run:
            choices = {"winner": selection["winner"], "metric": selection["metric"]}
            self._log(run, {**facts, **choices}, _flat({"rows": corpus["rows"]}))
            for path in (workspace.selection, workspace.corpus_summary, workspace.validation):
                self._client.log_artifact(run, str(path))
            for candidate, card in selection["candidates"].items():
                self._log_candidate(candidate, card, run, facts)
        return run

    def _log_candidate(
        self, name: str, card: Mapping[str, Any], parent: str, facts: Mapping[str, str]
    ) -> None:
        record = read_json(self._workspace.training_record(name))
        with self._run(name, {**facts, "mlflow.parentRunId": parent}) as run:
            scores: dict[str, Any] = {side: _numbers(card[side]) for side in SIDES}
            scores["behaviour"] = card["behaviour"] or {}
            metrics = _flat(scores) | {cost: card[cost] for cost in _COSTS}
            params = {**facts, **_flat(record["settings"]), **_numbers(record["facts"])}
            self._log(run, params | {"train_rows": record["train_rows"]}, metrics)
            for curve, values in record["curves"].items():
                self._log_series(run, f"curve_{curve}", values)
            for metric in record.get("folds", [{}])[0]:
                self._log_series(run, f"fold_{metric}", [fold[metric] for fold in record["folds"]])
            self._client.log_dict(run, record, "training.json")
            self._client.log_dict(run, card["test"], "test_scorecard.json")
            self._client.log_text(run, confusion_table(card["test"]), "confusion_matrix.html")
            self._client.log_artifact(run, str(self._workspace.params))
            for number, trial in enumerate(record["trials"], 1):
                with self._run(f"{name} trial {number}", {"mlflow.parentRunId": run}) as child:
                    self._log(child, trial["settings"], _flat({"cv": trial["metrics"]}))

    @contextmanager
    def _run(self, name: str, tags: Mapping[str, str]) -> Iterator[str]:
        run = self._client.create_run(self._experiment, tags=dict(tags), run_name=name).info.run_id
        status = "FAILED"
        try:
            yield run
            status = "FINISHED"
        finally:
            self._client.set_terminated(run, status)

    def _log(self, run: str, params: Mapping[str, Any], metrics: Mapping[str, float]) -> None:
        self._client.log_batch(
            run,
            metrics=[Metric(key, value, _now(), 0) for key, value in metrics.items()],
            params=[Param(key, str(value)) for key, value in params.items()],
        )

    def _log_series(self, run: str, key: str, values: list[float]) -> None:
        points = list(enumerate(values, 1))[:: -(len(values) // _MOST_CURVE_POINTS + 1)][::-1]
        self._client.log_batch(run, [Metric(key, value, _now(), step) for step, value in points])


def child_runs(client: MlflowClient, parent: Run) -> dict[str, str]:
    """The id of each, by name."""
    query = f"tags.mlflow.parentRunId = '{parent.info.run_id}'"
    children = client.search_runs([parent.info.experiment_id], query)
    return {child.info.run_name: child.info.run_id for child in children}


def _flat(nested: Mapping[str, Any]) -> dict[str, Any]:
    return flattened(nested, "_")


def _numbers(values: Mapping[str, Any]) -> dict[str, float]:
    return {key: value for key, value in values.items() if isinstance(value, int | float)}


def _now() -> int:
    return int(time.time() * 1000)
