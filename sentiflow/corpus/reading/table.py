"""What every format is read into."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import polars as pl

from sentiflow.corpus.limits import MAX_COLUMNS
from sentiflow.errors import SentiflowError
from sentiflow.files import printable

CHUNK_ROWS = 20_000

_CHUNK_CHARACTERS = 8_000_000
_ORIGIN = pl.Schema({"file": pl.String, "line": pl.Int64, "given_side": pl.String})
_UNREADABLE = pl.Schema(
    {"file": pl.String, "line": pl.Int64, "reason": pl.String, "text": pl.String}
)


class Row(NamedTuple):
    line: int
    cells: Sequence[str]


class Unreadable(NamedTuple):
    line: int
    reason: str
    text: str


@dataclass(frozen=True)
class Table:
    cells: pl.DataFrame
    """Strings as they were typed. An empty cell is the empty string, never null."""
    origin: pl.DataFrame
    """Row for row: file, line, and given_side (train, validation, test or null)."""
    unreadable: pl.DataFrame
    """file, line, reason and text of each record that could not be made a row."""

    @classmethod
    def of(
        cls,
        file: str | Sequence[str],
        cells: pl.DataFrame,
        lines: Sequence[int],
        unreadable: Sequence[tuple[str, int, str, str]] = (),
    ) -> Self:
        files = [printable(file)] * len(lines) if isinstance(file, str) else [*map(printable, file)]
        origin = pl.DataFrame([files, lines, [None] * len(lines)], _ORIGIN, orient="col")
        return cls(cells, origin, pl.DataFrame(unreadable, _UNREADABLE, orient="row"))

    @classmethod
    def concat(cls, tables: Sequence[Self]) -> Self:
        return cls(
            pl.concat(table.cells for table in tables),
            pl.concat(table.origin for table in tables),
            pl.concat(table.unreadable for table in tables),
        )


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise SentiflowError(f"it has more than {MAX_COLUMNS:,} columns")


def in_chunks(
    file: str, names: Sequence[str], records: Iterable[Row | Unreadable]
) -> Iterator[Table]:
    """Gather one file's records into tables of bounded size."""
    chunk: list[Row | Unreadable] = []
    characters = 0
    for record in records:
        if len(chunk) == CHUNK_ROWS or characters > _CHUNK_CHARACTERS:
            yield _tabulate(file, names, chunk)
            chunk, characters = [], 0
        chunk.append(record)
        characters += sum(map(len, record.cells)) if isinstance(record, Row) else len(record.text)
    yield _tabulate(file, names, chunk)


def _tabulate(file: str, names: Sequence[str], records: Sequence[Row | Unreadable]) -> Table:
    rows = [record for record in records if isinstance(record, Row)]
    unreadable = [
        (printable(file), *record) for record in records if isinstance(record, Unreadable)
    ]
    cells = pl.DataFrame(
        pl.Series(name, [row.cells[index] for row in rows], pl.String)
        for index, name in enumerate(names)
    )
    return Table.of(file, cells, [row.line for row in rows], unreadable)
