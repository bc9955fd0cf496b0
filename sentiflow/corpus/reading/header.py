"""Which row, if any, names a table's columns."""

from collections.abc import Sequence

from sentiflow.corpus.columns import (
    LABEL_NAMES,
    TEXT_NAMES,
    VERDICT_NAMES,
    is_named,
    name_words,
    positional_name,
)
from sentiflow.corpus.labels import tidy_label
from sentiflow.corpus.reading.shapes import (
    NUMBER,
    SENTIMENT,
    filled,
    regular_columns,
    shape,
    usual_width,
)
from sentiflow.corpus.reading.table import Row

_MAX_TITLE_ROWS = 20
_MAX_NAME_WORDS = 3
_MAX_NAME_CHARACTERS = 40
_KNOWN_NAMES = TEXT_NAMES | LABEL_NAMES | VERDICT_NAMES
_LONE_NAME_WORDS = {
    *TEXT_NAMES,
    *(f"{name}s" for name in TEXT_NAMES),
    "feedback",
    "customer",
    "user",
}


def find_header(head: Sequence[Row]) -> Row | None:
    """The row of names above the data. Whatever stands above it is a title."""
    usual = usual_width(filled(row.cells) for row in head)
    header = None
    for index, row in enumerate(head[:_MAX_TITLE_ROWS]):
        cells = filled(row.cells)
        is_worded = not any(map(_is_value, cells))
        if _is_numbering(row) or (is_worded and sum(map(_is_known_name, cells)) > 1):
            return row
        if is_worded and 2 * len(cells) > usual and _stands_out(row, head[index + 1 :]):
            # Headings over groups of columns may still have the true names below them.
            header = header or row
        elif len(cells) >= usual and not _is_set_apart(index, head):
            break
    return header


def column_names(header: Sequence[str]) -> list[str]:
    """Distinct names, also for columns whose header cell is blank or repeated."""
    names: list[str] = []
    for position, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or positional_name(position)
        while name in names:
            name = f"{name}_{position}"
        names.append(name)
    return names


def _stands_out(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row is unlike those below it in the way that names are."""
    names = filled(row.cells)
    if len(names) == 1:
        # With nothing beside it to go by, "Fake reviews" is a text and "Review text" a name.
        return set(name_words(names[0])) <= _LONE_NAME_WORDS and _is_known_name(names[0])
    regular = regular_columns((later.cells for later in below), len(row.cells))
    above = [(row.cells[i], shapes) for i, shapes in regular.items() if row.cells[i].strip()]
    if any(shape(cell) in shapes for cell, shapes in above):
        return False
    if any(map(_is_known_name, names)):
        return bool(above) or all(map(_could_be_name, names))
    if _is_sentence(max(names, key=len)):
        return False
    # A survey's header is whole questions, so over numbers a name may be long.
    return any(shapes <= {NUMBER, SENTIMENT, ""} for _, shapes in above) or (
        bool(above) and all(map(_could_be_name, names))
    )


def _is_numbering(row: Row) -> bool:
    """pandas heads unnamed columns with 0, 1, 2."""
    cells = filled(row.cells)
    return row.line == 1 and len(cells) > 1 and cells == list(map(str, range(len(cells))))


def _is_set_apart(index: int, head: Sequence[Row]) -> bool:
    """A lone first cell with a blank line below it may be a title, even over a single column."""
    return index == 0 and len(head[0].cells) == 1 and len(head) > 1 and head[1].line > 2


def _is_value(cell: str) -> bool:
    return shape(cell) in (NUMBER, SENTIMENT) or not tidy_label(cell)


def _is_sentence(cell: str) -> bool:
    return cell.rstrip().endswith((".", "!", "。", "！"))


def _could_be_name(cell: str) -> bool:
    is_short = len(cell) <= _MAX_NAME_CHARACTERS and len(cell.split()) <= _MAX_NAME_WORDS
    return is_short and not _is_sentence(cell)


def _is_known_name(cell: str) -> bool:
    return _could_be_name(cell) and is_named(cell, _KNOWN_NAMES)
