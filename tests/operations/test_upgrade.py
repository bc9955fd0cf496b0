"""A workspace that an earlier release made opens whole in this one."""

import json
import subprocess
import sys
import tarfile
from io import BytesIO

import pytest
from samples import reviews
from user import CHECKOUT, User

pytestmark = pytest.mark.slow

RELEASES = {"0.1.0": "ff11e49"}


@pytest.fixture(params=RELEASES)
def earlier_release(request, tmp_path):
    """A folder from which Python imports that release."""
    command = ["git", "-C", CHECKOUT, "archive", RELEASES[request.param]]
    archive = subprocess.run(command, capture_output=True, check=False)
    if archive.returncode:
        pytest.skip("this clone lacks the history")
    with tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
        files.extractall(tmp_path / "release", filter="data")
    for package in ("flows", "tasks"):
        (tmp_path / "release" / package).rename(tmp_path / "release" / "sentiflow" / package)
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sentiflow").symlink_to(tmp_path / "release" / "sentiflow")
    return tmp_path / "site"


def test_batches_splits_settings_registry_and_models_survive(earlier_release, newcomer):
    user = newcomer
    then = User(user.folder, user.environment | {"PYTHONPATH": str(earlier_release)})

    def old(*arguments):
        return json.loads(
            then.shell(sys.executable, "-m", "sentiflow", *arguments, "--json").stdout
        )

    before = old("run", user.save(reviews(300, noise=0.2), "a.csv"), "--models", "nblr")
    answer, sides = old("predict", "great but broken"), user.workspace.split("test").read_bytes()
    assert not user.workspace.report.exists()
    own_stage = (
        "\n  mine: # a stage of my own\n    cmd: echo done > mine.txt\n    outs: [mine.txt]\n"
    )
    user.workspace.graph.write_text(user.workspace.graph.read_text() + own_stage)

    assert user.json("predict", "great but broken") == answer
    after = user.json("run")

    assert after["champion"] == before["champion"]
    assert user.workspace.split("test").read_bytes() == sides
    assert "Version 1" in user.workspace.report.read_text()
    assert "# a stage of my own" in user.workspace.graph.read_text()
    assert (user.folder / "mine.txt").exists()
    assert json.loads(user.dvc("status", "--json")) == {}
    assert user.json("reproduce", "1")["reproduced"]
    assert user.json("report", "--by", "")["report"]
