"""Score a file on the workers of a Dask scheduler."""

from pathlib import Path
from typing import Any

from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect_dask.task_runners import DaskTaskRunner

from sentiflow.dask_cluster import CONNECT_SECONDS, reaching
from sentiflow.scoring.file_scoring import Job
from sentiflow.tasks.score import run
from sentiflow.workspace import Workspace

# This task stays here and sends the workers plain Dask tasks. As Prefect tasks they would each
# have to reach Prefect's API, which may be a private one on this machine's loopback.
score_file = task(name="score", cache_policy=NO_CACHE)(run)


@flow(name="sentiflow-score")
def score(workspace: Path, model: str, job: Job, scheduler: str) -> dict[str, Any]:
    with DaskTaskRunner(address=scheduler, client_kwargs={"timeout": CONNECT_SECONDS}) as runner:
        with reaching(scheduler):
            client = runner.client
        return score_file(Workspace(workspace), model, job, client)
