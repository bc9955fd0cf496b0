"""Parsed JSON as rows of named cells."""

import json
import re
from collections.abc import Iterator
from typing import Any

from sentiflow.corpus.columns import positional_name
from sentiflow.corpus.limits import MAX_JSON_DEPTH
from sentiflow.corpus.reading.layout import HEAD_ROWS, Layout
from sentiflow.corpus.reading.table import Row
from sentiflow.errors import SentiflowError

TOO_DEEP = f"its JSON is nested more than {MAX_JSON_DEPTH} levels deep"

_LONE_SURROGATE = re.compile(r"[\ud800-\udfff]")


def records_of(document: Any) -> list[Any]:
    """The records of a list, of an envelope around one, or of a data frame saved by pandas."""
    if isinstance(document, list):
        return _named_by_first_row(document) if _are_lists(document) else document
    if not isinstance(document, dict):
        return [document]
    values = list(document.values())
    match document:
        case {"columns": list(names), "data": list(rows)} if _are_lists(rows):
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    if lists := _record_lists(document):
        if len(lists) > 1:
            raise SentiflowError(f"it has several lists of records ({', '.join(lists)}); keep one")
        return next(iter(lists.values()))
    if _are_lists(values) and len(set(map(len, values))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if values and all(isinstance(value, dict) for value in values):
        if all(key.isdigit() for key in values[0]):
            return [{name: cells.get(key) for name, cells in document.items()} for key in values[0]]
        return [{"key": key} | record for key, record in document.items()]
    return [document]


def _named_by_first_row(rows: list[list[Any]]) -> list[Any]:
    head = [Row(line, list(map(str, row))) for line, row in enumerate(rows[:HEAD_ROWS], 1)]
    layout = Layout.of(head)
    if layout.header is None or any(len(row) > len(layout.names) for row in rows):
        return rows
    return [dict(zip(layout.names, row, strict=False)) for row in rows[layout.header.line :]]


def _are_lists(values: list[Any]) -> bool:
    return all(isinstance(value, list) for value in values)


def _record_lists(envelope: dict[str, Any]) -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {}
    for key, value in envelope.items():
        if isinstance(value, dict) and key != "schema":
            found |= {f"{key}.{inner}": rows for inner, rows in _record_lists(value).items()}
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            found[key] = value
    return found


def flatten(value: Any) -> dict[str, str]:
    """One record's cells. Nested keys are named `outer.inner`, and a list stays JSON."""
    _check_depth(value)
    if isinstance(value, list):
        value = {positional_name(position): cell for position, cell in enumerate(value, 1)}
    return dict(_cells(value if isinstance(value, dict) else {"text": value}, prefix=""))


def _check_depth(value: Any, depth: int = 1) -> None:
    if isinstance(value, dict | list):
        if depth > MAX_JSON_DEPTH:
            raise SentiflowError(TOO_DEEP)
        for inner in value.values() if isinstance(value, dict) else value:
            _check_depth(inner, depth + 1)


def _cells(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        name = _whole_characters(f"{prefix}{key}")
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
