"""How a grid of cells is laid out: its title, its header and the look of its rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from sentiflow.corpus.columns import (
    LABEL_NAMES,
    TEXT_NAMES,
    VERDICT_NAMES,
    is_named,
    positional_name,
)
from sentiflow.corpus.labels import SENTIMENT_WORDS, label_number
from sentiflow.corpus.reading.table import Row, Unreadable, check_width

HEAD_ROWS = 500

_MAX_TITLE_ROWS = 20
_MAX_SHAPE_CHARACTERS = 30
_KNOWN_NAMES = TEXT_NAMES | LABEL_NAMES | VERDICT_NAMES
_NUMBER, _SENTIMENT = "<number>", "<sentiment>"


@dataclass(frozen=True)
class Layout:
    names: list[str]
    header: Row | None
    shapes: dict[int, set[str]]
    """What the cells look like in each regular column, such as labels, numbers or dates."""

    @classmethod
    def of(cls, head: Sequence[Row]) -> Self:
        """Work out the layout from a file's first rows, none of them blank."""
        check_width(max((len(row.cells) for row in head), default=0))
        header = _find_header(head)
        body = [row.cells for row in head if header is None or row.line > header.line]
        width = len(header.cells) if header else _usual(len(cells) for cells in body)
        shapes = _regular_columns([cells for cells in body if len(cells) == width])
        return cls(_names(header.cells if header else [""] * width), header, shapes)

    @property
    def has_texts(self) -> bool:
        return self.header is not None and any(is_named(name, TEXT_NAMES) for name in self.names)

    def recognises(self, cells: Sequence[str]) -> bool:
        """Whether these cells, on their own, look like a whole row of this table."""
        return len(cells) == len(self.names) and bool(self.shapes) and self._lines_up(cells)

    def arrange(self, rows: Iterable[Row]) -> Iterator[Row | Unreadable]:
        """The rows below the header, each with one cell for each column."""
        width = len(self.names)
        header_line, header = self.header or (0, [])
        for row in rows:
            line, cells = row
            if line <= header_line:
                continue
            if header and _repeats(header, cells):
                yield Unreadable(line, "repeated header", " | ".join(cells))
            elif len(cells) == width:
                yield row
            elif self._lines_up(cells) and not "".join(cells[width:]).strip():
                yield Row(line, [*cells[:width], *[""] * (width - len(cells))])
            else:
                reason = f"{len(cells)} cells where the table has {width}"
                yield Unreadable(line, reason, " | ".join(cells))

    def _lines_up(self, cells: Sequence[str]) -> bool:
        return all(
            _shape(cells[index]) in shapes
            for index, shapes in self.shapes.items()
            if index < len(cells)
        )


def _find_header(head: Sequence[Row]) -> Row | None:
    """The first row that is as full as the table, if it holds names rather than data."""
    usual = _usual(len(_filled(row.cells)) for row in head)
    for index, row in enumerate(head[:_MAX_TITLE_ROWS]):
        filled = _filled(row.cells)
        below = [later.cells for later in head[index + 1 :]]
        known = sum(_is_known_name(cell) for cell in filled)
        if known > 1 and not _has_data(filled):
            return row
        if (
            len(filled) >= min(usual, 2)
            and _is_header(row.cells, below)
            and 2 * len(filled) > usual
        ):
            return row
        if len(filled) >= usual and _has_data(filled):
            return None
    return None


def _is_header(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    filled = _filled(cells)
    if _has_data(filled):
        return False
    if len(filled) == 1 and _usual(len(_filled(row)) for row in below) == 1:
        return _is_known_name(filled[0])
    if below and len(cells) < _usual(len(row) for row in below) - 1:
        return False
    regular = _regular_columns([row for row in below if len(row) == len(cells)])
    standing_out = [
        shapes
        for index, shapes in regular.items()
        if cells[index].strip() and _shape(cells[index]) not in shapes
    ]
    if len(standing_out) < sum(bool(cells[index].strip()) for index in regular):
        return False
    if any(map(_is_known_name, filled)) or any(shapes <= {_NUMBER, ""} for shapes in standing_out):
        return True
    return bool(standing_out) and all(map(_could_be_name, filled))


def _regular_columns(rows: Sequence[Sequence[str]]) -> dict[int, set[str]]:
    regular = {}
    for index, column in enumerate(zip(*rows, strict=True)):
        shapes = {_shape(cell) for cell in column}
        repetitive = 2 * len(shapes) <= len(column) or shapes <= {_NUMBER, _SENTIMENT}
        if repetitive and shapes != {""} and max(map(len, shapes)) <= _MAX_SHAPE_CHARACTERS:
            regular[index] = shapes
    return regular


def _shape(cell: str) -> str:
    cell = cell.strip()[: _MAX_SHAPE_CHARACTERS + 1].casefold()
    if label_number(cell) is not None:
        return _NUMBER
    if cell in SENTIMENT_WORDS:
        return _SENTIMENT
    return cell if len(cell) > _MAX_SHAPE_CHARACTERS else re.sub(r"\d+", "0", cell)


def _has_data(cells: Sequence[str]) -> bool:
    return any(_shape(cell) in (_NUMBER, _SENTIMENT) for cell in cells)


def _could_be_name(cell: str) -> bool:
    return len(cell.split()) <= 3 and len(cell) <= 40 and cell.strip()[-1] not in ".!。！"


def _is_known_name(cell: str) -> bool:
    return _could_be_name(cell) and is_named(cell, _KNOWN_NAMES)


def _repeats(header: Sequence[str], cells: Sequence[str]) -> bool:
    return (
        len(header) > 1
        and all(
            len(cell) < 200 and cell.strip().casefold() == name.strip().casefold()
            for name, cell in zip(header, cells, strict=False)
        )
        and len(cells) > 1
    )


def _names(header: Sequence[str]) -> list[str]:
    names: list[str] = []
    for position, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or positional_name(position)
        while name in names:
            name = f"{name}_{position}"
        names.append(name)
    return names


def _filled(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def _usual(counts: Iterable[int]) -> int:
    return max(Counter(counts).most_common(1), default=(1, 0))[0]
