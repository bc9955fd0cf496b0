"""Sentiflow away from its checkout."""

import json
import os
import shutil
import sys

import pytest
from samples import reviews
from user import BIN, CHECKOUT, User

pytestmark = pytest.mark.slow

UV = os.environ.get("UV") or shutil.which("uv") or CHECKOUT / ".uv" / "bin" / "uv"


@pytest.fixture(scope="module")
def builder(tmp_path_factory):
    """In a clone of the last commit, with an environment that has only the dependencies."""
    builder = User(tmp_path_factory.mktemp("clone"), os.environ.copy())
    builder.shell("git", "clone", "--quiet", CHECKOUT, ".")
    builder.shell(UV, "build", "--quiet")
    builder.venv = tmp_path_factory.mktemp("venv")
    builder.shell(UV, "venv", "--quiet", "--python", sys.executable, builder.venv)
    return builder


@pytest.mark.parametrize(("source", "models"), [("wheel", []), ("git", ["--models", "nblr"])])
def test_one_command_works_in_an_empty_folder(builder, newcomer, source, models):
    (wheel,) = builder.folder.glob("dist/*.whl")
    builder.shell(
        *(UV, "pip", "install", "--quiet", "--python", builder.venv, "--reinstall-package"),
        *("sentiflow", "--constraint", "requirements.lock"),
        wheel if source == "wheel" else f"git+{builder.folder.as_uri()}",
    )
    command = builder.venv / "bin" / "sentiflow"
    newcomer.save(reviews(200), "reviews.csv")
    summary = json.loads(newcomer.shell(command, "run", "reviews.csv", *models, "--json").stdout)
    assert summary["decision"] == "promoted"
    assert len(summary["candidates"]) + len(summary["left_out"]) == (1 if models else 6)
    assert newcomer.shell(command, "predict", "great and superb").stdout.startswith("positive")
    assert (newcomer.workspace.local / "library").resolve().is_relative_to(builder.venv)
    assert "up to date" in newcomer.shell(builder.venv / "bin" / "dvc", "status").stdout


def test_dvc_repro_on_a_fresh_clone_trains_on_the_sample(tmp_path):
    path = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    user = User(tmp_path, os.environ | {"PATH": path})
    user.shell("git", "clone", "--quiet", CHECKOUT, ".")
    user.set({"models": ["nb"]})
    user.dvc("repro")
    assert user.registry().find("champion").on_sample
    changed = user.shell("git", "status", "--porcelain").stdout.split()
    assert changed == ["M", "params.yaml", "??", "dvc.lock"]
