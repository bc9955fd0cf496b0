"""Score a file on a Dask cluster. This is no stage of dvc.yaml: it changes nothing in data/."""

from concurrent.futures import CancelledError
from typing import Any

from distributed import Client, KilledWorker

from sentiflow.errors import UnavailableError
from sentiflow.scoring.cluster import dask_workers
from sentiflow.scoring.file_scoring import Job, score_file
from sentiflow.scoring.loading import load_predictor
from sentiflow.workspace import Workspace


def run(workspace: Workspace, model: str, job: Job, client: Client) -> dict[str, Any]:
    predictor = load_predictor(workspace, model)
    try:
        with dask_workers(client, predictor) as workers:
            return score_file(workspace, predictor, job, workers)
    except ImportError as error:
        raise UnavailableError(f"every Dask worker needs Sentiflow installed: {error}") from error
    except (CancelledError, KilledWorker) as error:
        cause = str(error).partition("\n")[0]
        raise UnavailableError(f"the Dask cluster gave up: {cause}") from error
