"""The HTTP app, called in this process."""

import asyncio
import json
import threading
from dataclasses import replace

import pytest
from click.testing import CliRunner
from fastapi import HTTPException
from fastapi.testclient import TestClient
from serving import save, trained

from sentiflow import SentiflowError
from sentiflow.cli import sentiflow
from sentiflow.scoring import http_queue
from sentiflow.scoring.export import write_export
from sentiflow.scoring.following import Served, following
from sentiflow.scoring.http_app import create_app
from sentiflow.scoring.http_queue import WorkQueue
from sentiflow.scoring.http_server import serve
from sentiflow.workspace import Workspace

TEXTS = ["great and lovely", "", "😀", "<b>awful</b> &amp; broken", "superb " * 14_000]
JSON = {"Content-Type": "application/json"}


def client_of(predictor, token=None):
    return TestClient(create_app(Served(predictor), token), "http://localhost:8000")


@pytest.fixture
def client():
    with client_of(trained()) as client:
        yield client


def test_the_answers_are_those_of_the_command_line(client, tmp_path):
    save(trained(), Workspace(tmp_path).classifier("nblr"))

    def printed(*call):
        options = ["--json", "--model", "nblr", "--workspace", str(tmp_path)]
        return json.loads(CliRunner().invoke(sentiflow, [*call, *options]).stdout)

    assert client.post("/predict", json={"texts": TEXTS}).json() == printed("predict", *TEXTS)
    assert client.post("/explain", json={"text": TEXTS[3]}).json() == printed("explain", TEXTS[3])
    assert client.post("/predict", json={"texts": []}).json()["predictions"] == []


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ('{"text": "secret"}', 422, "body."),
        ('{"texts": "secret"}', 422, "valid list"),
        ('{"texts": ["secret", 7]}', 422, "texts.1"),
        ('{"texts": ["secret \\ud800"]}', 422, "unicode"),
        ('{"texts": ["secret', 422, "JSON"),
        (b'{"texts": ["secret \xff"]}', 400, "parsing"),
        ("[" * 100_000, 400, "parsing"),
        (json.dumps({"texts": ["secret"] * 1_001}), 422, "at most 1000"),
        (json.dumps({"texts": ["secret" * 20_000]}), 422, "at most 100000"),
        (json.dumps({"texts": ["secret" * 10_000] * 40}), 413, "2,000,000 bytes"),
        ([b" " * 1_500_000] * 2, 413, "2,000,000 bytes"),
    ],
    ids=range(11),
)
def test_a_bad_body_is_refused_in_one_line_that_does_not_quote_it(client, body, status, cause):
    answer = client.post("/predict", content=body, headers=JSON)
    assert answer.status_code == status
    assert cause in answer.json()["detail"]
    assert "secret" not in answer.text


def test_pages_of_other_sites_get_nothing(client):
    for host in ["localhost", "127.0.0.1:8000", "[::1]:8000"]:
        assert client.get("/ready", headers={"Host": host}).status_code == 200
    for host in ["other.example", "localhost.other.example", "127.0.0.1.example:8000", "[", ""]:
        assert client.get("/ready", headers={"Host": host}).status_code == 403
    # All that a browser sends across sites without asking first.
    form = client.post("/predict", content='{"texts": []}', headers={"Content-Type": "text/plain"})
    assert (form.status_code, "Content-Type" in form.text) == (422, True)
    asking = {"Origin": "http://other.example", "Access-Control-Request-Method": "POST"}
    assert "access-control-allow-origin" not in client.options("/predict", headers=asking).headers


def test_a_token_guards_all_but_the_page_and_the_probes():
    with client_of(trained(), "sesame") as client:
        for header, status in [(b"", 401), (b"Bearer s\xe9same", 401), (b"bearer sesame", 200)]:
            headers = {"Authorization": header, "Host": "reviews.example"}
            assert (
                client.post("/predict", json={"texts": []}, headers=headers).status_code == status
            )
            assert client.post("/explain", json={"text": ""}, headers=headers).status_code == status
            assert client.get("/metrics", headers=headers).status_code == status
        assert all(client.get(path).is_success for path in ["/", "/health", "/ready"])
        paths = client.get("/openapi.json").json()["paths"]
        assert "security" in paths["/predict"]["post"]
        assert "security" not in paths["/ready"]["get"]


def test_an_address_beyond_loopback_needs_a_token(tmp_path, monkeypatch):
    monkeypatch.setenv("SENTIFLOW_TOKEN", " ")
    with pytest.raises(SentiflowError, match="SENTIFLOW_TOKEN"):
        serve(Workspace(tmp_path), "champion", "0.0.0.0", 8000)


@pytest.mark.slow
def test_an_export_is_served_with_its_version_and_no_registry(tmp_path):
    write_export(replace(trained(), version=7), tmp_path)
    for workspace, model in [(tmp_path, "champion"), (tmp_path / "nowhere", str(tmp_path))]:
        with following(Workspace(workspace), model) as served:
            assert served.title == "version 7 (nblr)"


def test_metrics_count_answers_and_hold_nothing_that_a_caller_wrote():
    with client_of(replace(trained(), version=3)) as client:
        client.post("/predict", json={"texts": ["It was great and superb. secret"] * 2})
        client.get("/secret")
        metrics = client.get("/metrics").text
    assert 'predictions_total{label="positive",unsure="false",version="3"} 2.0' in metrics
    assert 'request_seconds_count{path="/predict",status="200"} 1.0' in metrics
    assert "sentiflow_model_version 3.0" in metrics
    assert "secret" not in metrics


@pytest.mark.parametrize(("capacity", "longest_wait", "accepted"), [(3, 60, 4), (99, -1, 2)])
def test_overload_is_refused_at_once_and_those_who_waited_share_a_batch(
    monkeypatch, capacity, longest_wait, accepted
):
    monkeypatch.setattr(http_queue, "_LONGEST_WAIT_SECONDS", longest_wait)
    released, batches = threading.Event(), []

    def work(jobs):
        batches.append(jobs)
        released.wait(10)
        return jobs

    async def crowd():
        queue = WorkQueue(work, capacity)
        tasks = []
        for job in range(accepted):
            tasks.append(asyncio.create_task(queue.submit(job, 1)))
            await asyncio.sleep(0.01)
        with pytest.raises(HTTPException) as refusal:
            await queue.submit("one too many", 1)
        assert (refusal.value.status_code, refusal.value.headers) == (503, {"Retry-After": "1"})
        released.set()
        assert await asyncio.gather(*tasks) == list(range(accepted))
        assert await queue.submit("later", 1) == "later"

    asyncio.run(crowd())
    assert batches == [[0], list(range(1, accepted)), ["later"]]


def test_a_request_that_fails_spares_its_neighbours_and_is_not_quoted_in_the_log(caplog):
    async def together(*jobs):
        queue = WorkQueue(lambda texts: [int(text) for text in texts], 10)
        return await asyncio.gather(*(queue.submit(job, 1) for job in jobs), return_exceptions=True)

    http_queue.log.addHandler(caplog.handler)
    first, failed, last = asyncio.run(together("1", "secret", "3"))
    http_queue.log.removeHandler(caplog.handler)
    assert (first, failed.status_code, last) == (1, 500, 3)
    assert "ValueError" in caplog.text
    assert "secret" not in caplog.text
