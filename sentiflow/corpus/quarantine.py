"""Deliveries that failed their checks: kept with the reasons, and out of the pipeline's sight."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from sentiflow.files import digest_of_values, read_json, write_json
from sentiflow.spreadsheet import as_typed, write_sheet
from sentiflow.text.fingerprints import text_keys
from sentiflow.workspace import Workspace

_REPORT = "report.json"


def quarantine_folder(workspace: Workspace, digest: str) -> Path:
    return workspace.quarantine / digest


def hold(workspace: Workspace, digest: str, report: dict[str, Any], rows: pl.DataFrame) -> None:
    folder = quarantine_folder(workspace, digest)
    folder.mkdir(parents=True, exist_ok=True)
    write_sheet(rows.select("file", "line", "text", "label"), folder / "rows.csv")
    write_json(folder / _REPORT, report | {"texts": _digest_of_texts(rows)})


def is_held(workspace: Workspace, digest: str) -> bool:
    return (quarantine_folder(workspace, digest) / _REPORT).exists()


def release(workspace: Workspace, digest: str, rows: pl.DataFrame) -> None:
    """This file was accepted. It also settles a held one that had the same texts.

    That one is only marked, because the inbox may still hold it and must go on passing it over.
    """
    shutil.rmtree(quarantine_folder(workspace, digest), ignore_errors=True)
    held = _reports(workspace)
    texts = held and _digest_of_texts(rows)
    for path, report in held.items():
        if report.get("texts") == texts:
            write_json(path, report | {"mended": True})


def list_quarantine(workspace: Workspace) -> list[dict[str, Any]]:
    reports = [report for report in _reports(workspace).values() if not report.get("mended")]
    shown = ("source", "quarantined_at", "reasons", "details")
    listing = [{key: report[key] for key in shown} for report in reports]
    return sorted(listing, key=lambda report: report["quarantined_at"])


def _reports(workspace: Workspace) -> dict[Path, dict[str, Any]]:
    return {path: read_json(path) for path in workspace.quarantine.glob(f"*/{_REPORT}")}


def _digest_of_texts(rows: pl.DataFrame) -> str:
    keys = text_keys(as_typed(rows["text"].fill_null("")))
    return digest_of_values(np.unique(keys).tolist())
