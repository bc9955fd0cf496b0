"""The Prefect API that runs report to: the one configured, or else one of the workspace's own."""

import logging
import os
import secrets
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from prefect.settings import get_current_settings, temporary_settings

from sentiflow.errors import UnavailableError
from sentiflow.servers import HOST, free_port, running
from sentiflow.workspace import Workspace

log = logging.getLogger(__name__)


@contextmanager
def prefect_api(workspace: Workspace, ui_port: int | None = None) -> Iterator[Callable[[], None]]:
    """Gives a function that waits for the API, so that other work can overlap its start.

    With `ui_port` the server has its UI and fires schedules. Without, it is a light one for a run.
    """
    if get_current_settings().api.url:
        yield _check_configured_server
        return
    home = workspace.local / ("prefect-schedule" if ui_port else "prefect")
    # A database whose first start was cut short may never open. It holds nothing yet.
    started = home / "started"
    if not started.exists():
        shutil.rmtree(home, ignore_errors=True)
    home.mkdir(parents=True, exist_ok=True)

    # Whoever can call the API can run code through it, so even on loopback it has a password.
    port, password = ui_port or free_port(), f"sentiflow:{secrets.token_urlsafe(16)}"
    url = f"http://{HOST}:{port}"
    command = [
        *(sys.executable, "-P", "-m", "uvicorn", "--factory"),
        *("prefect.server.api.server:create_app", "--host", HOST, "--port", str(port)),
        *("--log-level", "error"),
    ]
    environment = os.environ | {
        "PREFECT_HOME": str(home),
        "PREFECT_SERVER_API_AUTH_STRING": password,
        "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": url,
        "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
        "PREFECT_SERVER_UI_API_URL": f"{url}/api",
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home / "ui"),
        "PREFECT__SERVER_EPHEMERAL": "" if ui_port else "1",
        "PREFECT__SERVER_FINAL": "1",
    }
    client: dict[Any, str] = {"api.url": f"{url}/api", "api.auth_string": password, "ui_url": url}
    with (
        running("Prefect's server", port, command, environment) as server,
        temporary_settings(client),
    ):

        def wait() -> None:
            started.unlink(missing_ok=True)
            server.wait_until_listening()
            started.touch()
            if ui_port:
                log.info("Prefect's UI is at %s; its password is %s", url, password)

        try:
            yield wait
        finally:
            _flush_reports()


def _check_configured_server() -> None:
    from prefect import get_client

    with get_client(sync_client=True) as client:
        if error := client.api_healthcheck():
            raise UnavailableError(
                f"the Prefect server in PREFECT_API_URL does not answer: {error}"
            )


def _flush_reports() -> None:
    """Prefect sends events and logs in the background, and would retry a stopped server at exit."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all()
    EventsWorker.drain_all()
