"""This machine's memory of the sheets that it wrote, for one that returns without its mark."""

import polars as pl

from sentiflow.corpus.sheets import LABEL, TASK
from sentiflow.files import replacing
from sentiflow.parquet import read_rows, write_rows
from sentiflow.text.fingerprints import repeat_keys
from sentiflow.workspace import Workspace

_SHARE_OF_A_SHEET = 0.9


def remember_sheet(workspace: Workspace, texts: pl.Series, task: str) -> None:
    sent = pl.DataFrame({"key": repeat_keys(texts), TASK: task})
    if workspace.sent_sheets.exists():
        sent = pl.concat([read_rows(workspace.sent_sheets), sent]).unique("key", keep="last")
    with replacing(workspace.sent_sheets) as draft:
        write_rows(sent, draft)


def marked_if_sent(workspace: Workspace, rows: pl.DataFrame) -> pl.DataFrame:
    """The rows with their task, if nearly all of them went out on a sheet."""
    if TASK in rows.columns or rows.is_empty() or not workspace.sent_sheets.exists():
        return rows
    sent = read_rows(workspace.sent_sheets)
    tasks = pl.Series(TASK, repeat_keys(rows["text"])).replace_strict(*sent, default=None)
    is_sheet = tasks.count() >= _SHARE_OF_A_SHEET * len(tasks)
    return rows.with_columns(tasks.fill_null(LABEL)) if is_sheet else rows
