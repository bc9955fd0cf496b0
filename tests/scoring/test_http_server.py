"""`sentiflow serve` as a process, in front of a real registry."""

import os
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import groupby

import httpx
import numpy as np
import pytest
from serving import save, serving, trained
from user import BIN, User, wait_for

from sentiflow.workspace import Workspace

pytestmark = pytest.mark.slow

REVIEW = "My confidential kettle was great"
MODELS = {1: "nb", 2: "nblr"}


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    """Versions 1 and 2 work. Version 3 lacks a file, and 4 loads but scores nonsense."""
    registry = User(tmp_path_factory.mktemp("served"), {}).registry()
    for number in [1, 2, 3, 4]:
        package, name = tmp_path_factory.mktemp("package"), MODELS.get(number, "nb")
        folder = package / "artifacts" / "classifier"
        save(trained(name), folder)
        if number == 3:
            (folder / "weights.npy").unlink()
        if number == 4:
            np.save(folder / "bias.npy", [np.nan])
        registry.register(registry.client.create_run("0").info.run_id, package, {"candidate": name})
    registry.set_alias("champion", registry.find("1"))
    return registry


def rename_table(workspace, old, new):
    with closing(sqlite3.connect(workspace.store / "mlflow.db")) as database:
        database.execute(f"ALTER TABLE {old} RENAME TO {new}")


def test_no_request_is_lost_to_promotion_rollback_a_bad_version_or_an_outage(registry, capfd):
    finished = threading.Event()

    def keep_asking(url):
        answers = []
        with httpx.Client(base_url=url, timeout=60) as client:
            while not finished.wait(0.01):
                answer = client.post("/predict", json={"texts": [REVIEW]})
                answers.append(answer.raise_for_status().json())
        return answers

    with serving(registry.workspace) as server, ThreadPoolExecutor() as pool:

        def settles(version, trouble=None):
            def state():
                ready = client.get("/ready").raise_for_status().json()
                return ready["version"], ready["trouble"]

            wait_for(lambda: state() == (version, trouble), seconds=30)

        callers = [pool.submit(keep_asking, server.url) for _ in range(3)]
        with httpx.Client(base_url=server.url, timeout=60) as client:
            try:
                for number, serves in [(1, 1), (2, 2), (3, 2), (4, 2), (1, 1)]:
                    registry.set_alias("champion", registry.find(str(number)))
                    settles(serves, None if serves == number else f"version {number} will not load")
                rename_table(registry.workspace, "registered_models", "gone")
                settles(1, "the registry cannot be read")
                assert "sentiflow_model_stale 1.0" in client.get("/metrics").text
                rename_table(registry.workspace, "gone", "registered_models")
                settles(1)
            finally:
                finished.set()
        histories = [caller.result() for caller in callers]

    expected = {number: trained(name).predict(REVIEW)[0] for number, name in MODELS.items()}
    for answers in histories:
        assert [version for version, _ in groupby(each["version"] for each in answers)] == [1, 2, 1]
        assert all(each["predictions"] == [expected[each["version"]].to_dict()] for each in answers)
    log = "".join(capfd.readouterr())
    assert log.count("version 3 will not load") == 1
    assert "confidential" not in log


def test_schemathesis_finds_nothing_and_a_taken_port_is_named(tmp_path):
    user = User(tmp_path, os.environ)
    save(trained(), Workspace(tmp_path).classifier("nblr"))
    with serving(user.workspace, "--model", "nblr", token="sesame") as server:
        done = user.shell(
            *(BIN / "schemathesis", "run", f"{server.url}/openapi.json", "--checks=all"),
            *("--max-examples=30", "--seed=0", "--header=Authorization: Bearer sesame"),
        )
        second = user.sentiflow("serve", "--model", "nblr", "--port", server.port, status=2)
    assert "Tested: 5" in done.stdout
    assert "in use" in second.stderr
