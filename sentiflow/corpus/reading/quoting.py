"""Lines to cells, such that a stray quote never swallows the rows after it."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence

from sentiflow.corpus.limits import MAX_LINE_CHARACTERS
from sentiflow.corpus.reading.table import Row

_Line = tuple[int, str]


class _Rewindable:
    """Feeds lines to the parser, and can take back all but the first of a record's lines."""

    def __init__(self, lines: Iterator[_Line]) -> None:
        self._lines = lines
        self._returned: list[_Line] = []
        self.record: list[_Line] = []

    def __iter__(self) -> Iterator[str]:
        while line := self._returned.pop() if self._returned else next(self._lines, None):
            self.record.append(line)
            yield line[1]

    def rewind(self) -> None:
        self._returned += reversed(self.record[1:])


def split_rows(
    lines: Iterator[_Line], separator: str, is_row: Callable[[Sequence[str]], bool]
) -> Iterator[Row]:
    """Parse quoted cells strictly. Where that fails, the first line's quotes are just text.

    Two stray quotes can also pair up into a valid cell. `is_row` exposes the rows inside it.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    feed = _Rewindable(lines)
    reader = csv.reader(feed, delimiter=separator, strict=True)
    while True:
        feed.record.clear()
        try:
            cells = next(reader, None)
            if cells is None:
                return
            sound = len(feed.record) == 1 or not _swallows_rows(feed.record, separator, is_row)
        except csv.Error:
            sound = False
        number, line = feed.record[0]
        if not sound or cells is None:
            feed.rewind()
            reader = csv.reader(feed, delimiter=separator, strict=True)
            cells = _split_leniently(line, separator)
        if any(map(str.strip, cells)):
            yield Row(number, cells)


def _swallows_rows(
    record: Sequence[_Line], separator: str, is_row: Callable[[Sequence[str]], bool]
) -> bool:
    # In a true multi-line cell, only the first or the last line can pass for a row.
    lines = [line for _, line in record if not line.isspace()]
    rows = sum(is_row(line.split(separator)) for line in lines)
    return rows > 1 and 2 * rows > len(lines)


def _split_leniently(line: str, separator: str) -> list[str]:
    mark = re.escape(separator)
    cell = rf'(?:"((?:[^"]|"")*+)"|([^{mark}]*)){mark}'
    found = re.findall(cell, line.removesuffix("\n") + separator)
    return [quoted.replace('""', '"') or bare for quoted, bare in found]
