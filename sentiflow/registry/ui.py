"""MLflow's own UI over the embedded store."""

import json
import os
import sys
from collections.abc import Callable
from urllib.parse import quote, urlencode

from sentiflow.registry.runs import child_runs
from sentiflow.registry.store import artifact_location, server_uri
from sentiflow.registry.versions import Registry
from sentiflow.servers import HOST, running


def serve_ui(registry: Registry, port: int, show: Callable[[str], None]) -> None:
    """Call `show` with the address to open, and serve until interrupted."""
    page = _latest_comparison(registry)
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


def _latest_comparison(registry: Registry) -> str:
    """The page with the last run's candidates side by side."""
    if not (experiment := registry.client.get_experiment_by_name(registry.name)):
        return ""
    within = [experiment.experiment_id]
    parents = registry.client.search_runs(within, "tags.identity LIKE '%'", max_results=1)
    candidates = child_runs(registry.client, parents[0]) if parents else {}
    if len(candidates) < 2:
        return f"/#/experiments/{experiment.experiment_id}/runs"
    query = {"runs": json.dumps(list(candidates.values())), "experiments": json.dumps(within)}
    return f"/#/compare-runs?{urlencode(query, quote_via=quote)}"
