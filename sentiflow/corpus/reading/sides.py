"""The train, validation and test split that the names of files and folders spell out."""

from collections.abc import Iterable

from sentiflow.corpus.columns import name_words

_SIDE_WORDS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "val", "valid", "validation"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}


def side_named(name: str) -> str | None:
    sides = {_SIDE_WORDS[word] for word in name_words(name) if word in _SIDE_WORDS}
    return sides.pop() if len(sides) == 1 else None


def given_sides(paths: Iterable[str]) -> dict[str, str]:
    """The side of each path that names one. A lone `test_run.csv` is not a split."""
    sides = {}
    for path in paths:
        if side := next(filter(None, map(side_named, path.split("/"))), None):
            sides[path] = side
    return sides if {"train"} < set(sides.values()) else {}
