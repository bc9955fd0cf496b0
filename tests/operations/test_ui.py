"""MLflow's UI, in a real browser."""

import os
import re
import signal

import psutil
import pytest
from playwright.sync_api import expect

from sentiflow.servers import free_port

pytestmark = pytest.mark.slow


def test_candidates_compare_side_by_side(first_run, user, browser):
    user.environment = user.environment | {"BROWSER": "true"}
    ui = user.start("ui", "--port", free_port())
    try:
        url = re.search(
            r"http://127\.0\.0\.1:\d+/#\S+", ui.stderr.readline() + ui.stderr.readline()
        )[0]
        page = browser.new_page(viewport={"width": 1400, "height": 1600})
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        page.goto(url)
        expect(page.get_by_text("Comparing 2 Runs")).to_be_visible(timeout=30_000)
        expect(page.get_by_role("link", name="test_accuracy")).to_be_attached()
        for name, card in first_run.summary["candidates"].items():
            expect(page.get_by_text(name, exact=True).first).to_be_attached()
            speed = re.compile(rf"^{card['reviews_per_second']}(\.0)?$")
            expect(page.get_by_text(speed).first).to_be_attached()
        assert all(each.startswith(("http://127.0.0.1", "data:", "blob:")) for each in requested)
    finally:
        helpers = psutil.Process(ui.pid).children(recursive=True)
        os.killpg(ui.pid, signal.SIGINT)
        ui.communicate(timeout=60)
    assert not psutil.wait_procs(helpers, timeout=30)[1]
