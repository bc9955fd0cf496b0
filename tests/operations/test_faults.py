"""After any fault the champion loads, no batch is lost, and the next run needs no repair."""

import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import psutil
import pytest
from samples import in_new_words, reviews
from user import User, stages_that, wait_for

import sentiflow
from sentiflow.files import files_in
from sentiflow.params import load_params
from sentiflow.registry.history import read_history
from sentiflow.registry.promotion import gate
from sentiflow.servers import free_port

pytestmark = pytest.mark.slow

# Runs the real command, and sends it SIGKILL on entering one function for the nth time.
KILLER = """
import os, pkgutil, signal, sys
from sentiflow.privacy import silence_telemetry
silence_telemetry()
owner, name, nth = pkgutil.resolve_name(sys.argv[1]), sys.argv[2], int(sys.argv[3])
real, calls = getattr(owner, name), []
def fatal(*arguments, **options):
    calls.append(1)
    if len(calls) == nth:
        os.kill(os.getpid(), signal.SIGKILL)
    return real(*arguments, **options)
setattr(owner, name, fatal)
del sys.argv[1:4]
from sentiflow.cli import main
main()
"""
# Presses Ctrl-C as DVC rewrites its list of claims within another claim, which leaves it empty.
TEARER = """
import json, signal, traceback
real = json.dump
def dump(*arguments, **options):
    callers = [frame.name for frame in traceback.extract_stack()]
    if "update_stage" in callers and callers.count("rwlocked") > 1:
        json.dump = real
        signal.raise_signal(signal.SIGINT)
    real(*arguments, **options)
json.dump = dump
from sentiflow.cli import main
main()
"""


@pytest.fixture
def week2(user):
    return user.save(in_new_words(reviews(600, seed=3)), "week2.csv")


def assert_recovers(user, *data):
    assert sentiflow.load(user.folder).predict("great and superb").labels == ["positive"]
    summary = user.json("run", *data)
    assert len(list(user.workspace.batches.glob("*.dvc"))) == 1 + len(data)
    assert summary["champion"]["version"] == 1 + len(data)
    moves = read_history(user.registry()).moves
    assert [(move.kind, move.version) for move in moves] == [("gate", 1), ("gate", 2)][
        : len(data) + 1
    ]
    assert json.loads(user.dvc("status", "--json")) == {}
    return summary


@pytest.mark.parametrize(
    "moment",
    [
        pytest.param(["sentiflow.corpus.batches", "write_json", 1], id="writing a batch"),
        pytest.param(["dvc.repo:Repo", "add", 1], id="before tracking it"),
        pytest.param(["sentiflow.models.linear:LinearModel", "save", 2], id="training"),
        pytest.param(["dvc.output:Output", "commit", 6], id="a DVC commit"),
        pytest.param(["sentiflow.registry.history:History", "crown", 1], id="before the alias"),
        pytest.param(["sentiflow.registry.history:History", "_record", 1], id="after the alias"),
    ],
)
def test_kill_9(user, week2, moment):
    user.shell(sys.executable, "-c", KILLER, *moment, "run", week2, status=-signal.SIGKILL)
    assert_recovers(user, week2)


def test_ctrl_c_is_obeyed_when_it_makes_dvcs_clean_up_fail(user, week2):
    user.shell(sys.executable, "-c", TEARER, "run", week2, status=130)
    assert_recovers(user, week2)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_process_behind(user, week2, ending):
    shared = user.environment
    user.environment = {key: value for key, value in shared.items() if "PREFECT_API" not in key}
    run = user.start("run", week2)
    wait_for(lambda: "ingest" in run.stderr.readline() or run.poll() is not None)
    helpers = psutil.Process(run.pid).children(recursive=True)
    assert any("prefect" in " ".join(helper.cmdline()) for helper in helpers)
    os.killpg(run.pid, ending)
    _, errors = run.communicate(timeout=60)
    assert run.returncode == {signal.SIGINT: 130, signal.SIGKILL: -9}[ending]
    assert "Traceback" not in errors
    wait_for(
        lambda: not any(each.is_running() and each.status() != "zombie" for each in helpers), 30
    )
    user.environment = shared
    assert_recovers(user, week2)


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=30m", "tmpfs", disk]
    if subprocess.run(mount, capture_output=True, check=False).returncode:
        pytest.skip("mounting a small disk needs root")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.parametrize("room", [20_000, 700_000])
