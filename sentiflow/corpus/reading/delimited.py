"""CSV, TSV and their kin, down to a plain file with one text on each line."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from sentiflow.corpus.reading.decoding import read_lines, read_text
from sentiflow.corpus.reading.layout import HEAD_ROWS, Layout
from sentiflow.corpus.reading.quoting import split_rows
from sentiflow.corpus.reading.source import Source
from sentiflow.corpus.reading.table import Row, Table, in_chunks

_SEPARATORS = ",;\t|"
_PUNCTUATION = ",;"
_NO_SEPARATOR = "\x1f"
_WORDS = re.compile(f'[^{_SEPARATORS}"\n]+')
_DIALECT_SAMPLE_CHARACTERS = 64_000


def read_delimited(source: Source) -> Iterator[Table]:
    separator = _separator(source)
    head = _head(split_rows(read_lines(source), separator))
    spaced = separator != "\t" and all(map(_has_space_after_separators, head))
    rejoins = separator in _PUNCTUATION and not spaced
    if spaced:
        head = _head(split_rows(read_lines(source), separator, spaced=True))
    elif rejoins:
        head = max(head, [_rejoined(row, separator) for row in head], key=_rows_of_equal_width)
    layout = Layout.of(head)
    may_be_prose = spaced or (separator in _PUNCTUATION and source.suffix == ".txt")
    if not _is_table(layout, head, may_be_prose):
        return _read_whole_lines(source)
    rows = split_rows(read_lines(source), separator, spaced=spaced, is_row=layout.recognises)
    if rejoins:
        rows = _mend_wide_rows(rows, separator, len(layout.names))
    return in_chunks(source.name, layout.names, layout.arrange(rows))


def _separator(source: Source) -> str:
    import clevercsv

    sample = read_text(source, _DIALECT_SAMPLE_CHARACTERS)
    if len(sample) == _DIALECT_SAMPLE_CHARACTERS:
        sample = sample.rpartition("\n")[0]
    # CleverCSV favours cells of known types, which prose is not, so it gets the structure alone.
    dialect = clevercsv.Detector().detect(_WORDS.sub("a", sample) or "a", _SEPARATORS)
    return str(dialect.delimiter) if dialect and dialect.delimiter else _NO_SEPARATOR


def _head(rows: Iterator[Row]) -> list[Row]:
    return list(islice(rows, HEAD_ROWS))


def _has_space_after_separators(row: Row) -> bool:
    return len(row.cells) == 1 or all(row.cells[index].startswith(" ") for index in (1, -1))


def _rejoined(row: Row, separator: str) -> Row:
    """People type `Cheap, but slow,1` without quotes. The space shows that comma to be prose."""
    cells = [[row.cells[0]]]
    for cell in row.cells[1:]:
        if cell.startswith(" "):
            cells[-1].append(cell)
        else:
            cells.append([cell])
    return Row(row.line, [separator.join(parts) for parts in cells])


def _mend_wide_rows(rows: Iterable[Row], separator: str, width: int) -> Iterator[Row]:
    for row in rows:
        mended = _rejoined(row, separator) if len(row.cells) > width else row
        yield mended if len(mended.cells) == width else row


def _rows_of_equal_width(rows: list[Row]) -> int:
    return max(Counter(len(row.cells) for row in rows).values(), default=0)


def _is_table(layout: Layout, head: list[Row], may_be_prose: bool) -> bool:
    """Whether the separator parts columns, or is only the punctuation of one text per line."""
    if len(layout.names) == 1 or layout.header:
        return len(layout.names) > 1
    return 2 * _rows_of_equal_width(head) > len(head) and (bool(layout.shapes) or not may_be_prose)


def _read_whole_lines(source: Source) -> Iterator[Table]:
    def rows() -> Iterator[Row]:
        lines = read_lines(source)
        if source.suffix in (".csv", ".tsv"):
            # A spreadsheet quotes its cells even when there is only one column.
            return split_rows(lines, _NO_SEPARATOR)
        return (Row(number, [line.removesuffix("\n")]) for number, line in lines if line.strip())

    layout = Layout.of(_head(rows()))
    return in_chunks(source.name, layout.names, layout.arrange(rows()))
