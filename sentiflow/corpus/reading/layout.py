"""How a grid of cells is laid out, and its rows brought into that form."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from sentiflow.corpus.columns import TEXT_NAMES, is_named
from sentiflow.corpus.reading.header import column_names, find_header
from sentiflow.corpus.reading.shapes import filled, regular_columns, shape, usual_width
from sentiflow.corpus.reading.table import Row, Unreadable, check_width

HEAD_ROWS = 500


@dataclass(frozen=True)
class Layout:
    names: list[str]
    header: Row | None
    shapes: dict[int, set[str]]
    """What the cells look like in each regular column, by its index."""

    @classmethod
    def of(cls, head: Sequence[Row]) -> Self:
        """Work out the layout from a file's first rows, none of them blank."""
        check_width(max((len(row.cells) for row in head), default=0))
        header = find_header(head)
        body = [row.cells for row in head if header is None or row.line > header.line]
        names = column_names(header.cells if header else [""] * usual_width(body))
        return cls(names, header, regular_columns(body, len(names)))

    @property
    def has_texts(self) -> bool:
        return any(is_named(name, TEXT_NAMES) for name in self.names)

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
            if width > 1 and cells == header:
                yield Unreadable(line, "repeated header", " | ".join(cells))
            elif len(cells) == width:
                yield row
            elif self._lines_up(cells) and not filled(cells[width:]):
                yield Row(line, [*cells[:width], *[""] * (width - len(cells))])
            else:
                reason = f"expected {width} cells, found {len(cells)}"
                yield Unreadable(line, reason, " | ".join(cells))

    def _lines_up(self, cells: Sequence[str]) -> bool:
        present = (index for index in self.shapes if index < len(cells))
        return all(shape(cells[index]) in self.shapes[index] for index in present)
