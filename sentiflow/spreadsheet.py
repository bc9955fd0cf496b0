"""CSV files that people will open in a spreadsheet."""

from pathlib import Path

import polars as pl
import polars.selectors as cs

_NUMBER = r"^[+-]?[0-9]*[.,]?[0-9]+(?:[eE][+-]?[0-9]+)?$"


def as_plain_text(frame: pl.DataFrame) -> pl.DataFrame:
    """Put an apostrophe before whatever a spreadsheet would run as a formula."""
    cell = cs.string().as_expr()
    is_formula = cell.str.contains(r"^\s*[=+\-@]") & ~cell.str.contains(_NUMBER)
    return frame.with_columns(pl.when(is_formula).then("'" + cell).otherwise(cell).name.keep())


def write_sheet(frame: pl.DataFrame, path: Path) -> None:
    # Without the byte-order mark, Excel does not read UTF-8.
    as_plain_text(frame).write_csv(path, include_bom=True)
