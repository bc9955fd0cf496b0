"""The reader skips blank lines. In a text file of one column they are rows, and keep the count."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import polars as pl

from sentiflow.corpus.columns import positional_name
from sentiflow.corpus.reading import Table
from sentiflow.corpus.reading.decoding import read_lines, read_text
from sentiflow.corpus.reading.json_records import is_json
from sentiflow.corpus.reading.source import open_path

_TEXT_SUFFIXES = ("", ".csv", ".tsv", ".txt")


@dataclass
class BlankRows:
    next_line: int
    end: int

    @classmethod
    def of(cls, path: Path, first: Table) -> Self | None:
        if first.cells.width != 1 or set(first.origin["file"]) != {path.name}:
            return None
        with open_path(path) as file:
            if file.suffix not in _TEXT_SUFFIXES or file.read(4) in (b"PAR1", b"PK\x03\x04"):
                return None
            if is_json(read_text(file, 4096).lstrip()):
                return None
            top = next(number for number, line in read_lines(file) if line.strip())
            has_header = first.cells.columns != [positional_name(1)]
            return cls(top + 1 if has_header else 1, sum(1 for _ in read_lines(file)) + 1)

    def before(self, lines: pl.Series, texts: pl.Series) -> pl.Series:
        """The blank lines up to the last of these rows, which follow those of the call before."""
        ends = lines + texts.str.count_matches("\n", literal=True) + 1
        starts = pl.concat([pl.Series([self.next_line]), ends])
        self.next_line = starts[-1]
        return pl.int_ranges(starts[:-1], lines, eager=True).explode(empty_as_null=False)

    def at_end(self) -> pl.Series:
        return pl.int_range(self.next_line, self.end, eager=True)
