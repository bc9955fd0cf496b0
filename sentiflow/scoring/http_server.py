"""Run the HTTP app on an address until it is told to stop."""

import gc
import logging
import os
import socket

import uvicorn

from sentiflow.errors import SentiflowError
from sentiflow.scoring.following import following
from sentiflow.scoring.http_app import create_app
from sentiflow.scoring.http_guard import TOKEN_VARIABLE, is_loopback
from sentiflow.workspace import Workspace

log = logging.getLogger(__name__)

_SECONDS_TO_FINISH = 30
# Longer than the minute for which load balancers commonly reuse an idle connection.
_KEEP_ALIVE_SECONDS = 75


def serve(workspace: Workspace, model: str, host: str, port: int) -> None:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not (token or is_loopback(host)):
        raise SentiflowError(
            f"other machines could reach {host}; set {TOKEN_VARIABLE} to a secret to allow that"
        )
    with following(workspace, model) as served, _listen(host, port) as listener:
        config = uvicorn.Config(
            create_app(served, token),
            ws="none",
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        gc.freeze()  # a full collection of all that is imported would stall every request
        name = f"[{host}]" if ":" in host else host
        log.info("Serving %s at http://%s:%d", served.title, name, listener.getsockname()[1])
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise SentiflowError(
            f"cannot listen on {host} port {port}: {cause}; choose another --port or --host"
        ) from error
