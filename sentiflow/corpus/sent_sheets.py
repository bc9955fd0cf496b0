"""This machine's memory of the sheets that it wrote, for one that returns without its mark."""

import polars as pl

from sentiflow.corpus.sheets import CHECK, TASK
from sentiflow.files import replacing
from sentiflow.parquet import read_rows, write_rows
from sentiflow.text.fingerprints import repeat_keys
from sentiflow.workspace import Workspace

_SHARE_OF_A_SHEET = 0.9


def remember_sheet(workspace: Workspace, texts: pl.Series, task: str) -> None:
    sent = pl.DataFrame({"key": repeat_keys(texts), TASK: task})
    if workspace.sent_sheets.exists():
        sent = pl.concat([read_rows(workspace.sent_sheets), sent])
    with replacing(workspace.sent_sheets) as draft:
        write_rows(sent.unique("key", keep="last"), draft)


def marked_if_sent(workspace: Workspace, rows: pl.DataFrame) -> pl.DataFrame:
    """The rows with the task that they went out with.

    Any export holds texts that went out to be checked: they are answers only if it has little else.
    """
    if not workspace.sent_sheets.exists():
        return rows
    sent = read_rows(workspace.sent_sheets)
    tasks = pl.Series(TASK, repeat_keys(rows["text"])).replace_strict(*sent, default=None)
    own = rows.get_column(TASK, default=tasks.clear(len(tasks)))
    if own.fill_null(tasks).count() < _SHARE_OF_A_SHEET * len(tasks):
        tasks = tasks.set((tasks == CHECK) | rows["given_side"].is_not_null(), None)
    return rows.with_columns(own.fill_null(tasks)) if tasks.count() else rows
