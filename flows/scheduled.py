"""The unattended run: take in the inbox, retrain if anything changed, and say what was decided."""

import html
import os
import textwrap
from pathlib import Path
from typing import Any

import httpx
from prefect import flow, get_run_logger, task
from prefect.artifacts import create_markdown_artifact

from sentiflow.activity import recording_run
from sentiflow.corpus.batches import list_batches
from sentiflow.flows.update import Updater
from sentiflow.tasks.inbox import empty_inbox
from sentiflow.tasks.setup import writing_to
from sentiflow.workspace import Workspace

# In the environment, because the address is often a secret and params.yaml is shared.
WEBHOOK = "SENTIFLOW_WEBHOOK"


@flow(name="sentiflow-scheduled")
def scheduled_run(folder: Path) -> None:
    workspace = Workspace(folder)
    record: dict[str, Any] = {"decision": "failed", "reason": "The run could not start."}
    try:
        with writing_to(workspace), recording_run(workspace) as record:
            record["inbox"] = task(name="inbox", retries=2)(empty_inbox)(workspace)
            if not list_batches(workspace.batches):
                record |= {"decision": "skipped", "reason": "No batch has been accepted yet."}
                return
            with Updater(workspace, expect_work=False) as updater:
                updater.update(record)
    finally:
        _announce(workspace, record)


def _announce(workspace: Workspace, record: dict[str, Any]) -> None:
    lines = [f"{workspace.root.name}: {record['decision']}. {record['reason']}"]
    lines += [f"{name}: {outcome}" for name, outcome in record.get("inbox", {}).items()]
    text = "\n".join(lines)
    get_run_logger().info("%s", text)
    # Indented as code, so that names of files and labels are never read as Markdown.
    create_markdown_artifact(textwrap.indent(text, "    "), key="sentiflow-decision")
    if WEBHOOK in os.environ:
        # Chat services read `text`, with these three characters escaped.
        _post_to_webhook(record | {"text": html.escape(text, quote=False)}, return_state=True)


@task(name="webhook", retries=2, retry_delay_seconds=[2, 8])
def _post_to_webhook(message: dict[str, Any]) -> None:
    response = httpx.post(os.environ[WEBHOOK], json=message, timeout=20)
    if not response.is_success:  # httpx's own error would quote the secret address
        raise ConnectionError(f"the webhook answered {response.status_code}")
