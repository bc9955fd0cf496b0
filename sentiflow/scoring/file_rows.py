"""A file to be scored, as pieces that hold one row for each of its records."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import polars as pl

from sentiflow.arrays import Ints
from sentiflow.corpus.columns import find_text_column
from sentiflow.corpus.reading import read_chunks
from sentiflow.corpus.reading.source import explaining_failure, file_source
from sentiflow.scoring.blank_rows import BlankRows

STANDARD_STREAM = Path("-")

# Small enough to share among workers, and for the progress bar to move.
_PIECE_ROWS = 8_000
_ONE_RECORD_A_LINE = (".csv", ".tsv", ".tab", ".txt", ".jsonl", ".ndjson")


@dataclass(frozen=True)
class Piece:
    cells: pl.DataFrame
    text_column: str
    lines: pl.Series
    readable: pl.Series
    """A record that is not keeps its raw content in the text column, and gets no prediction."""

    @classmethod
    def of(cls, cells: pl.DataFrame, text_column: str, lines: pl.Series) -> Self:
        return cls(cells, text_column, lines, lines.is_not_null())

    @property
    def texts(self) -> pl.Series:
        return self.cells[self.text_column]

    def __getitem__(self, rows: slice | Ints) -> Self:
        return type(self)(self.cells[rows], self.text_column, self.lines[rows], self.readable[rows])

    def with_rows(self, lines: pl.Series, unreadable: pl.Series | None = None) -> Self:
        """Blank rows, or the given unreadable records, put in their places among these."""
        if lines.is_empty():
            return self
        raw = pl.repeat("", len(lines), eager=True) if unreadable is None else unreadable
        joined = type(self)(
            pl.concat([self.cells, raw.to_frame(self.text_column)], how="diagonal").fill_null(""),
            self.text_column,
            pl.concat([self.lines, lines]),
            self.readable.extend_constant(unreadable is None, len(lines)),
        )
        return joined[joined.lines.to_numpy().argsort(kind="stable")]


@contextmanager
def rereadable(path: Path) -> Iterator[Path]:
    """A file or a folder itself, and a copy of what comes through a pipe."""
    if path != STANDARD_STREAM and not path.is_fifo():
        yield path
        return
    with TemporaryDirectory() as scratch:
        copy = Path(scratch, "standard input" if path == STANDARD_STREAM else path.name)
        pipe = sys.stdin.buffer if path == STANDARD_STREAM else path.open("rb")
        with pipe, copy.open("wb") as stream:
            shutil.copyfileobj(pipe, stream)
        yield copy


def read_pieces(path: Path, option: str | None, remembered: str | None) -> Iterator[Piece]:
    """At least one piece, so that even a file with no rows has its columns written out."""
    chunks = read_chunks(path)
    first = next(chunks)
    text = find_text_column(first.cells, option=option, remembered=remembered)
    blank = BlankRows.of(path, first)
    for chunk in chain([first], chunks):
        piece = Piece.of(chunk.cells, text, chunk.origin["line"])
        piece = piece.with_rows(chunk.unreadable["line"], chunk.unreadable["text"])
        if blank:
            piece = piece.with_rows(blank.before(piece.lines, piece.texts))
        for start in range(0, len(piece.lines) or 1, _PIECE_ROWS):
            yield piece[start : start + _PIECE_ROWS]
    if blank and len(last_lines := blank.at_end()):
        yield piece[:0].with_rows(last_lines)


def last_line(path: Path) -> int | None:
    """The line on which the file ends, where that is cheap to know."""
    if path.is_file() and path.suffix.lower() == ".parquet":
        with suppress(pl.exceptions.PolarsError):  # the reader says what is wrong with it
            return int(pl.scan_parquet(path, glob=False).select(pl.len()).collect().item())
    if path.is_file() and path.suffix.lower() in _ONE_RECORD_A_LINE:
        with explaining_failure(path.name):
            return sum(block.count(b"\n") for block in file_source(path, path.name).blocks())
    return None
