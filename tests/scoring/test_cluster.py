"""Scoring on a real Dask scheduler with two worker processes, all on loopback."""

import os
import shutil
import signal
from contextlib import ExitStack

import pytest
from samples import reviews
from serving import save, trained
from tiny_encoder import write_encoder
from user import BIN, wait_for

from sentiflow.servers import HOST, free_port, running

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.slow

QUIET = ["--host", HOST, "--no-dashboard", "--dashboard-address", f"{HOST}:0"]
PREDICT = ["predict", "--model", "nblr", "--input", "in.csv", "--output"]


@pytest.fixture
def cluster(tmp_path):
    port = free_port()
    address = f"tcp://{HOST}:{port}"
    scheduler = [BIN / "dask", "scheduler", "--port", str(port), *QUIET]
    worker = [BIN / "dask", "worker", address, "--nthreads", "1", "--no-nanny", *QUIET]
    environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
    with ExitStack() as stack:
        stack.enter_context(running("dask", port, scheduler, environment)).wait_until_listening()
        for _ in range(2):
            stack.enter_context(running("a worker", free_port(), worker, environment))
        client = stack.enter_context(distributed.Client(address))
        client.wait_for_workers(2, timeout=120)
        yield client


@pytest.fixture
def expected(newcomer):
    """What one machine writes."""
    save(trained(), newcomer.workspace.classifier("nblr"))
    newcomer.save(reviews(400_000, noise=0.3).with_row_index("id"), "in.csv")
    newcomer.sentiflow(*PREDICT, "alone.csv")
    return (newcomer.folder / "alone.csv").read_bytes()


def pieces_done(cluster):
    return cluster.run(lambda dask_worker: dask_worker.state.executed_count)


def test_the_workers_share_the_file_and_give_the_same_output(cluster, newcomer, expected):
    # With no Prefect server configured, so the flow starts its own.
    newcomer.environment = {k: v for k, v in os.environ.items() if not k.startswith("PREFECT_API")}
    summary = newcomer.json(*PREDICT, "out.csv", "--scheduler", cluster.scheduler.address)
    assert summary["rows"] == 400_000
    assert (newcomer.folder / "out.csv").read_bytes() == expected
    assert all(pieces_done(cluster).values())

    def left_behind(dask_worker):
        import sys

        models = [name for name in dask_worker.plugins if name.startswith("sentiflow")]
        return models + [name for name in ("prefect", "mlflow") if name in sys.modules]

    assert not any(cluster.run(left_behind).values())


def test_a_killed_worker_changes_nothing(cluster, newcomer, expected):
    victim, pid = cluster.run(os.getpid).popitem()
    scoring = newcomer.start(*PREDICT, "out.csv", "--scheduler", cluster.scheduler.address)
    wait_for(lambda: pieces_done(cluster)[victim] or scoring.poll() is not None)
    os.kill(pid, signal.SIGKILL)
    assert not (newcomer.folder / "out.csv").exists()
    _, errors = scoring.communicate(timeout=120)
    assert scoring.returncode == 0, errors
    assert (newcomer.folder / "out.csv").read_bytes() == expected
    assert victim not in cluster.nthreads()


def test_a_run_encodes_on_the_workers_and_trains_the_same_model(cluster, user, tmp_path):
    encoder = {"candidates.encoder.model": str(write_encoder(tmp_path / "tiny"))}
    user.set({"models": ["encoder"], **encoder})
    version = user.json("run", "--scheduler", cluster.scheduler.address)["version"]
    assert all(pieces_done(cluster).values())

    shutil.rmtree(user.workspace.cache)
    alone = user.json("reproduce", version)
    assert (alone["model"], alone["largest_difference"]) == ("encoder", 0)


def test_a_scheduler_that_is_not_there_is_named(newcomer):
    address = f"tcp://{HOST}:{free_port()}"
    done = newcomer.sentiflow(*PREDICT, "out.csv", "--scheduler", address, status=2)
    assert done.stderr == f"Error: no Dask scheduler answers at {address}\n"
