"""Point a workspace at this installation: a launcher for DVC to call, and links for it to watch."""

import shlex
import sys
from pathlib import Path

import sentiflow
from sentiflow.files import replacing
from sentiflow.params import Params
from sentiflow.workspace import Workspace


def run(workspace: Workspace, params: Params) -> None:
    link_installation(workspace)


def link_installation(workspace: Workspace) -> None:
    with replacing(workspace.local / "bin" / "sentiflow") as launcher:
        launcher.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m sentiflow "$@"\n')
        launcher.chmod(0o755)
    for name, module_file in {"library": sentiflow.__file__, "tasks": __file__}.items():
        with replacing(workspace.local / name) as link:
            link.symlink_to(Path(module_file).parent)
    # Git does not keep empty folders, and DVC needs every dependency to exist.
    for folder in (workspace.batches, workspace.outages):
        folder.mkdir(parents=True, exist_ok=True)
