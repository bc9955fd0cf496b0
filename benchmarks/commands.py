"""Run `sentiflow` as a user would, and measure the time and the memory of all its processes."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

DATA = Path(__file__).parents[2] / "shared" / "data"
IMDB = DATA / "aclImdb.tar.gz"


@dataclass(frozen=True)
class Measured:
    output: str
    seconds: float
    gigabytes: float

    @property
    def json(self) -> Any:
        return json.loads(self.output)

    @property
    def cost(self) -> str:
        return f"{self.seconds:.{1 if self.seconds > 1 else 2}f} s, {self.gigabytes:.2f} GB"


def measured(*arguments: object, workspace: Path, program: str = "sentiflow") -> Measured:
    workspace.mkdir(parents=True, exist_ok=True)
    command = [Path(sys.executable).with_name(program), *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(command, cwd=workspace, stdout=output)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.02)
        seconds = time.perf_counter() - started
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        return Measured(output.read(), seconds, peak / 1e9)
