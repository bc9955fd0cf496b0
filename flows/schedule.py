"""Serve the unattended run as a Prefect deployment."""

import logging
import os

from prefect.schedules import Cron
from prefect.types.entrypoint import EntrypointType
from tzlocal import get_localzone_name

from sentiflow.activity import check_cron, keeping_schedule
from sentiflow.files import digest_of_values
from sentiflow.flows.scheduled import WEBHOOK, scheduled_run
from sentiflow.flows.server import prefect_api
from sentiflow.params import load_params
from sentiflow.progress import busy_with
from sentiflow.workspace import Workspace

log = logging.getLogger(__name__)


def keep_schedule(workspace: Workspace, cron: str, port: int, webhook: str | None) -> None:
    """Runs until interrupted."""
    check_cron(cron)
    if webhook:
        os.environ[WEBHOOK] = webhook
    inbox = workspace.root / load_params(workspace.params).inbox.folder
    inbox.mkdir(parents=True, exist_ok=True)
    timezone = get_localzone_name() or "UTC"
    busy_with("starting Prefect")
    with keeping_schedule(workspace, cron, timezone), prefect_api(workspace, port) as wait:
        wait()
        log.info("Retraining at %r (%s) on what arrives in %s", cron, timezone, inbox)
        busy_with("on schedule; Ctrl-C stops it")
        scheduled_run.serve(
            name=f"sentiflow-{digest_of_values(str(workspace.root))[:8]}",
            description=f"Retrains the workspace {workspace.root.name}",
            schedule=Cron(cron, timezone=timezone),
            parameters={"folder": str(workspace.root)},
            limit=1,
            print_starting_message=False,
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
