"""JSON documents and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from sentiflow.corpus.limits import MAX_JSON_DEPTH
from sentiflow.corpus.reading.decoding import open_text, read_lines, read_text
from sentiflow.corpus.reading.source import Source
from sentiflow.corpus.reading.table import Row, Table, Unreadable, check_width, in_chunks
from sentiflow.errors import SentiflowError

_Record = tuple[int, dict[str, str]]

_START = re.compile(r'\{\s*["}]|\[\s*(?:[{\[]|\]\s*$|"(?:[^"\\]|\\.)*"\s*(?:,|\]\s*$))|\{\'')
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_TOO_DEEP = f"its JSON is nested more than {MAX_JSON_DEPTH} levels deep"
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def is_json(start: str) -> bool:
    return bool(_START.match(start))


def read_json(source: Source) -> Iterator[Table]:
    """Nested keys are named `outer.inner`. In a document, a row's line is its number."""
    try:
        if _has_a_record_per_line(source):
            # Any line may bring a new key, so a first pass finds the columns.
            names, records = _keys(_line_records(source)), _line_records(source)
        else:
            document = list(_document_records(read_text(source)))
            names, records = _keys(document), iter(document)
        yield from in_chunks(source.name, names, map(partial(_as_row, names), records))
    except RecursionError as error:
        raise SentiflowError(_TOO_DEEP) from error


def _has_a_record_per_line(source: Source) -> bool:
    with open_text(source) as text:
        lines = list(islice(filter(str.strip, text), 3))
    whole_objects = [line for line in lines if line[0] == "{" and line.rstrip().endswith("}")]
    return len(lines) > 1 and lines[0].lstrip()[0] == "{" and bool(whole_objects)


def _line_records(source: Source) -> Iterator[_Record | Unreadable]:
    for number, line in read_lines(source):
        if line.strip():
            try:
                yield number, _flatten(_DECODER.decode(line.strip().removesuffix(",")))
            except ValueError:
                yield Unreadable(number, "not valid JSON", line.rstrip("\n"))


def _document_records(text: str) -> Iterator[_Record | Unreadable]:
    try:
        document = _DECODER.decode(text)
    except ValueError as error:
        raise SentiflowError(f"it is not valid JSON ({error})") from error
    for number, value in enumerate(_rows_of(document), 1):
        yield number, _flatten(value)


def _rows_of(document: Any) -> list[Any]:
    """The records of a list, of an envelope around one, or of a data frame saved by pandas."""
    if not isinstance(document, dict):
        return list(document)
    values = list(document.values())
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [dict(zip(document["columns"], row, strict=False)) for row in document["data"]]
    if lists := _record_lists(document):
        if len(lists) > 1:
            raise SentiflowError(f"it has several lists of records ({', '.join(lists)}); keep one")
        return next(iter(lists.values()))
    if all(isinstance(value, list) for value in values) and len(set(map(len, values))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if values and all(isinstance(value, dict) for value in values):
        if all(key.isdigit() for key in values[0]):
            return [{name: cells.get(key) for name, cells in document.items()} for key in values[0]]
        return [{"key": key} | record for key, record in document.items()]
    return [document]


def _record_lists(envelope: dict[str, Any]) -> dict[str, list[Any]]:
    found = {}
    for key, value in envelope.items():
        if isinstance(value, dict) and key != "schema":
            found |= {f"{key}.{inner}": rows for inner, rows in _record_lists(value).items()}
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            found[key] = value
    return found


def _flatten(value: Any) -> dict[str, str]:
    _check_depth(value)
    if isinstance(value, list):
        value = {f"column_{position}": cell for position, cell in enumerate(value, 1)}
    return dict(_cells(value if isinstance(value, dict) else {"text": value}, prefix=""))


def _check_depth(value: Any, depth: int = 1) -> None:
    if isinstance(value, dict | list):
        if depth > MAX_JSON_DEPTH:
            raise SentiflowError(_TOO_DEEP)
        for inner in value.values() if isinstance(value, dict) else value:
            _check_depth(inner, depth + 1)


def _cells(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        name = f"{prefix}{key}"
        if isinstance(value, dict):
            yield from _cells(value, f"{name}.")
        elif isinstance(value, str):
            yield name, _whole_characters(value)
        else:
            spelled = "" if value is None else json.dumps(value, ensure_ascii=False)
            yield name, _whole_characters(spelled)


def _whole_characters(text: str) -> str:
    """An exporter that cuts a text short can leave half an emoji, which UTF-8 cannot hold."""
    return text if text.isascii() else _LONE_SURROGATE.sub("\ufffd", text)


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
