"""Deliveries that failed their checks: kept with the reasons, and out of the pipeline's sight."""

import shutil
from pathlib import Path
from typing import Any

import polars as pl

from sentiflow.files import read_json, write_json
from sentiflow.spreadsheet import write_sheet
from sentiflow.workspace import Workspace

_REPORT = "report.json"


def quarantine_folder(workspace: Workspace, digest: str) -> Path:
    return workspace.quarantine / digest


def hold(workspace: Workspace, digest: str, report: dict[str, Any], rows: pl.DataFrame) -> None:
    folder = quarantine_folder(workspace, digest)
    folder.mkdir(parents=True, exist_ok=True)
    write_sheet(rows.select("file", "line", "text", "label"), folder / "rows.csv")
    write_json(folder / _REPORT, report)


def is_held(workspace: Workspace, digest: str) -> bool:
    return (quarantine_folder(workspace, digest) / _REPORT).exists()


def release(workspace: Workspace, digest: str) -> None:
    shutil.rmtree(quarantine_folder(workspace, digest), ignore_errors=True)


def list_quarantine(workspace: Workspace) -> list[dict[str, Any]]:
    reports = [read_json(path) for path in workspace.quarantine.glob(f"*/{_REPORT}")]
    shown = ("source", "quarantined_at", "reasons", "details")
    listing = [{key: report[key] for key in shown} for report in reports]
    return sorted(listing, key=lambda report: report["quarantined_at"])
