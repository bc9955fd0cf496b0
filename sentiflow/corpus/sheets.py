"""Sheets that `audit` and `label-next` wrote, on their way back with labels.

Their rows were chosen for being hard. They would look like a batch of shuffled labels, and as
test rows they would make every model look worse than it is.
"""

from collections.abc import Iterable

import polars as pl

from sentiflow.corpus.columns import name_key

TASK_HEADING = "sentiflow task"
CHECK, LABEL = "check the label", "give a label"
OWN_COLUMNS = ("text", "label", TASK_HEADING)

TASK = "task"
"""The column of a batch that says which kind of sheet a row came on."""


def task_column(names: Iterable[str]) -> str | None:
    return next((name for name in names if name_key(name) == name_key(TASK_HEADING)), None)


def tasks(cells: pl.Series) -> pl.Series:
    """A row that was added to the sheet by hand is a new one."""
    is_check = cells.str.strip_chars().str.to_lowercase() == CHECK
    return is_check.replace_strict({True: CHECK, False: LABEL}, return_dtype=pl.String).alias(TASK)
