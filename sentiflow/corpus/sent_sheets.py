"""This machine's memory of the sheets that it wrote, for one that returns without its mark."""

import polars as pl

from sentiflow.corpus.corpus import Corpus
from sentiflow.corpus.sheets import CHECK, TASK
from sentiflow.files import replacing
from sentiflow.parquet import read_rows, write_rows
from sentiflow.text.fingerprints import repeat_keys
from sentiflow.workspace import Workspace

_SHARE_OF_A_SHEET = 0.5


def remember_sheet(workspace: Workspace, texts: pl.Series, task: str) -> None:
    sent = pl.DataFrame({"key": repeat_keys(texts), TASK: task})
    if workspace.sent_sheets.exists():
        sent = pl.concat([read_rows(workspace.sent_sheets), sent])
    with replacing(workspace.sent_sheets) as draft:
        write_rows(sent.unique("key", keep="last"), draft)


def marked_if_sent(workspace: Workspace, rows: pl.DataFrame, corpus: Corpus) -> pl.DataFrame:
    """If most texts went out on a sheet, those that still await an answer get their task back.

    A few such texts say nothing: any export of the pool has them, and is a fair sample.
    """
    is_marked = TASK in rows.columns and rows[TASK].count()
    if is_marked or not workspace.sent_sheets.exists():
        return rows
    task = pl.col("repeat_key").replace_strict(*read_rows(workspace.sent_sheets), default=None)
    was_sent = task.is_not_null().filter(pl.col("repeat_key").is_first_distinct())
    is_sheet = was_sent.mean().over("given_side") > _SHARE_OF_A_SHEET
    checked, labelled = (
        pl.col("text_key").is_in(each["text_key"].implode())
        for each in (corpus.audited.answers, corpus.filed)
    )
    is_answered = pl.when(task == CHECK).then(checked).otherwise(labelled)
    tasks = rows.select(pl.when(is_sheet & ~is_answered).then(task).alias(TASK))[TASK]
    return rows.with_columns(tasks) if tasks.count() else rows
