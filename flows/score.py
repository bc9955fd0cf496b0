"""Score a file on the workers of a Dask scheduler."""

from pathlib import Path
from typing import Any

from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect_dask.task_runners import DaskTaskRunner

from sentiflow.errors import UnavailableError
from sentiflow.scoring.file_scoring import Job
from sentiflow.tasks.score import run
from sentiflow.workspace import Workspace

_CONNECT_SECONDS = 10

# This task stays here and sends the workers plain Dask tasks. As Prefect tasks they would each
# have to reach Prefect's API, which may be a private one on this machine's loopback.
score_file = task(name="score", cache_policy=NO_CACHE)(run)


@flow(name="sentiflow-score")
def score(workspace: Path, model: str, job: Job, scheduler: str) -> dict[str, Any]:
    with DaskTaskRunner(address=scheduler, client_kwargs={"timeout": _CONNECT_SECONDS}) as runner:
        try:
            client = runner.client
        except (OSError, ValueError) as error:
            raise UnavailableError(f"no Dask scheduler answers at {scheduler}") from error
        return score_file(Workspace(workspace), model, job, client)
