"""The manual is true: its commands run, its links lead somewhere, and no setting is left out."""

import os
import re
import shlex
import signal
import sys

import pytest
from samples import in_new_words, reviews
from user import CHECKOUT, wait_for

from sentiflow.cli import sentiflow as commands
from sentiflow.nested import flattened
from sentiflow.params import default_params
from sentiflow.servers import free_port, is_listening
from sentiflow.spreadsheet import write_workbook

README = (CHECKOUT / "README.md").read_text(encoding="utf-8")
PAGES = [CHECKOUT / "README.md", *(CHECKOUT / "docs").glob("*.md")]


@pytest.mark.slow
def test_the_commands_in_the_readme_run_in_their_order(newcomer):
    user = newcomer
    user.environment = user.environment | {"BROWSER": "true"}
    user.save(reviews(200), "reviews.csv")
    user.save(reviews(50, seed=2).select("text"), "new.csv")
    with (user.folder / "week2.xlsx").open("wb") as stream:
        write_workbook([("text", "label"), *in_new_words(reviews(60, seed=1)).iter_rows()], stream)

    calls = re.findall(r"(?:^|`)sentiflow ([^`#\n]+)", README, re.MULTILINE)
    assert len(calls) > 10
    for name, *arguments in map(shlex.split, calls):
        if name in ("schedule", "serve", "ui"):
            serves(user, name, *arguments)
        elif name == "rollback" and len(user.json("history")["moves"]) == 1:
            assert "no earlier champion" in user.sentiflow(name, status=2).stderr
        else:
            done = user.sentiflow(name, *arguments)
            assert done.stdout + done.stderr

    (program,) = re.findall(r"`(sentiflow\.load[^`]+)`", README)
    script = f"import sentiflow; texts = ['great and superb']; print({program}.labels)"
    assert user.shell(sys.executable, "-c", script).stdout == "['positive']\n"


def serves(user, name, *arguments):
    process = user.start(name, *arguments, "--port", port := free_port())
    try:
        # With a Prefect server configured, the schedule uses that and opens no port.
        started = (user.workspace.local / "schedule.json").exists
        wait_for(started if name == "schedule" else lambda: is_listening(port))
        assert process.poll() is None
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.communicate(timeout=60)


def test_the_make_targets_in_the_manual_exist():
    targets = set(re.findall(r"^([\w-]+):", (CHECKOUT / "Makefile").read_text(), re.MULTILINE))
    named = {t for page in PAGES for t in re.findall(r"(?m)(?:^|`)make ([\w-]+)", page.read_text())}
    assert {"run", "test", "bench"} <= named <= targets


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in {re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings}


def test_every_setting_and_command_is_described():
    settings = flattened(default_params().model_dump(exclude={"candidates", "format"}), ".")
    page = (CHECKOUT / "docs" / "settings.md").read_text()
    assert [key for key in settings if f"`{key}`" not in page] == []

    manual = " ".join(page.read_text() for page in PAGES)
    shown = [name for name, command in commands.commands.items() if not command.hidden]
    assert [name for name in shown if not re.search(f"(`|sentiflow ){name}", manual)] == []
