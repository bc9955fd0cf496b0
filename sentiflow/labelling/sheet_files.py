"""Write a sheet for a colleague to fill in."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from sentiflow.corpus.sent_sheets import remember_sheet
from sentiflow.corpus.sheets import TASK_HEADING
from sentiflow.errors import SentiflowError
from sentiflow.files import replacing
from sentiflow.spreadsheet import MOST_CELL_CHARACTERS, write_sheet, write_workbook
from sentiflow.workspace import Workspace

_SUFFIXES = (".xlsx", ".csv")


def sheet_path(folder: Path, name: str, asked: Path | None) -> Path:
    """Never an existing file: it may hold a day of someone's labels."""
    if asked is None:
        names = (f"{name}{f'-{number}' * (number > 1)}.xlsx" for number in range(1, 10**6))
        return next(folder / each for each in names if not (folder / each).exists())
    if asked.suffix.lower() not in _SUFFIXES:
        raise SentiflowError(f"the sheet {asked} must end in {' or '.join(_SUFFIXES)}")
    if asked.exists():
        raise SentiflowError(f"{asked} exists, and may have been filled in; name a new file")
    return asked


def write_label_sheet(
    workspace: Workspace, rows: pl.DataFrame, task: str, labels: Sequence[str], path: Path
) -> None:
    blank = pl.lit(None, pl.String).alias("label")
    fitting = rows.with_columns(pl.col(pl.String).str.head(MOST_CELL_CHARACTERS))
    sheet = fitting.select("text", blank, pl.exclude("text"), pl.lit(task).alias(TASK_HEADING))
    with replacing(path) as draft:
        if path.suffix.lower() == ".csv":
            write_sheet(sheet, draft)
        else:
            with draft.open("wb") as stream:
                cells = [sheet.columns, *sheet.iter_rows()]
                write_workbook(cells, stream, partial(_lay_out, sheet, labels))
    remember_sheet(workspace, rows["text"], task)


def _lay_out(sheet: pl.DataFrame, labels: Sequence[str], book: Any, page: Any) -> None:
    top = {"valign": "top", "num_format": "@"}
    page.set_row(0, None, book.add_format({"bold": True}))
    page.set_column(0, 0, 100, book.add_format(top | {"text_wrap": True}))
    page.set_column(1, 1, 16, book.add_format(top | {"bg_color": "#fff6d6"}))
    page.set_column(2, sheet.width - 1, 16, book.add_format({"valign": "top"}))
    menu = book.add_worksheet("labels")
    menu.hide()
    for row, label in enumerate(labels):
        menu.write_string(row, 0, label)
    choices = {"validate": "list", "source": f"=labels!$A$1:$A${len(labels)}"}
    page.data_validation(1, 1, sheet.height, 1, choices | {"error_type": "warning"})
