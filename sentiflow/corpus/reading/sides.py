"""The train, validation and test split that the names of files and folders spell out."""

import re
from collections.abc import Iterable

SIDE_WORDS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "val", "valid", "validation"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}


def words_of(name: str) -> list[str]:
    """`test1326itemPOLARITY.csv` is test, item, polarity and csv."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def side_named(name: str) -> str | None:
    sides = {SIDE_WORDS[word] for word in words_of(name) if word in SIDE_WORDS}
    return sides.pop() if len(sides) == 1 else None


def given_sides(paths: Iterable[str]) -> dict[str, str]:
    """The side of each path that names one. A lone `test_run.csv` is not a split."""
    sides = {}
    for path in paths:
        if side := next(filter(None, map(side_named, path.split("/"))), None):
            sides[path] = side
    return sides if {"train"} < set(sides.values()) else {}
