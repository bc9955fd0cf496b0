import os
import shutil

import pytest
from hypothesis import settings
from samples import reviews
from user import CHECKOUT, User

from sentiflow.privacy import silence_telemetry
from sentiflow.workspace import Workspace

silence_telemetry()
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    folder = CHECKOUT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real labelled files are not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def prefect_environment(tmp_path_factory):
    """One real Prefect server for all tests, configured as a team would configure theirs."""
    from prefect.settings import get_current_settings

    from sentiflow.flows.server import prefect_api

    with prefect_api(Workspace(tmp_path_factory.mktemp("prefect"))) as wait:
        wait()
        api = get_current_settings().api
        yield {
            "PREFECT_API_URL": api.url,
            "PREFECT_API_AUTH_STRING": api.auth_string.get_secret_value(),
        }


@pytest.fixture(scope="session")
def first_run(tmp_path_factory, prefect_environment):
    """A user, under git, who has run `nb` and `nblr` on one noisy file. Not to be changed."""
    user = User(tmp_path_factory.mktemp("first run"), os.environ | prefect_environment)
    user.shell("git", "init", "--quiet")
    data = user.save(reviews(400, noise=0.3), "week1.csv")
    user.summary = user.json("run", data, "--models", "nb,nblr")
    return user


@pytest.fixture
def user(first_run, tmp_path):
    """The same user in a copy of the workspace, free to change it."""
    shutil.copytree(first_run.folder, tmp_path / "copy", symlinks=True)
    return User(tmp_path / "copy", first_run.environment)


@pytest.fixture
def newcomer(tmp_path, prefect_environment):
    (tmp_path / "new").mkdir()
    return User(tmp_path / "new", os.environ | prefect_environment)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not on PATH")
    offline = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=offline)
