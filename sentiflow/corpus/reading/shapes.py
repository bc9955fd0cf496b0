"""What cells look like, so that a row can be told from a header, a title or a torn-off line."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from sentiflow.corpus.labels import SENTIMENT_WORDS, label_number

NUMBER = "<number>"
SENTIMENT = "<sentiment>"

_MAX_REGULAR_CHARACTERS = 30


def shape(cell: str) -> str:
    """All numbers share one shape, as do all sentiment words, and dates or ids of one pattern."""
    cell = cell.strip()
    if len(cell) > _MAX_REGULAR_CHARACTERS:
        return cell
    if label_number(cell) is not None:
        return NUMBER
    return SENTIMENT if cell.casefold() in SENTIMENT_WORDS else re.sub(r"\d+", "0", cell.casefold())


def regular_columns(rows: Iterable[Sequence[str]], width: int) -> dict[int, set[str]]:
    """The shapes in each column of labels, numbers, dates or the like, by its index."""
    regular = {}
    for index, column in enumerate(zip(*(row for row in rows if len(row) == width), strict=True)):
        shapes = set(map(shape, column))
        repetitive = 2 * len(shapes) <= len(column) or shapes <= {NUMBER, SENTIMENT}
        if repetitive and 0 < max(map(len, shapes)) <= _MAX_REGULAR_CHARACTERS:
            regular[index] = shapes
    return regular


def usual_width(rows: Iterable[Sequence[str]]) -> int:
    return next((width for width, _ in Counter(map(len, rows)).most_common(1)), 1)


def filled(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]
