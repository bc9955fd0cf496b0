"""From a file of unlabelled texts to the rows that are most worth a label."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from sentiflow.corpus.columns import find_text_column, name_key
from sentiflow.corpus.reading import read_chunks
from sentiflow.corpus.reviews import FIELD_PREFIX, check_field
from sentiflow.corpus.sampling import sample
from sentiflow.corpus.sheets import OWN_COLUMNS
from sentiflow.corpus.text_faults import SOMETHING_SAID
from sentiflow.errors import SentiflowError
from sentiflow.labelling.choice import most_instructive
from sentiflow.labelling.labelled import Labelled
from sentiflow.params import Params
from sentiflow.scoring.predictor import Predictor
from sentiflow.spreadsheet import MOST_CELL_CHARACTERS
from sentiflow.text.fingerprints import repeat_keys
from sentiflow.workspace import Workspace

_MOST_SCORED = 25_000
_CHOICES_PER_PICK = 10


@dataclass(frozen=True)
class Picks:
    read: int
    scored: int
    rows: pl.DataFrame
    """`text`, and the pool's other columns."""


def pick_from(
    pool: Path, text: str | None, count: int, workspace: Workspace, params: Params, model: Predictor
) -> Picks:
    corpus = Labelled.of(workspace, params).corpus
    read, column, open_rows = 0, None, pl.DataFrame()
    for chunk in read_chunks(pool):
        column = column or find_text_column(
            chunk.cells, option=text, remembered=params.columns.text
        )
        rows = _candidates(chunk.cells, column)
        check_field(rows.columns, params.split.group, pool.name)
        read += chunk.cells.height
        both = pl.concat([open_rows, rows.filter(corpus.could_train_on(rows))], how="diagonal")
        open_rows = sample(both, max(_MOST_SCORED, _CHOICES_PER_PICK * count))
    if open_rows.is_empty():
        raise SentiflowError(f"{pool.name} has no text that still needs a label")

    probabilities = model.predict(open_rows["text"]).probabilities
    picked = open_rows[most_instructive(open_rows["text"], probabilities, count)]
    return Picks(read, open_rows.height, picked.drop("repeat_key").rename(_heading))


def _candidates(cells: pl.DataFrame, column: str) -> pl.DataFrame:
    text = pl.col(column)
    usable = text.str.contains(SOMETHING_SAID) & (text.str.len_chars() <= MOST_CELL_CHARACTERS)
    rows = cells.filter(usable).rename(
        lambda name: "text" if name == column else FIELD_PREFIX + name
    )
    return rows.with_columns(repeat_key=repeat_keys(rows["text"]))


def _heading(column: str) -> str:
    """A column of the pool must not be taken for one of the sheet's own."""
    name = column.removeprefix(FIELD_PREFIX)
    clashes = name != column and name_key(name) in map(name_key, OWN_COLUMNS)
    return f"{name} in pool" if clashes else name
