"""A team's set-up, by each tool's standard settings, against real servers on loopback."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import boto3
import pytest
from samples import reviews
from user import User, stages_that

from sentiflow.servers import HOST, free_port, running

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def postgres():
    initdb = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    if not initdb:
        pytest.skip("PostgreSQL is not installed")
    owner = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, owner)

        def call(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", f"{folder}/db", *arguments]
            subprocess.run(command, user=owner, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        port = free_port()
        call("initdb", "--username=team", "--auth=trust", "--no-sync", "--encoding=UTF8")
        call("pg_ctl", "start", "--wait", "-o", f"-h {HOST} -p {port} -k {folder}")
        yield f"postgresql+psycopg2://team@{HOST}:{port}/postgres"
        call("pg_ctl", "stop", "--mode=immediate")


@pytest.fixture(scope="module")
def tracking_server(postgres, tmp_path_factory):
    port = free_port()
    command = [
        *(sys.executable, "-P", "-m", "mlflow", "server", "--backend-store-uri", postgres),
        *("--artifacts-destination", str(tmp_path_factory.mktemp("artifacts"))),
        *("--host", HOST, "--port", str(port), "--workers", "1"),
    ]
    environment = os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    with running("MLflow", port, command, environment) as server:
        server.wait_until_listening()
        yield server.url


@pytest.fixture(params=["folder", "s3"])
def remote(request, tmp_path):
    """The remote's address and its further settings."""
    if request.param == "folder":
        yield tmp_path / "remote", {}
        return
    port = free_port()
    command = [sys.executable, "-m", "moto.server", "--host", HOST, "--port", str(port)]
    with running("S3", port, command, os.environ) as server:
        server.wait_until_listening()
        keys = {"aws_access_key_id": "test", "aws_secret_access_key": "test"}
        boto3.client("s3", "us-east-1", endpoint_url=server.url, **keys).create_bucket(
            Bucket="team"
        )
        options = {"endpointurl": server.url, "region": "us-east-1"}
        yield "s3://team/reviews", options | {"access_key_id": "test", "secret_access_key": "test"}


def test_a_second_clone_pulls_and_recomputes_nothing(user, tracking_server, remote, tmp_path):
    address, options = remote
    user.environment = user.environment | {"MLFLOW_TRACKING_URI": tracking_server}
    shutil.rmtree(user.workspace.store)
    user.set({"registry.name": f"team-{len(options)}"})
    user.dvc("remote", "add", "--default", "team", address)
    for option, value in options.items():
        user.dvc("remote", "modify", "team", option, value)
    assert user.json("run")["champion"]["version"] == 1
    assert not (user.workspace.store / "mlflow.db").exists()
    user.dvc("push")
    user.commit()

    user.shell("git", "clone", "--quiet", ".", tmp_path / "clone")
    colleague = User(tmp_path / "clone", user.environment)
    assert "dvc pull" in colleague.sentiflow("run", status=2).stderr
    colleague.dvc("pull")
    summary = colleague.json("run")
    assert not stages_that("ran", summary)
    assert summary["decision"] == "unchanged"
    assert json.loads(colleague.dvc("status", "--json")) == {}

    assert colleague.json("run", colleague.save(reviews(20, seed=4), "few.csv"))["version"] == 2
    colleague.sentiflow("promote", "2")
    assert user.json("predict", "great and superb")["version"] == 2
