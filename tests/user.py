"""Drive the installed commands as a user does: in a folder, from a shell."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

from sentiflow.params import update_params
from sentiflow.workspace import Workspace

CHECKOUT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent


class User:
    def __init__(self, folder, environment):
        self.folder = folder
        self.environment = environment
        self.workspace = Workspace(folder)

    def shell(self, *command, status=0, **options):
        done = subprocess.run(
            [str(part) for part in command],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            check=False,
            **options,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def sentiflow(self, *arguments, **options):
        return self.shell(BIN / "sentiflow", *arguments, **options)

    def start(self, *arguments):
        """In the background, and in a process group of its own as under a terminal."""
        return subprocess.Popen(
            [BIN / "sentiflow", *map(str, arguments)],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            # A test run that is itself in the background would pass on that it ignores Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def json(self, *arguments, status=0):
        return json.loads(self.sentiflow(*arguments, "--json", status=status).stdout)

    def dvc(self, *arguments):
        return self.shell(BIN / "dvc", *arguments).stdout

    def commit(self):
        self.shell("git", "config", "user.name", "test")
        self.shell("git", "config", "user.email", "test@example.com")
        self.shell("git", "add", "--all")
        self.shell("git", "commit", "--quiet", "--message", "Save")

    def save(self, frame, name):
        (self.folder / name).write_text(frame.write_csv(), encoding="utf-8")
        return name

    def set(self, changes):
        update_params(self.workspace.params, changes)

    def registry(self):
        from sentiflow.registry.versions import Registry

        return Registry(self.workspace, "sentiflow")


def stages_that(outcome, summary):
    bookkeeping = {"link", "fingerprint", "register", "report"}
    return {name for name, found in summary["stages"].items() if found == outcome} - bookkeeping


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result
