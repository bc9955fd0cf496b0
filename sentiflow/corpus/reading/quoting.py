"""Lines to cells, such that a stray quote never swallows the rows after it."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from sentiflow.corpus.limits import MAX_LINE_CHARACTERS, MAX_LINES_IN_A_CELL
from sentiflow.corpus.reading.table import Row

_Line = tuple[int, str]

# A file with this many true multi-line cells was written by a program that quotes properly.
_CELLS_TO_EARN_TRUST = 20


class _Feed:
    """Hands lines to the parser, and can take back all but the first of a record's lines."""

    def __init__(self, lines: Iterator[_Line]) -> None:
        self._lines = lines
        self._taken_back: list[_Line] = []
        self.record: list[_Line] = []

    def __iter__(self) -> Iterator[str]:
        while len(self.record) < MAX_LINES_IN_A_CELL:
            line = self._taken_back.pop() if self._taken_back else next(self._lines, None)
            if line is None:
                return
            self.record.append(line)
            yield line[1]

    def take_back(self) -> None:
        self._taken_back += reversed(self.record[1:])


def split_rows(
    lines: Iterator[_Line],
    separator: str,
    *,
    spaced: bool = False,
    is_row: Callable[[Sequence[str]], bool] = lambda _: False,
) -> Iterator[Row]:
    """Parse quoted cells strictly. Where that fails, the first line's odd quotes are just text.

    Two stray quotes can also pair up into a valid cell: `is_row` exposes the rows inside it.
    `spaced` says that a space follows each separator. Blank rows are left out.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    feed = _Feed(lines)
    new_parser = partial(
        csv.reader, feed, delimiter=separator, skipinitialspace=spaced, strict=True
    )
    parser = new_parser()
    multi_line_cells = 0
    while True:
        feed.record.clear()
        try:
            cells = next(parser)
            if len(feed.record) > 1 and multi_line_cells < _CELLS_TO_EARN_TRUST:
                _check_no_rows_inside(feed.record, separator, is_row)
                multi_line_cells += 1
        except StopIteration:
            return
        except csv.Error:
            feed.take_back()
            parser = new_parser()
            cells = _split_leniently(feed.record[0][1], separator)
        if any(map(str.strip, cells)):
            yield Row(feed.record[0][0], cells)


def _check_no_rows_inside(
    record: Sequence[_Line], separator: str, is_row: Callable[[Sequence[str]], bool]
) -> None:
    # Around a true multi-line cell, only the first or the last line can pass for a row.
    lines = [line for _, line in record if not line.isspace()]
    rows = sum(is_row(line.split(separator)) for line in lines)
    if rows > 1 and 2 * rows > len(lines):
        raise csv.Error("the quoted cell is made of rows")


def _split_leniently(line: str, separator: str) -> list[str]:
    """A cell is quoted only if it closes properly. Databases write its inner quotes as `\\"`."""
    mark = re.escape(separator)
    cell = rf'(?:"((?:\\"|""|[^"])*+)"|([^{mark}]*)){mark}'
    found = re.findall(cell, line.removesuffix("\n") + separator)
    return [re.sub(r'[\\"]"', '"', quoted) or bare for quoted, bare in found]
