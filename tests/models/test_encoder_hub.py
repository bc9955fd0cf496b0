"""The hub's client reads its environment on import, so each case runs in its own process."""

import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from tiny_encoder import write_encoder

from sentiflow.errors import SentiflowError
from sentiflow.models.bert.hub import find_file

_FETCH = """
from sentiflow.models.bert.embedder import Embedder
try:
    print(Embedder.pretrained("someone/tiny", "", 32).window)
except Exception as error:
    print(type(error).__name__, error)
"""


def fetch(home, port):
    patient = {"HF_HUB_ETAG_TIMEOUT": "9999", "HF_HUB_DOWNLOAD_TIMEOUT": "9999"}
    hub = {"HF_HOME": str(home), "HF_ENDPOINT": f"http://127.0.0.1:{port}", "NO_PROXY": "127.0.0.1"}
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    command, environment = [sys.executable, "-c", _FETCH], inherited | patient | hub
    return subprocess.check_output(command, env=environment, text=True, timeout=120)


@pytest.fixture
def dead_hub():
    with socket.socket() as hub:
        hub.bind(("127.0.0.1", 0))
        yield hub


def test_a_closed_port_is_an_outage(tmp_path, dead_hub):
    assert fetch(tmp_path, dead_hub.getsockname()[1]).startswith("OutageError")


@pytest.mark.slow
def test_a_hub_that_never_answers_is_an_outage(tmp_path, dead_hub):
    dead_hub.listen()
    assert fetch(tmp_path, dead_hub.getsockname()[1]).startswith("OutageError")


@pytest.mark.parametrize(("status", "error"), [(503, "OutageError"), (404, "SentiflowError")])
def test_a_failing_hub_is_told_from_a_wrong_name(tmp_path, status, error):
    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(status)

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        said = fetch(tmp_path, server.server_port)
        server.shutdown()
    assert said.startswith(error)
    assert "someone/tiny" in said


def test_a_model_in_the_local_cache_needs_no_hub(tmp_path, dead_hub):
    repository, commit = tmp_path / "hub" / "models--someone--tiny", "a" * 40
    write_encoder(repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    assert fetch(tmp_path, dead_hub.getsockname()[1]).strip() == "32"


def test_a_mistyped_folder_is_not_sought_on_the_hub(tmp_path):
    with pytest.raises(SentiflowError, match="neither a folder nor a hub name"):
        find_file(str(tmp_path / "missing"), "config.json")
