"""Run a command as a user would, and measure the time and the memory of all its processes."""

import json
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

BIN = Path(sys.executable).parent


@dataclass(frozen=True)
class Measured:
    output: str
    progress: str
    seconds: float
    gigabytes: float

    @property
    def json(self) -> Any:
        return json.loads(self.output)

    @property
    def cost(self) -> str:
        return f"{in_seconds(self.seconds)}, {self.gigabytes:.2f} GB"


def measured(*arguments: object, workspace: Path, program: str = "sentiflow") -> Measured:
    workspace.mkdir(parents=True, exist_ok=True)
    command, done, sizes = [BIN / program, *map(str, arguments)], threading.Event(), [0]

    def watch() -> None:
        while not done.wait(0.1):
            sizes.append(memory_of(process.pid))

    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=workspace, stdout=output, stderr=subprocess.PIPE, text=True
        )
        threading.Thread(target=watch, daemon=True).start()
        _, progress = process.communicate()
        seconds = time.perf_counter() - started
        done.set()
        if process.returncode:
            raise RuntimeError(f"{command} failed:\n{progress}")
        output.seek(0)
        return Measured(output.read(), progress, seconds, max(sizes) / 1e9)


def memory_of(pid: int) -> int:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
    return 0


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    started = time.perf_counter()
    return work(*arguments), time.perf_counter() - started


def in_seconds(seconds: float) -> str:
    return f"{seconds:,.{0 if seconds >= 10 else 1 if seconds >= 1 else 2}f} s"
