"""JSON documents and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from sentiflow.corpus.reading.decoding import open_text, read_lines, read_text
from sentiflow.corpus.reading.json_shapes import TOO_DEEP, flatten, records_of
from sentiflow.corpus.reading.source import Source
from sentiflow.corpus.reading.table import Row, Table, Unreadable, check_width, in_chunks
from sentiflow.errors import SentiflowError

_Record = tuple[int, dict[str, str]]

_START = re.compile(r'\{\s*["}]|\[\s*(?:[{\[]|\]\s*$|"(?:[^"\\]|\\.)*"\s*(?:,|\]\s*$))|\{\'')
_PROBED_LINES = 3
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def is_json(start: str) -> bool:
    return bool(_START.match(start))


def read_json(source: Source) -> Iterator[Table]:
    """In a document, a row's line is its number among the records."""
    try:
        if _has_a_record_per_line(source):
            # Any line may bring a new key, so a first pass finds the columns.
            names, records = _keys(_line_records(source)), _line_records(source)
        else:
            document = list(_document_records(read_text(source)))
            names, records = _keys(document), iter(document)
        yield from in_chunks(source.name, names, map(partial(_as_row, names), records))
    except RecursionError as error:
        raise SentiflowError(TOO_DEEP) from error


def _has_a_record_per_line(source: Source) -> bool:
    with open_text(source) as text:
        lines = list(islice(filter(str.strip, text), _PROBED_LINES))
    if len(lines) < 2 or lines[0].lstrip().startswith("["):
        return False
    return any(line.startswith("{") and line.rstrip().endswith("}") for line in lines)


def _line_records(source: Source) -> Iterator[_Record | Unreadable]:
    for number, line in read_lines(source):
        if line.strip():
            try:
                yield number, flatten(_DECODER.decode(line))
            except ValueError:
                yield Unreadable(number, "not valid JSON", line.rstrip("\n"))


def _document_records(text: str) -> Iterator[_Record | Unreadable]:
    try:
        document = _DECODER.decode(text)
    except ValueError as error:
        raise SentiflowError(f"it is not valid JSON ({error})") from error
    for number, value in enumerate(records_of(document), 1):
        yield number, flatten(value)


def _keys(records: Iterable[_Record | Unreadable]) -> list[str]:
    keys: dict[str, str] = {}
    for record in records:
        if not isinstance(record, Unreadable):
            keys |= record[1]
            check_width(len(keys))
    return list(keys) or ["text"]


def _as_row(names: list[str], record: _Record | Unreadable) -> Row | Unreadable:
    if isinstance(record, Unreadable):
        return record
    line, cells = record
    return Row(line, [cells.get(name, "") for name in names])
