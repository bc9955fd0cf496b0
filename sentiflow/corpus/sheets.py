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
"""The column of a batch that says which kind of sheet a row came on; null for other rows."""
IS_CHECK = pl.col(TASK).eq_missing(CHECK)
REPLACES = "replaces"
"""The column of a batch that lists the labels which an audit's answer found wrong."""


def has_sheet_headings(names: Iterable[str]) -> bool:
    return set(map(name_key, OWN_COLUMNS)) <= set(map(name_key, names))


def task_column(names: Iterable[str]) -> str | None:
    return next((name for name in names if name_key(name) == name_key(TASK_HEADING)), None)


def tasks(cells: pl.Series) -> pl.Series:
    """A row without a mark is an ordinary one: a sheet may be pasted into a larger file."""
    marks = cells.str.strip_chars().str.to_lowercase().alias(TASK)
    return marks.replace_strict({CHECK: CHECK, LABEL: LABEL}, default=None)
