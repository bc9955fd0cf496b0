"""The folder into which people and programs drop new labelled files."""

import os
import time
from contextlib import suppress
from pathlib import Path

import psutil

from sentiflow.files import files_in

_UNFINISHED_PREFIXES = (".", "~")
_UNFINISHED_SUFFIXES = (".crdownload", ".filepart", ".part", ".partial", ".swp", ".tmp")


def look_into(inbox: Path, settle_seconds: float) -> tuple[list[Path], list[Path]]:
    """The files and folders that are complete, oldest first; and those still being written."""
    entries = [
        entry
        for entry in inbox.iterdir()
        if not entry.name.startswith(_UNFINISHED_PREFIXES)
        and not entry.name.lower().endswith(_UNFINISHED_SUFFIXES)
    ]
    being_written, changed = _open_for_writing(), {}
    for entry in entries:
        with suppress(FileNotFoundError):  # renamed or removed as we look
            files = [entry, *files_in(entry)]
            busy = any(os.path.realpath(file) in being_written for file in files)
            # ctime, because a copy can keep the modification time of its original.
            changed[entry] = float("inf") if busy else max(file.stat().st_ctime for file in files)
    ordered, settled = sorted(changed, key=lambda e: (changed[e], e)), time.time() - settle_seconds
    ready = [entry for entry in ordered if changed[entry] <= settled]
    return ready, ordered[len(ready) :]


def _open_for_writing() -> set[str]:
    """As far as this user can see. Only Linux tells the mode, so elsewhere any open file counts."""
    return {
        file.path
        for process in psutil.process_iter(["open_files"])
        for file in process.info["open_files"] or []
        if getattr(file, "mode", "w") != "r"
    }
