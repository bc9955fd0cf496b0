"""Files that people will open in a spreadsheet."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import polars as pl
import polars.selectors as cs

from sentiflow.errors import SentiflowError

MOST_CELL_CHARACTERS = 32_767

_ANY_FORMULA = r"^\s*[=+\-@]"
# Narrower, for data that must otherwise stay as typed: "@shop thanks" and "- quiet" run nothing.
ACTIVE_FORMULA = r"^\s*(?:=|[+\-@](?s:.)*[(|])"

_NUMBER = r"^[+-]?[0-9]*[.,]?[0-9]+(?:[eE][+-]?[0-9]+)?$"


def as_plain_text(frame: pl.DataFrame, formula: str = _ANY_FORMULA) -> pl.DataFrame:
    """Put an apostrophe before whatever a spreadsheet would run as a formula."""
    cell = cs.string().as_expr()
    is_formula = cell.str.contains(formula) & ~cell.str.contains(_NUMBER)
    defused = pl.when(is_formula).then("'" + cell).otherwise(cell).name.keep()
    headings = pl.DataFrame([frame.columns]).select(defused).to_series()
    return frame.with_columns(defused).rename(dict(zip(frame.columns, headings, strict=True)))


def as_typed(cells: pl.Series) -> pl.Series:
    """Without the apostrophes that `as_plain_text` added."""
    return cells.str.replace(f"^'({_ANY_FORMULA.removeprefix('^')})", "$1")


def write_sheet(frame: pl.DataFrame, path: Path) -> None:
    # Without the byte-order mark, Excel does not read UTF-8.
    as_plain_text(frame).write_csv(path, include_bom=True)


def write_workbook(
    rows: Iterable[Sequence[Any]],
    stream: IO[bytes],
    lay_out: Callable[[Any, Any], None] | None = None,
) -> None:
    """One sheet, a row at a time, in which every string is stored as text."""
    from xlsxwriter import Workbook

    with (
        TemporaryDirectory() as scratch,
        Workbook(stream, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}) as book,
    ):
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        if lay_out:
            lay_out(book, sheet)
        for number, row in enumerate(rows):
            if any(_write_cell(sheet, number, column, cell) for column, cell in enumerate(row)):
                raise SentiflowError(
                    f"row {number + 1:,} does not fit in a workbook, which holds "
                    f"{sheet.xls_rowmax:,} rows and {sheet.xls_strmax:,} characters in a cell; "
                    "write .csv or .parquet instead"
                )


def _write_cell(sheet: Any, row: int, column: int, cell: Any) -> Any:
    """XlsxWriter's status, which is 0 if the cell fits."""
    if not (cell and isinstance(cell, str)):
        return sheet.write(row, column, cell)
    # Written whole, such a string would be taken for the workbook's own markup.
    if cell.startswith("<r>") and cell.endswith("</r>"):
        return sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
    return sheet.write_string(row, column, cell)
