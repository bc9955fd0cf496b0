"""Measure, and write the tables of docs/benchmarks.md.

python benchmarks/bench.py [PART...]
"""

import os
import platform
import re
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import psutil

from sentiflow.privacy import silence_telemetry

PAGE = Path(__file__).parents[1] / "docs" / "benchmarks.md"
PARTS = {
    "imdb": "imdb.tables",
    "sets": "other_sets.tables",
    "small": "whole_runs.small",
    "large": "whole_runs.large",
    "commands": "every_command.tables",
    "http": "http_speed.tables",
    "labelling": "labelling.tables",
    "gate": "gate.tables",
}


def measure(part: str) -> None:
    silence_telemetry()
    _publish("hardware", _hardware())
    module, function = PARTS[part].split(".")
    with tempfile.TemporaryDirectory() as scratch:
        tables = getattr(import_module(module), function)(Path(scratch))
    for name, (headings, *rows) in tables.items():
        lines = [headings, ["---"] * len(headings), *rows]
        table = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
        print(table, end="\n\n")
        _publish(name, table)


def _publish(name: str, text: str) -> None:
    start, end = f"<!-- {name} -->", "<!-- end -->"
    before, _, rest = PAGE.read_text(encoding="utf-8").partition(start)
    PAGE.write_text(f"{before}{start}\n\n{text}\n\n{rest[rest.index(end) :]}", encoding="utf-8")


def _hardware() -> str:
    about = Path("/proc/cpuinfo").read_text()
    chip = re.findall(r"model name\s*: (.*)|$", about)[0] or platform.machine()
    vnni = "with" if "vnni" in about else "without"
    cores, memory = len(os.sched_getaffinity(0)), psutil.virtual_memory().total / 2**30
    return (
        f"Measured on {cores} cores ({chip}, {vnni} VNNI, which speeds up the encoder), "
        f"{memory:.0f} GB, Python {platform.python_version()}."
    )


if __name__ == "__main__":
    chosen = sys.argv[1:] or list(PARTS)
    if unknown := set(chosen) - set(PARTS):
        sys.exit(f"not a part: {', '.join(sorted(unknown))}. Choose from {', '.join(PARTS)}.")
    if len(chosen) == 1:
        measure(*chosen)
    else:  # a process each, so that none inherits another's threads or memory
        for each in chosen:
            subprocess.run([sys.executable, __file__, each], check=True)
