"""A real Prefect server, a deployment that really fires, and a webhook that hears of it."""

import json
import os
import re
import signal
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import polars as pl
import psutil
import pytest
from samples import in_new_words, reviews
from user import wait_for

from sentiflow.servers import free_port

pytestmark = pytest.mark.slow


@pytest.fixture
def webhook():
    """Its address, and the messages that it has taken. It fails the first time."""
    messages, answers = [], [503]

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            if not answers:
                messages.append(json.loads(body))
            self.send_response(answers.pop() if answers else 200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/hook", messages
        server.shutdown()


def test_the_schedule_takes_in_the_inbox_and_announces_its_decision(user, webhook):
    user.environment = {k: v for k, v in user.environment.items() if "PREFECT_API" not in k}
    user.set({"inbox.settle_seconds": 0})
    (inbox := user.folder / "inbox").mkdir()
    in_new_words(reviews(600, seed=3)).write_csv(inbox / "good.csv")
    reviews(300, seed=5).with_columns(pl.col("label").reverse()).write_csv(inbox / "flipped.csv")
    (inbox / "broken.json").write_text('[{"text": "cut')
    (address, messages), port = webhook, free_port()

    schedule = user.start("schedule", "--cron", "* * * * *", "--port", port, "--webhook", address)
    try:
        with (inbox / "half.csv").open("w") as half_written:
            half_written.write("text,label\n")
            password = re.search(r"password is (\S+)", schedule.stderr.readline())[1]
            message = wait_for(lambda: messages, 240)[0]
        assert message["decision"] == "promoted"
        assert {name: outcome.split(":")[0] for name, outcome in message["inbox"].items()} == {
            "good.csv": "accepted",
            "flipped.csv": "quarantined",
            "broken.json": "unreadable",
            "half.csv": "waiting",
        }
        url = f"http://127.0.0.1:{port}"
        assert httpx.get(url).is_success
        assert httpx.post(f"{url}/api/artifacts/filter").status_code == 401
        artifacts = httpx.post(f"{url}/api/artifacts/filter", auth=tuple(password.split(":")))
        assert any("promoted. Better" in artifact["data"] for artifact in artifacts.json())

        status = user.json("status")
        assert status["champion"]["version"] == 2
        assert status["schedule"]["running"]
        assert [held["source"] for held in status["quarantine"]] == ["flipped.csv"]

        skipped = wait_for(lambda: messages[1:])[0]
        assert skipped["decision"] == "unchanged"
        assert "flipped.csv" not in skipped["inbox"]
    finally:
        helpers = psutil.Process(schedule.pid).children(recursive=True)
        os.killpg(schedule.pid, signal.SIGINT)
        schedule.communicate(timeout=90)
    assert not psutil.wait_procs(helpers, timeout=30)[1]
    assert not user.json("status")["schedule"]["running"]
