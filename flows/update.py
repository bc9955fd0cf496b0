"""Bring a workspace up to date, and start Prefect only if there is work to do."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from sentiflow.files import read_json
from sentiflow.params import load_params
from sentiflow.progress import busy_with
from sentiflow.scoring.must_pass import must_pass_file, read_examples
from sentiflow.tasks.fingerprint import refresh_for_named_files
from sentiflow.tasks.graph import open_graph
from sentiflow.tasks.outcome import run_summary, standing_decision
from sentiflow.tasks.rewrite_report import is_outdated, rewrite_report
from sentiflow.workspace import Workspace


class Updater(ExitStack):
    """A context manager. With `expect_work`, Prefect starts while the caller does other work."""

    def __init__(self, workspace: Workspace, *, expect_work: bool) -> None:
        super().__init__()
        self._workspace = workspace
        self._wait_for_prefect = self._start_prefect() if expect_work else None

    def update(self, record: dict[str, Any]) -> dict[str, Any]:
        """The run's summary; its gist also goes into `record`. Call with the workspace locked."""
        summary = self._update()
        if is_outdated(self._workspace):
            rewrite_report(self._workspace)
        record |= {key: summary[key] for key in ("decision", "reason", "champion")}
        return summary

    def _update(self) -> dict[str, Any]:
        workspace, params = self._workspace, load_params(self._workspace.params)
        if examples := must_pass_file(workspace, params):
            read_examples(examples)  # a fault in it should show now, not when a challenger wins
        refresh_for_named_files(workspace, params)
        with open_graph(workspace) as graph:
            up_to_date = graph.is_up_to_date()
        if up_to_date and (decision := standing_decision(workspace, params)):
            return run_summary(workspace, params, decision, stages={})

        busy_with("starting Prefect")
        wait_for_prefect = self._wait_for_prefect or self._start_prefect()
        from sentiflow.flows.retrain import retrain

        wait_for_prefect()
        stages = retrain(workspace.root)
        return run_summary(workspace, params, read_json(workspace.decision), stages)

    def _start_prefect(self) -> Callable[[], None]:
        from sentiflow.flows.server import prefect_api

        return self.enter_context(prefect_api(self._workspace))
