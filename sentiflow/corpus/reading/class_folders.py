"""Texts that are labelled by where they lie: `pos/12_9.txt`, or the lines of `negative.txt`."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from posixpath import dirname
from statistics import median

import polars as pl

from sentiflow.corpus.columns import name_words
from sentiflow.corpus.labels import SENTIMENT_WORDS
from sentiflow.corpus.reading.decoding import read_lines, read_text
from sentiflow.corpus.reading.formats import TABLE_SUFFIXES, read_file
from sentiflow.corpus.reading.sides import side_named
from sentiflow.corpus.reading.source import Source, decompressed, explaining_failure
from sentiflow.corpus.reading.table import CHUNK_ROWS, Table

_TEXT_SUFFIXES = frozenset({"", ".txt", ".text", ".md", ".pos", ".neg"})
_UNLABELLED = frozenset({"unsup", "unsupervised", "unlabeled", "unlabelled"})
_RATED_NAME = re.compile(r"/\d+_(\d{1,2})\.txt$")
_PROBED_FILES = 20
_MANY_LINES = 20


def find_classes(members: Mapping[str, Source]) -> dict[str, str]:
    """The label of each path that holds texts. Empty if these are not class folders."""
    texts = [path for path, member in members.items() if member.suffix in _TEXT_SUFFIXES]
    folders = {path: dirname(path) for path in texts}
    by_folder = {folder: _class_of_folder(folder) for folder in set(folders.values())}
    classes = {path: name for path, folder in folders.items() if (name := by_folder[folder])}
    if len(set(classes.values())) < 2:
        classes = {path: name for path in texts if (name := _class_of_file(members[path].name))}
    if _lie_beside_tables(members, classes):
        return {}
    if all(_is_table(members[path]) for path in list(classes)[:_PROBED_FILES]):
        return {}
    return {path: "" if name.casefold() in _UNLABELLED else name for path, name in classes.items()}


def read_classes(members: Mapping[str, Source], classes: Mapping[str, str]) -> Iterator[Table]:
    """Columns `text` and `label`, and `rating` if the files are named as IMDb's are."""
    files = [(members[path], label) for path, label in classes.items()]
    unreadable = [(file.name, 1, "not a text file", "") for file in _strays(members, classes)]
    rated = all(_RATED_NAME.search(file.name) for file, _ in files)
    per_line = not rated and _has_a_text_per_line(files)
    for start in range(0, len(files), CHUNK_ROWS):
        records = [
            (file.name, line, text, label)
            for file, label in files[start : start + CHUNK_ROWS]
            for line, text in _texts(file, per_line)
        ]
        schema = {"file": pl.String, "line": pl.Int64, "text": pl.String, "label": pl.String}
        rows = pl.DataFrame(records, schema, orient="row")
        rating = [pl.col("file").str.extract(_RATED_NAME.pattern).alias("rating")] if rated else []
        cells = rows.select("text", "label", *rating)
        yield Table.of(rows["file"].to_list(), cells, rows["line"].to_list(), unreadable)
        unreadable = []


def _strays(members: Mapping[str, Source], classes: Mapping[str, str]) -> list[Source]:
    """Other files in the class folders, which may be reviews saved in the wrong format."""
    folders = {dirname(path) for path in classes} - {""}
    return [members[path] for path in members if path not in classes and dirname(path) in folders]


def _class_of_folder(folder: str) -> str | None:
    names = [name for name in folder.split("/") if name and not side_named(name)]
    sentiments = [name for name in names if name.casefold() in SENTIMENT_WORDS]
    return next(iter(sentiments + names), None)


def _class_of_file(name: str) -> str | None:
    """Where folders do not tell classes apart, only a word such as `neg` makes a class."""
    folder, _, file = name.rpartition("/")
    words = [folder.rpartition("/")[2], *name_words(file)]
    return next((word for word in words if word.casefold() in SENTIMENT_WORDS), None)


def _lie_beside_tables(members: Mapping[str, Source], classes: Mapping[str, str]) -> bool:
    """Whether the texts are only the odd note or word list in a folder of tables."""
    one_file_each = len(set(classes.values())) == len(classes)
    return one_file_each and any(file.suffix in TABLE_SUFFIXES for file in members.values())


def _is_table(file: Source) -> bool:
    with explaining_failure(file.name):
        cells = next(read_file(decompressed(file))).cells
    return cells.width > 1 and cells.height > 1


def _has_a_text_per_line(files: Sequence[tuple[Source, str]]) -> bool:
    """Whether a class is a few long files, rather than many short ones."""
    most_files = max(Counter((dirname(f.name), label) for f, label in files).values())
    lines = median(len(_texts(file, per_line=True)) for file, _ in files[:_PROBED_FILES])
    return most_files == 1 or lines >= max(_MANY_LINES, most_files)


def _texts(file: Source, per_line: bool) -> list[tuple[int, str]]:
    with explaining_failure(file.name):
        if not per_line:
            return [(1, read_text(file).rstrip("\n"))]
        lines = read_lines(decompressed(file))
        return [(number, line.removesuffix("\n")) for number, line in lines if line.strip()]
