"""The Prefect API that a run reports to: the one configured, or else a private one."""

import os
import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from prefect.settings import get_current_settings, temporary_settings

from sentiflow.servers import HOST, free_port, running
from sentiflow.workspace import Workspace


@contextmanager
def prefect_api(workspace: Workspace) -> Iterator[Callable[[], None]]:
    """Gives a function that waits for the API, so that other work can overlap its start."""
    if get_current_settings().api.url:
        yield lambda: None
        return
    home = workspace.local / "prefect"
    home.mkdir(parents=True, exist_ok=True)
    port, password = free_port(), f"sentiflow:{secrets.token_urlsafe()}"
    command = [
        *(sys.executable, "-P", "-m", "uvicorn", "--factory"),
        *("prefect.server.api.server:create_app", "--host", HOST, "--port", str(port)),
        *("--log-level", "error"),
    ]
    environment = os.environ | {
        "PREFECT_HOME": str(home),
        "PREFECT_SERVER_API_AUTH_STRING": password,
        "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
        "PREFECT_UI_ENABLED": "false",
        "PREFECT__SERVER_EPHEMERAL": "1",
        "PREFECT__SERVER_FINAL": "1",
    }
    with (
        running("Prefect's server", port, command, environment) as server,
        temporary_settings({"api.url": f"{server.url}/api", "api.auth_string": password}),
    ):
        try:
            yield server.wait_until_listening
        finally:
            _flush_reports()


def _flush_reports() -> None:
    """Prefect sends events and logs in the background, and would retry a stopped server at exit."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all()
    EventsWorker.drain_all()