def test_a_full_disk(user, week2, small_disk, room):
    user = User(shutil.copytree(user.folder, small_disk / "w", symlinks=True), user.environment)
    filler = small_disk / "filler"
    filler.write_bytes(bytes(shutil.disk_usage(small_disk).free - room))
    errors = user.sentiflow("run", week2, status=1).stderr
    assert "Traceback" not in errors
    assert "disk is full" in errors
    filler.unlink()
    assert_recovers(user, week2)


def test_two_runs_at_once_take_turns(user, week2):
    runs = [user.start("run", week2, "--json") for _ in range(2)]
    decisions = sorted(json.loads(run.communicate()[0])["decision"] for run in runs)
    assert decisions == ["promoted", "unchanged"]
    assert_recovers(user, week2)


def test_of_two_promoters_at_once_the_better_model_wins(user, week2):
    user.set({"gate.approval": "manual"})
    a_third_of_the_words = r"(?:(?:great|lovely|awful|broken)ish(?: and |\.)){2}"
    some = in_new_words(reviews(1500, seed=4)).filter(
        pl.col("text").str.contains(a_third_of_the_words)
    )
    user.json("run", user.save(some, "some.csv"))
    user.json("run", week2)
    registry = user.registry()
    params = load_params(user.workspace.params, {"gate.approval": "automatic"})

    def start_over():
        registry.set_alias("champion", registry.find("1"))
        for key in registry.model_tags():
            registry.client.delete_registered_model_tag("sentiflow", key)

    for _ in range(5):
        start_over()
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda n: gate(user.registry(), registry.find(n), params), ["2", "3"]))
        assert registry.find("champion").number == 3
    start_over()
    assert gate(registry, registry.find("2"), params).promote, "the race needs two contenders"


def test_settings_edited_during_a_run_are_never_mixed_up(user, week2):
    run = user.start("run", week2, "--json")
    wait_for(lambda: "features" in run.stderr.readline() or run.poll() is not None)
    user.set({"features.longest_ngram": 1, "candidates.nb.smoothing": 3})
    assert "going over the stages again" in run.stderr.read()
    assert run.wait() == 0
    assert sentiflow.load(user.folder, "nb").classifier.card.longest_ngram == 1
    assert assert_recovers(user, week2)["stages"] == {}
    assert user.json("reproduce", "2")["reproduced"]


def damage(path):
    path.chmod(0o644)
    path.write_bytes(path.read_bytes()[:-9])
    path.chmod(0o444)


@pytest.mark.parametrize("harm", [damage, os.unlink])
def test_a_ruined_cache_is_rebuilt(user, harm):
    for file in files_in(user.folder / ".dvc" / "cache" / "files"):
        harm(file)
    shutil.rmtree(user.workspace.models)
    summary = assert_recovers(user)
    assert "train@nb" in stages_that("ran", summary)
    assert summary["decision"] == "unchanged"


def test_a_deleted_batch_and_torn_dvc_files_are_restored(user):
    (batch,) = user.workspace.batches.glob("*/")
    damage(batch / "rows.parquet")
    (user.folder / "dvc.lock").write_text("schema: '2.0'\nstages:\n  ingest: {cm")
    (user.folder / ".dvc" / "tmp" / "rwlock").write_text('{"wri')
    assert not stages_that("ran", assert_recovers(user))


def test_a_tracking_server_that_is_down_is_named_and_the_work_is_kept(user, week2):
    embedded = user.environment
    user.environment = embedded | {"MLFLOW_TRACKING_URI": f"http://127.0.0.1:{free_port()}"}
    assert "MLFLOW_TRACKING_URI does not answer" in user.sentiflow("run", week2, status=2).stderr
    user.environment = embedded
    assert not stages_that("ran", assert_recovers(user, week2))


def test_a_moved_workspace_keeps_its_models_and_a_copy_leaves_the_original_alone(user, week2):
    def contents():
        return {file: file.read_bytes() for file in files_in(user.workspace.store)}

    user.registry()
    before = contents()
    copy = shutil.copytree(user.folder, user.folder.with_name("a copy [1], 100% é?"), symlinks=True)
    assert_recovers(User(copy, user.environment), week2)
    assert contents() == before
    shutil.rmtree(user.folder)
    moved = copy.rename(copy.with_name("moved"))
    assert [sentiflow.load(moved, number).version for number in (1, 2)] == [1, 2]
