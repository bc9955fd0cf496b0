"""MLflow's own UI over the embedded store."""

import os
import sys
from collections.abc import Callable

from sentiflow.registry.store import artifact_location, server_uri
from sentiflow.registry.versions import Registry
from sentiflow.servers import HOST, running


def serve_ui(registry: Registry, port: int, show: Callable[[str], None]) -> None:
    """Call `show` with the address of the list of runs, and serve until interrupted."""
    experiment = registry.client.get_experiment_by_name(registry.name)
    page = f"/#/experiments/{experiment.experiment_id}/runs" if experiment else ""
    if (uri := server_uri()) and uri.startswith("http"):
        show(uri.rstrip("/") + page)
        return
    command = [
        *(sys.executable, "-P", "-m", "mlflow", "server"),
        *("--backend-store-uri", registry.client.tracking_uri),
        *("--default-artifact-root", artifact_location(registry.workspace), "--no-serve-artifacts"),
        *("--host", HOST, "--port", str(port), "--workers", "1"),
    ]
    # One worker and no job runners: a sixth of the memory.
    environment = os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    with running("MLflow's UI", port, command, environment) as server:
        server.wait_until_listening()
        show(server.url + page)
        server.process.wait()
