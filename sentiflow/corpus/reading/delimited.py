"""CSV, TSV and their kin, down to a plain file with one text on each line."""

from collections.abc import Iterator
from itertools import islice

from sentiflow.corpus.reading.decoding import read_lines, read_text
from sentiflow.corpus.reading.layout import HEAD_ROWS, Layout
from sentiflow.corpus.reading.quoting import split_rows
from sentiflow.corpus.reading.source import Source
from sentiflow.corpus.reading.table import Row, Table, in_chunks

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_DIALECT_SAMPLE_CHARACTERS = 64_000
_SPREADSHEET_SUFFIXES = (".csv", ".tsv")


def read_delimited(source: Source) -> Iterator[Table]:
    separator = _separator(source)
    head = _head(_split(source, separator))
    layout = Layout.of(head)
    if _is_table(layout, head, separator):
        rows = split_rows(read_lines(source), separator, layout.recognises)
    else:
        layout = Layout.of(_head(_whole_lines(source)))
        rows = _whole_lines(source)
    return in_chunks(source.name, layout.names, layout.arrange(rows))


def _separator(source: Source) -> str:
    import clevercsv

    sample = read_text(source, _DIALECT_SAMPLE_CHARACTERS)
    if len(sample) == _DIALECT_SAMPLE_CHARACTERS:
        sample = sample.rpartition("\n")[0]
    dialect = clevercsv.Detector().detect(sample or "\n", delimiters=_SEPARATORS)
    return (dialect and dialect.delimiter) or _NO_SEPARATOR


def _split(source: Source, separator: str) -> Iterator[Row]:
    return split_rows(read_lines(source), separator, is_row=lambda _: False)


def _head(rows: Iterator[Row]) -> list[Row]:
    return list(islice(rows, HEAD_ROWS))


def _is_table(layout: Layout, head: list[Row], separator: str) -> bool:
    """Whether the separator parts columns, or is only the punctuation of one text per line."""
    width = len(layout.names)
    if width == 1 or layout.header:
        return width > 1
    full = [row.cells for row in head if len(row.cells) == width]
    if 2 * len(full) <= len(head):
        return False
    return separator == "\t" or bool(layout.shapes) or not any(c[1].startswith(" ") for c in full)


def _whole_lines(source: Source) -> Iterator[Row]:
    if source.suffix in _SPREADSHEET_SUFFIXES:
        return _split(source, _NO_SEPARATOR)
    lines = read_lines(source)
    return (Row(number, [line.removesuffix("\n")]) for number, line in lines if line.strip())
